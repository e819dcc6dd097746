#include "../support/unit.h"
#include "stats/least_squares.h"

/* Anscombe (1973), American Statistician 27, set 1. */
static const double x[] = {10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5};
static const double y[] = {8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68};

/* One column for each digit: x to that power. */
static LeastSquares *fit_powers(const char *powers) {
    g_autoptr(Matrix) design = matrix_new(G_N_ELEMENTS(x), strlen(powers));
    for (size_t i = 0; i < design->rows; i++)
        for (size_t j = 0; j < design->cols; j++)
            matrix_row(design, i)[j] = pow(x[i], powers[j] - '0');
    return least_squares_fit(design, y, NULL);
}

TEST(matches_the_figures_that_r_prints_for_anscombe) {
    g_autoptr(LeastSquares) fit = fit_powers("01");
    assert_near(fit->estimate[0], 3.0001, 5e-5);
    assert_near(fit->estimate[1], 0.5001, 5e-5);
    assert_near(fit->se[0], 1.1247, 5e-5);
    assert_near(fit->se[1], 0.1179, 5e-5);
    assert_near(fit->p[1], 0.00217, 5e-6);
    assert_near(fit->r2, 0.6665, 5e-5);
    assert_near(fit->adjusted_r2, 0.6295, 5e-5);
    assert_near(fit->f, 17.99, 5e-3);
}

TEST(sets_aside_the_later_of_two_equal_columns) {
    g_autoptr(LeastSquares) fit = fit_powers("0112"), plain = fit_powers("012");
    assert_int_equal(fit->rank, 3);
    assert_true(isnan(fit->estimate[2]));
    assert_near(fit->estimate[3], plain->estimate[2], 1e-12);
    assert_near(fit->se[3], plain->se[2], 1e-12);
}

TEST(tests_only_nested_models) {
    g_autoptr(LeastSquares) line = fit_powers("01"), curve = fit_powers("210"), other = fit_powers("023");
    g_autoptr(GError) error = NULL;
    NestedTest test;
    assert_true(least_squares_nested(line, curve, &test, NULL));
    assert_near(test.f, curve->t[0] * curve->t[0], 1e-10);
    assert_near(test.p, curve->p[0], 1e-10);
    assert_false(least_squares_nested(line, other, &test, &error));
    assert_error_says(error, "not nested");
}

/* NIST's Wampler1: y = 1 + x + ... + x^5 at x = 0 .. 20, so every coefficient is 1. */
TEST(solves_a_badly_conditioned_polynomial) {
    g_autoptr(Matrix) design = matrix_new(21, 6);
    double sums[21] = {0};
    for (size_t i = 0; i < design->rows; i++)
        for (size_t j = 0; j < design->cols; j++)
            sums[i] += matrix_row(design, i)[j] = pow((double)i, (double)j);
    g_autoptr(LeastSquares) fit = least_squares_fit(design, sums, NULL);
    for (size_t j = 0; j < design->cols; j++)
        assert_near(fit->estimate[j], 1, 1e-8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_figures_that_r_prints_for_anscombe),
        cmocka_unit_test(sets_aside_the_later_of_two_equal_columns),
        cmocka_unit_test(tests_only_nested_models),
        cmocka_unit_test(solves_a_badly_conditioned_polynomial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
