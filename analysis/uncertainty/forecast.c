/* A map does better on the answers that it was fitted to than on others, and both accuracies approach the
 * ceiling as answers grow. In a linear model the ceiling lies midway, and the odds of the share reached grow
 * in proportion to the answers. The constants are how far simulated studies depart from that, and how much
 * they vary; the studies that tests/peers/forecast_coverage.c reports on were not among them. */
#include "uncertainty/forecast.h"

#include "base/rng.h"
#include "embed/from_above.h"
#include "rank/quality.h"
#include "uncertainty/ceiling.h"

#define CEILING_PART_EARLY 0.38 /* of the gap, where held-out accuracy is at chance */
#define CEILING_PART_LATE 0.56  /* where the gap has closed */
#define CEILING_PART_LOG_SD 0.27
#define MAP_SLOPE 1.05
#define MAP_SLOPE_EARLY 0.3 /* more, while the map is taking shape */
#define MAP_SLOPE_LOG_SD 0.18
#define LEAST_GAP 0.1      /* times items / answers; anything less is luck */
#define LEAST_SHARE 0.03   /* a curve at chance would never rise */
#define FOLDS_OVERLAP 0.15 /* folds share most of their fitted answers, which widens the standard error */
#define PERSON_SD 0.27     /* of accuracy between people, as a share of its lead over chance, */
#define PERSON_SD_WEIGHT 4 /* counted as so many more people */
#define UNNAMED_PERSON_ANSWERS 100

/* A further dimension counts if it raises the ceiling by this share of its lead over chance. */
#define FURTHER_DIMENSION_GAIN 0.02

#define RANK_SLOPE 0.96
#define RANK_SLOPE_ADAPTIVE 1.06
#define RANK_SLOPE_LOG_SD 0.05
#define RANK_ERROR 1.15
#define RANK_MIN_PAIRS_PER_ITEM 2
#define RANK_STEPS 4

enum {
    MIN_RANDOM_ANSWERS = 100,
    /* More answers are sampled from, since the curve is nearly flat by then or memory would run short. */
    ENOUGH_PER_COORDINATE = 1000,
    ALWAYS_TAKEN = 100000,
    MOST_TAKEN = 3000000,
    STARTS_WHEN_LARGE = 2,
};

static int by_size(const void *a, const void *b) {
    const size_t x = *(const size_t *)a, y = *(const size_t *)b;
    return (x > y) - (x < y);
}

static size_t median_of_positive(size_t *counts, size_t size) {
    qsort(counts, size, sizeof *counts, by_size);
    size_t first = 0;
    while (first < size && !counts[first])
        first++;
    return first < size ? counts[(first + size) / 2] : 0;
}

static void take_stock(Forecast *forecast, const Judgments *judgments, RowFilter filter) {
    const size_t people = names_count(judgments->participants);
    g_autofree size_t *given = g_new0(size_t, people + 1);
    g_autofree bool *seen = g_new0(bool, names_count(judgments->items) + 1);
    size_t tests = 0;
    for (const Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++) {
        if (!filter_takes(filter, row))
            continue;
        forecast->kind = judgment_kind(judgments, row);
        forecast->answers++;
        tests += row->role == ROLE_TEST;
        given[MIN(row->participant, people)]++;
        seen[row->winner] = seen[row->loser] = seen[MIN(row->head, names_count(judgments->items))] = true;
    }
    for (size_t item = 0; item < names_count(judgments->items); item++)
        forecast->items += seen[item];
    if (2 * given[people] < forecast->answers)
        forecast->per_participant = median_of_positive(given, people);
    if (forecast->kind == KIND_PAIR || tests == forecast->answers)
        return;
    const double n = forecast->items;
    forecast->test_share = (double)tests / forecast->answers;
    forecast->test_questions =
        forecast->test_share * n * (n - 1) * (n - 2) / (forecast->kind == KIND_ODD_ONE_OUT ? 6 : 2);
}

/* Shares all but the rows, which the caller frees. */
static Judgments sample_rows(const Judgments *judgments, RowFilter filter, size_t of, size_t wanted,
                             uint64_t seed) {
    Judgments sample = *judgments;
    sample.rows = g_new(Judgment, wanted + 1);
    sample.count = 0;
    Rng rng = rng_stream(seed, 1);
    for (const Judgment *row = judgments->rows; sample.count < wanted; row++)
        if (filter_takes(filter, row) && rng_below(&rng, of--) < wanted - sample.count)
            sample.rows[sample.count++] = *row;
    return sample;
}

/* The variance of the held-out accuracy that comes from which questions were asked. */
static double variance_by_question(const Units *questions, const float *scores, double mean, double scored) {
    double squares = 0;
    for (size_t u = 0; u < questions->count; u++) {
        double sum = 0;
        for (size_t i = questions->first[u]; i < questions->first[u + 1]; i++) {
            const double score = scores[questions->answers[i].judgment];
            sum += isnan(score) ? 0 : score - mean;
        }
        squares += sum * sum;
    }
    return squares / (scored * scored);
}

/* And that which comes from who was asked. A few people say little about their own spread. Files without ids
 * tend to list one person after another, so there a run of rows stands for a person. */
static double variance_by_person(const Judgments *judgments, const float *scores, double mean,
                                 double chance) {
    const size_t named = names_count(judgments->participants),
                 people = named + judgments->count / UNNAMED_PERSON_ANSWERS + 1;
    g_autofree double *sums = g_new0(double, people), *counts = g_new0(double, people);
    double scored = 0, shared = 0, squared_counts = 0;
    for (size_t i = 0; i < judgments->count; i++) {
        if (isnan(scores[i]))
            continue;
        const uint32_t id = judgments->rows[i].participant;
        const size_t person = id < named ? id : named + i / UNNAMED_PERSON_ANSWERS;
        sums[person] += scores[i] - mean;
        counts[person]++;
        scored++;
    }
    for (size_t person = 0; person < people; person++) {
        shared += sums[person] * sums[person] - counts[person] * mean * (1 - mean);
        squared_counts += counts[person] * counts[person];
    }
    const double freedom = scored * scored / squared_counts - 1, pairs = squared_counts - scored;
    const double seen = pairs > 0 ? MAX(shared / pairs, 0) : 0, usual = pow(PERSON_SD * (mean - chance), 2);
    const double between = (freedom * seen + PERSON_SD_WEIGHT * usual) / (freedom + PERSON_SD_WEIGHT);
    return between * pairs / (scored * scored);
}

static void draw_map_curves(Forecast *forecast, double scored, Rng *rng) {
    const CurveStep *last = &forecast->steps[CURVE_STEPS - 1];
    const double lead = last->accuracy - forecast->chance;
    const double gap = MAX(last->own - last->accuracy, LEAST_GAP * forecast->items / last->answers);
    const double closed = MAX(lead, 0) / (MAX(lead, 0) + gap);
    const double part = CEILING_PART_EARLY + closed * (CEILING_PART_LATE - CEILING_PART_EARLY);
    /* The gap counts the answers that are right only in the fits that saw them. */
    const double log_sd = sqrt(pow(CEILING_PART_LOG_SD, 2) + 1 / MAX(gap * scored, 1));
    for (CurveDraw *draw = forecast->draws; draw < forecast->draws + FORECAST_DRAWS; draw++) {
        const double left = part * gap * exp(log_sd * rng_normal(rng));
        const double reached = fmax(lead + sqrt(forecast->variance) * rng_normal(rng), LEAST_SHARE * left);
        draw->ceiling = MIN(forecast->chance + reached + left, 1);
        draw->odds = log(reached / left);
        draw->slope =
            (MAP_SLOPE + MAP_SLOPE_EARLY * pow(1 - closed, 2)) * exp(MAP_SLOPE_LOG_SD * rng_normal(rng));
        draw->luck = rng_normal(rng);
    }
}

static bool forecast_map(Forecast *forecast, const Judgments *judgments, RowFilter filter,
                         const Refits *refits, Rng *rng, GError **error) {
    const size_t enough =
        CLAMP(ENOUGH_PER_COORDINATE * forecast->items * refits->fit.dims, ALWAYS_TAKEN, MOST_TAKEN);
    const Judgments sample =
        sample_rows(judgments, filter, forecast->answers, MIN(forecast->answers, enough), refits->fit.seed);
    g_autofree Judgment *rows = sample.rows;
    g_autofree float *scores = g_new(float, sample.count + 1);
    size_t scored = 0;
    for (size_t i = 0; i < sample.count; i++) {
        scores[i] = NAN;
        scored += rows[i].sampler != SAMPLER_ADAPTIVE;
    }
    if (scored < MIN_RANDOM_ANSWERS)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "a forecast needs %d answers to randomly drawn questions, and there are %zu",
                           MIN_RANDOM_ANSWERS, scored);
    g_autoptr(Units) questions = units_collect(&sample, filter, UNIT_QUESTION);
    Refits eased = *refits;
    if (questions->triplets->adaptive) /* as in the live fit */
        eased.fit.penalty = fmin(eased.fit.penalty, fit_prior_penalty(questions->triplets));
    if (!learning_curve_of(&sample, questions, &eased, sample.count > ALWAYS_TAKEN ? STARTS_WHEN_LARGE : 0,
                           scores, forecast->steps, error))
        return false;
    forecast->step_count = CURVE_STEPS;
    forecast->dims = refits->fit.dims;
    forecast->chance = kind_chance(forecast->kind);
    const double mean = forecast->steps[CURVE_STEPS - 1].accuracy;
    const double overlap = 1 + FOLDS_OVERLAP * scored / sample.count;
    forecast->variance = pow(overlap, 2) * variance_by_question(questions, scores, mean, scored) +
                         variance_by_person(&sample, scores, mean, forecast->chance);
    draw_map_curves(forecast, scored, rng);
    /* A study's own fit goes without its test rows. */
    for (size_t i = 0; i < CURVE_STEPS; i++)
        forecast->steps[i].answers /= 1 - forecast->test_share;
    return true;
}

/* The share of the variance between items that is not error, as their intervals show it. */
static double reliability(const Judgments *judgments, size_t items) {
    g_autoptr(GArray) qualities = quality_scores(judgments, ANY_QUESTION);
    double between = 0, within = 0;
    for (size_t i = 0; i < qualities->len; i++) {
        const Interval score = g_array_index(qualities, Quality, i).score;
        between += pow((score.high + score.low) / 2, 2);
        within += pow((score.high - score.low) / 2 / interval_reach(INFINITY), 2);
    }
    return between / (between + within) * qualities->len / items;
}

static bool forecast_ranking(Forecast *forecast, const Judgments *judgments, RowFilter filter, Rng *rng,
                             GError **error) {
    const size_t least = RANK_MIN_PAIRS_PER_ITEM * forecast->items;
    if (forecast->answers < least)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "a forecast needs %d pairs for each item, and %zu items have %zu",
                           RANK_MIN_PAIRS_PER_ITEM, forecast->items, forecast->answers);
    Judgments first = sample_rows(judgments, filter, forecast->answers, forecast->answers, 0);
    g_autofree Judgment *rows = first.rows;
    for (size_t halvings = RANK_STEPS; halvings-- > 0;)
        if ((first.count = forecast->answers >> halvings) >= least)
            forecast->steps[forecast->step_count++] =
                (CurveStep){first.count, reliability(&first, forecast->items), NAN, NAN};
    const double now = forecast->steps[forecast->step_count - 1].accuracy;
    if (isnan(now))
        return tercet_fail(error, TERCET_ERROR_NUMERIC, "the items' scores did not settle");
    size_t adaptive = 0;
    for (size_t i = 0; i < forecast->answers; i++)
        adaptive += rows[i].sampler == SAMPLER_ADAPTIVE;
    const double slope = 4 * adaptive > forecast->answers ? RANK_SLOPE_ADAPTIVE : RANK_SLOPE;
    /* The error of the log of a variance, of which only the reliable share is seen. */
    const double share = MAX(now, LEAST_SHARE),
                 sd = RANK_ERROR * sqrt(2 * (1 - share * share) / forecast->items) / share;
    for (CurveDraw *draw = forecast->draws; draw < forecast->draws + FORECAST_DRAWS; draw++)
        *draw = (CurveDraw){1, log_odds(share) + sd * rng_normal(rng),
                            slope * exp(RANK_SLOPE_LOG_SD * rng_normal(rng)), 0};
    return true;
}

Forecast *forecast_make(const Judgments *judgments, int question, const Refits *refits, GError **error) {
    const RowFilter filter = {question, FORECAST_ROLES};
    g_autofree Forecast *forecast = g_new0(Forecast, 1);
    take_stock(forecast, judgments, filter);
    Rng rng = rng_stream(refits->fit.seed, 2);
    if (!(forecast->kind == KIND_PAIR ? forecast_ranking(forecast, judgments, filter, &rng, error)
                                      : forecast_map(forecast, judgments, filter, refits, &rng, error)))
        return NULL;
    forecast->anchor = forecast->steps[forecast->step_count - 1].answers;
    return g_steal_pointer(&forecast);
}

Forecast *forecast_make_open(const Judgments *judgments, int question, const Refits *refits, GError **error) {
    g_autofree Forecast *now = forecast_make(judgments, question, refits, error);
    if (!now || now->kind == KIND_PAIR || now->dims == FIT_MAX_DIMS)
        return g_steal_pointer(&now);
    Refits wider = *refits;
    wider.fit.dims++;
    g_autofree Forecast *further = forecast_make(judgments, question, &wider, error);
    if (!further)
        return NULL;
    const double ceiling = forecast_ceiling(now).value, gain = forecast_ceiling(further).value - ceiling;
    return gain > FURTHER_DIMENSION_GAIN * (ceiling - now->chance) ? g_steal_pointer(&further)
                                                                   : g_steal_pointer(&now);
}
