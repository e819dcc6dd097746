#include "io/frame.h"

#include <math.h>

enum { LAST_ROWS = 4 };

static const char *summary_label(const Frame *frame, size_t row) {
    static const char *const labels[] = {"total", "totals", "grand total", "sum", "mean", "average"};
    for (size_t i = 0; i < frame->columns->len; i++) {
        const char *text = ((FrameColumn *)frame->columns->pdata[i])->texts[row];
        for (size_t k = 0; text && k < G_N_ELEMENTS(labels); k++)
            if (frame_same_name(text, labels[k]))
                return text;
    }
    return NULL;
}

/* Whether it is the sum or the mean of those above, to the decimals that it is written with. */
static bool sums_up(const FrameColumn *column, size_t row) {
    double sum = 0, count = 0;
    for (size_t above = 0; above < row; above++)
        if (!isnan(column->numbers[above])) {
            sum += column->numbers[above];
            count++;
        }
    const char *point = strpbrk(column->texts[row], ".,");
    const double value = column->numbers[row];
    const double slack = 0.51 * pow(10, -(double)(point ? strlen(point + 1) : 0)) + 1e-9 * fabs(value);
    return fabs(value - sum) <= slack || fabs(value - sum / count) <= slack;
}

/* An item can be called "total", so the label alone is not enough, and nor is one column that agrees. */
static bool is_summary(const Frame *frame, size_t row) {
    size_t numbers = 0, agreeing = 0;
    for (size_t i = 0; i < frame->columns->len; i++) {
        const FrameColumn *column = frame->columns->pdata[i];
        if (column->numbers && column->texts[row]) {
            numbers++;
            agreeing += sums_up(column, row);
        }
    }
    return 2 * agreeing > numbers;
}

bool frame_check_no_totals(const Frame *frame, GError **error) {
    for (size_t row = MAX(frame->rows, LAST_ROWS + 2) - LAST_ROWS; row < frame->rows; row++) {
        const char *label = summary_label(frame, row);
        if (label && is_summary(frame, row))
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "%s: line %zu: \"%s\" sums up the rows above it; delete that row", frame->name,
                               frame->lines[row], label);
    }
    return true;
}
