#include "stats/logistic.h"

#include "base/simd.h"
#include "stats/distributions.h"

#include <cblas.h>
#include <lapacke.h>
#include <omp.h>

/* Under separation each step adds about 1 to some log odds, for ever; a real maximum takes 5 to 15. */
#define MAX_STEPS 25
#define SETTLED 1e-6 /* a step this small leaves an error of about its square */
#define TIED 1e-9
#define THREADED_WORK 100000000

typedef struct {
    const Matrix *basis;
    double *sign;  /* of each row: 1, -1, or 0 if it is not fitted */
    double ridge;  /* on each fitted row's squared log odds */
    double *slope; /* of each row's penalised log likelihood */
    double *root_weight;
    Matrix *weighted, *hessian;
} Newton;

static void newton_clear(Newton *newton) {
    g_free(newton->sign);
    g_free(newton->slope);
    g_free(newton->root_weight);
    matrix_free(newton->weighted);
    matrix_free(newton->hessian);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Newton, newton_clear)

static Newton newton_start(const Matrix *basis, const double *y, const bool *fitting) {
    const size_t n = basis->cols;
    Newton newton = {.basis = basis,
                     .sign = g_new(double, n),
                     .slope = g_new(double, n),
                     .root_weight = g_new(double, n),
                     .weighted = matrix_new(basis->rows, n),
                     .hessian = matrix_new(basis->rows, basis->rows)};
    for (size_t i = 0; i < n; i++)
        newton.sign[i] = !fitting || fitting[i] ? 2 * y[i] - 1 : 0;
    return newton;
}

/* Returns the penalised deviance, and sets the slopes and weights. */
SIMD_DISPATCH static double measure(const Newton *newton, const double *restrict log_odds) {
    const double *restrict sign = newton->sign, ridge = newton->ridge;
    double *restrict slope = newton->slope, *restrict root_weight = newton->root_weight, deviance = 0;
    const size_t n = newton->basis->cols;
#pragma omp simd reduction(+ : deviance)
    for (size_t i = 0; i < n; i++) {
        const double used = fabs(sign[i]), margin = sign[i] * log_odds[i], size = fabs(margin);
        const double odds = exp(-size), likelier = 1 / (1 + odds), wrong = (1 - copysign(1, margin)) / 2;
        slope[i] = sign[i] * likelier * (odds + wrong * (1 - odds)) - used * ridge * log_odds[i];
        root_weight[i] = used * sqrt(odds * likelier * likelier + ridge);
        deviance += used * (size - margin + 2 * log(1 + odds) + ridge * size * size);
    }
    return deviance;
}

/* Leaves U, with U'U the Hessian, in the upper triangle. False if it is singular. */
SIMD_DISPATCH static bool factor_hessian(const Newton *newton) {
    const size_t rank = newton->basis->rows, n = newton->basis->cols;
    for (size_t k = 0; k < rank; k++) {
        const double *restrict vector = matrix_row(newton->basis, k), *restrict root = newton->root_weight;
        double *restrict weighted = matrix_row(newton->weighted, k);
#pragma omp simd
        for (size_t i = 0; i < n; i++)
            weighted[i] = vector[i] * root[i];
    }
    cblas_dsyrk(CblasRowMajor, CblasUpper, CblasNoTrans, rank, n, 1, newton->weighted->data, n, 0,
                newton->hessian->data, rank);
    return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', rank, newton->hessian->data, rank) == 0;
}

static void combine(const Matrix *basis, const double *coefficients, double *values) {
    cblas_dgemv(CblasRowMajor, CblasTrans, basis->rows, basis->cols, 1, basis->data, basis->cols,
                coefficients, 1, 0, values, 1);
}

static bool separates_all(const Newton *newton, const double *log_odds) {
    for (size_t i = 0; i < newton->basis->cols; i++)
        if (newton->sign[i] != 0 && newton->sign[i] * log_odds[i] <= SETTLED)
            return false;
    return true;
}

static LogisticOutcome climb(const Newton *newton, double *coefficients, double *log_odds) {
    const Matrix *basis = newton->basis;
    const size_t rank = basis->rows, n = basis->cols;
    g_autofree double *step = g_new(double, rank), *change = g_new(double, n);
    combine(basis, coefficients, log_odds);
    double deviance = measure(newton, log_odds);
    for (int steps = 0; steps < MAX_STEPS && factor_hessian(newton); steps++) {
        if (newton->ridge == 0 && separates_all(newton, log_odds))
            return (LogisticOutcome){0, true};
        cblas_dgemv(CblasRowMajor, CblasNoTrans, rank, n, 1, basis->data, n, newton->slope, 1, 0, step, 1);
        LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', rank, 1, newton->hessian->data, rank, step, rank);
        combine(basis, step, change);
        const double before = deviance;
        /* The whole step, and then back while it overshoots. */
        for (int halvings = 0; halvings < 50; halvings++) {
            const double share = halvings ? -ldexp(1, -halvings) : 1;
            cblas_daxpy(rank, share, step, 1, coefficients, 1);
            cblas_daxpy(n, share, change, 1, log_odds, 1);
            if ((deviance = measure(newton, log_odds)) <= before * (1 + 1e-10))
                break;
        }
        bool settled = true;
        for (size_t i = 0; settled && i < n; i++)
            settled = newton->sign[i] == 0 || fabs(change[i]) < SETTLED * (1 + fabs(log_odds[i]));
        if (settled)
            return (LogisticOutcome){deviance, false};
    }
    return (LogisticOutcome){deviance, true};
}

LogisticOutcome logistic_on_basis(const Matrix *basis, const double *y, const bool *fitting,
                                  double *coefficients, double *log_odds) {
    g_auto(Newton) newton = newton_start(basis, y, fitting);
    const LogisticOutcome outcome = climb(&newton, coefficients, log_odds);
    if (outcome.separated) {
        newton.ridge = 0.25 / vector_dot(newton.sign, newton.sign, basis->cols);
        memset(coefficients, 0, basis->rows * sizeof *coefficients);
        climb(&newton, coefficients, log_odds);
    }
    return outcome;
}

Logistic *logistic_fit(const Matrix *design, const double *y, GError **error) {
    g_autoptr(LeastSquares) linear = least_squares_fit(design, y, error);
    if (!linear)
        return NULL;
    if (linear->rank == 0) {
        tercet_fail(error, TERCET_ERROR_NUMERIC, "every column of the model is zero");
        return NULL;
    }
    const size_t n = design->rows, columns = design->cols;
    Logistic *fit = g_new(Logistic, 1);
    *fit = (Logistic){.rank = linear->rank,
                      .estimate = g_new(double, columns),
                      .se = g_new(double, columns),
                      .z = g_new(double, columns),
                      .p = g_new(double, columns),
                      .on_basis = g_new0(double, linear->rank),
                      .log_odds = g_new0(double, n),
                      .qr = g_steal_pointer(&linear->qr)};
    const int threads = omp_get_max_threads();
    omp_set_num_threads(n * columns * columns > THREADED_WORK ? threads : 1); /* for OpenBLAS */
    const LogisticOutcome outcome = logistic_on_basis(fit->qr->q, y, NULL, fit->on_basis, fit->log_odds);
    g_auto(Newton) newton = newton_start(fit->qr->q, y, NULL);
    measure(&newton, fit->log_odds);
    fit->separated = !factor_hessian(&newton) || outcome.separated;
    omp_set_num_threads(threads);
    fit->deviance = outcome.deviance;
    const double ones = vector_dot(y, y, n), zeros = (double)n - ones;
    fit->null_deviance = -2 * (ones * log(ones / (double)n) + zeros * log(zeros / (double)n));
    qr_coefficients(fit->qr, fit->on_basis, newton.hessian, columns, fit->estimate, fit->se);
    for (size_t j = 0; j < columns; j++) {
        fit->se[j] = fit->separated ? NAN : fit->se[j];
        fit->z[j] = fit->estimate[j] / fit->se[j];
        fit->p[j] = 2 * normal_tail(fabs(fit->z[j]));
    }
    return fit;
}

void logistic_free(Logistic *fit) {
    if (!fit)
        return;
    double *const arrays[] = {fit->estimate, fit->se, fit->z, fit->p, fit->on_basis, fit->log_odds};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
    qr_free(fit->qr);
    g_free(fit);
}

typedef struct {
    double score, y;
} Scored;

static int compare_scores(const void *a, const void *b) {
    const double x = ((const Scored *)a)->score, y = ((const Scored *)b)->score;
    return (x > y) - (x < y);
}

double area_under_curve(const double *scores, const double *y, size_t count) {
    g_autofree Scored *rows = g_new(Scored, count + 1);
    for (size_t i = 0; i < count; i++) {
        if (isnan(scores[i]))
            return NAN;
        rows[i] = (Scored){scores[i], y[i]};
    }
    qsort(rows, count, sizeof *rows, compare_scores);
    double zeros_below = 0, wins = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double ones = 0;
        while (end < count && rows[end].score <= rows[first].score + TIED)
            ones += rows[end++].y;
        const double zeros = (double)(end - first) - ones;
        wins += ones * (zeros_below + zeros / 2);
        zeros_below += zeros;
    }
    return wins / (zeros_below * ((double)count - zeros_below));
}
