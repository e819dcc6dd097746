#include "embed/accuracy.h"

#include <math.h>

double accuracy_of_row(const NoiseModel *model, const Matrix *points, JudgmentKind kind,
                       const Judgment *row) {
    const double chosen = model_separation(model, points, row->head, row->winner);
    const double second = model_separation(model, points, row->head, row->loser);
    const double third =
        kind == KIND_ODD_ONE_OUT ? model_separation(model, points, row->winner, row->loser) : INFINITY;
    return isnan(chosen + second) ? NAN : accuracy_hit(chosen, second, third, fabs(chosen));
}

Accuracy accuracy_under(const NoiseModel *model, const Matrix *points, const Judgments *judgments,
                        RowFilter filter) {
    Accuracy result = {0};
    size_t sixths = 0; /* whole numbers, so that the order of the rows does not matter */
    for (const Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++) {
        if (!filter_takes(filter, row) || row->head == NO_ITEM)
            continue;
        const double hit = accuracy_of_row(model, points, judgment_kind(judgments, row), row);
        result.unplaced += isnan(hit) != 0;
        result.rows += !isnan(hit);
        sixths += isnan(hit) ? 0 : (size_t)(6 * hit);
    }
    result.accuracy = result.rows ? (double)sixths / (6.0 * result.rows) : NAN;
    return result;
}

Accuracy accuracy_measure(const Matrix *points, const Judgments *judgments, RowFilter filter) {
    return accuracy_under(&model_ckl, points, judgments, filter);
}
