#include "people/flags.h"

#include "base/order.h"
#include "stats/distributions.h"

#define CLEARLY_ABOVE_CHANCE 0.001 /* a p-value */
#define SIDE_LEEWAY 0.1            /* sincere people have side habits too, which long sessions would expose */
/* However alike a sample looks, sincere people's lead over chance is taken to vary by this share of it. */
#define MIN_RELATIVE_SPREAD 0.2
#define MAX_POPULATION 2000 /* participants from whom the population is estimated */
#define EM_ROUNDS 40

typedef struct {
    double hits, trials;
} Count;

/* The distribution of sincere people's true fit. */
typedef struct {
    double mean, variance;
} Beta;

static Count count_of(Accuracy fit) {
    return (Count){round(fit.accuracy * fit.rows), fit.rows};
}

static double log_beta(double a, double b) {
    int sign;
    return lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
}

/* The log-probability of one sequence of answers with this count. */
static double log_sequence(Count count, Beta beta) {
    const double size = beta.mean * (1 - beta.mean) / beta.variance - 1;
    const double a = beta.mean * size, b = size - a;
    return log_beta(a + count.hits, b + count.trials - count.hits) - log_beta(a, b);
}

/* The beta-binomial probability of exactly this count. */
static double count_probability(Count count, Beta beta) {
    return exp(log_sequence(count, beta) - log_beta(count.hits + 1, count.trials - count.hits + 1)) /
           (count.trials + 1);
}

/* P(X <= hits), each term from the one above it. */
static double lower_tail(Count count, Beta beta) {
    const double size = beta.mean * (1 - beta.mean) / beta.variance - 1;
    const double a = beta.mean * size, b = size - a, n = count.trials;
    double term = count_probability(count, beta), sum = term;
    if (term == 0)
        return count.hits > beta.mean * n;
    for (size_t k = (size_t)count.hits; k > 0; k--) {
        term *= k * (n - k + b) / ((n - k + 1) * (k - 1 + a));
        sum += term;
    }
    return MIN(sum, 1);
}

/* Weighted moments, less the binomial noise that each observed share has. */
static Beta estimate_beta(const Count *counts, const double *weights, size_t people, double chance) {
    double hits = 0, trials = 0, members = 0, squares = 0;
    for (size_t i = 0; i < people; i++) {
        hits += weights[i] * counts[i].hits;
        trials += weights[i] * counts[i].trials;
        members += weights[i];
    }
    const double mean = (hits + 0.5) / (trials + 1), most = mean * (1 - mean);
    for (size_t i = 0; i < people; i++)
        squares += weights[i] * counts[i].trials * pow(counts[i].hits / counts[i].trials - mean, 2);
    const double variance = (squares - (members - 1) * most) / MAX(trials - members, 1);
    const double least = MAX(pow(MIN_RELATIVE_SPREAD * (mean - chance), 2), 1e-6);
    return (Beta){mean, MIN(MAX(variance, least), most / 2)};
}

/* Fits a mixture of guessers and sincere people by EM, so that guessers do not hide each other. */
static Beta estimate_sincere(const Count *counts, size_t people, double chance) {
    g_autofree double *sincerity = g_new(double, people);
    for (size_t i = 0; i < people; i++)
        sincerity[i] = 1;
    Beta beta = estimate_beta(counts, sincerity, people, chance);
    double guessers = 0.25;
    for (int round = 0; round < EM_ROUNDS; round++) {
        double sincere = 0;
        for (size_t i = 0; i < people; i++) {
            const Count count = counts[i];
            const double log_guessing =
                count.hits * log(chance) + (count.trials - count.hits) * log1p(-chance);
            const double odds = guessers / (1 - guessers) * exp(log_guessing - log_sequence(count, beta));
            sincere += sincerity[i] = 1 / (1 + odds);
        }
        guessers = (people - sincere + 0.5) / (people + 1);
        beta = estimate_beta(counts, sincerity, people, chance);
    }
    return beta;
}

static bool beats_chance(Count count, double chance) {
    return binomial_tail(count.hits, count.trials, chance) < CLEARLY_ABOVE_CHANCE;
}

static double power_at(size_t answers, Beta sincere, double chance, double false_alarms) {
    Count first_passed = {0, answers};
    for (double tail = 0; first_passed.hits < answers; first_passed.hits++)
        if ((tail += count_probability(first_passed, sincere)) > false_alarms ||
            beats_chance(first_passed, chance))
            break;
    return 1 - binomial_tail(first_passed.hits, answers, chance);
}

static void flag_random(Flags *flags, const Panel *panel, const Accuracy *fits, double chance,
                        double false_alarms) {
    g_autofree Count *counts = g_new(Count, panel->count);
    g_autofree double *answers = g_new(double, panel->count);
    Count all = {0};
    size_t people = 0;
    for (size_t i = 0; i < panel->count; i++) {
        if (panel->members[i].excluded || !fits[i].rows)
            continue;
        const Count count = counts[people] = count_of(fits[i]);
        answers[people++] = count.trials;
        all = (Count){all.hits + count.hits, all.trials + count.trials};
    }
    if (people < FLAGS_MIN_GROUP || !beats_chance(all, chance))
        return;
    const size_t sampled = MIN(people, MAX_POPULATION);
    for (size_t i = 0; i < sampled; i++)
        counts[i] = counts[i * people / sampled];
    const Beta sincere = estimate_sincere(counts, sampled, chance);

    flags->random_tested = true;
    flags->sincere_fit = sincere.mean;
    flags->sincere_spread = sqrt(sincere.variance);
    flags->usual_answers = (size_t)doubles_median(answers, people);
    flags->power = power_at(flags->usual_answers, sincere, chance, false_alarms);
    for (size_t i = 0; i < panel->count; i++) {
        if (!fits[i].rows)
            continue;
        Flag *flag = &flags->members[i];
        flag->p_random = lower_tail(count_of(fits[i]), sincere);
        flag->random = flag->p_random <= false_alarms && !beats_chance(count_of(fits[i]), chance);
    }
}

static Count count_left(const Panel *panel, const Member *member) {
    size_t sides[3] = {0};
    for (size_t i = 0; i < member->count; i++)
        sides[panel_row(panel, member, i)->side]++;
    return (Count){sides[SIDE_LEFT], sides[SIDE_LEFT] + sides[SIDE_RIGHT]};
}

/* Where sides were not drawn at random, everybody leans one way, so the group's lean is allowed for. */
static double side_tail(double hits, double trials, double usual) {
    const double allowed = MAX(usual, 0.5) + SIDE_LEEWAY;
    return allowed < 1 ? binomial_tail(hits, trials, allowed) : 1;
}

static void flag_one_sided(Flags *flags, const Panel *panel, double false_alarms) {
    g_autofree Count *lefts = g_new(Count, panel->count);
    g_autofree double *shares = g_new(double, panel->count);
    size_t people = 0;
    for (size_t i = 0; i < panel->count; i++) {
        lefts[i] = count_left(panel, &panel->members[i]);
        if (lefts[i].trials)
            shares[people++] = flags->members[i].left_share = lefts[i].hits / lefts[i].trials;
    }
    if (!people)
        return;
    flags->sides_tested = true;
    const double usual = flags->usual_left_share =
        people < FLAGS_MIN_GROUP ? 0.5 : doubles_median(shares, people);
    for (size_t i = 0; i < panel->count; i++) {
        const Count left = lefts[i];
        if (!left.trials)
            continue;
        const double tail = fmin(side_tail(left.hits, left.trials, usual),
                                 side_tail(left.trials - left.hits, left.trials, 1 - usual));
        flags->members[i].p_one_sided = MIN(2 * tail, 1);
        flags->members[i].one_sided = 2 * tail <= false_alarms;
    }
}

Flags *flags_raise(const Panel *panel, const Accuracy *fits, double chance, double false_alarms) {
    Flags *flags = g_new(Flags, 1);
    *flags = (Flags){g_new(Flag, panel->count), .sincere_fit = NAN, .sincere_spread = NAN, .power = NAN,
                     .usual_left_share = NAN};
    for (size_t i = 0; i < panel->count; i++)
        flags->members[i] = FLAG_UNTESTED;
    if (fits)
        flag_random(flags, panel, fits, chance, false_alarms);
    flag_one_sided(flags, panel, false_alarms);
    return flags;
}

void flags_free(Flags *flags) {
    if (flags)
        g_free(flags->members);
    g_free(flags);
}
