#include "../support/unit.h"
#include "base/rng.h"
#include "rank/quality.h"
#include "rank/variance.h"

#include <omp.h>

static const RowFilter train = {ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)};

static Judgments *study_of(size_t items, size_t raters) {
    Judgments *judgments = judgments_new();
    for (size_t i = 0; i < MAX(items, raters); i++) {
        g_autofree char *name = g_strdup_printf("%zu", i);
        if (i < items)
            names_add(judgments->items, name);
        if (i < raters)
            names_add(judgments->participants, name);
    }
    return judgments;
}

static void add(Judgments *judgments, uint32_t winner, uint32_t loser, int times, uint32_t rater, Side side) {
    while (times--)
        judgments_append(judgments, &(Judgment){NO_ITEM, winner, loser, rater, .side = side});
}

static const Quality *find(const Ranking *ranking, uint32_t item) {
    const Quality *quality = &g_array_index(ranking->qualities, Quality, 0);
    while (quality->item != item)
        quality++;
    return quality;
}

/* Random pairs of items whose scores run evenly from 0 to 6. The first `guessers` raters guess. */
static Judgments *simulate(uint32_t items, uint32_t raters, size_t answers, uint32_t guessers) {
    Judgments *judgments = study_of(items, raters);
    Rng rng = {1};
    for (size_t i = 0; i < answers; i++) {
        const uint32_t a = rng_below(&rng, items), b = (a + 1 + rng_below(&rng, items - 1)) % items;
        const double gap = i % raters < guessers ? 0 : 6 * ((double)a - b) / items;
        const bool won = rng_uniform(&rng) < 1 / (1 + exp(-gap));
        add(judgments, won ? a : b, won ? b : a, 1, i % raters, SIDE_UNKNOWN);
    }
    return judgments;
}

/* Journal citations from Stigler (1994), as fitted in Turner & Firth (2012), J. Stat. Softw. 48(9). */
TEST(bradley_terry_matches_published_citation_scores) {
    const int cited[4][4] = {{0, 730, 498, 221}, {33, 0, 68, 17}, {320, 813, 0, 142}, {284, 276, 325, 0}};
    const double published[] = {0, -2.9491, -0.4796, 0.2690};
    g_autoptr(Judgments) judgments = study_of(4, 0);
    for (uint32_t i = 0; i < 16; i++)
        add(judgments, i / 4, i % 4, cited[i / 4][i % 4], NAMES_NONE, SIDE_UNKNOWN);
    g_autoptr(Ranking) ranking = ranking_new(judgments, ANY_QUESTION, PRIOR_NONE, NULL);
    for (uint32_t i = 0; i < 4; i++)
        assert_near(find(ranking, i)->score.value - find(ranking, 0)->score.value, published[i], 5e-5);
}

TEST(two_items_have_closed_forms) {
    g_autoptr(Judgments) judgments = study_of(2, 0);
    add(judgments, 0, 1, 75, NAMES_NONE, SIDE_UNKNOWN);
    add(judgments, 1, 0, 25, NAMES_NONE, SIDE_UNKNOWN);
    g_autoptr(Ranking) ranking = ranking_new(judgments, ANY_QUESTION, PRIOR_NONE, NULL);
    const Quality *best = find(ranking, 0);
    assert_near(best->score.value, log(3) / 2, 1e-6);
    assert_near(best->score.high, (log(3) + 1.959964 * sqrt(1.0 / 75 + 1.0 / 25)) / 2, 1e-6);
    assert_near(best->thurstone.value, 0.5, 1e-6);
    /* The delta method, with the normal density at its quartile. */
    assert_near(best->thurstone.low, (1 - 1.959964 * sqrt(0.75 * 0.25 / 100) * 1.4826 / 0.317777) / 2, 1e-5);
    assert_true(isnan(ranking->side_bias.log_odds.value));
}

TEST(link_derivatives_match_finite_differences) {
    const Link *links[] = {&link_bradley_terry, &link_thurstone};
    for (int i = 0; i < 2 * 41; i++) {
        const Link *link = links[i % 2];
        const double gap = (i >> 1) - 20, h = 1e-5;
        const LinkTerms at = link->terms(gap, 3, 2);
        const LinkTerms above = link->terms(gap + h, 3, 2), below = link->terms(gap - h, 3, 2);
        assert_near(at.weight, (below.slope - above.slope) / (2 * h), 1e-6);
        assert_near(at.skew, (above.weight - below.weight) / (2 * h), 1e-6);
    }
    assert_true(isfinite(link_thurstone.terms(1e3, 1, 1).slope + link_bradley_terry.terms(-1e3, 1, 1).slope));
}

TEST(only_a_prior_keeps_an_unbeaten_set_finite) {
    g_autoptr(Judgments) judgments = study_of(5, 0);
    const uint32_t wins[][2] = {{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 3}, {3, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(wins); i++)
        add(judgments, wins[i][0], wins[i][1], 50, NAMES_NONE, SIDE_UNKNOWN);
    g_autoptr(GError) error = NULL;
    assert_null(ranking_new(judgments, ANY_QUESTION, PRIOR_NONE, &error));
    assert_error_says(error, "\"3\", \"4\" never lost to the other items");
    g_autoptr(Ranking) ranking = ranking_new(judgments, ANY_QUESTION, PRIOR_ESTIMATED, NULL);
    assert_true(find(ranking, 4)->score.low > 0 && isfinite(find(ranking, 4)->score.high));
}

/* Each link of a chain is fitted alone, so the scores fall by log 3 at each. */
TEST(a_long_chain_is_solved_without_a_prior) {
    g_autoptr(Judgments) judgments = study_of(300, 0);
    for (uint32_t i = 0; i < 299; i++) {
        add(judgments, i, i + 1, 3, NAMES_NONE, SIDE_UNKNOWN);
        add(judgments, i + 1, i, 1, NAMES_NONE, SIDE_UNKNOWN);
    }
    g_autoptr(Ranking) ranking = ranking_new(judgments, ANY_QUESTION, PRIOR_NONE, NULL);
    assert_near(find(ranking, 0)->score.value, 149.5 * log(3), 1e-5);
    assert_near(find(ranking, 0)->thurstone.value, 149.5, 1e-5);
}

TEST(sampled_variances_agree_with_exact_ones) {
    const size_t answers[] = {150, 600, 6000}; /* the first leaves many groups */
    for (size_t k = 0; k < G_N_ELEMENTS(answers); k++) {
        g_autoptr(Judgments) judgments = simulate(200, 1, answers[k], 0);
        g_autoptr(Comparisons) graph = comparisons_new(judgments, train, false);
        g_autoptr(Scale) scale = scale_new(graph, &link_bradley_terry, 0.25);
        assert_true(scale_fit(scale, SCALE_EXACT, NULL));
        double exact[200], sampled[200], squares = 0;
        assert_true(variance_exact(scale, exact));
        variance_sampled(scale, sampled);
        for (size_t i = 0; i < graph->nodes; i++)
            squares += pow(sqrt(sampled[i] / exact[i]) - 1, 2);
        assert_near(sqrt(squares / (double)graph->nodes), 0, 0.03);
    }
}

TEST(a_large_study_recovers_its_spread_on_any_number_of_threads) {
    g_autoptr(Judgments) judgments = simulate(1200, 50, 80000, 0);
    omp_set_num_threads(1);
    g_autoptr(Ranking) one = ranking_new(judgments, ANY_QUESTION, PRIOR_ESTIMATED, NULL);
    omp_set_num_threads(3);
    g_autoptr(Ranking) three = ranking_new(judgments, ANY_QUESTION, PRIOR_ESTIMATED, NULL);
    assert_near(one->prior_sd, 6 / sqrt(12), 0.05);
    assert_near(one->prior_sd, three->prior_sd, 0);
    double covered = 0;
    for (uint32_t i = 0; i < 1200; i++) {
        const Interval score = find(one, i)->score;
        assert_near(score.low, find(three, i)->score.low, 0);
        covered += score.low < (i - 599.5) / 200 && (i - 599.5) / 200 < score.high;
    }
    assert_near(covered / 1200, 0.95, 0.03);
}

/* Ten raters who never waver are ten observations, however often they are asked. */
TEST(repeats_by_one_rater_add_no_certainty) {
    g_autoptr(Judgments) judgments = study_of(2, 10);
    for (uint32_t rater = 0; rater < 10; rater++)
        add(judgments, rater % 2, !(rater % 2), 100, rater, SIDE_UNKNOWN);
    g_autoptr(Ranking) ranking = ranking_new(judgments, ANY_QUESTION, PRIOR_NONE, NULL);
    /* The t interval of their ten shares, on the scale of half the log-odds. */
    assert_near(find(ranking, 0)->score.high, 2.262 * (0.5 / 3) * 4 / 2, 0.005);
}

/* The better item is mostly on the left. Its odds are 8 there and 2 on the right: 4 on merit, 2 for the side.
 */
TEST(side_bias_is_told_from_merit) {
    g_autoptr(Judgments) judgments = study_of(2, 0);
    add(judgments, 0, 1, 8000, NAMES_NONE, SIDE_LEFT);
    add(judgments, 1, 0, 1000, NAMES_NONE, SIDE_RIGHT);
    add(judgments, 0, 1, 400, NAMES_NONE, SIDE_RIGHT);
    add(judgments, 1, 0, 200, NAMES_NONE, SIDE_LEFT);
    g_autoptr(Ranking) ranking = ranking_new(judgments, ANY_QUESTION, PRIOR_NONE, NULL);
    const Interval bias = ranking->side_bias.log_odds;
    assert_near(bias.value, log(2), 1e-3);
    assert_near(bias.high - bias.value, 1.96 * sqrt(1.0 / 8000 + 1.0 / 1000 + 1.0 / 400 + 1.0 / 200) / 2,
                1e-3);
}

TEST(only_guessers_are_flagged) {
    g_autoptr(Judgments) judgments = simulate(40, 20, 2000, 2);
    g_autoptr(Ranking) ranking = ranking_new(judgments, ANY_QUESTION, PRIOR_ESTIMATED, NULL);
    assert_int_equal(ranking->pairs, 2000);
    assert_int_equal(ranking->raters->len, 20);
    for (size_t i = 0; i < 20; i++) {
        const Rater *rater = &g_array_index(ranking->raters, Rater, i);
        assert_int_equal(rater->outlying, rater->participant < 2);
    }
}

/* Small, lopsided and disconnected studies, with repeated items, missing ids and one-sided answers. */
TEST(every_small_study_has_finite_intervals) {
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Rng rng = rng_stream(seed, 0);
        const size_t items = 2 + rng_below(&rng, 8), raters = 1 + rng_below(&rng, 4);
        g_autoptr(Judgments) judgments = study_of(items, raters);
        add(judgments, 0, 1, 1, 0, SIDE_LEFT);
        for (size_t k = rng_below(&rng, 14); k > 0; k--) {
            const uint32_t winner = rng_below(&rng, items), loser = rng_below(&rng, items);
            const uint32_t rater = rng_below(&rng, raters + 1);
            const Side side = seed % 2 ? SIDE_LEFT : (Side)rng_below(&rng, 3);
            add(judgments, winner, loser, rng_below(&rng, 4) ? 1 : 300, rater < raters ? rater : NAMES_NONE,
                side);
        }
        const double priors[] = {PRIOR_ESTIMATED, PRIOR_ESTIMATED, PRIOR_NONE, 0.01, 100};
        g_autoptr(GError) error = NULL;
        g_autoptr(Ranking) ranking = ranking_new(judgments, ANY_QUESTION, priors[seed % 5], &error);
        if (!ranking) {
            assert_error_says(error, "without a prior");
            continue;
        }
        const Quality *quality = find(ranking, 0);
        const Interval estimates[] = {quality->score, quality->thurstone, ranking->side_bias.log_odds};
        for (size_t i = 0; i < G_N_ELEMENTS(estimates); i++)
            assert_true(estimates[i].low < estimates[i].high &&
                        isfinite(estimates[i].high - estimates[i].low));
    }
}

static double interval_width(const Judgments *judgments) {
    g_autoptr(Ranking) ranking = ranking_new(judgments, ANY_QUESTION, PRIOR_NONE, NULL);
    double sum = 0;
    for (uint32_t item = 0; item < ranking->qualities->len; item++)
        sum += find(ranking, item)->score.high - find(ranking, item)->score.low;
    return sum;
}

static int by_winner(const void *a, const void *b) {
    return (int)((const Judgment *)a)->winner - (int)((const Judgment *)b)->winner;
}

TEST(the_order_of_the_rows_stands_in_for_ids_unless_it_is_shuffled_or_sorted) {
    enum { ITEMS = 20, RATERS = 20, ANSWERS = 200 };
    g_autoptr(Judgments) judgments = study_of(ITEMS, RATERS);
    Rng rng = {1};
    for (uint32_t rater = 0; rater < RATERS; rater++) {
        double taste[ITEMS];
        for (size_t item = 0; item < ITEMS; item++)
            taste[item] = rng_normal(&rng);
        for (size_t i = 0; i < ANSWERS; i++) {
            const uint32_t a = rng_below(&rng, ITEMS), b = (a + 1 + rng_below(&rng, ITEMS - 1)) % ITEMS;
            const bool won = rng_uniform(&rng) < 1 / (1 + exp(taste[b] - taste[a]));
            add(judgments, won ? a : b, won ? b : a, 1, rater, SIDE_UNKNOWN);
        }
    }
    const double named = interval_width(judgments);
    for (size_t i = 0; i < judgments->count; i++)
        judgments->rows[i].participant = NAMES_NONE;
    assert_near(interval_width(judgments) / named, 1, 0.2);
    rng_shuffle(&rng, judgments->rows, judgments->count, sizeof(Judgment));
    const double shuffled = interval_width(judgments);
    assert_true(shuffled < 0.6 * named);
    qsort(judgments->rows, judgments->count, sizeof(Judgment), by_winner);
    assert_near(interval_width(judgments), shuffled, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bradley_terry_matches_published_citation_scores),
        cmocka_unit_test(two_items_have_closed_forms),
        cmocka_unit_test(link_derivatives_match_finite_differences),
        cmocka_unit_test(only_a_prior_keeps_an_unbeaten_set_finite),
        cmocka_unit_test(a_long_chain_is_solved_without_a_prior),
        cmocka_unit_test(sampled_variances_agree_with_exact_ones),
        cmocka_unit_test(a_large_study_recovers_its_spread_on_any_number_of_threads),
        cmocka_unit_test(repeats_by_one_rater_add_no_certainty),
        cmocka_unit_test(the_order_of_the_rows_stands_in_for_ids_unless_it_is_shuffled_or_sorted),
        cmocka_unit_test(side_bias_is_told_from_merit),
        cmocka_unit_test(only_guessers_are_flagged),
        cmocka_unit_test(every_small_study_has_finite_intervals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
