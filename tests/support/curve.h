/* The learning curve of a simulated study, from fits that are made in the same way for either sampler. */
#pragma once
#include "rank/prior.h"
#include "sample/running_map.h"
#include "sample/simulation.h"
#include "stats/spearman.h"

typedef struct {
    size_t answers; /* train answers fitted; set by the caller */
    ExamMark mark;
    double correlation; /* Spearman's, of the scores with the truth; 0 for a map */
} CurvePoint;

/* Hard questions leave a fit from scratch many folds to stick in. So the map follows the study as it grows by
 * this factor, from this many answers for each item, and then competes with a few fresh starts. */
#define GROWTH 1.5
enum { FIRST_ANSWERS = 10, FRESH_STARTS = 2 };
#define TOLERANCE 1e-6

static const RowFilter train = {ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)};

/* Borrows everything. */
static inline Judgments first_rows(const Judgments *judgments, size_t count) {
    Judgments first = *judgments;
    first.count = count;
    return first;
}

static inline Matrix *fit_scores(const Judgments *judgments, GError **error) {
    g_autoptr(Comparisons) graph = comparisons_new(judgments, train, false);
    g_autoptr(Scale) scale = scale_new(graph, &link_bradley_terry, 1);
    if (!prior_estimate(scale, error))
        return NULL;
    g_autoptr(Scale) mean = prior_posterior_mean(scale);
    return scale_by_item(mean);
}

static inline Matrix *fit_map(const Simulation *simulation, const Judgments *judgments, RunningMap *map,
                              GError **error) {
    g_autoptr(Triplets) triplets = NULL;
    size_t count = MAX((size_t)map->rebuilt_at, FIRST_ANSWERS * names_count(judgments->items));
    do {
        count = MIN((size_t)(GROWTH * count), judgments->count);
        const Judgments first = first_rows(judgments, count);
        triplets_free(triplets);
        triplets = triplets_collect(&first, train);
        if (!running_map_update(map, triplets, simulation->seed + count, simulation->stop, error))
            return NULL;
    } while (count < judgments->count);
    FitOptions options = running_map_options(map, triplets, simulation->seed, simulation->stop);
    options.starts = FRESH_STARTS;
    options.tolerance = TOLERANCE;
    g_autoptr(Fit) fit = fit_weighted(triplets, &options, error);
    return fit ? g_steal_pointer(&fit->points) : NULL;
}

/* Runs the study to the last of the points, which must ascend, and fills in each. Maps have `dims`
 * dimensions, or for 0 those of the truth. */
static inline bool simulation_curve(const Simulation *simulation, size_t dims, CurvePoint *points,
                                    size_t count, GError **error) {
    g_autoptr(Judgments) judgments = simulation_run(simulation, count ? points[count - 1].answers : 0, error);
    if (!judgments)
        return false;
    g_autoptr(Exam) exam = exam_new(simulation);
    g_auto(RunningMap) map = {.fixed_dims = dims ? dims : simulation->truth->points->cols};
    for (size_t i = 0; i < count; i++) {
        const Judgments first = first_rows(judgments, points[i].answers);
        g_autoptr(Matrix) fit = simulation->kind == KIND_PAIR ? fit_scores(&first, error)
                                                              : fit_map(simulation, &first, &map, error);
        if (!fit)
            return false;
        points[i].mark = exam_mark(exam, fit);
        if (simulation->kind == KIND_PAIR)
            points[i].correlation = spearman(fit->data, simulation->truth->quality, fit->rows);
    }
    return true;
}
