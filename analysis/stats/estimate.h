/* Intervals and tests for a ratio of sums over independent units, such as questions or items. */
#pragma once
#include <stddef.h>

typedef struct {
    double value, se, df;
    double half_width; /* of the 95% interval; NaN with fewer than two units */
    double p;          /* two-sided, against 0 */
} Estimate;

/* sum(plus - minus) / sum(sizes); `minus` may be NULL. With G units and e = plus - minus - value * size,
 * the standard error is sqrt(G / (G - 1) sum e^2) / sum(sizes), and t has G - 1 degrees of freedom.
 * With equal sizes this is the paired t test. */
Estimate estimate_ratio(const double *plus, const double *minus, const double *sizes, size_t units);

/* The same estimate with its standard error multiplied by `factor`. */
Estimate estimate_widened(Estimate estimate, double factor);

/* Holm's (1979) adjustment of a family of p-values, in place. NaN stays NaN and does not count. */
void estimate_holm(double *p, size_t count);
