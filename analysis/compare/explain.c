#include "compare/explain.h"

#include "base/simd.h"
#include "compare/distances.h"
#include "compare/permutation.h"

#define VANISHING 1e-7 /* a product of standard scores that is never larger is 0 but for rounding */
#define ALONE 1e-8     /* with a leverage this close to 1, the other items say nothing about an item */
#define SLACK 1e-10    /* shuffled fits this close to the observed one tie with it */

/* The mean is of differences from the first value, so a constant column comes out as exact zeros. */
static double copy_centred(const Matrix *from, size_t column, double *to, size_t step) {
    const double origin = from->data[column];
    double sum = 0, squares = 0;
    for (size_t i = 0; i < from->rows; i++)
        sum += matrix_row(from, i)[column] - origin;
    const double mean = sum / from->rows;
    for (size_t i = 0; i < from->rows; i++) {
        const double centred = matrix_row(from, i)[column] - origin - mean;
        to[i * step] = centred;
        squares += centred * centred;
    }
    return squares;
}

/* Leaves the columns after the parts as zeros. */
static Matrix *design_start(const Matrix *const *parts, size_t count, size_t rows, size_t columns) {
    Matrix *design = matrix_new(rows, columns);
    for (size_t i = 0; i < rows; i++)
        *matrix_row(design, i) = 1;
    double *column = design->data + 1;
    for (size_t part = 0; part < count; part++)
        for (size_t k = 0; k < parts[part]->cols; k++, column++) {
            const double squares = copy_centred(parts[part], k, column, columns);
            const double scale = squares > 0 ? sqrt((rows - 1) / squares) : 0;
            for (size_t i = 0; i < rows; i++)
                column[i * columns] *= scale;
        }
    return design;
}

Matrix *design_additive(const Matrix *const *parts, size_t count, size_t rows) {
    size_t columns = 1;
    for (size_t part = 0; part < count; part++)
        columns += parts[part]->cols;
    return design_start(parts, count, rows, columns);
}

Matrix *design_with_products(const Matrix *scores, size_t order) {
    const size_t n = scores->rows, factors = scores->cols;
    size_t columns = 1 + factors;
    for (size_t size = 2, terms = factors; size <= MIN(order, factors); size++) {
        terms = terms * (factors - size + 1) / size;
        if (columns + terms > MAX_TERMS || columns + terms + 2 > n)
            break;
        columns += terms;
    }
    Matrix *design = design_start(&scores, 1, n, columns);
    /* Each term in turn is multiplied by every factor after its last, which lists them in order of size. */
    g_autofree size_t *last = g_new(size_t, columns);
    for (size_t term = 1; term <= factors; term++)
        last[term] = term;
    for (size_t term = 1, next = 1 + factors; next < columns; term++)
        for (size_t factor = last[term] + 1; factor <= factors; last[next++] = factor++) {
            bool vanishes = true;
            for (size_t i = 0; i < n; i++) {
                double *row = matrix_row(design, i);
                row[next] = row[term] * row[factor];
                vanishes &= fabs(row[next]) < VANISHING;
            }
            for (size_t i = 0; vanishes && i < n; i++)
                matrix_row(design, i)[next] = 0;
        }
    return design;
}

/* Adds to `fitted` the part of y that lies in the basis, unless it is NULL. Returns that part's squares. */
SIMD_DISPATCH static double project(const Matrix *basis, const double *y, double *fitted) {
    double squares = 0;
    for (size_t k = 1; k < basis->rows; k++) { /* y is centred, so the constant holds none of it */
        const double *vector = matrix_row(basis, k), along = vector_dot(vector, y, basis->cols);
        squares += along * along;
        if (!fitted)
            continue;
#pragma omp simd
        for (size_t i = 0; i < basis->cols; i++)
            fitted[i] += along * vector[i];
    }
    return squares;
}

/* What leaving each item out multiplies its residual by: 1 / (1 - leverage), or 0 if it stands alone. */
SIMD_DISPATCH static double *inflations(const Matrix *basis) {
    double *values = g_new0(double, basis->cols);
    for (size_t k = 0; k < basis->rows; k++) {
        const double *vector = matrix_row(basis, k);
#pragma omp simd
        for (size_t i = 0; i < basis->cols; i++)
            values[i] += vector[i] * vector[i];
    }
#pragma omp simd
    for (size_t i = 0; i < basis->cols; i++)
        values[i] = values[i] < 1 - ALONE ? 1 / (1 - values[i]) : 0;
    return values;
}

Explanation *explanation_new(const Matrix *design, const Matrix *targets) {
    const size_t n = targets->rows, dims = targets->cols;
    Explanation *e = g_new(Explanation, 1);
    *e = (Explanation){.qr = qr_new(design),
                       .targets = matrix_new(n, dims),
                       .fitted = matrix_new(n, dims),
                       .held_out = matrix_new(n, dims),
                       .errors = g_new0(double, n)};
    g_autofree double *inflation = inflations(e->qr->q), *y = g_new(double, n), *fitted = g_new(double, n);
    double explained = 0, missed = 0;
    for (size_t k = 0; k < dims; k++) {
        e->total += copy_centred(targets, k, y, 1);
        memset(fitted, 0, n * sizeof *fitted);
        explained += project(e->qr->q, y, fitted);
        for (size_t i = 0; i < n; i++) {
            /* The only item of its category is predicted by the mean of the others. */
            const double error = inflation[i] > 0 ? (y[i] - fitted[i]) * inflation[i] : y[i] * n / (n - 1);
            matrix_row(e->targets, i)[k] = y[i];
            matrix_row(e->fitted, i)[k] = fitted[i];
            matrix_row(e->held_out, i)[k] = y[i] - error;
            e->errors[i] += error * error;
            missed += error * error;
        }
    }
    e->r2 = MIN(explained, e->total) / e->total;
    e->held_out_r2 = 1 - missed / e->total;
    return e;
}

void explanation_free(Explanation *explanation) {
    if (!explanation)
        return;
    qr_free(explanation->qr);
    matrix_free(explanation->targets);
    matrix_free(explanation->fitted);
    matrix_free(explanation->held_out);
    g_free(explanation->errors);
    g_free(explanation);
}

double explanation_held_out_r2(const Explanation *explanation, size_t dimension) {
    double missed = 0, total = 0;
    for (size_t i = 0; i < explanation->targets->rows; i++) {
        const double y = matrix_row(explanation->targets, i)[dimension];
        const double error = y - matrix_row(explanation->held_out, i)[dimension];
        missed += error * error;
        total += y * y;
    }
    return 1 - missed / total;
}

/* Shuffling the targets is the same as shuffling the design, and keeps its decomposition. */
double explanation_permutation_p(const Explanation *explanation, size_t permutations, uint64_t seed) {
    const Matrix *targets = explanation->targets;
    const size_t n = targets->rows;
    size_t reached = 0;
#pragma omp parallel reduction(+ : reached) if (n >= THREADED_ITEMS)
    {
        g_autofree uint32_t *order = g_new(uint32_t, n);
        g_autofree double *y = g_new(double, n);
#pragma omp for
        for (size_t index = 0; index < permutations; index++) {
            permutation_draw(order, n, seed, index);
            double explained = 0;
            for (size_t k = 0; k < targets->cols; k++) {
                for (size_t i = 0; i < n; i++)
                    y[i] = matrix_row(targets, order[i])[k];
                explained += project(explanation->qr->q, y, NULL);
            }
            reached += explained / explanation->total >= explanation->r2 - SLACK;
        }
    }
    return permutation_p(reached, permutations);
}

LeastSquares *explanation_of_dimension(const Matrix *design, const Matrix *targets, size_t dimension,
                                       GError **error) {
    g_autofree double *y = g_new(double, targets->rows);
    for (size_t i = 0; i < targets->rows; i++)
        y[i] = matrix_row(targets, i)[dimension];
    return least_squares_fit(design, y, error);
}
