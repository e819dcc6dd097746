/* A person is an acuity and the departures from 1 of all weights but the first, which follows from them. Both
 * are drawn from normal distributions that are fitted too. Each round takes a quadratic approximation of
 * everybody's likelihood at their current estimate, and then updates the distributions and the estimates.
 * The map, the axes and the distributions are estimates too, so all is done again on resampled people. */
#include "people/axis_weights.h"

#include "base/rng.h"
#include "base/simd.h"
#include "people/mixture.h"
#include "stats/procrustes.h"
#include "uncertainty/units.h"

#include <cblas.h>

#define MAX_ROUNDS 40
#define SETTLED_CHANGE 0.002
#define STEPS_IN_A_ROUND 5
#define DAMPING 0.7
#define MAX_CHANGE 0.5 /* in one round, since the approximation holds only nearby */
#define NEARBY 0.05    /* within this, it is so close that the answers need not be gone through again */
#define START_ACUITY 1.0
#define START_ACUITY_VARIANCE 9.0
#define REPLICATES 20
#define UNDRAWN_WEIGHT 0.01 /* in a replicate's map, so that no item drops out of it */

typedef struct {
    Contrasts contrasts; /* with the points on the axes */
    const Matrix *shares;
    double acuity_mean, acuity_variance;
    double *acuities;
    Matrix *departures;
    /* Each person's acuity, given the change x in their departures, is normal with a mean of
     * [0] - sum_k [k] x_k and a variance of [dims]. */
    Matrix *acuity_rules;
    Evidence evidence;
    /* Where each person's likelihood was last approximated, by acuity and then by departures, and its
     * gradient and information there. */
    Matrix *anchors, *gradients, *informations;
} Estimation;

/* Writes the weights that the departures stand for. */
static void expand(const double *departures, const Matrix *shares, double *weights) {
    weights[0] = 1;
    for (size_t k = 1; k < shares->cols; k++) {
        weights[k] = 1 + departures[k - 1];
        weights[0] -= shares->data[k] / shares->data[0] * departures[k - 1];
    }
}

/* The derivatives of each answer's log odds, by acuity and then by departures. */
SIMD_INLINE void find_slopes(const Estimation *state, const ContrastRun *run, double acuity,
                             const double *weights, double slopes[][CONTRAST_RUN]) {
    const size_t dims = state->shares->cols;
    const double *shares = state->shares->data, exponent = state->contrasts.exponent;
    double damping[CONTRAST_RUN];
#pragma omp simd
    for (size_t i = 0; i < run->count; i++)
        damping[i] = exponent * run->lead[i] / run->total[i];
    for (size_t k = 0; k < dims; k++) {
        const double counts = weights[k] > 0;
#pragma omp simd
        for (size_t i = 0; i < run->count; i++) {
            const double near = run->to_winner[k][i] * run->to_winner[k][i];
            const double far = run->to_loser[k][i] * run->to_loser[k][i];
            slopes[k][i] = acuity * (run->scale[i] * (far - near) - counts * damping[i] * (far + near));
        }
    }
    for (size_t k = 1; k < dims; k++) {
        const double ratio = shares[k] / shares[0];
#pragma omp simd
        for (size_t i = 0; i < run->count; i++)
            slopes[k][i] -= ratio * slopes[0][i];
    }
    memcpy(slopes[0], run->lead, run->count * sizeof *run->lead);
}

/* Sets the person's gradient and information. */
SIMD_DISPATCH static void differentiate(const Estimation *state, size_t person) {
    const size_t dims = state->shares->cols;
    const Member *member = &state->contrasts.panel->members[person];
    const double acuity = state->acuities[person];
    double weights[CONTRAST_MAX_DIMS];
    expand(matrix_row(state->departures, person), state->shares, weights);
    double *gradient = memset(matrix_row(state->gradients, person), 0, dims * sizeof(double));
    double *information = memset(matrix_row(state->informations, person), 0, dims * dims * sizeof(double));
    ContrastRun run;
    for (size_t first = 0; first < member->count; first += run.count) {
        contrasts_measure(&state->contrasts, member, first, weights, &run);
        double slopes[CONTRAST_MAX_DIMS][CONTRAST_RUN], misses[CONTRAST_RUN], weighted[CONTRAST_RUN];
        find_slopes(state, &run, acuity, weights, slopes);
#pragma omp simd
        for (size_t i = 0; i < run.count; i++)
            misses[i] = logistic(-acuity * run.lead[i]);
        for (size_t a = 0; a < dims; a++) {
#pragma omp simd
            for (size_t i = 0; i < run.count; i++)
                weighted[i] = misses[i] * (1 - misses[i]) * slopes[a][i];
            gradient[a] += vector_dot(misses, slopes[a], run.count);
            for (size_t b = a; b < dims; b++)
                information[b * dims + a] = information[a * dims + b] +=
                    vector_dot(weighted, slopes[b], run.count);
        }
    }
}

/* The gradient at the person's current estimate. Their anchor follows if that has moved far. */
static void gradient_now(const Estimation *state, size_t person, double *gradient) {
    const size_t dims = state->shares->cols;
    double now[CONTRAST_MAX_DIMS] = {state->acuities[person]}, *anchor = matrix_row(state->anchors, person);
    memcpy(now + 1, matrix_row(state->departures, person), (dims - 1) * sizeof *now);
    bool far = fabs(now[0] - anchor[0]) > NEARBY * (1 + fabs(now[0]));
    for (size_t k = 1; k < dims; k++)
        far |= fabs(now[k] - anchor[k]) > NEARBY;
    if (far) {
        differentiate(state, person);
        memcpy(anchor, now, dims * sizeof *now);
    }
    for (size_t a = 0; a < dims; a++) {
        gradient[a] = matrix_row(state->gradients, person)[a];
        for (size_t b = 0; b < dims; b++)
            gradient[a] -= matrix_row(state->informations, person)[a * dims + b] * (now[b] - anchor[b]);
    }
}

/* Sets the person's evidence about their departures, with their acuity integrated out. */
static void approximate(Estimation *state, size_t person) {
    const size_t dims = state->shares->cols, size = dims - 1;
    const double *information = matrix_row(state->informations, person);
    double gradient[CONTRAST_MAX_DIMS] = {0};
    gradient_now(state, person, gradient);
    gradient[0] += (state->acuity_mean - state->acuities[person]) / state->acuity_variance;
    const double variance = 1 / (information[0] + 1 / state->acuity_variance);
    double *rule = matrix_row(state->acuity_rules, person), *pull = matrix_row(state->evidence.pulls, person);
    rule[0] = state->acuities[person] + variance * gradient[0];
    rule[dims] = variance;
    for (size_t a = 1; a < dims; a++) {
        double *precision = matrix_row(state->evidence.precisions, person) + (a - 1) * size;
        rule[a] = variance * information[a];
        pull[a - 1] = gradient[a] - rule[a] * gradient[0];
        for (size_t b = 1; b < dims; b++) {
            precision[b - 1] = information[a * dims + b] - rule[a] * information[b];
            pull[a - 1] += precision[b - 1] * matrix_row(state->departures, person)[b - 1];
        }
    }
}

/* Moves everybody towards their new estimates. Returns the largest change that was called for. */
static double advance(Estimation *state, const Matrix *estimates) {
    const size_t people = estimates->rows, size = estimates->cols;
    double largest = 0, sum = 0, squares = 0;
    for (size_t person = 0; person < people; person++) {
        const double *rule = matrix_row(state->acuity_rules, person);
        double acuity = rule[0], *departures = matrix_row(state->departures, person);
        double changes[CONTRAST_MAX_DIMS], widest = 0;
        for (size_t k = 0; k < size; k++) {
            changes[k] = matrix_row(estimates, person)[k] - departures[k];
            acuity -= rule[k + 1] * changes[k];
            widest = fmax(widest, fabs(changes[k]));
        }
        double *current = &state->acuities[person];
        widest = fmax(widest, fabs(acuity - *current) / (1 + fabs(*current)));
        const double step = fmin(DAMPING, MAX_CHANGE / widest);
        cblas_daxpy(size, step, changes, 1, departures, 1);
        *current += step * (acuity - *current);
        largest = fmax(largest, widest);
        sum += acuity;
        squares += acuity * acuity + rule[size + 1];
    }
    state->acuity_mean = sum / people;
    state->acuity_variance = squares / people - state->acuity_mean * state->acuity_mean;
    return largest;
}

/* Writes the weights' standard deviations, from the departures' covariance. */
static void expand_spread(const double *covariance, const Matrix *shares, double *spreads) {
    const size_t size = shares->cols - 1;
    double first = 0;
    for (size_t a = 0; a < size; a++) {
        spreads[a + 1] = sqrt(covariance[a * size + a]);
        for (size_t b = 0; b < size; b++)
            first += shares->data[a + 1] * shares->data[b + 1] * covariance[a * size + b];
    }
    spreads[0] = sqrt(first) / shares->data[0];
}

static void report(const Mixture *single, const Mixture *clusters, AxisWeights *weights) {
    const size_t people = single->estimates->rows, dims = weights->shares->cols;
    weights->spread = matrix_new(1, dims);
    weights->estimates = matrix_new(people, dims);
    weights->errors = matrix_new(people, dims);
    weights->centres = matrix_new(clusters->centres->rows, dims);
    weights->memberships = matrix_copy(clusters->memberships);
    expand_spread(single->covariance->data, weights->shares, weights->spread->data);
    for (size_t i = 0; i < people; i++) {
        expand(matrix_row(single->estimates, i), weights->shares, matrix_row(weights->estimates, i));
        expand_spread(matrix_row(single->errors, i), weights->shares, matrix_row(weights->errors, i));
    }
    for (size_t c = 0; c < weights->centres->rows; c++)
        expand(matrix_row(clusters->centres, c), weights->shares, matrix_row(weights->centres, c));
}

static void evidence_clear(Evidence *evidence) {
    matrix_free(evidence->pulls);
    matrix_free(evidence->precisions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evidence, evidence_clear)

static Evidence evidence_new(size_t people, size_t size) {
    return (Evidence){matrix_new(people, size), matrix_new(people, size * size)};
}

/* Turns the points onto the axes, fills `evidence`, and returns the group's distribution. */
static Mixture *estimate_on_axes(Contrasts contrasts, const Matrix *axes, const Matrix *shares,
                                 const atomic_bool *stop, Evidence *evidence) {
    const size_t people = contrasts.panel->count, dims = axes->rows, size = dims - 1;
    g_autoptr(Matrix) turned = matrix_new(contrasts.points->rows, dims);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, turned->rows, dims, dims, 1, contrasts.points->data,
                dims, axes->data, dims, 0, turned->data, dims);
    contrasts.points = turned;
    g_autofree double *acuities = g_new(double, people);
    g_autoptr(Matrix) departures = matrix_new(people, size);
    g_autoptr(Matrix) acuity_rules = matrix_new(people, size + 2);
    g_autoptr(Matrix) anchors = matrix_new(people, dims); /* at 0, far from START_ACUITY */
    g_autoptr(Matrix) gradients = matrix_new(people, dims);
    g_autoptr(Matrix) informations = matrix_new(people, dims * dims);
    *evidence = evidence_new(people, size);
    for (size_t i = 0; i < people; i++)
        acuities[i] = START_ACUITY;
    Estimation state = {contrasts, shares,     START_ACUITY, START_ACUITY_VARIANCE,
                        acuities,  departures, acuity_rules, *evidence,
                        anchors,   gradients,  informations};
    Mixture *single = mixture_new(people, size, 1);
    double change = INFINITY;
    for (int round = 0; round < MAX_ROUNDS && change > SETTLED_CHANGE && !(stop && atomic_load(stop));
         round++) {
#pragma omp parallel for schedule(dynamic, 16) if (contrasts.panel->judgments->count > 20000)
        for (size_t i = 0; i < people; i++)
            approximate(&state, i);
        mixture_improve(single, evidence, STEPS_IN_A_ROUND);
        change = advance(&state, single->estimates);
    }
    return single;
}

/* The mean square of the placed points along a direction. */
static double variance_along(const Matrix *points, const double *direction) {
    double squares = 0;
    size_t placed = 0;
    for (size_t i = 0; i < points->rows; i++) {
        const double position = cblas_ddot(points->cols, matrix_row(points, i), 1, direction, 1);
        placed += !isnan(position);
        squares += isnan(position) ? 0 : position * position;
    }
    return squares / placed;
}

static Matrix *unit_sized(const Matrix *points) {
    double variance = 0;
    for (size_t k = 0; k < points->cols; k++) {
        double direction[CONTRAST_MAX_DIMS] = {0};
        direction[k] = 1;
        variance += variance_along(points, direction);
    }
    Matrix *scaled = matrix_copy(points);
    cblas_dscal(points->rows * points->cols, 1 / sqrt(variance), scaled->data, 1);
    return scaled;
}

/* Puts the widest axis first, points each along its nearest coordinate, and returns their variances. */
static Matrix *arrange(Matrix *axes, const Matrix *points) {
    const size_t dims = axes->cols;
    Matrix *variances = matrix_new(1, dims);
    for (size_t a = 0; a < dims; a++) {
        double *axis = matrix_row(axes, a);
        for (size_t b = a + 1; b < dims; b++)
            if (variance_along(points, matrix_row(axes, b)) > variance_along(points, axis))
                cblas_dswap(dims, axis, 1, matrix_row(axes, b), 1);
        if (axis[cblas_idamax(dims, axis, 1)] < 0)
            cblas_dscal(dims, -1, axis, 1);
        variances->data[a] = variance_along(points, axis);
    }
    return variances;
}

/* Puts in each row of `axes` the one that lies closest to that row of `wanted`, and returns their variances.
 */
static Matrix *match(Matrix *axes, const Matrix *wanted, const Matrix *points) {
    const size_t dims = axes->cols;
    Matrix *variances = matrix_new(1, dims);
    for (size_t a = 0; a < dims; a++) {
        double *axis = matrix_row(axes, a);
        const double *target = matrix_row(wanted, a);
        for (size_t b = a + 1; b < dims; b++)
            if (fabs(vector_dot(matrix_row(axes, b), target, dims)) > fabs(vector_dot(axis, target, dims)))
                cblas_dswap(dims, axis, 1, matrix_row(axes, b), 1);
        variances->data[a] = variance_along(points, axis);
    }
    return variances;
}

typedef struct {
    const Contrasts *contrasts;
    const AxisWeights *weights;
    const Units *units;
    const FitOptions *options;
    const Matrix *points;
    Matrix *estimates[REPLICATES];
} Resampling;

static Matrix *refit_map(const Resampling *work, const Panel *drawn, GError **error) {
    const Units *units = work->units;
    g_autofree double *draws = g_new0(double, names_count(drawn->judgments->participants));
    for (size_t i = 0; i < drawn->count; i++)
        draws[drawn->members[i].participant]++;
    g_autofree double *unit_weights = g_new(double, units->count);
    for (size_t u = 0; u < units->count; u++) {
        const uint32_t participant =
            drawn->judgments->rows[units->answers[units->first[u]].judgment].participant;
        unit_weights[u] = participant == NAMES_NONE ? 1 : fmax(draws[participant], UNDRAWN_WEIGHT);
    }
    FitOptions options = *work->options;
    options.warm = work->points;
    options.starts = 0;
    Matrix *map = units_fit(units, unit_weights, options, error);
    if (map)
        procrustes_superimpose(map, work->contrasts->points);
    return map;
}

/* Everybody's weights, had the map, the axes and the group's distribution come from people drawn anew. */
static bool replicate(void *user, size_t index, GError **error) {
    Resampling *work = user;
    const Panel *panel = work->contrasts->panel;
    const size_t people = panel->count, dims = work->points->cols, size = dims - 1;
    g_autofree Member *members = g_new(Member, people);
    g_autofree size_t *picks = g_new(size_t, people);
    Rng rng = rng_stream(~work->options->seed, index);
    for (size_t i = 0; i < people; i++)
        members[i] = panel->members[picks[i] = rng_below(&rng, people)];
    Panel drawn = *panel;
    drawn.members = members;
    g_autoptr(Matrix) map = refit_map(work, &drawn, error);
    if (!map)
        return false;
    Contrasts contrasts = {&drawn, map, work->contrasts->exponent};
    g_autoptr(Matrix) axes = matrix_copy(work->weights->axes);
    if (work->weights->p_value < AXES_SIGNIFICANCE)
        axes_refine(&contrasts, axes);
    g_autoptr(Matrix) shares = match(axes, work->weights->axes, map);
    contrasts.panel = panel;
    g_auto(Evidence) evidence = {0};
    g_autoptr(Mixture) single = estimate_on_axes(contrasts, axes, shares, work->options->stop, &evidence);
    g_auto(Evidence) of_drawn = evidence_new(people, size);
    for (size_t i = 0; i < people; i++) {
        cblas_dcopy(size, matrix_row(evidence.pulls, picks[i]), 1, matrix_row(of_drawn.pulls, i), 1);
        cblas_dcopy(size * size, matrix_row(evidence.precisions, picks[i]), 1,
                    matrix_row(of_drawn.precisions, i), 1);
    }
    mixture_improve(single, &of_drawn, MAX_ROUNDS);
    mixture_improve(single, &evidence, 0);
    work->estimates[index] = matrix_new(people, dims);
    for (size_t i = 0; i < people; i++)
        expand(matrix_row(single->estimates, i), shares, matrix_row(work->estimates[index], i));
    return true;
}

static void carry(void *user, size_t index, Tape *tape) {
    Resampling *work = user;
    tape_carry_matrix(tape, &work->estimates[index], work->contrasts->panel->count, work->points->cols);
}

/* The law of total variance: adds how far each estimate moves between replicates. */
static bool widen_errors(AxisWeights *weights, const Contrasts *contrasts, const Units *units,
                         const Matrix *points, const FitOptions *options, GError **error) {
    Resampling work = {contrasts, weights, units, options, points, {0}};
    const bool ok = refits_run(&(Refits){.fit = *options}, REPLICATES, replicate, carry, &work, error);
    for (size_t r = 0; r < REPLICATES; r++) {
        for (size_t i = 0; ok && i < weights->errors->rows * weights->errors->cols; i++) {
            const double moved = work.estimates[r]->data[i] - weights->estimates->data[i];
            weights->errors->data[i] = hypot(weights->errors->data[i], moved / sqrt(REPLICATES));
        }
        matrix_free(work.estimates[r]);
    }
    return ok;
}

AxisWeights *axis_weights_estimate(const Panel *panel, RowFilter filter, const Matrix *points,
                                   const FitOptions *options, GError **error) {
    g_autoptr(AxisWeights) weights = g_new0(AxisWeights, 1);
    g_autoptr(Matrix) scaled = unit_sized(points);
    const Contrasts contrasts = contrasts_choose(panel, scaled);
    weights->axes = axes_find(&contrasts, &weights->p_value);
    weights->shares = arrange(weights->axes, scaled);
    g_auto(Evidence) evidence = {0};
    g_autoptr(Mixture) single =
        estimate_on_axes(contrasts, weights->axes, weights->shares, options->stop, &evidence);
    g_autoptr(Mixture) clusters = weights->p_value < AXES_SIGNIFICANCE
                                      ? mixture_split(single, &evidence, options->seed, options->stop)
                                      : NULL;
    report(single, clusters ? clusters : single, weights);
    g_autoptr(Units) units = units_collect(panel->judgments, filter, UNIT_PARTICIPANT);
    return widen_errors(weights, &contrasts, units, points, options, error) ? g_steal_pointer(&weights)
                                                                            : NULL;
}

void axis_weights_free(AxisWeights *weights) {
    if (!weights)
        return;
    Matrix *parts[] = {weights->axes,   weights->shares,  weights->spread,     weights->estimates,
                       weights->errors, weights->centres, weights->memberships};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        matrix_free(parts[i]);
    g_free(weights);
}

size_t axis_weights_cluster(const AxisWeights *weights, size_t member) {
    return cblas_idamax(weights->memberships->cols, matrix_row(weights->memberships, member), 1);
}
