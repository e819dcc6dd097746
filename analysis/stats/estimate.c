#include "stats/estimate.h"

#include "base/simd.h"
#include "stats/distributions.h"

#define ROUNDING 1e-12 /* two models that differ by less are the same */

SIMD_DISPATCH Estimate estimate_ratio(const double *plus, const double *minus, const double *sizes,
                                      size_t units) {
    const double *taken = minus ? minus : plus, sign = minus ? 1 : 0;
    double sum = 0, total = 0, squares = 0;
#pragma omp simd reduction(+ : sum, total)
    for (size_t i = 0; i < units; i++) {
        sum += plus[i] - sign * taken[i];
        total += sizes[i];
    }
    const double value = sum / total, df = (double)units - 1;
#pragma omp simd reduction(+ : squares)
    for (size_t i = 0; i < units; i++) {
        const double excess = plus[i] - sign * taken[i] - value * sizes[i];
        squares += excess * excess;
    }
    return estimate_widened((Estimate){.value = value, .se = sqrt(units / df * squares) / total, .df = df},
                            1);
}

Estimate estimate_widened(Estimate estimate, double factor) {
    const double value = estimate.value, se = factor * estimate.se, df = estimate.df;
    if (df < 1)
        return (Estimate){value, NAN, df, NAN, NAN};
    const double p = fabs(value) < ROUNDING ? 1 : se > 0 ? 2 * t_tail(fabs(value) / se, df) : 0;
    return (Estimate){value, se, df, t_quantile(0.975, df) * se, p};
}

static int ascending(const void *a, const void *b) {
    const double x = **(double *const *)a, y = **(double *const *)b;
    return (x > y) - (x < y);
}

void estimate_holm(double *p, size_t count) {
    g_autofree double **sorted = g_new(double *, count + 1);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(p[i]))
            sorted[tests++] = &p[i];
    qsort((void *)sorted, tests, sizeof *sorted, ascending);
    double highest = 0;
    for (size_t i = 0; i < tests; i++)
        *sorted[i] = highest = fmax(highest, fmin(*sorted[i] * (tests - i), 1));
}
