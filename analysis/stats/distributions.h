/* Tails and quantiles of the usual distributions. Each is NaN for arguments that make no sense.
 * Thread-safe, but behind one lock, so keep them out of inner loops. */
#pragma once

/* P(X > x). */
double normal_tail(double x);
double t_tail(double x, double df);
double chi_square_tail(double x, double df);
double f_tail(double x, double df_above, double df_below);

/* The x with P(X <= x) = p, for p strictly between 0 and 1. */
double normal_quantile(double p);
double t_quantile(double p, double df);
double f_quantile(double p, double df_above, double df_below);
double beta_quantile(double p, double a, double b);

/* P(X >= successes), the observed count included, in `trials` that each succeed with `chance`. */
double binomial_tail(double successes, double trials, double chance);
