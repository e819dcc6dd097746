#include "stats/distributions.h"

#include <glib.h>
#include <math.h>
#include <nifti/nifticdf.h>

/* NIfTI's intent codes, which its header leaves out. */
typedef enum { STUDENT = 3, FISHER = 4, NORMAL = 5, CHI_SQUARE = 6, BETA = 7 } Family;

/* The library keeps its working values in static variables and checks no argument. */
static double look_up(double (*function)(double, int, double, double, double), double at, Family family,
                      double a, double b) {
    static GMutex lock;
    if (!(a > 0 && b > 0 && isfinite(a + b + at)))
        return NAN;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    return function(at, family, a, b, 0);
}

static double tail(double x, Family family, double a, double b) {
    return isinf(x) && a > 0 && b > 0 ? x < 0 : look_up(nifti_stat2rcdf, x, family, a, b);
}

static double quantile(double p, Family family, double a, double b) {
    return p > 0 && p < 1 ? look_up(nifti_cdf2stat, p, family, a, b) : NAN;
}

double normal_tail(double x) {
    return erfc(x / M_SQRT2) / 2;
}

double t_tail(double x, double df) {
    return tail(x, STUDENT, df, 1);
}

double chi_square_tail(double x, double df) {
    return tail(x, CHI_SQUARE, df, 1);
}

double f_tail(double x, double df_above, double df_below) {
    return tail(x, FISHER, df_above, df_below);
}

double normal_quantile(double p) {
    return quantile(p, NORMAL, 1, 1);
}

double t_quantile(double p, double df) {
    return quantile(p, STUDENT, df, 1);
}

double f_quantile(double p, double df_above, double df_below) {
    return quantile(p, FISHER, df_above, df_below);
}

double beta_quantile(double p, double a, double b) {
    return quantile(p, BETA, a, b);
}

double binomial_tail(double successes, double trials, double chance) {
    if (!(trials >= 0 && chance >= 0 && chance <= 1) || isnan(successes))
        return NAN;
    if (successes <= 0 || successes > trials)
        return successes <= 0;
    return tail(1 - chance, BETA, trials - successes + 1, successes);
}
