#include "embed/fit.h"

#include "base/rng.h"
#include "embed/descent.h"
#include "embed/relocate.h"
#include "embed/spectral.h"
#include "stats/principal_axes.h"

#include <omp.h>

#define START_SPREAD 0.1
#define MAX_RELOCATIONS 3 /* rounds in one start */

/* Rows of weight 0 are left out of a copy, unless that would be both large and little shorter. */
#define MAX_COPIED_ROWS 1000000

/* A sparse model's coordinates are fitted by their roots, which could never leave 0 and never quite reach it.
 */
#define LEAST_SPARSE_START 1e-3
#define LEAST_SPARSE_RESULT 1e-4
#define SPARSE_GROWTH_ITERATIONS 60

typedef struct {
    Triplets triplets;  /* may borrow the caller's rows and weights */
    FitOptions options; /* with no defaults left to fill in */
    bool *occurs;       /* for each point, in a row of some weight; the others stay at 0 */
    size_t placed;      /* how many do */
} Problem;

/* Where one start ended. */
typedef struct {
    size_t start;
    Matrix *points; /* a row for each point of the triplets */
    Descent descent;
} Attempt;

static bool stopped(const FitOptions *options) {
    return options->stop && atomic_load(options->stop);
}

/* Start 0 is a guess from the answers, the next are random, and the one after those is the warm one. */
static Matrix *starting_points(const Problem *problem, size_t start) {
    const FitOptions *options = &problem->options;
    const Matrix *warm = start == options->starts ? options->warm : NULL;
    Matrix *points = matrix_new(problem->triplets.points, options->dims);
    Rng rng = rng_stream(options->seed, start);
    for (size_t i = 0; i < points->rows; i++) {
        const uint32_t item = problem->triplets.item_of[i];
        for (size_t k = 0; problem->occurs[i] && k < points->cols; k++) {
            const double known =
                warm && item < warm->rows && k < warm->cols ? matrix_row(warm, item)[k] : NAN;
            const double x = isfinite(known) ? known : START_SPREAD * rng_normal(&rng);
            matrix_row(points, i)[k] = options->model->sparse ? sqrt(MAX(fabs(x), LEAST_SPARSE_START)) : x;
        }
    }
    if (start == 0 && !warm && !options->model->sparse)
        spectral_guess(&problem->triplets, options->model->usual_norm, points);
    return points;
}

/* Near 0 a sparse model's penalty outweighs any gain, so a small random start would collapse under it. */
static void grow_unpenalised(const Problem *problem, size_t threads, Matrix *points) {
    FitOptions briefly = problem->options;
    briefly.max_iterations = SPARSE_GROWTH_ITERATIONS;
    briefly.progress = NULL;
    g_autoptr(Objective) objective = objective_new(&problem->triplets, briefly.model, briefly.dims, 0);
    objective_use_threads(objective, threads);
    descend(objective, points, &briefly, 0);
}

static Attempt attempt(const Problem *problem, size_t start, size_t threads) {
    const FitOptions *options = &problem->options;
    const double penalty = options->penalty * ((double)problem->triplets.points / problem->placed);
    g_autoptr(Objective) objective =
        objective_new(&problem->triplets, options->model, options->dims, penalty);
    objective_use_threads(objective, threads);
    Matrix *points = starting_points(problem, start);
    if (options->model->sparse && !(options->warm && start == options->starts))
        grow_unpenalised(problem, threads, points);
    Descent descent = descend(objective, points, options, start);
    Rng rng = rng_stream(options->seed, ~start);
    for (size_t round = 0; problem->triplets.adaptive && !options->model->sparse && round < MAX_RELOCATIONS;
         round++) {
        if (stopped(options) || !relocate_strays(&problem->triplets, options->model, points, &rng))
            break;
        descent = descend(objective, points, options, start);
    }
    return (Attempt){start, points, descent};
}

/* Ties go to the earlier start, so the order in which threads finish does not matter. */
static void keep_better(Attempt *best, Attempt other) {
    const double lead = best->descent.value.total - other.descent.value.total;
    if (lead > 0 || (lead == 0 && other.start < best->start)) {
        matrix_free(best->points);
        *best = other;
    } else {
        matrix_free(other.points);
    }
}

/* Has no points if it was stopped at once, or if no start ended on a finite objective. */
static Attempt best_attempt(const Problem *problem) {
    const FitOptions *options = &problem->options;
    const size_t starts = MAX(options->starts + (options->warm != NULL), 1), threads = options->threads;
    const bool within = starts == 1 || (starts < threads && problem->triplets.count > MAX_COPIED_ROWS);
    Attempt best = {.descent.value.total = INFINITY};
#pragma omp parallel for schedule(dynamic) num_threads(within ? 1 : MIN(threads, starts))
    for (size_t start = 0; start < starts; start++) {
        if (stopped(options))
            continue;
        const Attempt ended = attempt(problem, start, within ? threads : 1);
#pragma omp critical(fit_best)
        keep_better(&best, ended);
    }
    return best;
}

static int by_falling_sum(const void *a, const void *b, void *sums) {
    const double x = ((const double *)sums)[*(const size_t *)a],
                 y = ((const double *)sums)[*(const size_t *)b];
    return (x < y) - (x > y);
}

/* Turns roots into coordinates, with the heaviest dimension first. */
static void orient_sparse(Matrix *points) {
    double sums[FIT_MAX_DIMS] = {0}, roots[FIT_MAX_DIMS];
    size_t order[FIT_MAX_DIMS];
    for (size_t k = 0; k < points->cols; k++) {
        order[k] = k;
        for (size_t i = 0; i < points->rows; i++)
            sums[k] += matrix_row(points, i)[k] * matrix_row(points, i)[k];
    }
    qsort_r(order, points->cols, sizeof *order, by_falling_sum, sums);
    for (size_t i = 0; i < points->rows; i++) {
        memcpy(roots, matrix_row(points, i), points->cols * sizeof *roots);
        for (size_t k = 0; k < points->cols; k++) {
            const double x = roots[order[k]] * roots[order[k]];
            matrix_row(points, i)[k] = x < LEAST_SPARSE_RESULT ? 0 : x;
        }
    }
}

/* OpenBLAS would wake its threads, which then spin for longer than a small fit takes. */
static bool orient_alone(Matrix *points, GError **error) {
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    const bool ok = principal_axes_orient(points, error);
    omp_set_num_threads(threads);
    return ok;
}

static Matrix *oriented_by_item(const Problem *problem, const Matrix *points, GError **error) {
    const size_t dims = points->cols, row_size = dims * sizeof(double);
    g_autoptr(Matrix) placed = matrix_new(problem->placed, dims);
    for (size_t i = 0, next = 0; i < points->rows; i++)
        if (problem->occurs[i])
            memcpy(matrix_row(placed, next++), matrix_row(points, i), row_size);
    if (problem->options.model->sparse)
        orient_sparse(placed);
    else if (!orient_alone(placed, error))
        return NULL;

    Matrix *by_item = matrix_new(problem->triplets.items, dims);
    for (size_t i = 0; i < by_item->rows * dims; i++)
        by_item->data[i] = NAN;
    for (size_t i = 0, next = 0; i < points->rows; i++)
        if (problem->occurs[i])
            memcpy(matrix_row(by_item, problem->triplets.item_of[i]), matrix_row(placed, next++), row_size);
    return by_item;
}

static bool check_problem(const Problem *problem, GError **error) {
    const Triplets *triplets = &problem->triplets;
    const size_t dims = problem->options.dims;
    if (!problem->placed)
        return tercet_fail(error, TERCET_ERROR_INPUT, "there are no triplets to fit");
    if (!model_suits(problem->options.model, triplets->kind))
        return tercet_fail(error, TERCET_ERROR_INPUT, "the model %s is only for odd-one-out judgments",
                           problem->options.model->name);
    if (dims < 1 || dims > FIT_MAX_DIMS)
        return tercet_fail(error, TERCET_ERROR_INPUT, "a fit has from 1 to %d dimensions", FIT_MAX_DIMS);
    if (triplets->points * dims > FIT_MAX_COORDINATES)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%zu items in %zu dimensions are more than the %d coordinates that a fit can have",
                           triplets->points, dims, FIT_MAX_COORDINATES);
    return true;
}

static Fit *solve(const Problem *problem, GError **error) {
    if (!check_problem(problem, error))
        return NULL;
    const Attempt best = best_attempt(problem);
    g_autoptr(Matrix) points = best.points;
    if (stopped(&problem->options)) {
        tercet_fail(error, TERCET_ERROR_CANCELLED, "the fit was stopped");
        return NULL;
    }
    if (!points) {
        tercet_fail(error, TERCET_ERROR_NUMERIC, "no start of the fit reached a finite loss");
        return NULL;
    }
    Matrix *by_item = oriented_by_item(problem, points, error);
    if (!by_item)
        return NULL;

    Fit *fit = g_new(Fit, 1);
    *fit = (Fit){
        .points = by_item,
        .rows = (size_t)llround(problem->triplets.total),
        .loss = best.descent.value.loss,
        .objective = best.descent.value.total,
        .converged = best.descent.converged,
        .items = problem->placed,
        .iterations = best.descent.iterations,
    };
    return fit;
}

static FitOptions with_defaults(FitOptions options) {
    options.model = options.model ? options.model : &model_ckl;
    options.threads = options.threads ? options.threads : (size_t)omp_get_max_threads();
    options.tolerance = options.tolerance > 0 ? options.tolerance : FIT_DEFAULT_TOLERANCE;
    options.max_iterations = options.max_iterations ? options.max_iterations : FIT_DEFAULT_ITERATIONS;
    return options;
}

Fit *fit_weighted(const Triplets *triplets, const FitOptions *options, GError **error) {
    g_autofree bool *occurs = g_new0(bool, triplets->points);
    Problem problem = {*triplets, with_defaults(*options), occurs, 0};
    size_t kept = 0;
    for (size_t i = 0; i < triplets->count; i++) {
        const Triplet row = triplets->rows[i];
        if (triplets->weights[i] > 0) {
            occurs[row.head] = occurs[row.winner] = occurs[row.loser] = true;
            kept++;
        }
    }
    for (size_t point = 0; point < triplets->points; point++)
        problem.placed += occurs[point];
    if (kept == triplets->count || kept > MAX(MAX_COPIED_ROWS, triplets->count / 2))
        return solve(&problem, error);

    g_autofree Triplet *rows = problem.triplets.rows = g_new(Triplet, kept + 1);
    g_autofree float *weights = problem.triplets.weights = g_new(float, kept + 1);
    problem.triplets.count = kept;
    for (size_t i = 0, next = 0; i < triplets->count; i++) {
        rows[next] = triplets->rows[i];
        weights[next] = triplets->weights[i];
        next += triplets->weights[i] > 0;
    }
    return solve(&problem, error);
}

Fit *fit_triplets(const Judgments *judgments, RowFilter filter, const FitOptions *options, GError **error) {
    g_autoptr(Triplets) triplets = triplets_collect(judgments, filter);
    return fit_weighted(triplets, options, error);
}

Fit *fit_in_common(const Triplets *triplets, const FitOptions *options, GError **error) {
    Tape *tape = shards_common(options->shards);
    Fit *fit = tape_has_more(tape) ? g_new0(Fit, 1) : fit_weighted(triplets, options, error);
    if (!fit || !tape)
        return fit;
    tape_carry_matrix(tape, &fit->points, triplets->items, options->dims);
    TAPE_CARRY(tape, fit->rows);
    TAPE_CARRY(tape, fit->loss);
    TAPE_CARRY(tape, fit->objective);
    TAPE_CARRY(tape, fit->converged);
    TAPE_CARRY(tape, fit->items);
    TAPE_CARRY(tape, fit->iterations);
    return fit;
}

void fit_free(Fit *fit) {
    if (fit)
        matrix_free(fit->points);
    g_free(fit);
}
