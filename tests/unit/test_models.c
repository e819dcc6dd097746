/* Every model and kind of judgment against its formula, written here afresh in double precision. */
#include "../support/unit.h"

#include "base/rng.h"
#include "base/simd.h"
#include "embed/accuracy.h"
#include "embed/fit.h"
#include "embed/objective.h"
#include "stats/procrustes.h"

static const RowFilter train = {ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)};

static Matrix *random_points(size_t items, size_t dims, double spread) {
    Rng rng = {dims};
    Matrix *points = matrix_new(items, dims);
    for (size_t i = 0; i < items * dims; i++)
        points->data[i] = spread * rng_normal(&rng);
    return points;
}

static double similarity(const NoiseModel *model, const Matrix *points, size_t a, size_t b) {
    const double squared = matrix_squared_distance(points, a, b), alpha = fmax(points->cols - 1.0, 1);
    double product = 0;
    for (size_t k = 0; k < points->cols; k++)
        product += matrix_row(points, a)[k] * matrix_row(points, b)[k];
    return model == &model_ckl    ? 1 / (0.05 + squared)
           : model == &model_ste  ? exp(-squared)
           : model == &model_tste ? pow(1 + squared / alpha, -(alpha + 1) / 2)
                                  : exp(product);
}

static double hinge(const NoiseModel *model, const Matrix *points, size_t head, size_t winner, size_t loser) {
    const double w = matrix_squared_distance(points, head, winner),
                 l = matrix_squared_distance(points, head, loser);
    return model == &model_gnmds ? fmax(0, 1 + w - l) : pow(fmax(0, 1 + sqrt(w) - sqrt(l)), 2);
}

static double row_loss(const NoiseModel *model, JudgmentKind kind, const Matrix *points,
                       const Judgment *row) {
    const size_t a = row->head, b = row->winner, c = row->loser;
    const bool odd = kind == KIND_ODD_ONE_OUT;
    if (model == &model_gnmds || model == &model_soe)
        return (hinge(model, points, a, b, c) + (odd ? hinge(model, points, b, a, c) : 0)) / (1 + odd);
    const double rivals = similarity(model, points, a, c) + (odd ? similarity(model, points, b, c) : 0);
    return log1p(rivals / similarity(model, points, a, b));
}

static double mean_loss(const NoiseModel *model, const Matrix *points, const Judgments *judgments) {
    double sum = 0;
    for (size_t i = 0; i < judgments->count; i++)
        sum += row_loss(model, judgments->questions->kind, points, &judgments->rows[i]);
    return sum / judgments->count;
}

/* Answers drawn from a probabilistic model. The names sort in the order of their numbers. */
static Judgments *simulate(const NoiseModel *model, JudgmentKind kind, const Matrix *truth, size_t count) {
    Judgments *judgments = judgments_new();
    judgments_question(judgments, kind, "task", "");
    for (size_t i = 0; i < truth->rows; i++) {
        g_autofree char *name = g_strdup_printf("item%04zu", i);
        names_add(judgments->items, name);
    }
    for (Rng rng = {7}; judgments->count < count;) {
        Judgment row = {.head = rng_below(&rng, truth->rows)};
        row.winner = rng_below(&rng, truth->rows);
        row.loser = rng_below(&rng, truth->rows);
        if (row.head != row.winner && row.head != row.loser && row.winner != row.loser &&
            rng_uniform(&rng) < exp(-row_loss(model, kind, truth, &row)))
            judgments_append(judgments, &row);
    }
    return judgments;
}

static double penalised_loss(const NoiseModel *model, const Matrix *variables, const Judgments *judgments) {
    g_autoptr(Matrix) points = matrix_copy(variables);
    double squares = 0;
    for (size_t i = 0; i < points->rows * points->cols; i++) {
        squares += points->data[i] * points->data[i];
        points->data[i] *= model->sparse ? points->data[i] : 1;
    }
    return mean_loss(model, points, judgments) + 0.5 * squares / points->rows;
}

static void check_gradient(const NoiseModel *model, JudgmentKind kind, size_t dims) {
    g_autoptr(Matrix) points = random_points(11, dims, 1 / sqrt(sqrt((double)dims)));
    g_autoptr(Judgments) judgments = simulate(&model_ckl, kind, points, 200);
    g_autoptr(Triplets) triplets = triplets_collect(judgments, train);
    assert_in_range(triplets->count, BLOCK_ROWS + 1, 199);
    g_autoptr(Objective) objective = objective_new(triplets, model, dims, 0.5);
    g_autoptr(Matrix) gradient = matrix_copy(points);
    assert_near(objective_evaluate(objective, points->data, gradient->data).total,
                penalised_loss(model, points, judgments), 2e-6);
    for (size_t i = 0; i < 11 * dims; i += 1 + dims / 8) {
        const double step = 1e-6, at = points->data[i];
        points->data[i] = at + step;
        const double above = penalised_loss(model, points, judgments);
        points->data[i] = at - step;
        const double below = penalised_loss(model, points, judgments);
        points->data[i] = at;
        assert_near(gradient->data[i], (above - below) / (2 * step), 2e-6);
    }
}

TEST(every_loss_is_its_formula_and_every_gradient_matches_finite_differences) {
    static const size_t dims[] = {1, 2, 3, 7, 10, 35}; /* these reach every specialised loop */
    for (const NoiseModel *const *model = noise_models; *model; model++)
        for (JudgmentKind kind = 0; kind <= KIND_ODD_ONE_OUT; kind++)
            for (size_t d = 0; model_suits(*model, kind) && d < G_N_ELEMENTS(dims); d++)
                check_gradient(*model, kind, dims[d]);
}

TEST(a_smoothed_hinge_lies_just_above_the_hinge_and_has_its_own_slope) {
    TripletBlock block = {.smoothing = 0.25F};
    for (size_t i = 0; i < BLOCK_ROWS; i++)
        block.apart[HEAD_LOSER][i] = (float)i / 64;
    model_gnmds.evaluate(&block);
    for (size_t i = 1; i + 1 < BLOCK_ROWS; i++) {
        assert_near(block.loss[i] - fmax(0, 1 - i / 64.0), 1.0 / 32, 1.0 / 32);
        assert_near(block.slope[HEAD_LOSER][i], (block.loss[i + 1] - block.loss[i - 1]) * 32, 0.01);
    }
}

TEST(vector_log_and_exp_agree_with_libm) {
    for (int step = 0; step < 4000; step++) {
        const float x = (float)step / 100, y = expf(2 * x - 40);
        assert_near(simd_exp(-x) / exp(-(double)x), 1, 2e-7 * (1 + x));
        assert_near(simd_log(y), log((double)y), 2e-7 * (1 + fabs(2.0 * x - 40)));
    }
}

TEST(row_terms_follow_the_map_from_judgments) {
    g_autoptr(Matrix) points = random_points(9, 3, 0.7);
    for (JudgmentKind kind = 0; kind <= KIND_ODD_ONE_OUT; kind += KIND_ODD_ONE_OUT) {
        g_autoptr(Judgments) judgments = simulate(&model_ckl, kind, points, 600);
        judgments->rows[0].role = ROLE_TEST;
        g_autoptr(Triplets) triplets = triplets_collect(judgments, train);
        g_autofree uint32_t *map = triplets_row_map(triplets, judgments, train);
        g_autofree RowTerms *terms = g_new(RowTerms, triplets->count);
        model_row_terms(&model_tste, points, triplets, 0, triplets->count, terms);
        assert_int_equal(map[0], NO_ROW);
        for (size_t i = 1; i < judgments->count; i++)
            assert_near(terms[map[i]].loss, row_loss(&model_tste, kind, points, &judgments->rows[i]), 2e-6);
    }
}

TEST(every_model_of_distances_converges_on_the_true_space) {
    g_autoptr(Matrix) truth = random_points(25, 2, 1);
    for (JudgmentKind kind = 0; kind <= KIND_ODD_ONE_OUT; kind += KIND_ODD_ONE_OUT) {
        g_autoptr(Judgments) judgments = simulate(&model_ste, kind, truth, 3000);
        for (const NoiseModel *const *model = noise_models; !(*model)->sparse; model++) {
            FitOptions options = {
                .dims = 2, .penalty = (*model)->usual_penalty, .starts = 1, .model = *model};
            g_autoptr(Fit) fit = fit_triplets(judgments, train, &options, NULL);
            assert_true(fit->converged && procrustes_r2(fit->points, truth) > 0.9);
            assert_near(fit->loss, mean_loss(*model, fit->points, judgments), 1e-6);

            options.max_iterations = 3;
            g_autoptr(Fit) cut_short = fit_triplets(judgments, train, &options, NULL);
            assert_true(!cut_short->converged && cut_short->iterations == 3);
        }
    }
}

TEST(spose_finds_the_features_and_empties_spare_dimensions) {
    g_autoptr(Matrix) truth = matrix_new(30, 3);
    for (size_t i = 0; i < 30; i++)
        matrix_row(truth, i)[i < 14 ? 0 : i < 24 ? 1 : 2] = 1.5;
    g_autoptr(Judgments) judgments = simulate(&model_spose, KIND_ODD_ONE_OUT, truth, 8000);
    const FitOptions options = {.dims = 6, .penalty = 0.03, .starts = 2, .model = &model_spose};
    g_autoptr(Fit) fit = fit_triplets(judgments, train, &options, NULL);
    assert_true(fit->converged);
    for (size_t i = 0; i < 30; i++) {
        assert_near(matrix_row(fit->points, i)[5], 0, 0);
        for (size_t k = 0; k < 3; k++)
            assert_true((matrix_row(fit->points, i)[k] > 0.7) == (matrix_row(truth, i)[k] > 0));
    }
    g_autoptr(Judgments) triplets = simulate(&model_ckl, KIND_TRIPLET, truth, 10);
    GError *error = NULL;
    assert_null(fit_triplets(triplets, train, &options, &error));
    assert_error_says(error, "only for odd-one-out");
}

TEST(rows_of_weight_zero_count_as_absent) {
    g_autoptr(Matrix) truth = random_points(12, 2, 1);
    g_autoptr(Judgments) judgments = simulate(&model_ckl, KIND_TRIPLET, truth, 1500);
    g_autoptr(Triplets) triplets = triplets_collect(judgments, train);
    g_autofree uint32_t *map = triplets_row_map(triplets, judgments, train);
    for (size_t i = 0; i < judgments->count; i++) {
        Judgment *row = &judgments->rows[i];
        row->excluded = row->head == 4 || row->winner == 4 || row->loser == 4;
        triplets->weights[map[i]] -= row->excluded;
        triplets->total -= row->excluded;
    }
    const FitOptions options = {.dims = 2, .penalty = 0.03, .starts = 4};
    g_autoptr(Fit) weighted = fit_weighted(triplets, &options, NULL);
    g_autoptr(Fit) without = fit_triplets(judgments, train, &options, NULL);
    assert_true(weighted->items == 11 && weighted->rows == without->rows &&
                isnan(*matrix_row(weighted->points, 4)));
    assert_near(weighted->objective, without->objective, 1e-6);
}

TEST(threads_within_one_large_fit_change_no_bit) {
    g_autoptr(Matrix) truth = random_points(150, 2, 1);
    g_autoptr(Judgments) judgments = simulate(&model_ckl, KIND_TRIPLET, truth, 220000);
    FitOptions options = {.dims = 2, .starts = 1, .threads = 1, .max_iterations = 4};
    g_autoptr(Fit) alone = fit_triplets(judgments, train, &options, NULL);
    options.threads = 3;
    g_autoptr(Fit) together = fit_triplets(judgments, train, &options, NULL);
    assert_memory_equal(alone->points->data, together->points->data, 300 * sizeof(double));
    assert_near(alone->loss, mean_loss(&model_ckl, alone->points, judgments), 1e-6);
}

TEST(odd_one_out_accuracy_asks_for_the_closest_of_three_pairs) {
    const Matrix line = {6, 1, (double[]){1, 2, 2.5, 3, 1, 1}};
    g_autoptr(Judgments) judgments = simulate(&model_ckl, KIND_ODD_ONE_OUT, &line, 0);
    const uint32_t rows[][3] = {{0, 1, 2}, {1, 2, 0}, {0, 1, 3}, {0, 4, 5}}; /* wrong, right, 1/2, 1/3 */
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        judgments_append(judgments,
                         &(Judgment){.head = rows[i][0], .winner = rows[i][1], .loser = rows[i][2]});
    assert_near(accuracy_measure(&line, judgments, train).accuracy, (1 + 1.0 / 2 + 1.0 / 3) / 4, 1e-15);
    assert_near(accuracy_under(&model_spose, &line, judgments, train).accuracy, (1 + 1.0 / 3) / 4, 1e-15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_loss_is_its_formula_and_every_gradient_matches_finite_differences),
        cmocka_unit_test(a_smoothed_hinge_lies_just_above_the_hinge_and_has_its_own_slope),
        cmocka_unit_test(vector_log_and_exp_agree_with_libm),
        cmocka_unit_test(row_terms_follow_the_map_from_judgments),
        cmocka_unit_test(every_model_of_distances_converges_on_the_true_space),
        cmocka_unit_test(spose_finds_the_features_and_empties_spare_dimensions),
        cmocka_unit_test(rows_of_weight_zero_count_as_absent),
        cmocka_unit_test(threads_within_one_large_fit_change_no_bit),
        cmocka_unit_test(odd_one_out_accuracy_asks_for_the_closest_of_three_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
