#include "uncertainty/learning_curve.h"

#include "embed/accuracy.h"

#include <math.h>

static const double shares[CURVE_STEPS] = {1.0 / 32, 1.0 / 16, 1.0 / 8, 0.25, 0.5, 0.75, 1};

typedef struct {
    const Judgments *judgments;
    const Units *units;
    const uint32_t *order; /* the question at place i belongs to fold i % CURVE_FOLDS */
    const Refits *refits;
    size_t starts;
    float *scores;
    CurveStep found[CURVE_STEPS][CURVE_FOLDS];
} Work;

/* The score of each row of the triplets (g_free). */
static double *score_rows(const Work *work, const Matrix *map) {
    const Triplets *triplets = work->units->triplets;
    const uint32_t *item_of = triplets->item_of;
    double *scores = g_new(double, triplets->count);
    for (size_t i = 0; i < triplets->count; i++) {
        const Triplet at = triplets->rows[i];
        const Judgment row = {
            .head = item_of[at.head], .winner = item_of[at.winner], .loser = item_of[at.loser]};
        const double score = accuracy_of_row(work->refits->fit.model, map, triplets->kind, &row);
        scores[i] = isnan(score) ? kind_chance(triplets->kind) : score;
    }
    return scores;
}

/* The mean score of the questions that have some weight; NaN if there are none. */
static double score_some(const Work *work, const double *by_row, const double *weights, bool with_adaptive,
                         float *scores) {
    const Units *units = work->units;
    double sum = 0, rows = 0;
    for (size_t u = 0; u < units->count; u++)
        for (size_t i = units->first[u]; weights[u] > 0 && i < units->first[u + 1]; i++) {
            const UnitAnswer answer = units->answers[i];
            if (!with_adaptive && units->triplets->adaptive &&
                work->judgments->rows[answer.judgment].sampler == SAMPLER_ADAPTIVE)
                continue;
            sum += by_row[answer.row];
            rows++;
            if (scores)
                scores[answer.judgment] = (float)by_row[answer.row];
        }
    return sum / rows;
}

static double score(const Work *work, const double *by_row, const double *weights, float *scores) {
    const double fair = score_some(work, by_row, weights, false, scores);
    return isnan(fair) ? score_some(work, by_row, weights, true, NULL) : fair;
}

/* The longest fits go first, so that the threads finish together. */
static bool fit_and_score(void *user, size_t index, GError **error) {
    Work *work = user;
    const Units *units = work->units;
    const size_t step = CURVE_STEPS - 1 - index / CURVE_FOLDS, fold = index % CURVE_FOLDS;
    CurveStep *found = &work->found[step][fold];
    g_autofree double *weights = g_new0(double, units->count);
    for (size_t i = 0; i < (size_t)(shares[step] * units->count); i++) {
        /* Each fold begins elsewhere, or all would fit much the same few answers. */
        const size_t place = (i + fold * units->count / CURVE_FOLDS) % units->count, u = work->order[place];
        weights[u] = place % CURVE_FOLDS != fold;
        found->answers += weights[u] * (double)(units->first[u + 1] - units->first[u]);
    }
    FitOptions options = refits_cold(work->refits, index);
    options.starts = work->starts ? work->starts : options.starts;
    g_autoptr(Matrix) map = units_fit(units, weights, options, error);
    if (!map)
        return false;
    g_autofree double *by_row = score_rows(work, map);
    found->own = score(work, by_row, weights, NULL);
    for (size_t place = 0; place < units->count; place++)
        weights[work->order[place]] = place % CURVE_FOLDS == fold;
    found->accuracy = score(work, by_row, weights, step == CURVE_STEPS - 1 ? work->scores : NULL);
    return true;
}

/* `scores` is not carried, so it cannot go with shards. */
static void carry(void *user, size_t index, Tape *tape) {
    Work *work = user;
    TAPE_CARRY(tape, work->found[CURVE_STEPS - 1 - index / CURVE_FOLDS][index % CURVE_FOLDS]);
}

bool learning_curve_suits(const Units *questions, GError **error) {
    return questions->count >= CURVE_MIN_QUESTIONS ||
           tercet_fail(error, TERCET_ERROR_INPUT,
                       "a learning curve needs %d different questions, and there are %zu",
                       CURVE_MIN_QUESTIONS, questions->count);
}

static CurveStep mean_step(const CurveStep *found) {
    CurveStep mean = {0};
    for (size_t fold = 0; fold < CURVE_FOLDS; fold++) {
        mean.answers += found[fold].answers / CURVE_FOLDS;
        mean.accuracy += found[fold].accuracy / CURVE_FOLDS;
        mean.own += found[fold].own / CURVE_FOLDS;
    }
    double squares = 0;
    for (size_t fold = 0; fold < CURVE_FOLDS; fold++)
        squares += pow(found[fold].accuracy - mean.accuracy, 2);
    mean.error = sqrt(squares / (CURVE_FOLDS - 1) / CURVE_FOLDS);
    return mean;
}

bool learning_curve_of(const Judgments *judgments, const Units *questions, const Refits *refits,
                       size_t starts, float *scores, CurveStep steps[CURVE_STEPS], GError **error) {
    if (!learning_curve_suits(questions, error))
        return false;
    g_autofree uint32_t *order = units_shuffled(questions, refits->fit.seed, 0);
    Work work = {judgments, questions, order, refits, starts, .scores = scores};
    if (!refits_run(refits, (size_t)CURVE_STEPS * CURVE_FOLDS, fit_and_score, carry, &work, error))
        return false;
    for (size_t step = 0; step < CURVE_STEPS; step++)
        steps[step] = mean_step(work.found[step]);
    return true;
}

bool learning_curve_run(const Judgments *judgments, RowFilter filter, const Refits *refits,
                        CurveStep steps[CURVE_STEPS], GError **error) {
    g_autoptr(Units) questions = units_collect(judgments, filter, UNIT_QUESTION);
    return learning_curve_of(judgments, questions, refits, 0, NULL, steps, error);
}
