/* Simulates pair studies with known scores, and prints as JSON how often the intervals cover them.
 * Arguments: sets, items, raters, answers per rater, the scores' SD, the SD of a rater's own view of an item,
 * and a variant: plain, anonymous, shuffled (and anonymous), even, skewed, neighbours, camps, guessers or
 * no-prior. */
#include "base/rng.h"
#include "rank/quality.h"

#define SIDE_BIAS 0.2
enum { NEIGHBOURS = 5, GUESSER_EVERY = 10 };

typedef struct {
    size_t items, raters, answers;
    double spread, taste;
    const char *variant;
} Design;

typedef struct {
    double hits, count;
} Rate;

static void note(Rate *rate, bool hit) {
    rate->hits += hit;
    rate->count++;
}

static bool is(const Design *design, const char *variant) {
    return g_str_equal(design->variant, variant);
}

static bool guesses(const Design *design, size_t rater) {
    return is(design, "guessers") && rater % GUESSER_EVERY == 0;
}

/* Exactly the model's noise, once the normal part of variance `spent`, from raters' tastes, is added. A
 * standard logistic variable is a normal whose SD is twice a Kolmogorov variable; the rare SD that is less
 * than what is spent leaves a negligible error. */
static double noise(Rng *rng, bool thurstone, double spent) {
    enum { TERMS = 12 };
    double variance = 1.4826 * 1.4826;
    if (!thurstone) {
        variance = 2 / (TERMS + 0.5);
        for (int k = 1; k <= TERMS; k++)
            variance -= 2 * log(1 - rng_uniform(rng)) / (k * k);
    }
    return sqrt(fmax(variance - spent, 0)) * rng_normal(rng);
}

static void add_names(Names *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%zu", i);
        names_add(names, name);
    }
}

/* Raters differ, but the truth is the scale of the population that they are drawn from. */
static Judgments *simulate(const Design *design, const double *truth, bool thurstone, double bias, Rng *rng) {
    Judgments *judgments = judgments_new();
    add_names(judgments->items, design->items);
    add_names(judgments->participants, design->raters);
    const size_t n = design->items;
    const bool anonymous = is(design, "anonymous") || is(design, "shuffled");
    g_autofree double *own = g_new0(double, n);
    for (uint32_t rater = 0; rater < design->raters; rater++) {
        const double camp = rng_normal(rng), lean = design->taste / 2;
        const double own_bias = bias + lean * rng_normal(rng);
        for (size_t i = 0; i < n; i++)
            own[i] =
                truth[i] + design->taste * (is(design, "camps") ? (i % 2 ? camp : -camp) : rng_normal(rng));
        for (size_t k = 0; k < design->answers; k++) {
            uint32_t pair[2] = {rng_below(rng, n)};
            pair[1] = (pair[0] + 1 + rng_below(rng, is(design, "neighbours") ? NEIGHBOURS : n - 1)) % n;
            rng_shuffle(rng, pair, 2, sizeof *pair);
            const double tastes = is(design, "camps") ? 4 * ((pair[0] + pair[1]) % 2) : 2;
            const double spent = tastes * design->taste * design->taste + lean * lean;
            const double gap = guesses(design, rater) ? 0 : own[pair[0]] - own[pair[1]];
            const bool left = gap + own_bias + noise(rng, thurstone, spent) > 0;
            judgments_append(judgments,
                             &(Judgment){NO_ITEM, pair[!left], pair[left], anonymous ? NAMES_NONE : rater,
                                         .side = left ? SIDE_LEFT : SIDE_RIGHT});
        }
    }
    if (is(design, "shuffled"))
        rng_shuffle(rng, judgments->rows, judgments->count, sizeof(Judgment));
    return judgments;
}

/* Scores are relative to the mean of their group. */
static void note_scores(const Ranking *ranking, const double *truth, bool thurstone, Rate *rate) {
    const Quality *qualities = &g_array_index(ranking->qualities, Quality, 0);
    g_autofree Rate *means = g_new0(Rate, ranking->groups + 1);
    for (size_t i = 0; i < ranking->qualities->len; i++) {
        means[qualities[i].group].hits += truth[qualities[i].item];
        means[qualities[i].group].count++;
    }
    for (size_t i = 0; i < ranking->qualities->len; i++) {
        const Interval estimate = thurstone ? qualities[i].thurstone : qualities[i].score;
        const Rate mean = means[qualities[i].group];
        const double value = truth[qualities[i].item] - mean.hits / mean.count;
        note(rate, estimate.low <= value && value <= estimate.high);
    }
}

enum { BRADLEY_TERRY, THURSTONE, SIDE, FALSE_ALARM, CAUGHT, RATES };

static void note_raters(const Design *design, const GArray *raters, Rate *rates) {
    bool alarm = false;
    for (size_t i = 0; i < raters->len; i++) {
        const Rater *rater = &g_array_index(raters, Rater, i);
        if (guesses(design, rater->participant))
            note(&rates[CAUGHT], rater->outlying);
        else
            alarm |= rater->outlying;
    }
    note(&rates[FALSE_ALARM], alarm);
}

static double standard_score(const Design *design, Rng *rng) {
    if (is(design, "even"))
        return sqrt(12) * rng_uniform(rng);
    return is(design, "skewed") ? log(1 - rng_uniform(rng)) : rng_normal(rng);
}

static bool run_set(const Design *design, size_t set, Rate *rates) {
    Rng rng = rng_stream(1, set);
    g_autofree double *truth = g_new0(double, design->items);
    for (size_t i = 0; i < design->items; i++)
        truth[i] = design->spread * standard_score(design, &rng);
    for (int check = BRADLEY_TERRY; check <= SIDE; check++) {
        g_autoptr(Judgments) judgments =
            simulate(design, truth, check == THURSTONE, check == SIDE ? SIDE_BIAS : 0, &rng);
        g_autoptr(GError) error = NULL;
        g_autoptr(Ranking) ranking = ranking_new(
            judgments, ANY_QUESTION, is(design, "no-prior") ? PRIOR_NONE : PRIOR_ESTIMATED, &error);
        if (!ranking) {
            fprintf(stderr, "set %zu: %s\n", set, error->message);
            return false;
        }
        const Interval bias = ranking->side_bias.log_odds;
        if (check == SIDE)
            note(&rates[SIDE], bias.low <= SIDE_BIAS && SIDE_BIAS <= bias.high);
        else
            note_scores(ranking, truth, check == THURSTONE, &rates[check]);
        if (check == BRADLEY_TERRY)
            note_raters(design, ranking->raters, rates);
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc != 8)
        return 2;
    const Design design = {strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10), strtoul(argv[4], NULL, 10),
                           strtod(argv[5], NULL),      strtod(argv[6], NULL),      argv[7]};
    Rate rates[RATES] = {0};
    for (size_t set = 0; set < strtoul(argv[1], NULL, 10); set++)
        if (!run_set(&design, set, rates))
            return 1;
    for (int i = 0; i < RATES; i++)
        printf("%s%.1f", i ? ", " : "[", 100 * rates[i].hits / fmax(rates[i].count, 1));
    puts("]");
    return 0;
}
