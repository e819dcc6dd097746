#include "uncertainty/sampler_gain.h"

#include "base/query.h"
#include "embed/accuracy.h"
#include "embed/from_above.h"
#include "rank/prior.h"
#include "stats/distributions.h"
#include "stats/estimate.h"
#include "uncertainty/units.h"

enum {
    RESAMPLES = 12,
    LEAST_ANSWERS = 100,
    LEAST_PARTICIPANTS = 10,
    /* With fewer, resampled fits fall apart, and their spread understates that of the real ones. */
    LEAST_FOR_A_COORDINATE = 8,
    /* Given enough answers both fits reach the ceiling, whichever got there sooner. */
    MOST_FOR_A_COORDINATE = 20,
    MOST_ANSWERS = 50000,
    PAIRS_HELD_OUT_ONE_IN = 3,
};
#define TOLERANCE 1e-5

typedef enum { OPENING, ADAPTIVE, RANDOM, TESTS, PART_COUNT } Part;

typedef struct {
    const Judgments *judgments;
    JudgmentKind kind;
    size_t dims, items;
    bool by_participant;       /* there are enough of them to resample */
    GArray *parts[PART_COUNT]; /* of Judgment */
    uint32_t *question_of;     /* each test answer, from 0 */
    size_t questions;
} Contest;

static void contest_clear(Contest *contest) {
    for (Part part = 0; part < PART_COUNT; part++)
        g_array_unref(contest->parts[part]);
    g_free(contest->question_of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contest, contest_clear)

static const RowFilter every_row = {ANY_QUESTION, ~0U};

static void sort_out(Contest *contest, int question) {
    const Judgments *judgments = contest->judgments;
    GArray **parts = contest->parts;
    for (Part part = 0; part < PART_COUNT; part++)
        parts[part] = g_array_new(false, false, sizeof(Judgment));
    g_autofree bool *occurs = g_new0(bool, names_count(judgments->items) + 1);
    for (const Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++) {
        const bool adaptive = row->sampler == SAMPLER_ADAPTIVE;
        const unsigned roles = ROLE_BIT(ROLE_TRAIN) | (adaptive ? 0 : ROLE_BIT(ROLE_TEST));
        if (!filter_takes((RowFilter){question, roles}, row) || row->sampler == SAMPLER_FIXED)
            continue;
        const Part part = row->role == ROLE_TEST ? TESTS
                          : adaptive             ? ADAPTIVE
                          : parts[ADAPTIVE]->len ? RANDOM
                                                 : OPENING;
        g_array_append_vals(parts[part], row, 1);
        contest->kind = judgment_kind(judgments, row);
        contest->items += !occurs[row->winner];
        occurs[row->winner] = true;
    }
}

/* Each participant's rows lie together, and adaptive ones come before there can have been a random start. */
static bool is_sorted_by_participant(const Contest *contest, size_t participants) {
    const GArray *adaptive = contest->parts[ADAPTIVE];
    size_t runs = 1;
    for (size_t i = 1; i < adaptive->len; i++)
        runs += g_array_index(adaptive, Judgment, i).participant !=
                g_array_index(adaptive, Judgment, i - 1).participant;
    return runs > 1 && runs <= participants && contest->parts[OPENING]->len < contest->items;
}

/* The latest, since those have had no part in choosing the adaptive questions that are fitted. */
static void hold_out_random(Contest *contest) {
    GArray *random = contest->parts[RANDOM];
    const size_t count = random->len / PAIRS_HELD_OUT_ONE_IN;
    if (count > 0)
        g_array_append_vals(contest->parts[TESTS], &g_array_index(random, Judgment, random->len - count),
                            count);
    g_array_set_size(random, random->len - count);
}

static void number_questions(Contest *contest) {
    const GArray *tests = contest->parts[TESTS];
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    contest->question_of = g_new(uint32_t, tests->len);
    for (size_t i = 0; i < tests->len; i++) {
        const Judgment *row = &g_array_index(tests, Judgment, i);
        void *key = GSIZE_TO_POINTER(judgment_key(contest->judgments, row));
        if (!g_hash_table_contains(numbers, key))
            g_hash_table_insert(numbers, key, GSIZE_TO_POINTER(contest->questions++));
        contest->question_of[i] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    }
}

/* A resample lacks a third of the answers, so from a fresh start it would fail far more often than a real
 * set. */
static Matrix *fit_map(const Judgments *rows, size_t dims, const Matrix *real, GError **error) {
    g_autoptr(Triplets) triplets = triplets_collect(rows, every_row);
    const FitOptions options = {dims,         fit_prior_penalty(triplets),
                                .warm = real, .model = &model_lapse,
                                .threads = 1, .tolerance = TOLERANCE};
    g_autoptr(Fit) fit =
        real ? fit_weighted(triplets, &options, error) : fit_from_above(triplets, options, error);
    return fit ? g_steal_pointer(&fit->points) : NULL;
}

static Matrix *fit_scores(const Judgments *rows, GError **error) {
    g_autoptr(Comparisons) graph = comparisons_new(rows, every_row, false);
    g_autoptr(Scale) scale = scale_new(graph, &link_bradley_terry, 1);
    return prior_estimate(scale, error) ? scale_by_item(scale) : NULL;
}

static double score_answer(const Contest *contest, const Matrix *fit, const Judgment *row) {
    if (contest->kind == KIND_PAIR) {
        const double gap = fit->data[row->winner] - fit->data[row->loser];
        return fabs(gap) < TOLERANCE ? 0.5 : gap > 0;
    }
    const double hit = accuracy_of_row(&model_lapse, fit, contest->kind, row);
    return isnan(hit) ? kind_chance(contest->kind) : hit;
}

/* Exponential, as in the Bayesian bootstrap. The first adaptive answers come from fewer people than as many
 * random ones do, so a participant's answers share one weight, in every part. */
static double weight_of(const Contest *contest, const Judgment *row, size_t round, Rng *own) {
    Rng shared, *rng = own;
    if (contest->by_participant && row->participant != NAMES_NONE) {
        shared = rng_stream(g_str_hash(names_get(contest->judgments->participants, row->participant)), round);
        rng = &shared;
    }
    return -log1p(-rng_uniform(rng));
}

/* Appends as many rows as the part has, each about as often as its weight says. */
static void take(Judgments *rows, const Contest *contest, Part part, size_t round) {
    const Judgment *from = (Judgment *)contest->parts[part]->data;
    const size_t count = contest->parts[part]->len;
    g_autofree double *sums = g_new0(double, count + 1);
    Rng rng = rng_stream(round, part);
    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + (round ? weight_of(contest, &from[i], round, &rng) : 1);
    for (size_t i = 0, at = 0; i < count; i++) {
        while (sums[at + 1] < ((double)i + 0.5) / (double)count * sums[count])
            at++;
        rows->rows[rows->count++] = from[at];
    }
}

/* Round 0 has the answers as they are, and the others a resample, whose opening is the same for both
 * samplers. Enters the hits on each test question in the adaptive sampler's `leads`, a row for each round. */
static bool run_sampler(const Contest *contest, Part part, Matrix *leads, double *accuracy, GError **error) {
    const GArray *tests = contest->parts[TESTS];
    Judgments rows = *contest->judgments;
    g_autofree Judgment *room = rows.rows =
        g_new(Judgment, contest->parts[OPENING]->len + contest->parts[part]->len);
    g_autoptr(Matrix) real = NULL;
    *accuracy = 0;
    for (size_t round = 0; round <= RESAMPLES; round++) {
        rows.count = 0;
        take(&rows, contest, OPENING, round);
        take(&rows, contest, part, round);
        g_autoptr(Matrix) fit = contest->kind == KIND_PAIR ? fit_scores(&rows, error)
                                                           : fit_map(&rows, contest->dims, real, error);
        if (!fit)
            return false;
        for (size_t i = 0; i < tests->len; i++) {
            const double hit = score_answer(contest, fit, &g_array_index(tests, Judgment, i)) / tests->len;
            matrix_row(leads, round)[contest->question_of[i]] += part == ADAPTIVE ? hit : -hit;
            *accuracy += real ? 0 : hit;
        }
        if (!real)
            real = g_steal_pointer(&fit);
    }
    return true;
}

/* The variance of a sum over the test questions, of which `sizes` are their shares of the answers. */
static double variance_of_sum(const double *terms, const double *sizes, size_t count) {
    return pow(estimate_ratio(terms, NULL, sizes, count).se, 2);
}

/* How much the lead would vary with other answers to fit. The resamples' spread includes the luck of the test
 * questions, which is counted already, so that is taken out as in a two-way analysis of variance. */
static double fitting_variance(const Matrix *leads, const double *sizes) {
    g_autofree double *mean = g_new0(double, leads->cols), *departure = g_new(double, leads->cols);
    for (size_t round = 1; round <= RESAMPLES; round++)
        for (size_t q = 0; q < leads->cols; q++)
            mean[q] += matrix_row(leads, round)[q] / RESAMPLES;
    double excess = 0;
    for (size_t round = 1; round <= RESAMPLES; round++) {
        double sum = 0;
        for (size_t q = 0; q < leads->cols; q++)
            sum += departure[q] = matrix_row(leads, round)[q] - mean[q];
        excess += sum * sum - variance_of_sum(departure, sizes, leads->cols);
    }
    return fmax(excess / (RESAMPLES - 1), 0);
}

static bool compare(const Contest *contest, SamplerGain *gain, GError **error) {
    g_autoptr(Matrix) leads = matrix_new(1 + RESAMPLES, contest->questions);
    if (!run_sampler(contest, ADAPTIVE, leads, &gain->adaptive_accuracy, error) ||
        !run_sampler(contest, RANDOM, leads, &gain->random_accuracy, error))
        return false;
    g_autofree double *sizes = g_new0(double, contest->questions);
    for (size_t i = 0; i < gain->tests; i++)
        sizes[contest->question_of[i]] += 1.0 / (double)gain->tests;
    const double testing = variance_of_sum(leads->data, sizes, contest->questions),
                 fitting = fitting_variance(leads, sizes);
    /* Satterthwaite's degrees of freedom */
    const double freedom = pow(testing + fitting, 2) / (pow(testing, 2) / (double)(contest->questions - 1) +
                                                        pow(fitting, 2) / (RESAMPLES - 1));
    /* Fits that never disagree leave no spread to go by, so the rule of three stands in. */
    const double reach =
        fmax(testing + fitting > 0 ? t_quantile(0.975, freedom) * sqrt(testing + fitting) : 0,
             3 / (double)contest->questions);
    gain->low = gain->adaptive_accuracy - gain->random_accuracy - reach;
    gain->high = gain->adaptive_accuracy - gain->random_accuracy + reach;
    gain->verdict = gain->low > 0 ? GAIN_HELPED : gain->high < 0 ? GAIN_HURT : GAIN_UNCLEAR;
    return true;
}

bool sampler_gain_measure(const Judgments *judgments, int question, size_t dims, SamplerGain *gain,
                          GError **error) {
    g_auto(Contest) contest = {judgments, .dims = dims};
    sort_out(&contest, question);
    GArray **parts = contest.parts;
    *gain = (SamplerGain){GAIN_TOO_FEW,
                          parts[ADAPTIVE]->len,
                          parts[OPENING]->len + parts[RANDOM]->len,
                          .adaptive_accuracy = NAN,
                          NAN,
                          NAN,
                          NAN};
    const size_t participants = units_participants(judgments, (RowFilter){question, ROLE_BIT(ROLE_TRAIN)});
    if (is_sorted_by_participant(&contest, participants))
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "these answers are sorted by participant, as in a bundle, and not in order of "
                           "arrival, so the samplers cannot be compared");
    if (parts[TESTS]->len == 0)
        hold_out_random(&contest);
    const size_t coordinates = contest.items * (contest.kind == KIND_PAIR ? 1 : dims);
    const size_t most = CLAMP(MOST_FOR_A_COORDINATE * coordinates, LEAST_ANSWERS, MOST_ANSWERS);
    gain->each = MIN(MIN(parts[ADAPTIVE]->len, parts[RANDOM]->len), most);
    g_array_set_size(parts[ADAPTIVE], gain->each);
    g_array_set_size(parts[RANDOM], gain->each);
    /* A study may have been random for long before its sampler was changed. */
    g_array_set_size(parts[OPENING], gain->opening = MIN(parts[OPENING]->len, most));
    g_array_set_size(parts[TESTS], gain->tests = MIN(parts[TESTS]->len, MOST_ANSWERS));
    number_questions(&contest);
    contest.by_participant = participants >= LEAST_PARTICIPANTS;
    gain->needed =
        MAX(MIN(LEAST_FOR_A_COORDINATE * coordinates, most), gain->opening + LEAST_ANSWERS) - gain->opening;
    return gain->each < gain->needed || gain->tests < GAIN_LEAST_TESTS || contest.questions < 2 ||
           compare(&contest, gain, error);
}

json_t *sampler_gain_json(const SamplerGain *gain) {
    static const char *const verdicts[] = {"too_few", "unclear", "helped", "hurt"};
    return json_pack("{ss si sI sI sI sI sI sI so so so so so}", "verdict", verdicts[gain->verdict],
                     "needed_tests", GAIN_LEAST_TESTS, "adaptive", (json_int_t)gain->adaptive, "random",
                     (json_int_t)gain->random, "opening", (json_int_t)gain->opening, "each",
                     (json_int_t)gain->each, "tests", (json_int_t)gain->tests, "needed",
                     (json_int_t)gain->needed, "adaptive_accuracy", json_measure(gain->adaptive_accuracy),
                     "random_accuracy", json_measure(gain->random_accuracy), "gain",
                     json_measure(gain->adaptive_accuracy - gain->random_accuracy), "low",
                     json_measure(gain->low), "high", json_measure(gain->high));
}
