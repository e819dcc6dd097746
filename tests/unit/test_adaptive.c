#include "../support/unit.h"

#include "../support/curve.h"
#include "embed/fit.h"
#include "sample/adaptive.h"
#include "sample/fisher.h"
#include "sample/simulation.h"
#include "sample/worth.h"

#include <lapacke.h>

static const JudgmentKind kinds[] = {KIND_TRIPLET, KIND_ODD_ONE_OUT, KIND_PAIR};

enum { FEW = 4, MOST_SIZE = 2 * FEW };

/* The noise model, written out afresh. Returns the number of answers. */
static size_t chances_at(JudgmentKind kind, const double *x, Query query, double chances[3]) {
    const uint32_t ends[3][2] = {
        {query.head, query.left}, {query.head, query.right}, {query.left, query.right}};
    const size_t count = query_options(kind);
    double total = 0;
    for (size_t o = 0; o < count; o++) {
        const size_t a = ends[o][0], b = ends[o][1];
        total += chances[o] =
            kind == KIND_PAIR
                ? exp(x[b])
                : pow(0.05 + pow(x[2 * a] - x[2 * b], 2) + pow(x[2 * a + 1] - x[2 * b + 1], 2), -2);
    }
    for (size_t o = 0; o < count; o++)
        chances[o] = 0.1 / count + 0.9 * chances[o] / total;
    return count;
}

static const double places[MOST_SIZE] = {0.1, -0.3, 0.9, 0.2, -0.4, 0.6, 0.5, -1.1};

static Belief *small_belief(JudgmentKind kind) {
    Belief *belief = g_new(Belief, 1);
    *belief = (Belief){kind,
                       FEW,
                       kind == KIND_PAIR ? 1 : 2,
                       g_new(float, MOST_SIZE),
                       draws_new(MOST_SIZE),
                       draws_new(MOST_SIZE)};
    for (size_t i = 0; i < MOST_SIZE; i++)
        belief->centre[i] = (float)places[i];
    return belief;
}

/* Mutual information by counting: the chance of each answer in many worlds, against its mean. */
static double information_by_brute_force(JudgmentKind kind, Query query, double spread, Rng *rng) {
    enum { WORLDS = 40000 };
    double mean[3] = {0}, sum = 0;
    for (size_t world = 0; world < WORLDS; world++) {
        double x[MOST_SIZE], chances[3];
        for (size_t i = 0; i < MOST_SIZE; i++)
            x[i] = places[i] + spread * rng_normal(rng);
        for (size_t o = chances_at(kind, x, query, chances); o--;) {
            mean[o] += chances[o] / WORLDS;
            sum += chances[o] * log(chances[o]) / WORLDS;
        }
    }
    for (size_t o = 0; o < query_options(kind); o++)
        sum -= mean[o] * log(mean[o]);
    return sum;
}

TEST(information_matches_brute_force) {
    enum { BELIEFS = 400 };
    const double spread = 0.3;
    Rng rng = rng_stream(1, 0);
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        const Query query = {kinds[k] == KIND_PAIR ? NO_ITEM : 0, 1, 2};
        g_autoptr(Belief) belief = small_belief(kinds[k]);
        double mean = 0;
        for (size_t round = 0; round < BELIEFS; round++) {
            for (size_t i = 0; i < MOST_SIZE; i++)
                for (size_t draw = 0; draw < DRAWS; draw++)
                    belief->stakes[i].in[draw] =
                        3 * (belief->errors[i].in[draw] = (float)(spread * rng_normal(&rng)));
            Worth worth;
            worth_assess(belief, &query, 1, &worth);
            assert_near(worth.relevance, 9, 1e-3);
            mean += worth.information / BELIEFS;
        }
        assert_near(mean / information_by_brute_force(kinds[k], query, spread, &rng), 1, 0.07);
    }
}

/* Adds the sum over answers of grad(P) grad(P)' / P, by finite differences. */
static void add_information(JudgmentKind kind, Query query, size_t size, double *matrix) {
    const double step = 1e-6;
    double chances[3], moved[MOST_SIZE][3];
    for (size_t i = 0; i < size; i++) {
        double x[MOST_SIZE];
        memcpy(x, places, sizeof x);
        x[i] += step;
        chances_at(kind, x, query, moved[i]);
    }
    for (size_t o = chances_at(kind, places, query, chances); o--;)
        for (size_t i = 0; i < size * size; i++)
            matrix[i] += (moved[i / size][o] - chances[o]) * (moved[i % size][o] - chances[o]) / step / step /
                         chances[o];
}

/* The solver stops early, which leaves the loosest directions a little short. */
TEST(draws_have_the_inverse_of_the_information_as_covariance) {
    enum { ANSWERS = 12, ROUNDS = 400 };
    Rng rng = rng_stream(2, 0);
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        g_autoptr(Belief) belief = small_belief(kinds[k]);
        const size_t size = FEW * belief->dims;
        Query answers[ANSWERS];
        double want[MOST_SIZE * MOST_SIZE] = {0}, got[MOST_SIZE * MOST_SIZE] = {0};
        for (size_t i = 0; i < ANSWERS; i++)
            add_information(kinds[k], answers[i] = query_random(kinds[k], FEW, &rng), size, want);
        for (size_t i = 0; i < size; i++)
            want[i * size + i] += 4;
        assert_int_equal(LAPACKE_dpotrf(LAPACK_ROW_MAJOR, 'L', size, want, size), 0);
        assert_int_equal(LAPACKE_dpotri(LAPACK_ROW_MAJOR, 'L', size, want, size), 0);

        const Evidence evidence = {answers, ANSWERS, .prior = 4};
        g_autoptr(Fisher) fisher = fisher_new(belief, &evidence);
        for (size_t round = 0; round < ROUNDS; round++) {
            for (size_t i = 0; i < size; i++)
                belief->errors[i] = draws_signs(&rng, 2);
            fisher_add_noise(belief, answers, ANSWERS, &rng, belief->errors);
            fisher_solve(fisher, belief->errors);
            for (size_t i = 0; i < size * size; i++)
                for (size_t draw = 0; draw < DRAWS; draw++)
                    got[i] += belief->errors[i / size].in[draw] * belief->errors[i % size].in[draw] / ROUNDS /
                              DRAWS;
        }
        for (size_t i = 0; i < size; i++)
            for (size_t j = 0; j <= i; j++)
                assert_near(got[i * size + j], want[i * size + j],
                            0.2 * sqrt(want[i * size + i] * want[j * size + j]));
    }
}

TEST(the_lapse_model_is_its_formula) {
    for (int odd = 0; odd < 2; odd++) {
        const Matrix points = {FEW, 2, (double *)places};
        const Triplets one = {&(Triplet){0, 1, 2}, .item_of = (uint32_t[]){0, 1, 2}, .kind = kinds[odd]};
        RowTerms terms;
        model_row_terms(&model_lapse, &points, &one, 0, 1, &terms);
        double x[MOST_SIZE], chances[3], moved[3];
        memcpy(x, places, sizeof x);
        x[2] += 1e-6;
        chances_at(kinds[odd], places, (Query){0, 1, 2}, chances);
        chances_at(kinds[odd], x, (Query){0, 1, 2}, moved);
        assert_near(terms.loss, -log(chances[0]), 1e-5);
        assert_near(2 * terms.slope[HEAD_WINNER] * (x[2] - x[0]) +
                        2 * terms.slope[WINNER_LOSER] * (x[2] - x[4]),
                    -log(moved[0] / chances[0]) / 1e-6, 1e-4);
    }
}

/* But for the label of its first answer, which ends the random start. */
static Judgments *random_study(JudgmentKind kind, size_t items, size_t answers) {
    g_autoptr(Truth) truth = truth_random(items, 2, 3);
    Judgments *judgments = simulation_run(&(Simulation){kind, truth, .seed = 3}, answers, NULL);
    if (answers)
        judgments->rows[0].sampler = SAMPLER_ADAPTIVE;
    return judgments;
}

static Pool *first_pool(JudgmentKind kind, const AdaptiveInput *input, GError **error) {
    g_autoptr(Adaptive) adaptive = adaptive_new(kind, 0, 4);
    return adaptive_step(adaptive, input, error);
}

static bool options_add_up_even(G_GNUC_UNUSED void *user, Query query) {
    return (query.left + query.right + (query.head == NO_ITEM ? 0 : query.head)) % 2 == 0;
}

TEST(a_pool_is_distinct_questions_that_may_be_asked_and_covers_new_items) {
    enum { ITEMS = 20, GONE = 7 };
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        g_autoptr(Judgments) judgments = random_study(kinds[k], ITEMS, 300);
        const uint32_t added = names_add(judgments->items, "new");
        const AdaptiveInput input = {judgments, ANY_QUESTION, (bool[ITEMS + 1]){[GONE] = true},
                                     .reserved.holds = options_add_up_even};
        g_autoptr(Pool) pool = first_pool(kinds[k], &input, NULL);
        g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
        size_t shown[ITEMS + 1] = {0};
        for (size_t i = 0; i < pool->count; i++) {
            const Query query = pool->entries[i].query;
            assert_true(query.left != query.right && query.head != query.left && query.head != query.right);
            assert_false(options_add_up_even(NULL, query));
            assert_true(g_hash_table_add(keys, GSIZE_TO_POINTER(query_key(kinds[k], query))));
            shown[query.left]++;
            shown[query.right]++;
            if (kinds[k] != KIND_PAIR)
                shown[query.head]++;
        }
        for (size_t item = 0; item <= ITEMS; item++)
            assert_int_equal(shown[item] > 0, item != GONE);
        assert_true(shown[added] * ITEMS >= pool->count);
    }
}

TEST(test_and_excluded_answers_do_not_inform_a_pool) {
    g_autoptr(Judgments) judgments = random_study(KIND_TRIPLET, 20, 400);
    const AdaptiveInput input = {judgments, .question = ANY_QUESTION};
    for (size_t i = 300; i < 400; i++) {
        judgments->rows[i].role = i % 2 ? ROLE_TEST : ROLE_TRAIN;
        judgments->rows[i].excluded = i % 2 == 0;
    }
    g_autoptr(Pool) with = first_pool(KIND_TRIPLET, &input, NULL);
    judgments->count = 300;
    g_autoptr(Pool) without = first_pool(KIND_TRIPLET, &input, NULL);
    assert_true(with->count > 0 && with->count == without->count);
    assert_memory_equal(with->entries, without->entries, with->count * sizeof(PoolEntry));
}

TEST(a_step_starts_random_stops_on_request_and_copes_with_the_fewest_items) {
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        g_autoptr(Judgments) judgments = random_study(kinds[k], 3, adaptive_start(kinds[k], 3));
        atomic_bool stop = false;
        const AdaptiveInput input = {judgments, ANY_QUESTION, .stop = &stop};
        g_autoptr(Pool) pool = first_pool(kinds[k], &input, NULL);
        assert_int_equal(pool->count, kinds[k] == KIND_ODD_ONE_OUT ? 1 : 3);
        stop = true;
        GError *error = NULL;
        assert_null(first_pool(kinds[k], &input, &error));
        assert_error_says(error, "stopped");
        judgments->count--;
        g_autoptr(Pool) early = first_pool(kinds[k], &input, NULL);
        assert_int_equal(early->count, 0);
    }
}

static bool has_begun(JudgmentKind kind, double guessers, size_t per_item) {
    enum { ITEMS = 30 };
    g_autoptr(Truth) truth = truth_random(ITEMS, 2, 8);
    const Simulation simulation = {kind, truth, .acuity = 2, .guessers = guessers, .seed = 8};
    g_autoptr(Judgments) judgments = simulation_run(&simulation, per_item * ITEMS, NULL);
    g_autoptr(Pool) pool = first_pool(kind, &(AdaptiveInput){judgments, .question = ANY_QUESTION}, NULL);
    return pool->count > 0;
}

TEST(the_random_start_lasts_while_the_map_predicts_poorly) {
    for (size_t k = 0; k < 2; k++) {
        assert_true(has_begun(kinds[k], 0, 25));
        assert_false(has_begun(kinds[k], 1, 25));
        assert_true(has_begun(kinds[k], 1, 40));
    }
}

TEST(draws_keep_a_random_share_and_avoid_recent_items) {
    enum { TRIALS = 4000 };
    g_autoptr(Pool) pool = pool_new(KIND_TRIPLET, 1000, 2);
    pool->entries[0].query = (Query){0, 1, 2};
    pool->entries[1].query = (Query){3, 4, 5};
    Rng rng = rng_stream(5, 0);
    double drawn = 0, recent = 0, mirrored = 0;
    for (size_t i = 0; i < TRIALS; i++) {
        Query query;
        if (!pool_draw(pool, &rng, (QueryTest){0}, &(Query){9, 8, 2}, 1, &query))
            continue;
        drawn++;
        recent += query.head == 0;
        mirrored += query.left > query.right;
    }
    assert_near(drawn / TRIALS, 1 - POOL_RANDOM_SHARE, 0.015);
    assert_near(recent / drawn, 0, 0.01);
    assert_near(mirrored / drawn, 0.5, 0.03);
    assert_true(!pool_is_due(pool, 1010) && pool_is_due(pool, 1100) && pool_is_due(pool, 900));
    assert_true(!pool_is_stale(pool, 1100) && pool_is_stale(pool, 1500));
}

TEST(nobody_gets_a_question_twice_even_if_the_pool_runs_out) {
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        g_autoptr(Truth) truth = truth_random(10, 2, 6);
        const Simulation simulation = {kinds[k], truth, true, .trials = 35, .in_flight = 3, .seed = 6};
        g_autoptr(Judgments) judgments = simulation_run(&simulation, 140, NULL);
        g_autoptr(GHashTable) had = g_hash_table_new(NULL, NULL);
        size_t adaptive = 0;
        for (const Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++) {
            const uint64_t key = query_key(kinds[k], (Query){row->head, row->winner, row->loser});
            assert_true(g_hash_table_add(had, GSIZE_TO_POINTER(key + row->participant)));
            adaptive += row->sampler == SAMPLER_ADAPTIVE;
        }
        assert_in_range(adaptive, 40, 120);
    }
}

TEST(adaptive_beats_random_with_twice_the_answers) {
    g_autoptr(Truth) truth = truth_random(40, 2, 7);
    CurvePoint adaptive = {.answers = 1400}, random = {.answers = 2800};
    assert_true(simulation_curve(&(Simulation){KIND_TRIPLET, truth, true, .seed = 7}, 0, &adaptive, 1, NULL));
    assert_true(simulation_curve(&(Simulation){KIND_TRIPLET, truth, false, .seed = 7}, 0, &random, 1, NULL));
    assert_true(random.mark.accuracy < adaptive.mark.accuracy &&
                adaptive.mark.accuracy < adaptive.mark.ceiling);
}

/* Each item is asked only about its neighbours on a line, so from far off nothing pulls it back. */
TEST(a_fit_of_adaptive_answers_brings_back_a_stray_item) {
    enum { ITEMS = 30, STRAY = 5 };
    g_autoptr(Judgments) judgments = random_study(KIND_TRIPLET, ITEMS, 0);
    g_autoptr(Matrix) warm = matrix_new(ITEMS, 1);
    for (uint32_t head = 0; head < ITEMS; head++) {
        warm->data[head] = head == STRAY ? 12 : head * 0.5;
        for (uint32_t a = 0; a < ITEMS; a++)
            for (uint32_t b = 0; b < ITEMS; b++)
                if (a != head && abs((int)(a - head)) < abs((int)(b - head)) && abs((int)(b - head)) <= 4)
                    judgments_append(judgments, &(Judgment){head, a, b, .sampler = SAMPLER_RANDOM});
    }
    for (int adaptive = 0; adaptive < 2; adaptive++) {
        judgments->rows[0].sampler = adaptive ? SAMPLER_ADAPTIVE : SAMPLER_RANDOM;
        const FitOptions options = {
            .dims = 1, .penalty = 1e-5, .warm = warm, .model = &model_lapse, .threads = 1};
        g_autoptr(Fit) fit =
            fit_triplets(judgments, (RowFilter){ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)}, &options, NULL);
        const double *x = fit->points->data;
        assert_int_equal((x[STRAY] - x[STRAY - 1]) * (x[STRAY + 1] - x[STRAY]) > 0, adaptive);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(information_matches_brute_force),
        cmocka_unit_test(draws_have_the_inverse_of_the_information_as_covariance),
        cmocka_unit_test(the_lapse_model_is_its_formula),
        cmocka_unit_test(a_pool_is_distinct_questions_that_may_be_asked_and_covers_new_items),
        cmocka_unit_test(test_and_excluded_answers_do_not_inform_a_pool),
        cmocka_unit_test(a_step_starts_random_stops_on_request_and_copes_with_the_fewest_items),
        cmocka_unit_test(the_random_start_lasts_while_the_map_predicts_poorly),
        cmocka_unit_test(draws_keep_a_random_share_and_avoid_recent_items),
        cmocka_unit_test(nobody_gets_a_question_twice_even_if_the_pool_runs_out),
        cmocka_unit_test(adaptive_beats_random_with_twice_the_answers),
        cmocka_unit_test(a_fit_of_adaptive_answers_brings_back_a_stray_item),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
