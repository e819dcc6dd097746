/* Fits the first answers of a simulated study. */
#include "rank/prior.h"
#include "sample/running_map.h"
#include "sample/simulation.h"

/* Hard questions leave a fit from scratch many folds to stick in. So the map follows the study as it grows by
 * this factor, from this many answers for each item, and then competes with a few fresh starts. */
#define GROWTH 1.5
enum { FIRST_ANSWERS = 10, FRESH_STARTS = 2 };
#define TOLERANCE 1e-6

static const RowFilter train = {ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)};

/* Borrows everything. */
static Judgments first_rows(const Judgments *judgments, size_t count) {
    Judgments first = *judgments;
    first.count = count;
    return first;
}

static Matrix *fit_scores(const Judgments *judgments, GError **error) {
    g_autoptr(Comparisons) graph = comparisons_new(judgments, train, false);
    g_autoptr(Scale) scale = scale_new(graph, &link_bradley_terry, 1);
    if (!prior_estimate(scale, error))
        return NULL;
    g_autoptr(Scale) mean = prior_posterior_mean(scale);
    return scale_by_item(mean);
}

static Matrix *fit_map(const Simulation *simulation, const Judgments *judgments, RunningMap *map,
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

bool simulation_curve(const Simulation *simulation, SimulationPoint *points, size_t count, GError **error) {
    g_autoptr(Judgments) judgments = simulation_run(simulation, count ? points[count - 1].answers : 0, error);
    if (!judgments)
        return false;
    g_autoptr(Exam) exam = exam_new(simulation);
    g_auto(RunningMap) map = {.fixed_dims = simulation->fit_dims ? simulation->fit_dims
                                                                 : simulation->truth->points->cols};
    for (size_t i = 0; i < count; i++) {
        if (!points[i].answers)
            return tercet_fail(error, TERCET_ERROR_INPUT, "a simulated fit needs at least one answer");
        const Judgments first = first_rows(judgments, points[i].answers);
        g_autoptr(Matrix) fit = simulation->kind == KIND_PAIR ? fit_scores(&first, error)
                                                              : fit_map(simulation, &first, &map, error);
        if (!fit)
            return false;
        points[i] = exam_mark(exam, fit, points[i].answers);
    }
    return true;
}
