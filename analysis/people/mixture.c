#include "people/mixture.h"

#include "base/rng.h"

#include <cblas.h>
#include <string.h>

#define MAX_SIZE 16
#define MAX_COMPONENTS 8
#define START_VARIANCE 0.25
/* The covariance is fitted as if one more person lay this far out on every axis. Without that it often
 * collapses to 0 in small samples, and the standard errors with it. */
#define IMAGINED_DEPARTURE 0.3
#define SETTLED_GAIN 1e-4 /* in log-likelihood for each person */
#define STARTS 6
#define TRIAL_STEPS 10
#define FINAL_STEPS 200
/* In standard deviations. A flat or skewed continuum is better fitted by two normal distributions than by
 * one, but they lie closer than this. */
#define MIN_SEPARATION 4.5
#define BIC_MARGIN 6    /* "strong" evidence, on Kass and Raftery's scale */
#define MIN_MEMBERS 4.5 /* expected; fewer are usually the far end of a continuum */

Mixture *mixture_new(size_t people, size_t size, size_t components) {
    g_assert(size <= MAX_SIZE && components <= MAX_COMPONENTS);
    Mixture *mixture = g_new(Mixture, 1);
    *mixture = (Mixture){matrix_new(1, components),  matrix_new(components, size),
                         matrix_new(size, size),     matrix_new(people, components),
                         matrix_new(people, size),   matrix_new(people, size * size),
                         .log_likelihood = -INFINITY};
    for (size_t c = 0; c < components; c++)
        mixture->shares->data[c] = 1.0 / components;
    for (size_t k = 0; k < size; k++)
        matrix_row(mixture->covariance, k)[k] = START_VARIANCE;
    return mixture;
}

void mixture_free(Mixture *mixture) {
    if (!mixture)
        return;
    Matrix *parts[] = {mixture->shares,      mixture->centres,   mixture->covariance,
                       mixture->memberships, mixture->estimates, mixture->errors};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        matrix_free(parts[i]);
    g_free(mixture);
}

/* Inverts a positive definite matrix by Gauss-Jordan, and returns the logarithm of its determinant. On
 * millions of matrices this small, LAPACK spends its time on a lock around its buffers. */
static double invert(const double *matrix, size_t size, double *inverse) {
    memcpy(inverse, matrix, size * size * sizeof *inverse);
    double determinant = 1;
    for (size_t k = 0; k < size; k++) {
        double *pivot_row = inverse + k * size;
        if (!(pivot_row[k] > 0))
            return NAN;
        determinant *= pivot_row[k];
        const double scale = 1 / pivot_row[k];
        pivot_row[k] = 1;
        for (size_t b = 0; b < size; b++)
            pivot_row[b] *= scale;
        for (double *row = inverse; row < inverse + size * size; row += size) {
            if (row == pivot_row)
                continue;
            const double factor = row[k];
            row[k] = 0;
            for (size_t b = 0; b < size; b++)
                row[b] -= factor * pivot_row[b];
        }
    }
    return log(determinant);
}

/* Sets product = matrix x, and returns x' matrix x. */
static double multiply(const double *matrix, const double *x, size_t size, double *product) {
    double form = 0;
    for (size_t a = 0; a < size; a++) {
        product[a] = 0;
        for (size_t b = 0; b < size; b++)
            product[a] += matrix[a * size + b] * x[b];
        form += x[a] * product[a];
    }
    return form;
}

/* The mixture as a prior, and the sums over people from which the next one is made. */
typedef struct {
    double precision[MAX_SIZE * MAX_SIZE], pulls[MAX_COMPONENTS][MAX_SIZE], offsets[MAX_COMPONENTS];
    double members[MAX_COMPONENTS], sums[MAX_COMPONENTS][MAX_SIZE], squares[MAX_SIZE * MAX_SIZE];
} Step;

/* Returns the person's log-likelihood. */
static double expect_person(Mixture *mixture, const Evidence *evidence, size_t person, Step *step) {
    const size_t size = mixture->centres->cols, components = mixture->centres->rows;
    double precision[MAX_SIZE * MAX_SIZE], means[MAX_COMPONENTS][MAX_SIZE], highest = -INFINITY, total = 0;
    double *error = matrix_row(mixture->errors, person), *chances = matrix_row(mixture->memberships, person);
    for (size_t i = 0; i < size * size; i++)
        precision[i] = step->precision[i] + matrix_row(evidence->precisions, person)[i];
    const double log_determinant = invert(precision, size, error);
    for (size_t c = 0; c < components; c++) {
        double pull[MAX_SIZE];
        for (size_t k = 0; k < size; k++)
            pull[k] = step->pulls[c][k] + matrix_row(evidence->pulls, person)[k];
        chances[c] = step->offsets[c] + (multiply(error, pull, size, means[c]) - log_determinant) / 2;
        highest = fmax(highest, chances[c]);
    }
    for (size_t c = 0; c < components; c++)
        total += chances[c] = exp(chances[c] - highest);

    double *estimate = memset(matrix_row(mixture->estimates, person), 0, size * sizeof(double));
    for (size_t c = 0; c < components; c++) {
        step->members[c] += chances[c] /= total;
        for (size_t a = 0; a < size; a++) {
            estimate[a] += chances[c] * means[c][a];
            step->sums[c][a] += chances[c] * means[c][a];
            for (size_t b = 0; b < size; b++)
                step->squares[a * size + b] += chances[c] * (means[c][a] * means[c][b] + error[a * size + b]);
        }
    }
    return highest + log(total);
}

static void expect(Mixture *mixture, const Evidence *evidence, Step *step) {
    const size_t size = mixture->centres->cols;
    *step = (Step){0};
    const double log_determinant = invert(mixture->covariance->data, size, step->precision);
    for (size_t c = 0; c < mixture->centres->rows; c++) {
        const double form = multiply(step->precision, matrix_row(mixture->centres, c), size, step->pulls[c]);
        step->offsets[c] = log(mixture->shares->data[c]) - (log_determinant + form) / 2;
    }
    mixture->log_likelihood = 0;
    for (size_t person = 0; person < mixture->estimates->rows; person++)
        mixture->log_likelihood += expect_person(mixture, evidence, person, step);
}

static void maximise(Mixture *mixture, Step *step) {
    const size_t size = mixture->centres->cols, people = mixture->estimates->rows;
    for (size_t c = 0; c < mixture->centres->rows; c++) {
        const double members = step->members[c] + 1e-9;
        mixture->shares->data[c] = members / people;
        for (size_t a = 0; a < size; a++) {
            matrix_row(mixture->centres, c)[a] = step->sums[c][a] / members;
            for (size_t b = 0; b < size; b++)
                step->squares[a * size + b] -= step->sums[c][a] * step->sums[c][b] / members;
        }
    }
    for (size_t i = 0; i < size * size; i++)
        mixture->covariance->data[i] =
            (step->squares[i] + (i % (size + 1) ? 0 : IMAGINED_DEPARTURE * IMAGINED_DEPARTURE)) / people;
}

void mixture_improve(Mixture *mixture, const Evidence *evidence, int max_steps) {
    Step step;
    expect(mixture, evidence, &step);
    for (int i = 0; i < max_steps; i++) {
        const double before = mixture->log_likelihood;
        maximise(mixture, &step);
        expect(mixture, evidence, &step);
        if (fabs(mixture->log_likelihood - before) < SETTLED_GAIN * mixture->estimates->rows)
            break;
    }
}

/* Centres are people's estimates, each drawn by its squared distance from the earlier ones (k-means++). */
static Mixture *start_mixture(const Mixture *single, size_t components, Rng *rng) {
    const size_t people = single->estimates->rows, size = single->estimates->cols;
    Mixture *mixture = mixture_new(people, size, components);
    g_autofree double *gaps = g_new(double, people);
    for (size_t c = 0, chosen = rng_below(rng, people); c < components; c++) {
        memcpy(matrix_row(mixture->centres, c), matrix_row(single->estimates, chosen), size * sizeof(double));
        double total = 0;
        for (size_t i = 0; i < people; i++)
            total += gaps[i] =
                fmin(c ? gaps[i] : INFINITY, matrix_squared_distance(single->estimates, i, chosen));
        total *= rng_uniform(rng);
        for (chosen = 0; chosen + 1 < people && (total -= gaps[chosen]) > 0;)
            chosen++;
    }
    for (size_t i = 0; i < size * size; i++)
        mixture->covariance->data[i] = single->covariance->data[i] / (components * components);
    return mixture;
}

static Mixture *best_of_starts(const Mixture *single, const Evidence *evidence, size_t components, Rng rng) {
    Mixture *best = NULL;
    for (int start = 0; start < STARTS; start++) {
        Mixture *tried = start_mixture(single, components, &rng);
        mixture_improve(tried, evidence, TRIAL_STEPS);
        const bool better = !best || tried->log_likelihood > best->log_likelihood;
        mixture_free(better ? best : tried);
        best = better ? tried : best;
    }
    mixture_improve(best, evidence, FINAL_STEPS);
    return best;
}

static bool stands_apart(const Mixture *mixture) {
    const size_t size = mixture->centres->cols;
    double precision[MAX_SIZE * MAX_SIZE], gap[MAX_SIZE], product[MAX_SIZE];
    invert(mixture->covariance->data, size, precision);
    for (size_t c = 0; c < mixture->centres->rows; c++) {
        if (mixture->shares->data[c] * mixture->estimates->rows < MIN_MEMBERS)
            return false;
        for (size_t other = 0; other < c; other++) {
            for (size_t k = 0; k < size; k++)
                gap[k] = matrix_row(mixture->centres, c)[k] - matrix_row(mixture->centres, other)[k];
            if (multiply(precision, gap, size, product) < MIN_SEPARATION * MIN_SEPARATION)
                return false;
        }
    }
    return true;
}

/* Less a constant: each component adds a centre and a share. */
static double bic(const Mixture *mixture) {
    return mixture->centres->rows * (mixture->centres->cols + 1) * log(mixture->estimates->rows) -
           2 * mixture->log_likelihood;
}

static void put_largest_first(Mixture *mixture, const Evidence *evidence) {
    double *shares = mixture->shares->data;
    for (size_t a = 0; a < mixture->centres->rows; a++)
        for (size_t b = a + 1; b < mixture->centres->rows; b++)
            if (shares[b] > shares[a]) {
                cblas_dswap(1, &shares[a], 1, &shares[b], 1);
                cblas_dswap(mixture->centres->cols, matrix_row(mixture->centres, a), 1,
                            matrix_row(mixture->centres, b), 1);
            }
    mixture_improve(mixture, evidence, 0);
}

Mixture *mixture_split(const Mixture *single, const Evidence *evidence, uint64_t seed,
                       const atomic_bool *stop) {
    Mixture *best = NULL;
    /* Two components can be worse than one where three are better, so it looks two past the best. */
    for (size_t components = 2, last = 3; components <= MIN(last, MAX_COMPONENTS); components++) {
        if (stop && atomic_load(stop))
            break;
        Mixture *tried = best_of_starts(single, evidence, components, rng_stream(seed, components));
        const bool fits_better = bic(tried) + BIC_MARGIN < bic(best ? best : single);
        const bool better = fits_better && stands_apart(tried);
        last = fits_better ? components + 2 : last;
        mixture_free(better ? best : tried);
        best = better ? tried : best;
    }
    if (best)
        put_largest_first(best, evidence);
    return best;
}
