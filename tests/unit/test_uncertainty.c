#include "../support/unit.h"

#include "../support/crowd.h"
#include "embed/accuracy.h"
#include "screen/agreement.h"
#include "stats/procrustes.h"
#include "uncertainty/bootstrap.h"
#include "uncertainty/ceiling.h"
#include "uncertainty/learning_curve.h"
#include "uncertainty/split_half.h"

static const RowFilter training = {ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)};
static const Crowd small = {12, 2, 20, 40, NOISE_LOGISTIC, .spread = 0.8};
static const Refits refits = {
    .fit = {.dims = 2, .model = &model_ste, .penalty = 0.003, .starts = 4, .seed = 1}};

static Judgments *simulate(Crowd crowd, uint64_t seed) {
    g_autoptr(Truth) truth = crowd_truth(&crowd, seed);
    return crowd_judgments(&crowd, truth, seed);
}

/* Each question's answer probabilities are uniform over all that are possible. */
static Judgments *uniform_questions(JudgmentKind kind, uint32_t questions, size_t repeats) {
    Judgments *judgments = judgments_new();
    judgments_question(judgments, kind, "task", "");
    Rng rng = rng_stream(1, 0);
    for (uint32_t a = 0; a < 3 * questions; a += 3) {
        const double cut = rng_uniform(&rng), other = kind == KIND_TRIPLET ? 1 : rng_uniform(&rng);
        const Judgment answers[] = {{.head = a, .winner = a + 1, .loser = a + 2},
                                    {.head = a, .winner = a + 2, .loser = a + 1},
                                    {.head = a + 2, .winner = a + 1, .loser = a}};
        for (size_t r = 0; r < repeats; r++) {
            const double luck = rng_uniform(&rng);
            Judgment row = answers[(luck > cut) + (luck > other)];
            row.participant = NAMES_NONE;
            judgments_append(judgments, &row);
        }
    }
    return judgments;
}

/* The longer piece of a stick broken once is 3/4 of it on average, and the longest of three is 11/18. */
TEST(two_answers_to_each_question_give_the_known_ceiling) {
    g_autoptr(Judgments) triplets = uniform_questions(KIND_TRIPLET, 30000, 2);
    const Ceiling two = ceiling_measure(triplets, ANY_QUESTION);
    assert_int_equal(two.questions, 30000);
    assert_near(two.majority, 5.0 / 6, 0.005);
    assert_near(two.estimate, 0.75, 0.007);
    assert_true(two.low < 0.75 && two.high > 0.75 && two.high - two.low < 0.05 && !two.of_validation);
    g_autoptr(Judgments) odd = uniform_questions(KIND_ODD_ONE_OUT, 30000, 2);
    const Ceiling three = ceiling_measure(odd, ANY_QUESTION);
    assert_near(three.estimate, 11.0 / 18, 0.007);
    assert_near(three.chance, 1.0 / 3, 1e-15);
}

TEST(many_repeats_need_no_correction) {
    g_autoptr(Judgments) judgments = uniform_questions(KIND_TRIPLET, 30, 1000);
    const Ceiling ceiling = ceiling_measure(judgments, ANY_QUESTION);
    assert_near(ceiling.estimate, ceiling.majority, 0.001);
}

TEST(coin_flips_and_unanimity_have_intervals) {
    g_autoptr(Judgments) judgments = uniform_questions(KIND_TRIPLET, 400, 2);
    for (uint32_t i = 0; i < judgments->count; i++) { /* exactly half of the pairs agree */
        Judgment *row = &judgments->rows[i];
        row->winner = row->head + 1 + (i % 4 == 0);
        row->loser = row->head + 2 - (i % 4 == 0);
    }
    const Ceiling flips = ceiling_measure(judgments, ANY_QUESTION);
    assert_true(flips.majority == 0.75 && flips.estimate < 0.51 && flips.low == 0.5 && flips.high > 0.55);
    for (uint32_t i = 0; i < judgments->count; i += 4)
        judgments->rows[i] = judgments->rows[i + 1];
    const Ceiling same = ceiling_measure(judgments, ANY_QUESTION);
    assert_true(same.estimate > 0.999 && same.low < 0.998 && same.high == 1);
}

TEST(own_repeats_and_adaptive_questions_do_not_count) {
    g_autoptr(Judgments) judgments =
        simulate((Crowd){50, 2, 8, .spread = 0.5, .questions = 30, .repeats = 8}, 1);
    const Ceiling once = ceiling_measure(judgments, ANY_QUESTION);
    assert_true(once.of_validation && once.answers == 240);
    for (size_t i = 0; i < 100; i++) {
        const Judgment again = judgments->rows[i];
        judgments_append(judgments, &again);
    }
    assert_near(ceiling_measure(judgments, ANY_QUESTION).low, once.low, 1e-12);
    for (size_t i = 0; i < judgments->count; i++)
        judgments->rows[i].participant = 0;
    assert_int_equal(ceiling_measure(judgments, ANY_QUESTION).answers, 340);
    for (size_t i = 0; i < judgments->count; i++)
        judgments->rows[i].sampler = SAMPLER_ADAPTIVE;
    assert_int_equal(ceiling_measure(judgments, ANY_QUESTION).questions, 0);
}

TEST(odd_one_out_agreement_by_hand) {
    g_autoptr(Judgments) judgments = judgments_new();
    judgments_question(judgments, KIND_ODD_ONE_OUT, "task", "");
    const uint32_t rows[][3] = {{0, 1, 2}, {1, 0, 2}, {2, 1, 0}, {0, 2, 1}};
    for (size_t i = 0; i < 4; i++)
        judgments_append(
            judgments, &(Judgment){rows[i][0], rows[i][1], rows[i][2], NAMES_NONE, .role = ROLE_VALIDATION});
    const Agreement agreement = agreement_measure(judgments, ANY_QUESTION);
    assert_true(agreement.questions == 1 && agreement.majority == 0.5);
    assert_near(agreement.leave_one_out, 2.0 / 3 / 4, 1e-15);
}

static Bootstrap *bootstrap_of(const Judgments *judgments, size_t threads, Matrix *truth) {
    g_autoptr(Fit) fit = fit_triplets(judgments, training, &refits.fit, NULL);
    Refits threaded = refits;
    threaded.fit.threads = threads;
    if (truth) { /* becomes the errors */
        procrustes_superimpose(truth, fit->points);
        for (size_t i = 0; i < truth->rows * truth->cols; i++)
            truth->data[i] -= fit->points->data[i];
    }
    return bootstrap_run(judgments, training, fit->points, 30, &threaded, NULL);
}

/* The share of the true positions that lie within the ellipses, and within half their size. */
typedef struct {
    double whole, half;
} Inside;

static Inside inside_ellipses(Crowd crowd, size_t studies) {
    const double each = 1.0 / (double)(studies * crowd.items);
    Inside inside = {0};
    for (uint64_t seed = 0; seed < studies; seed++) {
        g_autoptr(Truth) truth = crowd_truth(&crowd, seed);
        g_autoptr(Judgments) judgments = crowd_judgments(&crowd, truth, seed);
        g_autoptr(Bootstrap) bootstrap = bootstrap_of(judgments, 0, truth->points);
        for (size_t item = 0; item < crowd.items; item++) {
            const Ellipse e = bootstrap_ellipse(bootstrap, item);
            const double x = matrix_row(truth->points, item)[0], y = matrix_row(truth->points, item)[1];
            const double reach = hypot((x * cos(e.angle) + y * sin(e.angle)) / e.major,
                                       (y * cos(e.angle) - x * sin(e.angle)) / e.minor);
            inside.whole += each * (reach <= 1);
            inside.half += each * (reach <= 0.5);
        }
    }
    return inside;
}

TEST(ellipses_hold_the_truth_and_are_no_larger_than_that_needs) {
    const Inside inside = inside_ellipses(small, 20);
    assert_near(inside.whole, 0.95, 0.04);
    assert_near(inside.half, 0.6, 0.12);
}

/* In either case, the bootstrap alone holds about half. */
TEST(ellipses_allow_for_a_wrong_noise_model_and_for_unnamed_people_who_differ) {
    assert_true(inside_ellipses((Crowd){12, 2, 60, 100, NOISE_PEOPLE, .spread = 1}, 4).whole > 0.85);
    const Crowd unnamed = {12, 2, 15, 200, NOISE_LOGISTIC, .spread = 0.8, .quirks = 0.5, .anonymous = true};
    assert_true(inside_ellipses(unnamed, 6).whole > 0.85);
}

TEST(threads_and_row_order_change_nothing) {
    g_autoptr(Judgments) judgments = simulate(small, 1);
    g_autoptr(Bootstrap) one = bootstrap_of(judgments, 1, NULL);
    rng_shuffle(&(Rng){1}, judgments->rows, judgments->count, sizeof(Judgment));
    g_autoptr(Bootstrap) three = bootstrap_of(judgments, 3, NULL);
    assert_memory_equal(one->covariances->data, three->covariances->data, small.items * 4 * sizeof(double));
}

TEST(an_item_that_one_participant_saw_has_no_region) {
    g_autoptr(Judgments) judgments = simulate(small, 1);
    const uint32_t rare = names_add(judgments->items, "rare");
    for (size_t i = 0; i < 10; i++)
        judgments->rows[i].head = rare;
    g_autoptr(Bootstrap) bootstrap = bootstrap_of(judgments, 0, NULL);
    assert_true(bootstrap->unit == UNIT_PARTICIPANT && bootstrap_radius(bootstrap, 0, 2) > 2.447);
    assert_true(isnan(bootstrap_radius(bootstrap, rare, 1)) &&
                isnan(bootstrap_ellipse(bootstrap, rare).major));
}

/* Halves that started from the full fit would share its noise, and a curve scored on it would rise. */
TEST(random_answers_are_unreliable_and_teach_nothing) {
    g_autoptr(Judgments) judgments = simulate((Crowd){20, 2, 20, 50, NOISE_LOGISTIC, .spread = 0}, 1);
    SplitHalf halves;
    CurveStep steps[CURVE_STEPS];
    assert_true(split_half_run(judgments, training, &refits, &halves, NULL));
    assert_near(halves.correlation, 0, 0.2);
    assert_true(learning_curve_run(judgments, training, &refits, steps, NULL));
    assert_near(steps[CURVE_STEPS - 1].accuracy, 0.5, 0.05);
}

TEST(good_answers_are_reliable_and_the_curve_nears_the_truths_accuracy) {
    const Crowd crowd = {20, 2, 30, 80, NOISE_LOGISTIC, .spread = 0.8};
    g_autoptr(Truth) truth = crowd_truth(&crowd, 1);
    g_autoptr(Judgments) judgments = crowd_judgments(&crowd, truth, 1);
    SplitHalf halves;
    CurveStep steps[CURVE_STEPS];
    assert_true(split_half_run(judgments, training, &refits, &halves, NULL));
    assert_true(halves.correlation > 0.9 && halves.reliability > halves.correlation && halves.highest < 1);
    assert_true(learning_curve_run(judgments, training, &refits, steps, NULL));
    assert_near(steps[CURVE_STEPS - 1].answers, 0.8 * 2400, 1e-9);
    assert_near(steps[CURVE_STEPS - 1].accuracy,
                accuracy_measure(truth->points, judgments, training).accuracy, 0.015);
    assert_true(steps[0].accuracy < steps[CURVE_STEPS - 1].accuracy - 0.1);
}

static void stop_now(void *flag, G_GNUC_UNUSED size_t done, G_GNUC_UNUSED size_t of) {
    atomic_store((atomic_bool *)flag, true);
}

TEST(refits_stop_on_request) {
    g_autoptr(Judgments) judgments = simulate(small, 1);
    atomic_bool stop = false;
    Refits stopping = {refits.fit, stop_now, &stop};
    stopping.fit.stop = &stop;
    stopping.fit.threads = 2;
    g_autoptr(Fit) fit = fit_triplets(judgments, training, &refits.fit, NULL);
    GError *error = NULL;
    assert_null(bootstrap_run(judgments, training, fit->points, 1000, &stopping, &error));
    assert_error_says(error, "stopped");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_answers_to_each_question_give_the_known_ceiling),
        cmocka_unit_test(many_repeats_need_no_correction),
        cmocka_unit_test(coin_flips_and_unanimity_have_intervals),
        cmocka_unit_test(own_repeats_and_adaptive_questions_do_not_count),
        cmocka_unit_test(odd_one_out_agreement_by_hand),
        cmocka_unit_test(ellipses_hold_the_truth_and_are_no_larger_than_that_needs),
        cmocka_unit_test(ellipses_allow_for_a_wrong_noise_model_and_for_unnamed_people_who_differ),
        cmocka_unit_test(threads_and_row_order_change_nothing),
        cmocka_unit_test(an_item_that_one_participant_saw_has_no_region),
        cmocka_unit_test(random_answers_are_unreliable_and_teach_nothing),
        cmocka_unit_test(good_answers_are_reliable_and_the_curve_nears_the_truths_accuracy),
        cmocka_unit_test(refits_stop_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
