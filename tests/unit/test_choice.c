/* Folds, the held-out loss, the search, and the live fit's use of it. */
#include "../support/unit.h"
#include "base/rng.h"
#include "embed/choice_trial.h"
#include "results/live_fit.h"

static const RowFilter training = {ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)};

static Matrix *normal_points(size_t items, size_t dims) {
    Matrix *points = matrix_new(items, dims);
    Rng rng = rng_stream(1, 0);
    for (size_t i = 0; i < items * dims; i++)
        points->data[i] = rng_normal(&rng);
    return points;
}

/* Appends STE's answers, and returns their mean log loss under it. */
static double answer(Judgments *judgments, const Matrix *points, JudgmentKind kind, size_t count) {
    const uint16_t question = (uint16_t)judgments_question(judgments, kind, "task", "");
    for (size_t i = 0; i < points->rows; i++) {
        g_autofree char *name = g_strdup_printf("%zu", i);
        names_add(judgments->items, name);
    }
    Rng rng = rng_stream(2, judgments->count);
    double loss = 0;
    for (size_t made = 0; made < count;) {
        const uint32_t a = rng_below(&rng, points->rows), b = rng_below(&rng, points->rows),
                       c = rng_below(&rng, points->rows);
        if (a == b || a == c || b == c)
            continue;
        const Triplet rows[] = {{a, b, c}, {a, c, b}, {b, c, a}};
        double odds[3] = {0}, sum = 0;
        for (size_t i = 0; i < (kind == KIND_ODD_ONE_OUT ? 3U : 2U); i++)
            sum += odds[i] = exp(-matrix_squared_distance(points, rows[i].head, rows[i].winner));
        const double drawn = sum * rng_uniform(&rng);
        const size_t i = (drawn >= odds[0]) + (drawn >= odds[0] + odds[1]);
        judgments_append(judgments,
                         &(Judgment){rows[i].head, rows[i].winner, rows[i].loser, .question = question});
        loss -= log(odds[i] / sum);
        made++;
    }
    return loss / count;
}

static void check_folds(size_t items, size_t count, JudgmentKind kind, size_t fits) {
    g_autoptr(Matrix) points = matrix_new(items, 1);
    g_autoptr(Judgments) judgments = judgments_new();
    answer(judgments, points, kind, count);
    g_autoptr(Triplets) triplets = triplets_collect(judgments, training);
    g_autoptr(Folds) folds = folds_new(triplets, NULL, 7);
    assert_int_equal(folds->fits, fits);
    size_t held_out = 0;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        const Triplets *fitted = &folds->training[fold % fits];
        g_autofree bool *seen = g_new0(bool, items *items *items);
        double total = 0;
        for (size_t i = 0; i < fitted->count; i++) {
            const Query question = triplet_question(kind, fitted->rows[i]);
            seen[(question.head * items + question.left) * items + question.right] |= fitted->weights[i] > 0;
            total += fitted->weights[i];
        }
        assert_near(fitted->total, total, 0);
        assert_near(total / count, 0.8, 0.1);
        for (size_t i = 0; i < folds->held_out[fold]->len; i++, held_out++) {
            const Query question =
                triplet_question(kind, triplets->rows[g_array_index(folds->held_out[fold], uint32_t, i)]);
            assert_false(seen[(question.head * items + question.left) * items + question.right]);
        }
    }
    assert_near((double)held_out / triplets->count, fits == 1 ? 0.2 : 1, 0.01);
}

TEST(no_fit_has_seen_a_question_that_it_is_scored_on) {
    check_folds(12, 5000, KIND_TRIPLET, FOLDS);
    check_folds(15, 5000, KIND_ODD_ONE_OUT, FOLDS);
    check_folds(90, 200000, KIND_TRIPLET, 1);
}

TEST(a_map_that_predicts_backwards_only_guesses) {
    g_autoptr(Matrix) points = normal_points(30, 2);
    g_autoptr(Judgments) judgments = judgments_new();
    answer(judgments, points, KIND_TRIPLET, 2000);
    for (Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++)
        *row = (Judgment){row->head, row->loser, row->winner, .question = row->question};
    g_autoptr(Triplets) triplets = triplets_collect(judgments, training);
    g_autoptr(Folds) folds = folds_new(triplets, NULL, 1);
    Matrix *const maps[FOLDS] = {points, points, points, points, points};
    assert_near(held_out_measure(folds, &model_ste, maps).loss, log(2), 1e-6);
}

TEST(the_true_map_has_the_true_loss_at_any_scale_and_a_collapsed_one_guesses) {
    for (size_t options = 2; options <= 3; options++) {
        g_autoptr(Matrix) points = normal_points(60, 2);
        g_autoptr(Judgments) judgments = judgments_new();
        const double truth = answer(judgments, points, options == 2 ? KIND_TRIPLET : KIND_ODD_ONE_OUT, 10000);
        g_autoptr(Triplets) triplets = triplets_collect(judgments, training);
        g_autoptr(Folds) folds = folds_new(triplets, NULL, 1);
        Matrix *const maps[FOLDS] = {points, points, points, points, points};
        for (size_t shrunk = 0; shrunk < 3; shrunk++) {
            const HeldOut result = held_out_measure(folds, &model_soe, maps);
            assert_near(result.loss, shrunk < 2 ? truth : log(options), shrunk < 2 ? 1e-3 : 1e-6);
            for (size_t i = 0; i < points->rows * points->cols; i++)
                points->data[i] /= 30;
        }
    }
}

TEST(the_error_is_that_of_a_paired_t_test) {
    /* The differences are 1 to 5, whose standard error is sqrt(2.5 / 5). */
    const HeldOut a = {{11, 22, 33, 44, 55}, .loss = 33}, b = {{10, 20, 30, 40, 50}, .loss = 30};
    assert_near(held_out_paired_error(&a, &b), sqrt(0.5), 1e-12);
}

static void stop_at_trial_five(void *stop, size_t trial, G_GNUC_UNUSED const FitOptions *setting) {
    if (trial == 5)
        atomic_store((atomic_bool *)stop, true);
}

TEST(a_search_can_be_stopped_halfway) {
    g_autoptr(Matrix) points = normal_points(20, 2);
    g_autoptr(Judgments) judgments = judgments_new();
    answer(judgments, points, KIND_TRIPLET, 500);
    atomic_bool stop = false;
    const ChoiceOptions options = {
        .penalty = NAN, .threads = 1, .stop = &stop, .progress = stop_at_trial_five, .user = &stop};
    g_autoptr(GError) error = NULL;
    assert_null(choice_make(judgments, training, &options, &error));
    assert_true(g_error_matches(error, TERCET_ERROR, TERCET_ERROR_CANCELLED));
}

static void refit_live(LiveFit *fit, const Judgments *judgments, const char *settings_text) {
    g_autoptr(json_t) settings = json_loads(settings_text, 0, NULL);
    LiveFit next = {0};
    assert_true(live_fit(&next, judgments, 0, settings, fit->record, NULL, NULL));
    live_fit_clear(fit);
    *fit = next;
}

TEST(the_live_fit_follows_the_settings) {
    g_autoptr(Matrix) points = normal_points(20, 3);
    g_autoptr(Judgments) judgments = judgments_new();
    const char *open = "{\"dims\": \"auto\", \"model\": \"ste\"}";
    LiveFit fit = {0};
    const size_t added[] = {30, 2000, 10}, dims[] = {2, 3, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(added); i++) {
        answer(judgments, points, KIND_TRIPLET, added[i]);
        refit_live(&fit, judgments, open);
        assert_true(fit.model == &model_ste && fit.points->cols == dims[i]);
    }
    assert_non_null(strstr(fit.record, "\"starts\":0"));
    refit_live(&fit, judgments, "{\"dims\": 2, \"model\": \"ckl\"}");
    assert_true(fit.model == &model_ckl && fit.points->cols == 2);
    refit_live(&fit, judgments, "{\"dims\": 3, \"model\": \"auto\"}");
    assert_true(fit.model != &model_ckl && fit.points->cols == 3);
    live_fit_clear(&fit);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_fit_has_seen_a_question_that_it_is_scored_on),
        cmocka_unit_test(a_map_that_predicts_backwards_only_guesses),
        cmocka_unit_test(the_true_map_has_the_true_loss_at_any_scale_and_a_collapsed_one_guesses),
        cmocka_unit_test(the_error_is_that_of_a_paired_t_test),
        cmocka_unit_test(a_search_can_be_stopped_halfway),
        cmocka_unit_test(the_live_fit_follows_the_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
