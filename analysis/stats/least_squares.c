#include "stats/least_squares.h"

#include "base/simd.h"
#include "stats/distributions.h"

#include <cblas.h>

#define ALIASED 1e-7

/* Takes the first `count` basis vectors out of v, adding to `along` how much of each it held, and returns the
 * length of what is left. A second pass of Gram-Schmidt makes that orthogonal to rounding error (Giraud,
 * Langou & Rozloznik 2005), and is needed only where the first cancelled much. */
SIMD_DISPATCH static double project_out(const Matrix *q, size_t count, double *restrict v, double *along) {
    const size_t n = q->cols;
    double squares = vector_dot(v, v, n);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t k = 0; k < count; k++) {
            const double *restrict basis = matrix_row(q, k);
            const double share = vector_dot(basis, v, n);
#pragma omp simd
            for (size_t i = 0; i < n; i++)
                v[i] -= share * basis[i];
            if (along)
                along[k] += share;
        }
        const double before = squares;
        squares = vector_dot(v, v, n);
        if (squares > before / 4)
            break;
    }
    return sqrt(squares);
}

Qr *qr_new(const Matrix *design) {
    const size_t n = design->rows, most = MIN(n, design->cols);
    Qr *qr = g_new(Qr, 1);
    *qr = (Qr){.kept = g_new(size_t, most + 1), .q = matrix_new(most, n)};
    g_autoptr(Matrix) lower = matrix_new(most, most);
    for (size_t j = 0; j < design->cols && qr->rank < most; j++) {
        double *v = matrix_row(qr->q, qr->rank), *along = matrix_row(lower, qr->rank), largest = 0;
        for (size_t i = 0; i < n; i++) {
            v[i] = matrix_row(design, i)[j];
            largest = MAX(largest, fabs(v[i]));
        }
        if (!isnormal(largest))
            continue;
        const double unit = ldexp(1, -ilogb(largest)); /* a power of two, so scaling is exact */
        for (size_t i = 0; i < n; i++)
            v[i] *= unit;
        memset(along, 0, most * sizeof *along);
        const double length = sqrt(vector_dot(v, v, n)), left = project_out(qr->q, qr->rank, v, along);
        if (left < ALIASED * length)
            continue;
        along[qr->rank] = left;
        for (size_t k = 0; k <= qr->rank; k++)
            along[k] /= unit;
        for (size_t i = 0; i < n; i++)
            v[i] /= left;
        qr->kept[qr->rank++] = j;
    }
    qr->q->rows = qr->rank;
    qr->r = matrix_new(qr->rank, qr->rank);
    for (size_t j = 0; j < qr->rank; j++)
        for (size_t k = 0; k <= j; k++)
            matrix_row(qr->r, k)[j] = matrix_row(lower, j)[k];
    return qr;
}

void qr_free(Qr *qr) {
    if (!qr)
        return;
    g_free(qr->kept);
    matrix_free(qr->q);
    matrix_free(qr->r);
    g_free(qr);
}

/* Uses up v. */
static bool spans(const Qr *qr, double *v) {
    const double length = sqrt(vector_dot(v, v, qr->q->cols));
    return project_out(qr->q, qr->rank, v, NULL) < 10 * ALIASED * length;
}

bool qr_contains(const Qr *outer, const Qr *inner) {
    g_autoptr(Matrix) vectors = matrix_copy(inner->q);
    for (size_t k = 0; k < inner->rank; k++)
        if (!spans(outer, matrix_row(vectors, k)))
            return false;
    return true;
}

void qr_coefficients(const Qr *qr, const double *on_basis, const Matrix *root, size_t columns,
                     double *estimate, double *se) {
    const size_t rank = qr->rank;
    for (size_t j = 0; j < columns; j++)
        estimate[j] = se[j] = NAN;
    if (rank == 0)
        return;
    g_autofree double *row = g_memdup2(on_basis, rank * sizeof *row);
    cblas_dtrsv(CblasRowMajor, CblasUpper, CblasNoTrans, CblasNonUnit, rank, qr->r->data, rank, row, 1);
    for (size_t k = 0; k < rank; k++)
        estimate[qr->kept[k]] = row[k];
    /* The variance of coefficient k is the squared length of row k of inverse(R) inverse(root). */
    const Matrix *const factors[] = {qr->r, root};
    for (size_t k = 0; k < rank; k++) {
        memset(row, 0, rank * sizeof *row);
        row[k] = 1;
        for (size_t f = 0; f < G_N_ELEMENTS(factors); f++)
            cblas_dtrsv(CblasRowMajor, CblasUpper, CblasTrans, CblasNonUnit, rank - k,
                        matrix_row(factors[f], k) + k, rank, row + k, 1);
        se[qr->kept[k]] = sqrt(vector_dot(row, row, rank));
    }
}

static bool all_in_range(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(fabs(values[i]) < 1e100)) /* so that squares stay finite */
            return false;
    return true;
}

static void measure_fit(LeastSquares *fit, const double *y) {
    const size_t n = fit->rows;
    g_autofree double *ones = g_new(double, n);
    double mean = 0;
    for (size_t i = 0; i < n; i++) {
        ones[i] = 1;
        mean += y[i] - y[0];
    }
    fit->has_constant = spans(fit->qr, ones);
    mean = fit->has_constant ? y[0] + mean / (double)n : 0;
    for (size_t i = 0; i < n; i++)
        fit->tss += (y[i] - mean) * (y[i] - mean);
    const double df = (double)fit->df, df_model = (double)(fit->rank - fit->has_constant);
    fit->rss = vector_dot(fit->residual, fit->residual, n);
    fit->sigma = sqrt(fit->rss / df);
    fit->r2 = fit->tss == 0 ? NAN : df_model > 0 ? 1 - fit->rss / fit->tss : 0;
    fit->adjusted_r2 = 1 - (1 - fit->r2) * (df + df_model) / df;
    fit->f = df_model > 0 && fit->tss > 0 ? MAX(fit->tss - fit->rss, 0) / df_model / (fit->rss / df) : NAN;
    fit->f_p = f_tail(fit->f, df_model, df);
}

LeastSquares *least_squares_fit(const Matrix *design, const double *y, GError **error) {
    const size_t n = design->rows, columns = design->cols;
    if (!all_in_range(design->data, n * columns) || !all_in_range(y, n)) {
        tercet_fail(error, TERCET_ERROR_NUMERIC, "a regression needs finite numbers, under 1e100");
        return NULL;
    }
    g_autoptr(Qr) qr = qr_new(design);
    const size_t rank = qr->rank;
    if (rank >= n) {
        tercet_fail(error, TERCET_ERROR_NUMERIC, "%zu rows are too few for a model with %zu coefficients", n,
                    columns);
        return NULL;
    }
    LeastSquares *fit = g_new(LeastSquares, 1);
    *fit = (LeastSquares){.rows = n,
                          .columns = columns,
                          .rank = rank,
                          .df = n - rank,
                          .estimate = g_new(double, columns),
                          .se = g_new(double, columns),
                          .t = g_new(double, columns),
                          .p = g_new(double, columns),
                          .fitted = g_new(double, n),
                          .residual = g_memdup2(y, n * sizeof *y),
                          .qr = g_steal_pointer(&qr)};
    g_autofree double *along = g_new0(double, rank + 1);
    project_out(fit->qr->q, rank, fit->residual, along);
    for (size_t i = 0; i < n; i++)
        fit->fitted[i] = y[i] - fit->residual[i];
    measure_fit(fit, y);
    g_autoptr(Matrix) identity = matrix_new(rank, rank);
    for (size_t k = 0; k < rank; k++)
        matrix_row(identity, k)[k] = 1;
    qr_coefficients(fit->qr, along, identity, columns, fit->estimate, fit->se);
    for (size_t j = 0; j < columns; j++) {
        fit->se[j] *= fit->sigma;
        fit->t[j] = fit->estimate[j] / fit->se[j];
        fit->p[j] = 2 * t_tail(fabs(fit->t[j]), (double)fit->df);
    }
    return fit;
}

void least_squares_free(LeastSquares *fit) {
    if (!fit)
        return;
    double *const arrays[] = {fit->estimate, fit->se, fit->t, fit->p, fit->fitted, fit->residual};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
    qr_free(fit->qr);
    g_free(fit);
}

bool least_squares_nested(const LeastSquares *base, const LeastSquares *full, NestedTest *test,
                          GError **error) {
    if (base->rows != full->rows || !qr_contains(full->qr, base->qr))
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "the models are not nested: each test needs one model to hold all of the other");
    /* Equal to the drop in the residual sum of squares, but without its cancellation. */
    double gain = 0;
    for (size_t i = 0; i < full->rows; i++)
        gain += (base->residual[i] - full->residual[i]) * (base->residual[i] - full->residual[i]);
    const size_t added = full->rank - base->rank;
    const double f = added ? gain / (double)added / (full->rss / (double)full->df) : NAN;
    *test = (NestedTest){added, full->df, gain / full->tss, f, f_tail(f, (double)added, (double)full->df)};
    return true;
}
