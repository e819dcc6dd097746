#include "embed/choice_trial.h"

#include "base/rng.h"

#include <omp.h>

/* Held-out loss settles long before the objective does. */
#define TOLERANCE 3e-5
#define MAX_ITERATIONS 200

#define FIRST_DIMS 3
/* A model's usual penalty suits about this many answers for each item; more answers need less. */
#define USUAL_ROWS_PER_ITEM 100
#define PENALTY_STEP 2.15 /* three to a decade */
#define LEAST_PENALTY 1e-7
#define MOST_PENALTY 10

/* A dimension that a penalty has flattened is a saddle point, which it takes a nudge to leave. */
#define NUDGE 0.01

typedef struct {
    const Trials *trials;
    FitOptions options;
} Watch;

static void pass_on_progress(void *user, G_GNUC_UNUSED FitProgress progress) {
    const Watch *watch = user;
    const ChoiceOptions *options = watch->trials->options;
    options->progress(options->user, watch->trials->trials, &watch->options);
}

/* Nudged in the order of the points, so that the numbering of the items does not matter. */
static Matrix *warm_start(const Matrix *map, const Triplets *triplets, Rng rng) {
    const double size = map_size(map);
    if (!(size > COLLAPSED_SIZE))
        return NULL;
    Matrix *warm = matrix_copy(map);
    for (size_t i = 0; i < triplets->points; i++)
        for (size_t k = 0; k < warm->cols; k++)
            matrix_row(warm, triplets->item_of[i])[k] += NUDGE * sqrt(size) * (2 * rng_uniform(&rng) - 1);
    return warm;
}

static Matrix *fit_fold(const Trials *trials, const Candidate *setting, const Candidate *from, size_t fold,
                        GError **error) {
    const ChoiceOptions *options = trials->options;
    const Triplets *training = &trials->folds->training[fold];
    Rng rng = rng_stream(options->seed, trials->trials * FOLDS + fold);
    const uint64_t seed = rng_next(&rng);
    g_autoptr(Matrix) warm = from ? warm_start(from->maps[fold], training, rng) : NULL;
    Watch watch = {trials,
                   {
                       .model = setting->model,
                       .dims = setting->dims,
                       .penalty = setting->penalty,
                       .starts = !warm,
                       .warm = warm,
                       .seed = seed,
                       .threads = trials->folds->fits > 1 ? 1 : options->threads,
                       .stop = options->stop,
                       .tolerance = TOLERANCE,
                       .max_iterations = MAX_ITERATIONS,
                       .progress = options->progress ? pass_on_progress : NULL,
                       .user = &watch,
                   }};
    g_autoptr(Fit) fit = fit_weighted(training, &watch.options, error);
    return fit ? g_steal_pointer(&fit->points) : NULL;
}

Candidate *trial_run(Trials *trials, const NoiseModel *model, size_t dims, double penalty,
                     const Candidate *from) {
    Candidate *candidate = g_rc_box_new(Candidate);
    *candidate = (Candidate){.model = model, .dims = dims, .penalty = penalty, .held_out.loss = INFINITY};
    if (trials->error)
        return candidate;
    trials->trials++;
    const size_t fits = trials->folds->fits;
    const size_t threads =
        trials->options->threads ? trials->options->threads : (size_t)omp_get_max_threads();
    GError *errors[FOLDS] = {0};
#pragma omp parallel for schedule(dynamic) num_threads(MIN(threads, fits))
    for (size_t fold = 0; fold < fits; fold++)
        candidate->maps[fold] = fit_fold(trials, candidate, from, fold, &errors[fold]);
    for (size_t fold = 0; fold < fits; fold++) {
        if (!trials->error)
            trials->error = g_steal_pointer(&errors[fold]);
        g_clear_error(&errors[fold]);
    }
    if (!trials->error)
        candidate->held_out = held_out_measure(trials->folds, model, candidate->maps);
    return candidate;
}

double penalty_rounded(double penalty) {
    const double steps = round(3 * log10(penalty)), decade = floor(steps / 3);
    const double digit = (double[]){1, 2, 5}[(size_t)(steps - 3 * decade)];
    return decade < 0 ? digit / pow(10, -decade) : digit * pow(10, decade);
}

static bool collapsed(const Trials *trials, const Candidate *candidate) {
    bool any = false;
    for (size_t fold = 0; !trials->error && fold < trials->folds->fits; fold++)
        any |= !(map_size(candidate->maps[fold]) > COLLAPSED_SIZE);
    return any;
}

/* Returns whether it moved. */
static bool walk(Trials *trials, Candidate **best, double factor) {
    for (bool moved = false;; moved = true) {
        const double penalty = penalty_rounded((*best)->penalty * factor);
        if (penalty < LEAST_PENALTY || penalty > MOST_PENALTY)
            return moved;
        Candidate *next = trial_run(trials, (*best)->model, (*best)->dims, penalty, *best);
        const bool better = next->held_out.loss < (*best)->held_out.loss - CHOICE_LEAST_GAIN / 2;
        if (collapsed(trials, *best) ? factor > 1 : !better || collapsed(trials, next)) {
            candidate_release(next);
            return moved;
        }
        candidate_release(*best);
        *best = next;
    }
}

Candidate *trial_tune(Trials *trials, Candidate *start) {
    if (isnan(trials->options->penalty) && !walk(trials, &start, 1 / PENALTY_STEP))
        walk(trials, &start, PENALTY_STEP);
    return start;
}

Candidate *trial_ease(Trials *trials, Candidate *start) {
    if (isnan(trials->options->penalty))
        walk(trials, &start, 1 / PENALTY_STEP);
    return start;
}

size_t most_dims(const Trials *trials) {
    const size_t points = trials->folds->triplets->points;
    return MAX(MIN(MIN(points - 1, FIT_MAX_COORDINATES / points), FIT_MAX_DIMS), 1);
}

size_t rung_above(const Trials *trials, size_t dims) {
    return MIN(dims + MAX(dims / 2, 2), most_dims(trials));
}

static double first_penalty(const Triplets *triplets, const NoiseModel *model) {
    const double plenty = triplets->total / triplets->points / USUAL_ROWS_PER_ITEM;
    return penalty_rounded(model->usual_penalty / MAX(sqrt(plenty), 1));
}

/* A given dimension is reached from above. A first rung is not worth tuning if a climb follows. */
Candidate *trial_cold(Trials *trials, const NoiseModel *model) {
    const ChoiceOptions *options = trials->options;
    const double penalty =
        isnan(options->penalty) ? first_penalty(trials->folds->triplets, model) : options->penalty;
    if (!options->dims && FIRST_DIMS < most_dims(trials))
        return trial_run(trials, model, FIRST_DIMS, penalty, NULL);
    const size_t dims = options->dims ? options->dims : most_dims(trials);
    Candidate *roomy =
        dims < most_dims(trials) ? trial_run(trials, model, rung_above(trials, dims), penalty, NULL) : NULL;
    Candidate *first = trial_run(trials, model, dims, penalty, roomy);
    candidate_release(roomy);
    return trial_tune(trials, first);
}

void candidate_carry(Tape *tape, Candidate **candidate, size_t items) {
    Candidate *it = *candidate = *candidate ? *candidate : g_rc_box_new0(Candidate);
    char name[16] = "";
    g_strlcpy(name, it->model ? it->model->name : "", sizeof name);
    tape_carry(tape, name, sizeof name - 1);
    it->model = model_find(name);
    TAPE_CARRY(tape, it->dims);
    TAPE_CARRY(tape, it->penalty);
    TAPE_CARRY(tape, it->held_out);
    tape_carry_matrix(tape, &it->maps[0], items, it->dims);
}

static void free_maps(void *data) {
    Candidate *candidate = data;
    for (size_t fold = 0; fold < FOLDS; fold++)
        matrix_free(candidate->maps[fold]);
}

void candidate_release(void *candidate) {
    if (candidate)
        g_rc_box_release_full(candidate, free_maps);
}
