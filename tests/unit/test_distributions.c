#include "../support/unit.h"
#include "stats/distributions.h"

/* The expected values are SciPy's. */
TEST(tails_and_quantiles_match_scipy) {
    assert_near(normal_tail(1.5) / 0.06680720127, 1, 1e-7);
    assert_near(t_tail(-2.1, 7) / 0.9630644019, 1, 1e-7);
    assert_near(chi_square_tail(30, 4) / 4.894437128e-06, 1, 1e-7);
    assert_near(f_tail(3.2, 2, 17.5) / 0.06540354562, 1, 1e-7);
    assert_near(normal_quantile(0.975) / 1.959963985, 1, 1e-7);
    assert_near(t_quantile(0.975, 19) / 2.093024054, 1, 1e-7);
    assert_near(f_quantile(0.95, 3, 12) / 3.490294819, 1, 1e-7);
    assert_near(beta_quantile(0.025, 8, 3) / 0.4439045377, 1, 1e-7);
    assert_near(binomial_tail(60, 100, 0.5) / 0.02844396682, 1, 1e-7);
    assert_near(binomial_tail(9, 9, 0.3) / 1.9683e-05, 1, 1e-7);
}

TEST(edges_are_exact_and_nonsense_is_nan) {
    assert_true(binomial_tail(0, 5, 0.5) == 1 && binomial_tail(6, 5, 0.5) == 0);
    assert_true(binomial_tail(2, 5, 0) == 0 && binomial_tail(2, 5, 1) == 1);
    assert_true(t_tail(INFINITY, 3) == 0 && t_tail(-INFINITY, 3) == 1 && chi_square_tail(-1, 3) == 1);
    assert_true(isnan(t_tail(1, 0)) && isnan(t_tail(NAN, 3)) && isnan(f_tail(1, 2, -1)));
    assert_true(isnan(t_quantile(NAN, 3)) && isnan(normal_quantile(1)) && isnan(binomial_tail(1, 2, 3)));
}

TEST(threads_do_not_disturb_each_other) {
    double got[400];
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 400; i++)
        got[i] = t_quantile(0.9, 1 + i);
    for (int i = 0; i < 400; i++)
        assert_true(got[i] == t_quantile(0.9, 1 + i));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tails_and_quantiles_match_scipy),
        cmocka_unit_test(edges_are_exact_and_nonsense_is_nan),
        cmocka_unit_test(threads_do_not_disturb_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
