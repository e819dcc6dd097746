#include "../support/unit.h"
#include "base/rng.h"
#include "compare/answers.h"
#include "compare/components.h"
#include "compare/distances.h"
#include "compare/explain.h"
#include "stats/estimate.h"
#include "stats/procrustes.h"

#include <lapacke.h>

static Matrix *random_points(size_t rows, size_t cols, uint64_t seed) {
    Rng rng = {seed};
    Matrix *points = matrix_new(rows, cols);
    for (size_t i = 0; i < rows * cols; i++)
        points->data[i] = rng_normal(&rng);
    return points;
}

static Matrix *categories(size_t n, size_t count) {
    Matrix *distances = matrix_new(n, n);
    for (size_t i = 0; i < n * n; i++)
        distances->data[i] = i / n % count != i % n % count;
    return distances;
}

static Matrix *on_a_line(double *places, size_t count) {
    return distances_between(&(Matrix){count, 1, places});
}

/* Distances in 40-D have a flat spectrum, which is the slowest to converge. */
TEST(components_are_lapacks_right_singular_vectors) {
    const size_t sizes[] = {5, 6, 21, 100, 101, 150};
    for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++) {
        const size_t n = sizes[s];
        g_autoptr(Matrix) points = random_points(n, 40, s);
        g_autoptr(Matrix) d = distances_between(points);
        g_auto(Components) found = {0};
        assert_true(components_find(d, REDUCE_SINGULAR, 3, &found, NULL));
        for (size_t j = 0; j < n; j++) {
            double mean = 0;
            for (size_t i = 0; i < n; i++)
                mean += matrix_row(d, i)[j] / n;
            for (size_t i = 0; i < n; i++)
                matrix_row(d, i)[j] -= mean;
        }
        g_autoptr(Matrix) u = matrix_new(n, n), vt = matrix_new(n, n);
        g_autofree double *singular = g_new(double, n);
        assert_int_equal(
            LAPACKE_dgesdd(LAPACK_ROW_MAJOR, 'A', n, n, d->data, n, singular, u->data, n, vt->data, n), 0);
        double kept = 0, all = 0;
        for (size_t k = 0; k < n; k++) {
            all += singular[k] * singular[k];
            kept += k < 3 ? singular[k] * singular[k] : 0;
        }
        assert_near(found.kept, kept / all, 1e-12);
        for (size_t k = 0; k < 3; k++)
            for (size_t i = 0; i < n; i++)
                assert_near(fabs(matrix_row(found.scores, i)[k]), fabs(matrix_row(vt, k)[i]), 1e-8);
    }
}

TEST(scaling_recovers_points_and_no_more_dimensions_than_they_have) {
    g_autoptr(Matrix) points = random_points(450, 2, 1);
    g_autoptr(Matrix) d = distances_between(points);
    g_auto(Components) found = {0};
    assert_true(components_find(d, REDUCE_SCALING, 5, &found, NULL));
    assert_int_equal(found.scores->cols, 2);
    assert_near(found.kept, 1, 1e-12);
    g_autoptr(Matrix) again = distances_between(found.scores);
    for (size_t i = 0; i < d->rows * d->cols; i++)
        assert_near(again->data[i], d->data[i], 1e-9);
}

/* n points evenly round the unit circle have two eigenvalues of n / 2. */
TEST(chord_scaling_of_cosines_gives_the_circle_and_keeps_a_tie_whole) {
    const size_t n = 30;
    g_autoptr(Matrix) d = matrix_new(n, n);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            matrix_row(d, i)[j] = 1 - cos(2 * M_PI * ((double)i - j) / n);
    g_auto(Components) found = {0};
    assert_true(components_find(d, REDUCE_CHORD_SCALING, 1, &found, NULL));
    assert_int_equal(found.scores->cols, 2);
    assert_near(found.values[1], 15, 1e-10);
    assert_near(hypot(found.scores->data[0], found.scores->data[1]), 1, 1e-10);
}

TEST(equal_categories_explain_the_variance_between_them_however_many_they_are) {
    for (size_t trial = 0; trial < 120; trial++) {
        const size_t count = 2 + trial % 30, size = 2 + trial / 30 * 2, n = count * size;
        g_autoptr(Matrix) y = random_points(n, 1, trial);
        g_autoptr(Matrix) d = categories(n, count);
        g_auto(Components) found = {0};
        assert_true(components_find(d, REDUCE_SINGULAR, 3, &found, NULL));
        assert_int_equal(found.scores->cols, count - 1);
        g_autoptr(Matrix) design = design_with_products(found.scores, count < 8 ? 3 : 1);
        g_autoptr(Explanation) e = explanation_new(design, y);
        assert_int_equal(e->qr->rank, count);
        double sums[31] = {0}, between = 0;
        for (size_t i = 0; i < n; i++)
            sums[i % count] += e->targets->data[i];
        for (size_t k = 0; k < count; k++)
            between += sums[k] * sums[k] / size;
        assert_near(e->r2, between / e->total, 1e-10);
    }
}

TEST(a_matrix_of_zeros_or_huge_numbers_is_refused) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Matrix) d = matrix_new(9, 9);
    g_auto(Components) none = {0};
    assert_false(components_find(d, REDUCE_SINGULAR, 3, &none, &error));
    assert_error_says(error, "does not tell any two items apart");
    d->data[1] = d->data[9] = 1e200;
    g_auto(Components) huge = {0};
    assert_false(components_find(d, REDUCE_SINGULAR, 3, &huge, &error));
    assert_error_says(error, "too large");
}

TEST(r2_is_procrustes_and_held_out_items_match_a_refit_without_them) {
    const size_t n = 25;
    g_autoptr(Matrix) scores = random_points(n, 3, 3), y = random_points(n, 2, 4);
    g_autoptr(Matrix) design = design_with_products(scores, 3);
    assert_int_equal(design->cols, 8);
    g_autoptr(Explanation) e = explanation_new(design, y);
    assert_near(e->r2, procrustes_r2(e->fitted, y), 1e-12);
    const Matrix rest = {n - 1, 8, design->data};
    g_autoptr(LeastSquares) refit = explanation_of_dimension(&rest, e->targets, 1, NULL);
    double prediction = 0;
    for (size_t j = 0; j < 8; j++)
        prediction += refit->estimate[j] * matrix_row(design, n - 1)[j];
    assert_near(matrix_row(e->held_out, n - 1)[1], prediction, 1e-10);
}

TEST(an_item_alone_in_its_category_is_predicted_by_the_mean_of_the_others) {
    g_autoptr(Matrix) design = design_with_products(&(Matrix){4, 1, (double[]){1, 0, 0, 0}}, 3);
    g_autoptr(Explanation) e = explanation_new(design, &(Matrix){4, 1, (double[]){6, -1, -2, -3}});
    assert_near(e->held_out->data[0], -2, 1e-12);
    assert_near(e->held_out_r2, 1 - (64 + 2.25 + 0 + 2.25) / 50, 1e-12);
}

TEST(products_stop_where_the_items_would_run_out) {
    g_autoptr(Matrix) scores = random_points(9, 3, 5);
    g_autoptr(Matrix) design = design_with_products(scores, 3);
    assert_int_equal(design->cols, 7);
}

/* Of the 24 orders of four evenly spaced points, two fit perfectly: the same, and its reverse. */
TEST(permutation_p_values_approach_the_exact_ones) {
    Matrix line = {4, 1, (double[]){0, 1, 2, 3}};
    g_autoptr(Matrix) d = distances_between(&line), design = design_with_products(&line, 1);
    g_autoptr(Explanation) e = explanation_new(design, &line);
    assert_near(explanation_permutation_p(e, 20000, 1), 2.0 / 24, 0.006);
    assert_near(distances_permutation_p(d, d, 20001, 1), 2.0 / 24, 0.006);
    assert_true(isnan(explanation_permutation_p(e, 0, 1)));
}

TEST(permutation_tests_reject_one_unrelated_space_in_ten_at_that_level) {
    double fits = 0, distances = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        g_autoptr(Matrix) a = random_points(14, 2, 2 * seed + 100), b = random_points(14, 2, 2 * seed + 101);
        g_autoptr(Matrix) da = distances_between(a), db = distances_between(b);
        g_autoptr(Matrix) design = design_with_products(a, 2);
        g_autoptr(Explanation) e = explanation_new(design, b);
        fits += explanation_permutation_p(e, 39, seed) <= 0.1;
        distances += distances_permutation_p(da, db, 39, seed) <= 0.1;
    }
    assert_near(fits / 400, 0.1, 0.045);
    assert_near(distances / 400, 0.1, 0.045);
}

TEST(distances_correlate_over_pairs_and_neighbours_share_ties) {
    g_autoptr(Matrix) a = on_a_line((double[]){0, 1, 3}, 3), b = on_a_line((double[]){0, 2, 3}, 3);
    assert_near(distances_correlation(a, b), 0.5, 1e-15); /* (1, 3, 2) with (2, 3, 1) */
    assert_near(distances_neighbour_overlap(a, b, 1).a_in_b, 2.0 / 3, 1e-15);
    g_autoptr(Matrix) flat = categories(12, 12), groups = categories(12, 3);
    assert_true(isnan(distances_correlation(flat, groups)));
    assert_near(distances_neighbour_overlap(flat, groups, 2).a_in_b, 2.0 / 11, 1e-15);
    assert_near(distances_neighbour_overlap(groups, groups, 2).a_in_b, 2.0 / 3, 1e-15);
}

/* Student's sleep data, for which R's paired t.test gives -1.58 (-2.4598858 to -0.7001142), p 0.002833. */
TEST(a_ratio_over_equal_units_is_the_paired_t_test) {
    const double a[] = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2},
                 b[] = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4},
                 ones[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    const Estimate e = estimate_ratio(a, b, ones, 10);
    assert_near(e.value + e.half_width, -0.7001142, 1e-7);
    assert_near(e.p, 0.002833, 5e-7);
    assert_near(estimate_ratio(a, a, ones, 10).p, 1, 0);
    double p[] = {0.04, NAN, 0.01, 0.03};
    estimate_holm(p, 4);
    assert_near(p[0], 0.06, 1e-15);
    assert_near(p[2], 0.03, 1e-15);
    assert_near(p[3], 0.06, 1e-15);
}

TEST(answers_are_grouped_by_question_and_ties_are_shared) {
    const Triplet rows[] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1}, {0, 1, 2}, {0, 1, 3}};
    g_autoptr(Matrix) d = on_a_line((double[]){2, 1, 0}, 3);
    const JudgmentKind kinds[] = {KIND_TRIPLET, KIND_ODD_ONE_OUT};
    for (size_t k = 0; k < 2; k++) {
        g_autoptr(Judgments) judgments = judgments_new();
        judgments_question(judgments, kinds[k], "task", "");
        for (size_t i = 0; i < 4; i++)
            names_add(judgments->items, &"dcba"[i]);
        for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
            judgments_append(
                judgments,
                &(Judgment){.head = rows[i].head, .winner = rows[i].winner, .loser = rows[i].loser});
        g_autoptr(Answers) answers = answers_collect(
            judgments, (RowFilter){ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)}, (uint32_t[]){0, 1, 2, NAMES_NONE});
        g_autofree double *hits = answers_hits(answers, d);
        assert_int_equal(answers->unplaced, 1);
        assert_int_equal(answers->questions, k ? 1 : 2);
        assert_near(estimate_ratio(hits, NULL, answers->sizes, answers->questions).value, (k ? 1.5 : 2.5) / 4,
                    1e-15);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(components_are_lapacks_right_singular_vectors),
        cmocka_unit_test(scaling_recovers_points_and_no_more_dimensions_than_they_have),
        cmocka_unit_test(chord_scaling_of_cosines_gives_the_circle_and_keeps_a_tie_whole),
        cmocka_unit_test(equal_categories_explain_the_variance_between_them_however_many_they_are),
        cmocka_unit_test(a_matrix_of_zeros_or_huge_numbers_is_refused),
        cmocka_unit_test(r2_is_procrustes_and_held_out_items_match_a_refit_without_them),
        cmocka_unit_test(an_item_alone_in_its_category_is_predicted_by_the_mean_of_the_others),
        cmocka_unit_test(products_stop_where_the_items_would_run_out),
        cmocka_unit_test(permutation_p_values_approach_the_exact_ones),
        cmocka_unit_test(permutation_tests_reject_one_unrelated_space_in_ten_at_that_level),
        cmocka_unit_test(distances_correlate_over_pairs_and_neighbours_share_ties),
        cmocka_unit_test(a_ratio_over_equal_units_is_the_paired_t_test),
        cmocka_unit_test(answers_are_grouped_by_question_and_ties_are_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
