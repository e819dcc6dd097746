/* The share that gives a question's commonest answer overstates the ceiling, since luck helps to pick that
 * answer. The agreement between two answers has no such bias. So the questions' answer probabilities are
 * taken to follow the symmetric Dirichlet distribution that has the observed agreement, and the excess that
 * this distribution predicts for each number of repeats is taken off. The excess fades as repeats grow, and
 * the assumption with it. */
#include "uncertainty/ceiling.h"

#include "screen/polls.h"
#include "stats/distributions.h"

#include <math.h>

#define EXACT_REPEATS 100 /* beyond it, the excess is taken to fall as 1 / repeats */
#define MIN_CONCENTRATION 0.002
#define MAX_CONCENTRATION 1000.0
#define INTEGRATION_STEPS 400
/* The standard error of the excess, as a share of it, for questions that are not Dirichlet after all. */
#define EXCESS_DOUBT 0.1
#define SIEVE_BITS_PER_ROW 16
#define MAX_SIEVED_QUESTIONS 200000 /* more would cost memory and not narrow the interval */

/* The expected largest part of a Dirichlet draw: that of independent gammas, over their expected sum. */
static double expected_largest(double alpha, size_t options) {
    const double from = sqrt(MAX(alpha - 10 * sqrt(alpha), 0)), to = sqrt(alpha + 10 * sqrt(alpha) + 25);
    const double step = (to - from) / INTEGRATION_STEPS;
    double integral = from * from;
    for (size_t i = 0; i < INTEGRATION_STEPS; i++) {
        const double root = from + (i + 0.5) * step, above = chi_square_tail(2 * root * root, 2 * alpha);
        integral += (1 - pow(1 - above, options)) * 2 * root * step;
    }
    return integral / (options * alpha);
}

/* The expected majority share of n Dirichlet-multinomial answers. An outcome's probability is in proportion
 * to the product of `ways` over its counts. */
static double expected_majority(const double *ways, size_t n, size_t options) {
    double sum = 0, total = 0;
    for (uint32_t third = 0; third <= (options == 3 ? n : 0); third++)
        for (uint32_t first = 0; first + third <= n; first++) {
            const uint32_t votes[] = {first, n - first - third, third};
            const double weight = ways[votes[0]] * ways[votes[1]] * ways[votes[2]];
            sum += weight * votes_most(votes);
            total += weight;
        }
    return sum / total / n;
}

/* What the majority share exceeds the ceiling by, for each number of repeats. */
typedef struct {
    double at[EXACT_REPEATS + 1];
} Excess;

static Excess excess_for(double agreement, size_t options) {
    const double above_chance = MAX(options * agreement - 1, 1e-9);
    const double alpha = CLAMP((1 - agreement) / above_chance, MIN_CONCENTRATION, MAX_CONCENTRATION);
    const double ceiling = expected_largest(alpha, options);
    double ways[EXACT_REPEATS + 1] = {1};
    Excess excess = {0};
    for (size_t n = 1; n <= EXACT_REPEATS; n++) {
        ways[n] = ways[n - 1] * (alpha + n - 1) / n;
        excess.at[n] = expected_majority(ways, n, options) - ceiling;
    }
    return excess;
}

static double excess_at(const Excess *excess, size_t repeats) {
    return repeats <= EXACT_REPEATS ? excess->at[repeats]
                                    : excess->at[EXACT_REPEATS] * EXACT_REPEATS / repeats;
}

static double mean_excess(const Polls *all, const Excess *excess, size_t questions) {
    double sum = 0;
    for (size_t i = 0; i < all->count; i++)
        if (votes_total(all->polls[i].votes) > 1)
            sum += excess_at(excess, votes_total(all->polls[i].votes));
    return sum / questions;
}

/* The share of pairs of answers that are the same. */
static double pair_agreement(const uint32_t *votes) {
    const double n = votes_total(votes);
    double same = 0;
    for (size_t k = 0; k < POLL_MAX_OPTIONS; k++)
        same += votes[k] * (votes[k] - 1.0);
    return same / (n * (n - 1));
}

/* The estimate as a linear function of each question's votes. */
typedef struct {
    double estimate, agreement;
    Excess excess;
    double slope; /* of the mean excess by the agreement */
} Linear;

static double deviation(const Linear *linear, const uint32_t *votes) {
    const uint32_t n = votes_total(votes);
    if (n < 2)
        return 0;
    return (double)votes_most(votes) / n - excess_at(&linear->excess, n) -
           linear->slope * (pair_agreement(votes) - linear->agreement) - linear->estimate;
}

/* The slope is a chord over the agreement's own standard error, because the tangent is vertical at chance. */
static double excess_slope(const Polls *all, double agreement, size_t questions) {
    double squares = 0;
    for (size_t i = 0; i < all->count; i++)
        if (votes_total(all->polls[i].votes) > 1)
            squares += pow(pair_agreement(all->polls[i].votes) - agreement, 2);
    const double reach = MAX(sqrt(squares) / questions, 1e-3), middle = MAX(agreement, 1.0 / all->options);
    const double low = MAX(middle - reach, 1.0 / all->options), high = MIN(middle + reach, 1);
    const Excess at_low = excess_for(low, all->options), at_high = excess_for(high, all->options);
    return (mean_excess(all, &at_high, questions) - mean_excess(all, &at_low, questions)) / (high - low);
}

/* Careless or careful participants move all their questions together. This is the sum, over pairs of one
 * participant's answers, of the product of what leaving each out would change. */
static double shared_by_participants(const Polls *all, const Linear *linear, size_t *participants) {
    double shared = 0;
    for (size_t voter = 0; voter < all->voters; voter++) {
        double sum = 0, squares = 0;
        for (uint32_t v = all->first_vote[voter]; v != NO_VOTE; v = all->votes[v].next) {
            Poll poll = all->polls[all->votes[v].poll];
            const double with = deviation(linear, poll.votes);
            poll.votes[all->votes[v].option]--;
            const double change = with - deviation(linear, poll.votes);
            sum += change;
            squares += change * change;
        }
        shared += sum * sum - squares;
        *participants += squares > 0;
    }
    return MAX(shared, 0);
}

static void add_interval(Ceiling *ceiling, const Polls *all, const Linear *linear) {
    const double questions = ceiling->questions;
    double squares = 0;
    for (size_t i = 0; i < all->count; i++)
        squares += pow(deviation(linear, all->polls[i].votes), 2);
    /* Questions that all came out alike do not show that the next could not be a toss-up. */
    squares = MAX(squares, pow(linear->estimate - ceiling->chance, 2));
    size_t participants = 0;
    const double by_question = squares / (questions * (questions - 1));
    const double by_participant =
        shared_by_participants(all, linear, &participants) / (questions * questions);
    const double variance =
        by_question + by_participant + pow(EXCESS_DOUBT * (ceiling->majority - linear->estimate), 2);
    /* Welch and Satterthwaite's degrees of freedom. */
    const double df =
        variance * variance /
        (pow(by_question, 2) / (questions - 1) + pow(by_participant, 2) / MAX(participants - 1.0, 1));
    const double reach = t_quantile(0.975, fmin(df, 1e6)) * sqrt(variance);
    ceiling->estimate = CLAMP(linear->estimate, ceiling->chance, 1);
    ceiling->low = fmax(ceiling->estimate - reach, ceiling->chance);
    ceiling->high = fmin(ceiling->estimate + reach, 1);
}

/* Takes out the later answers, which would agree with the first more than another person's do. */
static void keep_first_answers(Polls *all, uint32_t *first) {
    for (uint32_t *link = first; *link != NO_VOTE;) {
        Vote *vote = &all->votes[*link];
        Poll *poll = &all->polls[vote->poll];
        if (poll->own[0]++) {
            poll->votes[vote->option]--;
            *link = vote->next;
        } else {
            link = &vote->next;
        }
    }
    for (uint32_t v = *first; v != NO_VOTE; v = all->votes[v].next)
        all->polls[all->votes[v].poll].own[0] = 0;
}

static void count_each_participant_once(Polls *all) {
    size_t voters = 0;
    for (size_t voter = 0; voter < all->voters; voter++)
        voters += all->first_vote[voter] != NO_VOTE;
    for (size_t voter = 0; voters > 1 && voter < all->voters; voter++)
        keep_first_answers(all, &all->first_vote[voter]);
    if (voters == 1) /* the ceiling is then that person's own, and nobody else's variation is in it */
        all->voters = 0;
}

static Ceiling ceiling_of(Polls *all) {
    count_each_participant_once(all);
    Ceiling ceiling = {0};
    double agreement = 0;
    for (size_t i = 0; i < all->count; i++) {
        const uint32_t *votes = all->polls[i].votes, n = votes_total(votes);
        if (n < 2)
            continue;
        ceiling.questions++;
        ceiling.answers += n;
        ceiling.majority += (double)votes_most(votes) / n;
        agreement += pair_agreement(votes);
    }
    if (ceiling.questions < CEILING_MIN_QUESTIONS ||
        ceiling.answers < ceiling.questions + CEILING_MIN_REPEATS)
        return (Ceiling){.estimate = NAN, .low = NAN, .high = NAN, .majority = NAN, .chance = NAN};
    ceiling.majority /= ceiling.questions;
    ceiling.chance = 1.0 / all->options;
    agreement /= ceiling.questions;
    Linear linear = {.agreement = agreement,
                     .excess = excess_for(agreement, all->options),
                     .slope = excess_slope(all, agreement, ceiling.questions)};
    linear.estimate = ceiling.majority - mean_excess(all, &linear.excess, ceiling.questions);
    add_interval(&ceiling, all, &linear);
    return ceiling;
}

/* Passes every question that repeats and few of the others, which in a large file are nearly all. */
typedef struct {
    const Judgments *judgments;
    RowFilter filter;
    size_t bits;
    uint8_t *twice;
} Sieve;

static bool is_fair_sample(const Sieve *sieve, const Judgment *row) {
    return filter_takes(sieve->filter, row) && row->sampler != SAMPLER_ADAPTIVE;
}

static size_t sieve_bit(const Sieve *sieve, const Judgment *row) {
    return judgment_key(sieve->judgments, row) % sieve->bits;
}

static bool sieve_passes(const Judgment *row, const void *user) {
    const Sieve *sieve = user;
    if (!is_fair_sample(sieve, row))
        return false;
    const size_t bit = sieve_bit(sieve, row);
    return sieve->twice[bit / 8] >> bit % 8 & 1;
}

static Ceiling ceiling_among(const Judgments *judgments, RowFilter filter) {
    const size_t bits = SIEVE_BITS_PER_ROW * (judgments_count(judgments, filter) + 1);
    g_autofree uint8_t *once = g_malloc0(bits / 8), *twice = g_malloc0(bits / 8);
    const Sieve sieve = {judgments, filter, bits, twice};
    for (size_t i = 0; i < judgments->count; i++) {
        if (!is_fair_sample(&sieve, &judgments->rows[i]))
            continue;
        const size_t bit = sieve_bit(&sieve, &judgments->rows[i]);
        twice[bit / 8] |= once[bit / 8] & 1 << bit % 8;
        once[bit / 8] |= 1 << bit % 8;
    }
    for (size_t byte = 0, kept = 0; byte < bits / 8; byte++) {
        kept += twice[byte] ? __builtin_popcount(twice[byte]) : 0;
        if (kept > MAX_SIEVED_QUESTIONS)
            twice[byte] = 0;
    }
    g_autoptr(Polls) all = polls_collect(judgments, sieve_passes, &sieve);
    return ceiling_of(all);
}

Ceiling ceiling_measure(const Judgments *judgments, int question) {
    const unsigned validation = ROLE_BIT(ROLE_VALIDATION);
    Ceiling ceiling = ceiling_among(judgments, (RowFilter){question, validation});
    ceiling.of_validation = ceiling.questions > 0;
    if (ceiling.of_validation)
        return ceiling;
    return ceiling_among(judgments,
                         (RowFilter){question, validation | ROLE_BIT(ROLE_TRAIN) | ROLE_BIT(ROLE_TEST)});
}
