/* How often the bootstrap's regions hold the items' true positions. Prints a line of JSON for each design.
 * Usage: coverage_regions [STUDIES [DESIGN]] */
#include "../support/crowd.h"
#include "embed/choice.h"
#include "stats/procrustes.h"
#include "uncertainty/bootstrap.h"

#include <lapacke.h>

#define REPLICATES 60
#define STUDIES_PER_CHOICE 20 /* choosing takes far longer than the bootstrap */

/* The penalty is chosen by cross-validation, and so is a model of NULL. */
static const struct {
    const char *name;
    Crowd crowd;
    const NoiseModel *model;
    double
        fading; /* if set, each true axis is this share of the one before, and the dimension is chosen too */
    bool shuffled;
} designs[] = {
    {"30 people", .crowd = {20, 2, 30, 60, NOISE_LOGISTIC, .spread = 0.8}},
    {"6 people", .crowd = {20, 2, 6, 300, NOISE_LOGISTIC, .spread = 0.8}},
    {"200 people", .crowd = {20, 2, 200, 10, NOISE_LOGISTIC, .spread = 0.8}},
    {"no ids", .crowd = {20, 2, 30, 60, NOISE_LOGISTIC, .spread = 0.8, .anonymous = true}},
    {"people differ", .crowd = {20, 2, 15, 150, NOISE_LOGISTIC, .spread = 0.8, .quirks = 0.4}},
    {"500 answers", .crowd = {20, 2, 20, 25, NOISE_LOGISTIC, .spread = 0.8}},
    {"3-D", .crowd = {20, 3, 30, 80, NOISE_LOGISTIC, .spread = 0.7}},
    {"crowd-kernel noise", .crowd = {20, 2, 30, 80, NOISE_RATIO, .spread = 0.5}},
    {"lapses and guessers", .crowd = {20, 2, 30, 60, NOISE_PEOPLE, .spread = 1}},
    {"60 items, lapses, people differ", .crowd = {60, 2, 40, 80, NOISE_PEOPLE, .spread = 1, .quirks = 0.4}},
    {"60 items, 3-D, lapses, no ids",
     .crowd = {60, 3, 40, 100, NOISE_PEOPLE, .spread = 1, .anonymous = true}},
    {"odd one out", .crowd = {20, 2, 30, 60, NOISE_ODD, .spread = 0.8}},
    {"people differ, no ids",
     .crowd = {20, 2, 15, 150, NOISE_LOGISTIC, .spread = 0.8, .quirks = 0.4, .anonymous = true}},
    {"lapses, 12 items, 6,000 answers", .crowd = {12, 2, 60, 100, NOISE_PEOPLE, .spread = 1}},
    {"lapses, 12 items, 6,000 answers, STE", .crowd = {12, 2, 60, 100, NOISE_PEOPLE, .spread = 1},
     .model = &model_ste},
    {"chosen dimension, 3-D", .crowd = {30, 3, 30, 100, NOISE_PEOPLE, .spread = 1}, .fading = 1},
    {"chosen dimension, 8 fading axes", .crowd = {30, 8, 40, 100, NOISE_PEOPLE, .spread = 1}, .fading = 0.8},
    {"limit: chosen dimension, 8 fading axes, logistic",
     .crowd = {30, 8, 40, 100, NOISE_LOGISTIC, .spread = 0.8}, .fading = 0.8},
    {"45 answers an item", .crowd = {60, 2, 30, 30, NOISE_PEOPLE, .spread = 1}},
    {"55 answers an item, 3-D", .crowd = {60, 3, 30, 37, NOISE_PEOPLE, .spread = 1}},
    {"limit: 75 answers an item, 5-D", .crowd = {40, 5, 30, 33, NOISE_PEOPLE, .spread = 1}},
    {"limit: people differ, no ids, rows shuffled",
     .crowd = {20, 2, 15, 150, NOISE_LOGISTIC, .spread = 0.8, .quirks = 0.4, .anonymous = true},
     .shuffled = true},
};

/* Whether the region for the item's first `dims` coordinates holds the point. */
static bool holds(const Bootstrap *bootstrap, size_t item, size_t dims, const double *centre,
                  const double *point) {
    const lapack_int n = (lapack_int)dims, stride = (lapack_int)bootstrap->dims;
    g_autofree double *covariance =
        g_memdup2(matrix_row(bootstrap->covariances, item), sizeof(double) * stride * stride);
    double solved[FIT_MAX_DIMS], sum = 0;
    for (int k = 0; k < n; k++)
        solved[k] = point[k] - centre[k];
    if (LAPACKE_dposv(LAPACK_COL_MAJOR, 'U', n, 1, covariance, stride, solved, n))
        return false;
    for (int k = 0; k < n; k++)
        sum += solved[k] * (point[k] - centre[k]);
    return sqrt(sum) <= bootstrap_radius(bootstrap, item, dims);
}

typedef struct {
    double given;                        /* items that have a region */
    double regions, ellipses, intervals; /* those that hold the truth */
    double dims;
} Cover;

static Cover run_study(size_t design, uint64_t seed, FitOptions *chosen) {
    const Crowd *crowd = &designs[design].crowd;
    g_autoptr(Truth) truth = crowd_truth(crowd, seed);
    const double fading = designs[design].fading;
    for (size_t i = 0; fading && i < crowd->items * crowd->dims; i++)
        truth->points->data[i] *= pow(fading, (double)(i % crowd->dims));
    g_autoptr(Judgments) judgments = crowd_judgments(crowd, truth, seed);
    if (designs[design].shuffled)
        rng_shuffle(&(Rng){seed}, judgments->rows, judgments->count, sizeof(Judgment));
    const RowFilter filter = {ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)};
    if (seed % STUDIES_PER_CHOICE == 0) {
        const ChoiceOptions wanted = {.model = designs[design].model,
                                      .dims = fading ? 0 : crowd->dims,
                                      .penalty = NAN,
                                      .seed = seed,
                                      .threads = 1};
        g_autoptr(Choice) choice = choice_make(judgments, filter, &wanted, NULL);
        *chosen = (FitOptions){.dims = choice->dims,
                               .model = choice->model,
                               .penalty = choice->penalty,
                               .starts = 4,
                               .threads = 1};
    }
    chosen->seed = seed;
    const Refits refits = {.fit = *chosen};
    g_autoptr(Fit) fit = fit_triplets(judgments, filter, &refits.fit, NULL);
    g_autoptr(Bootstrap) bootstrap = bootstrap_run(judgments, filter, fit->points, REPLICATES, &refits, NULL);
    const size_t dims = chosen->dims;
    g_autoptr(Matrix) target = matrix_new(crowd->items, MAX(dims, crowd->dims));
    for (size_t item = 0; item < crowd->items; item++)
        memcpy(matrix_row(target, item), matrix_row(truth->points, item), crowd->dims * sizeof(double));
    procrustes_superimpose(target, fit->points);
    Cover cover = {.dims = (double)dims};
    for (size_t item = 0; item < crowd->items; item++) {
        const double *centre = matrix_row(fit->points, item), *point = matrix_row(target, item);
        cover.given += !isnan(bootstrap_radius(bootstrap, item, dims));
        cover.regions += holds(bootstrap, item, dims, centre, point);
        cover.ellipses += holds(bootstrap, item, MIN(dims, 2), centre, point);
        cover.intervals += holds(bootstrap, item, 1, centre, point);
    }
    return cover;
}

int main(int argc, char **argv) {
    const size_t studies = argc > 1 ? strtoul(argv[1], NULL, 10) : 300;
    for (size_t design = 0; design < G_N_ELEMENTS(designs); design++) {
        if (argc > 2 && !strstr(designs[design].name, argv[2]))
            continue;
        Cover sum = {0};
        FitOptions chosen = {0};
        for (size_t study = 0; study < studies; study++) {
            const Cover cover = run_study(design, 1000 * design + study, &chosen);
            sum.given += cover.given;
            sum.dims += cover.dims;
            sum.ellipses += cover.ellipses;
            sum.regions += cover.regions;
            sum.intervals += cover.intervals;
        }
        printf("{\"design\": \"%s\", \"dims\": %.1f, \"coverage\": %.3f, \"ellipse_coverage\": %.3f, "
               "\"interval_coverage\": %.3f}\n",
               designs[design].name, sum.dims / studies, sum.regions / sum.given, sum.ellipses / sum.given,
               sum.intervals / sum.given);
        fflush(stdout);
    }
}
