/* Ordinary least squares, and the F test between nested models. */
#pragma once
#include "base/error.h"
#include "base/matrix.h"

/* X = Q R over the columns that are kept. It pivots as R's lm() does: a column is set aside as aliased if
 * less than 1e-7 of its length lies outside the columns before it, so the units of a column do not matter. */
typedef struct {
    size_t rank;
    size_t *kept; /* rank columns of X, ascending */
    Matrix *q;    /* rank x rows: an orthonormal basis, one vector to a row */
    Matrix *r;    /* rank x rank, upper triangular */
} Qr;

/* `design` is rows x columns, and finite. */
Qr *qr_new(const Matrix *design);
void qr_free(Qr *qr);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Qr, qr_free)

/* Whether every column of `inner`'s design is a combination of `outer`'s. Both have the same rows. */
bool qr_contains(const Qr *outer, const Qr *inner);

/* Turns coefficients on Q into those of X's `columns`, with NaN for the aliased ones. Their standard errors
 * come from `root`, which is upper triangular with root' root the inverse covariance of R times them. */
void qr_coefficients(const Qr *qr, const double *on_basis, const Matrix *root, size_t columns,
                     double *estimate, double *se);

typedef struct {
    size_t rows, columns, rank, df; /* df = rows - rank */
    double *estimate, *se, *t, *p;  /* for each column; NaN where it is aliased; p is two-sided */
    double *fitted, *residual;      /* for each row */
    bool has_constant;              /* the columns can make a constant; if not, tss is taken around 0 */
    double rss, tss, sigma, r2, adjusted_r2;
    double f, f_p; /* against the constant alone (or nothing), on rank - has_constant and df degrees */
    Qr *qr;
} LeastSquares;

/* `design` is rows x columns, with its own column of ones if one is wanted; `y` has a value for each row.
 * Fails with TERCET_ERROR_NUMERIC if a value is NaN or past 1e100, or no residual degree of freedom is left.
 * Thread-safe. */
LeastSquares *least_squares_fit(const Matrix *design, const double *y, GError **error);
void least_squares_free(LeastSquares *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LeastSquares, least_squares_free)

typedef struct {
    size_t df_added, df_residual;
    double delta_r2, f, p; /* f and p are NaN if nothing is added */
} NestedTest;

/* For two fits to one y. Fails with TERCET_ERROR_INPUT unless `base` is nested in `full`, which is judged by
 * what their columns span and not by their order or number. */
G_GNUC_WARN_UNUSED_RESULT bool least_squares_nested(const LeastSquares *base, const LeastSquares *full,
                                                    NestedTest *test, GError **error);
