#include "uncertainty/bootstrap.h"

#include "base/rng.h"
#include "embed/coverage.h"
#include "stats/distributions.h"
#include "stats/procrustes.h"
#include "uncertainty/distortion.h"

#define MIN_PARTICIPANTS 5
#define SPARE_DIMS 2 /* a region needs more answers than a position does */

typedef struct {
    const Units *units;
    const Matrix *points;
    const Refits *refits;
    Matrix **maps; /* for each replicate */
} Work;

/* Rubin's Bayesian bootstrap. No weight is 0, so every replicate places every item. */
static bool replicate(void *user, size_t index, GError **error) {
    const Work *work = user;
    Rng rng = rng_stream(~work->refits->fit.seed, index);
    g_autofree double *weights = g_new(double, work->units->count);
    for (size_t u = 0; u < work->units->count; u++)
        weights[u] = -log(1 - rng_uniform(&rng));
    FitOptions options = work->refits->fit;
    options.warm = work->points;
    options.starts = 0;
    Matrix *map = work->maps[index] = units_fit(work->units, weights, options, error);
    if (map)
        procrustes_superimpose(map, work->points);
    return map;
}

static void carry(void *user, size_t index, Tape *tape) {
    const Work *work = user;
    tape_carry_matrix(tape, &work->maps[index], work->points->rows, work->points->cols);
}

/* About the fit itself and not the replicates' mean, so that their bias counts too. */
static void add_covariance(const Work *work, size_t replicates, size_t item, double *covariance) {
    const size_t dims = work->points->cols;
    const double *centre = matrix_row(work->points, item);
    for (size_t r = 0; r < replicates; r++) {
        const double *point = matrix_row(work->maps[r], item);
        for (size_t j = 0; j < dims; j++)
            for (size_t k = 0; k < dims; k++)
                covariance[j * dims + k] += (point[j] - centre[j]) * (point[k] - centre[k]) / replicates;
    }
}

/* For each item, how many equal units would tell as much as the unequal ones that saw it (Kish); NaN for one
 * in fewer than `least` answers. */
static double *effective_units(const Units *units, size_t least) {
    const Triplets *triplets = units->triplets;
    g_autofree double *sums = g_new0(double, triplets->items), *own = g_new0(double, triplets->items);
    double *squares = g_new0(double, triplets->items);
    for (size_t u = 0; u < units->count; u++)
        for (int counting = 1; counting >= 0; counting--)
            for (size_t i = units->first[u]; i < units->first[u + 1]; i++) {
                const Triplet row = triplets->rows[units->answers[i].row];
                const uint32_t members[] = {row.head, row.winner, row.loser};
                for (size_t m = 0; m < G_N_ELEMENTS(members); m++) {
                    const uint32_t item = triplets->item_of[members[m]];
                    squares[item] += counting ? 2 * own[item] + 1 : 0;
                    own[item] = counting ? own[item] + 1 : 0;
                    sums[item] += counting;
                }
            }
    for (size_t item = 0; item < triplets->items; item++)
        squares[item] = sums[item] < least ? NAN : sums[item] * sums[item] / squares[item];
    return squares;
}

static double relative_error(const Matrix *covariances, const Matrix *points) {
    const size_t dims = points->cols;
    double variance = 0, spread = 0;
    for (size_t k = 0; k < dims; k++) {
        double n = 0, sum = 0, squares = 0;
        for (size_t item = 0; item < points->rows; item++) {
            const double x = matrix_row(points, item)[k], own = matrix_row(covariances, item)[k * dims + k];
            if (isnan(own))
                continue;
            n++;
            sum += x;
            squares += x * x;
            variance += own;
        }
        spread += squares - sum * sum / n;
    }
    return sqrt(variance / spread);
}

/* Leaves in `slope` that of one answer's loss by the coordinates of one of its three items. */
static void answer_slope(const Matrix *points, const uint32_t items[3], const RowTerms *terms, size_t member,
                         double *slope) {
    memset(slope, 0, points->cols * sizeof *slope);
    for (size_t other = 0; other < 3; other++) /* two members' numbers add up to one more than their Edge */
        for (size_t k = 0; other != member && k < points->cols; k++)
            slope[k] += terms->slope[member + other - 1] *
                        (matrix_row(points, items[member])[k] - matrix_row(points, items[other])[k]);
}

static DesignEffect run_effect(const Work *work, const Judgments *judgments, RowFilter filter) {
    const Triplets *triplets = work->units->triplets;
    g_autofree uint32_t *row_of = triplets_row_map(triplets, judgments, filter);
    g_autofree RowTerms *terms = g_new(RowTerms, triplets->count);
    model_row_terms(work->refits->fit.model, work->points, triplets, 0, triplets->count, terms);
    g_autoptr(Runs) runs = runs_new((size_t)triplets->total, work->points->rows, work->points->cols);
    for (size_t i = 0, answer = 0; i < judgments->count; i++) {
        if (row_of[i] == NO_ROW)
            continue;
        const Triplet row = triplets->rows[row_of[i]];
        const uint32_t *item_of = triplets->item_of;
        const uint32_t items[] = {item_of[row.head], item_of[row.winner], item_of[row.loser]};
        for (size_t member = 0; member < G_N_ELEMENTS(items); member++) {
            double slope[FIT_MAX_DIMS];
            answer_slope(work->points, items, &terms[row_of[i]], member, slope);
            runs_add(runs, answer, items[member], slope);
        }
        answer++;
    }
    return runs_effect(runs);
}

size_t bootstrap_least_answers(size_t dims) {
    return COVERAGE_ANSWERS_PER_DIM * (dims + SPARE_DIMS);
}

static void summarise(Bootstrap *bootstrap, const Work *work) {
    const size_t items = work->points->rows, dims = bootstrap->dims;
    bootstrap->covariances = matrix_new(items, dims * dims);
    bootstrap->df = effective_units(work->units, bootstrap_least_answers(dims));
    for (size_t item = 0; item < items; item++) {
        double *covariance = matrix_row(bootstrap->covariances, item);
        add_covariance(work, bootstrap->replicates, item, covariance);
        const double n = bootstrap->df[item];
        /* These weights give (n - 1) / (n + 1) of the variance of a mean of n. */
        for (size_t k = 0; k < dims * dims; k++)
            covariance[k] *= n > 1 ? bootstrap->runs.factor * (n + 1) / (n - 1) : NAN;
        bootstrap->df[item] = 1 / (1 / (n - 1) + 1.0 / bootstrap->replicates + 1 / bootstrap->runs.freedom);
    }
}

bool bootstrap_suits(const NoiseModel *model, GError **error) {
    return !model->sparse ||
           tercet_fail(
               error, TERCET_ERROR_INPUT,
               "%s holds coordinates at exactly 0, so its ellipses would be far too small; use a model "
               "of distances, such as ste",
               model->name);
}

Bootstrap *bootstrap_run(const Judgments *judgments, RowFilter filter, const Matrix *points,
                         size_t replicates, const Refits *refits, GError **error) {
    const size_t dims = points->cols, participants = units_participants(judgments, filter);
    if (!bootstrap_suits(refits->fit.model, error))
        return NULL;
    if (points->rows * dims * MAX(replicates, dims) > BOOTSTRAP_MAX_NUMBERS) {
        tercet_fail(error, TERCET_ERROR_INPUT,
                    "%zu replicates of %zu items in %zu dimensions are more than the %d numbers that a "
                    "bootstrap can hold",
                    replicates, points->rows, dims, BOOTSTRAP_MAX_NUMBERS);
        return NULL;
    }
    g_autoptr(Units) units =
        units_collect(judgments, filter, participants >= MIN_PARTICIPANTS ? UNIT_PARTICIPANT : UNIT_QUESTION);
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)matrix_free);
    g_ptr_array_set_size(maps, (int)replicates);
    Work work = {units, points, refits, (Matrix **)maps->pdata};
    if (!refits_run(refits, replicates, replicate, carry, &work, error))
        return NULL;
    g_autoptr(Matrix) distortion = distortion_measure(units->triplets, points, refits->fit, error);
    if (!distortion)
        return NULL;
    Bootstrap *bootstrap = g_new(Bootstrap, 1);
    *bootstrap =
        (Bootstrap){.unit = units->kind, .units = units->count, .replicates = replicates, .dims = dims};
    bootstrap->runs = participants ? (DesignEffect){1, INFINITY} : run_effect(&work, judgments, filter);
    summarise(bootstrap, &work);
    distortion_widen(distortion, bootstrap->covariances);
    bootstrap->relative_error = relative_error(bootstrap->covariances, points);
    return bootstrap;
}

void bootstrap_free(Bootstrap *bootstrap) {
    if (!bootstrap)
        return;
    matrix_free(bootstrap->covariances);
    g_free(bootstrap->df);
    g_free(bootstrap);
}

/* Hotelling's T-squared, since the covariance is itself an estimate. */
double bootstrap_radius(const Bootstrap *bootstrap, size_t item, size_t dims) {
    const double df = bootstrap->df[item], left = df - (double)dims + 1;
    return left >= 1 ? sqrt(dims * df / left * f_quantile(0.95, dims, left)) : NAN;
}

Ellipse bootstrap_ellipse(const Bootstrap *bootstrap, size_t item) {
    const double *covariance = matrix_row(bootstrap->covariances, item);
    const double xx = covariance[0], xy = covariance[1], yy = covariance[bootstrap->dims + 1];
    const double mean = (xx + yy) / 2, gap = hypot((xx - yy) / 2, xy);
    const double radius = bootstrap_radius(bootstrap, item, 2);
    return (Ellipse){radius * sqrt(mean + gap), radius * sqrt(MAX(mean - gap, 0)),
                     isnan(radius) ? NAN : atan2(2 * xy, xx - yy) / 2};
}
