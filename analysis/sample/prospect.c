#include "sample/prospect.h"

#include "base/order.h"
#include "embed/from_above.h"
#include "rank/quality.h"
#include "sample/simulation.h"

#define FIRST_PER_COORDINATE 2.0
#define POINT_RATIO M_SQRT2
#define REGULAR_SHARE 0.95 /* beyond it, a simulation would mostly measure its own noise */
#define CEILING_TOLERANCE 0.001
#define USUAL_CEILING_SLOPE 0.13
#define LEAST_CEILING_SLOPE 0.01
#define FIT_TOLERANCE 1e-6
#define LEAST_SHARE 0.01
#define MOST_SHARE 0.999
#define MAX_SIMULATED_ANSWERS 400000

enum {
    MINIATURE_ITEMS = 64,
    MINIATURE_PAIR_ITEMS = 100,
    MINIATURE_ITEMS_PER_DIM = 10,
    RANDOM_RUNS = 8,
    ADAPTIVE_RUNS = 4,
    MIN_TRIALS = 20,
    MAX_TRIALS_SIMULATED = 300,
    MAX_TRIES = 3,
    MAX_ACUITY_STEPS = 12,
};

typedef struct {
    const Guess *guess;
    bool adaptive;
    size_t items, count; /* of the miniature; points on its curve */
    double shares[RANDOM_RUNS][PROSPECT_MAX_POINTS];
} Work;

double prospect_coordinates(size_t items, size_t dims) {
    const double used = MIN(dims, items - 1);
    return items * used - used * (used + 1) / 2;
}

static size_t answers_at(const Work *work, size_t point) {
    return (size_t)(FIRST_PER_COORDINATE * pow(POINT_RATIO, point) *
                    prospect_coordinates(work->items, work->guess->dims));
}

/* Sets how sharply people see, so that they agree with this truth as often as was guessed. */
static void match_ceiling(Simulation *simulation, double ceiling) {
    const Truth *truth = simulation->truth;
    const Matrix *best =
        simulation->kind == KIND_PAIR ? &(Matrix){truth->points->rows, 1, truth->quality} : truth->points;
    double step = 0, before = 0;
    simulation->acuity = 1;
    for (int i = 0; i < MAX_ACUITY_STEPS; i++) { /* the secant method, on the log of the acuity */
        g_autoptr(Exam) exam = exam_new(simulation);
        const double lack = ceiling - exam_mark(exam, best).ceiling;
        if (fabs(lack) < CEILING_TOLERANCE)
            return;
        const double slope = i ? fmax((before - lack) / step, LEAST_CEILING_SLOPE) : USUAL_CEILING_SLOPE;
        step = CLAMP(lack / slope, -1, 1);
        simulation->acuity *= exp(step);
        before = lack;
    }
}

/* The squared correlation of the scores with the truth. */
static double true_reliability(const Judgments *judgments, const Truth *truth) {
    g_autoptr(GArray) qualities = quality_scores(judgments, ANY_QUESTION);
    const size_t items = truth->points->rows;
    double mean = 0, xx = 0, xy = 0, yy = 0;
    for (size_t i = 0; i < items; i++)
        mean += truth->quality[i] / items;
    for (size_t i = 0; i < items; i++)
        yy += pow(truth->quality[i] - mean, 2);
    for (size_t i = 0; i < qualities->len; i++) { /* scores are centred, and items without one count as 0 */
        const Quality *quality = &g_array_index(qualities, Quality, i);
        xx += pow(quality->score.value, 2);
        xy += quality->score.value * (truth->quality[quality->item] - mean);
    }
    return xx > 0 ? xy * xy / (xx * yy) : 0;
}

/* With the model and penalty of a study's live fit. The one that suits these people best would promise more.
 */
static double map_share(const Simulation *simulation, const Exam *exam, const Judgments *judgments,
                        GError **error) {
    g_autoptr(Triplets) triplets =
        triplets_collect(judgments, (RowFilter){ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)});
    const double penalty =
        fmin(FIT_DEFAULT_PENALTY, simulation->adaptive ? fit_prior_penalty(triplets) : INFINITY);
    const FitOptions options = {simulation->truth->points->cols, penalty,
                                .seed = simulation->seed,        .threads = 1,
                                .stop = simulation->stop,        .model = &model_ckl,
                                .tolerance = FIT_TOLERANCE};
    g_autoptr(Fit) fit = fit_from_above(triplets, options, error);
    if (!fit)
        return NAN;
    const ExamMark mark = exam_mark(exam, fit->points);
    const double chance = kind_chance(simulation->kind);
    return (mark.accuracy - chance) / (mark.ceiling - chance);
}

static bool measure_shares(const Work *work, const Simulation *simulation, double *shares, GError **error) {
    g_autoptr(Judgments) judgments = simulation_run(simulation, answers_at(work, work->count - 1), error);
    g_autoptr(Exam) exam = simulation->kind == KIND_PAIR ? NULL : exam_new(simulation);
    for (size_t i = 0; judgments && i < work->count; i++) {
        Judgments first = *judgments;
        first.count = answers_at(work, i);
        shares[i] = simulation->kind == KIND_PAIR ? true_reliability(&first, simulation->truth)
                                                  : map_share(simulation, exam, &first, error);
        if (isnan(shares[i]))
            return false;
    }
    return judgments;
}

static bool run_once(void *user, size_t run, GError **error) {
    Work *work = user;
    const Guess *guess = work->guess;
    const uint64_t seed = rng_mix(guess->seed + rng_mix(run));
    g_autoptr(Truth) truth = truth_random(work->items, guess->dims, seed);
    const size_t trials = CLAMP(guess->trials * work->items / guess->items, MIN_TRIALS, MAX_TRIALS_SIMULATED);
    Simulation simulation = {guess->kind,    truth,
                             work->adaptive, .trials = MIN(trials, guess->trials),
                             .seed = seed,   .stop = guess->stop};
    if (guess->on_run)
        guess->on_run(guess->user, work->adaptive, answers_at(work, work->count - 1));
    match_ceiling(&simulation, guess->ceiling);
    return measure_shares(work, &simulation, work->shares[run], error);
}

/* The mean of the runs, less the best and the worst, since a fit is now and then stuck. */
static double typical_share(const Work *work, size_t runs, size_t point) {
    double shares[RANDOM_RUNS], sum = 0;
    for (size_t run = 0; run < runs; run++)
        shares[run] = work->shares[run][point];
    qsort(shares, runs, sizeof *shares, doubles_ascending);
    const size_t trimmed = runs > 2;
    for (size_t run = trimmed; run < runs - trimmed; run++)
        sum += shares[run];
    return CLAMP(sum / (runs - 2 * trimmed), LEAST_SHARE, MOST_SHARE);
}

/* Points that do not rise are left out, and so are those after the first that is regular. */
static Prospect summarise(const Work *work, size_t runs) {
    Prospect prospect = {0};
    for (size_t i = 0; i < work->count; i++) {
        const double share = typical_share(work, runs, i);
        if (prospect.count && log_odds(share) <= prospect.log_odds[prospect.count - 1])
            continue;
        prospect.log_answers[prospect.count] = log(FIRST_PER_COORDINATE) + i * log(POINT_RATIO);
        prospect.log_odds[prospect.count++] = log_odds(share);
        if (share >= REGULAR_SHARE)
            break;
    }
    return prospect;
}

static size_t points_to(const Work *work, double per_coordinate) {
    const double most = MAX_SIMULATED_ANSWERS / prospect_coordinates(work->items, work->guess->dims);
    const double steps = log(MIN(per_coordinate, most) / FIRST_PER_COORDINATE) / log(POINT_RATIO);
    return (size_t)CLAMP(1 + ceil(steps), 2, PROSPECT_MAX_POINTS);
}

bool prospect_simulate(const Guess *guess, bool adaptive, double target, Prospect *prospect, GError **error) {
    const size_t miniature = guess->kind == KIND_PAIR
                                 ? MINIATURE_PAIR_ITEMS
                                 : MAX(MINIATURE_ITEMS, MINIATURE_ITEMS_PER_DIM * guess->dims);
    Work work = {guess, adaptive, .items = MIN(guess->items, miniature)};
    const size_t runs = adaptive ? ADAPTIVE_RUNS : RANDOM_RUNS;
    const double goal = MIN(target, REGULAR_SHARE);
    /* A first try from the lead over chance, which is a signal whose square counts. A short one is repeated.
     */
    const double lead = (guess->ceiling - kind_chance(guess->kind)) / (1 - kind_chance(guess->kind));
    double end = (adaptive ? 0.6 : 0.9) * goal / (1 - goal) / (lead * lead);
    for (size_t tries = 0; tries < MAX_TRIES && points_to(&work, end) > work.count; tries++) {
        work.count = points_to(&work, end);
        if (!refits_run(&(Refits){0}, runs, run_once, NULL, &work, error))
            return false;
        *prospect = summarise(&work, runs);
        end = prospect_needed(prospect, goal);
        /* A little way past the last point, the curve is known well enough. */
        if (end <= POINT_RATIO * exp(prospect->log_answers[prospect->count - 1]))
            break;
        end = MIN(end, 4 * FIRST_PER_COORDINATE * pow(POINT_RATIO, work.count - 1));
    }
    return true;
}

static double follow(const double *from, const double *to, size_t count, double at) {
    size_t i = 0;
    while (i + 1 < count && from[i + 1] <= at)
        i++;
    const bool between = i + 1 < count && at >= from[0];
    return to[i] + (at - from[i]) * (between ? (to[i + 1] - to[i]) / (from[i + 1] - from[i]) : 1);
}

double prospect_share(const Prospect *prospect, double answers_per_coordinate) {
    return 1 / (1 + exp(-follow(prospect->log_answers, prospect->log_odds, prospect->count,
                                log(answers_per_coordinate))));
}

double prospect_needed(const Prospect *prospect, double share) {
    return exp(follow(prospect->log_odds, prospect->log_answers, prospect->count, log_odds(share)));
}

void prospect_stretch(Prospect *prospect, double factor) {
    for (size_t i = 0; i < prospect->count; i++)
        prospect->log_answers[i] += log(factor);
}
