#include "stats/runs.h"

#include <math.h>
#include <stdbool.h>

#define BEYOND_CHANCE 3.0 /* standard deviations */
/* People who get different items make the runs a little uneven. Sorting makes them far more so. */
#define UNEVEN_SLACK 0.25
/* A table of counts that is written out as rows has nearly all. A hinge, whose slope is often 0, has a few.
 */
#define MOST_ECHOES 0.4
enum { LEAST_ANSWERS = 20 * RUN_COUNT };

typedef struct {
    size_t next; /* one past the answer */
    double slope;
} Latest;

struct Runs {
    size_t answers, dims;
    Matrix *counts;       /* items x runs */
    Matrix *sums;         /* coordinates x runs */
    Matrix *squares;      /* items x dims */
    Latest *latest;       /* for each item */
    size_t added, echoes; /* an echo has the item and slope of the answer just before */
};

Runs *runs_new(size_t answers, size_t items, size_t dims) {
    Runs *runs = g_new(Runs, 1);
    *runs = (Runs){answers,
                   dims,
                   matrix_new(items, RUN_COUNT),
                   matrix_new(items * dims, RUN_COUNT),
                   matrix_new(items, dims),
                   .latest = g_new0(Latest, items)};
    return runs;
}

void runs_free(Runs *runs) {
    if (!runs)
        return;
    matrix_free(runs->counts);
    matrix_free(runs->sums);
    matrix_free(runs->squares);
    g_free(runs->latest);
    g_free(runs);
}

void runs_add(Runs *runs, size_t answer, size_t item, const double *slope) {
    const size_t run = answer * RUN_COUNT / runs->answers;
    matrix_row(runs->counts, item)[run]++;
    runs->added++;
    runs->echoes += runs->latest[item].next == answer && runs->latest[item].slope == *slope;
    runs->latest[item] = (Latest){answer + 1, *slope};
    for (size_t k = 0; k < runs->dims; k++) {
        matrix_row(runs->sums, item * runs->dims + k)[run] += slope[k];
        matrix_row(runs->squares, item)[k] += slope[k] * slope[k];
    }
}

/* The mean of some variance ratios, each of which averages 1 if the rows are in random order. */
typedef struct {
    double sum, count;
} Dispersion;

static void disperse(Dispersion *dispersion, const double *by_run, double squares) {
    if (!(squares > 0))
        return;
    double mean = 0;
    for (size_t run = 0; run < RUN_COUNT; run++)
        mean += by_run[run] / RUN_COUNT;
    for (size_t run = 0; run < RUN_COUNT; run++)
        dispersion->sum += pow(by_run[run] - mean, 2) / squares * RUN_COUNT / (RUN_COUNT - 1);
    dispersion->count++;
}

static double freedom(Dispersion dispersion) {
    return dispersion.count * (RUN_COUNT - 1);
}

static bool is_beyond(Dispersion dispersion, double usual) {
    return dispersion.count > 0 &&
           dispersion.sum / dispersion.count > usual + BEYOND_CHANCE * sqrt(2 / freedom(dispersion));
}

DesignEffect runs_effect(const Runs *runs) {
    Dispersion shown = {0}, slopes = {0};
    for (size_t item = 0; item < runs->counts->rows; item++) {
        double answers = 0;
        for (size_t run = 0; run < RUN_COUNT; run++)
            answers += matrix_row(runs->counts, item)[run];
        disperse(&shown, matrix_row(runs->counts, item), answers);
        for (size_t k = 0; k < runs->dims; k++)
            disperse(&slopes, matrix_row(runs->sums, item * runs->dims + k),
                     matrix_row(runs->squares, item)[k]);
    }
    const bool sorted = is_beyond(shown, 1 + UNEVEN_SLACK) || runs->echoes > MOST_ECHOES * runs->added;
    if (runs->answers < LEAST_ANSWERS || sorted || !is_beyond(slopes, 1))
        return (DesignEffect){1, INFINITY};
    return (DesignEffect){slopes.sum / slopes.count, freedom(slopes)};
}
