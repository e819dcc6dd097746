/* A participant's stretch of the map is a symmetric matrix, packed here as its upper triangle. The score
 * (the gradient of their log-likelihood, at no stretch) says which stretch their answers ask for. */
#include "people/axes.h"

#include "base/simd.h"
#include "stats/distributions.h"

#include <cblas.h>
#include <lapacke.h>

#define MAX_PACKED (CONTRAST_MAX_DIMS * (CONTRAST_MAX_DIMS + 1) / 2)
#define NEGLIGIBLE 1e-8 /* of the largest variance */
#define COARSE_ANGLES 8
#define REFINEMENTS 6
#define MAX_SWEEPS 12
#define SETTLED_ANGLE 0.004

/* Adds `factor` times the packed x x', so that dot products of packed matrices are those of whole ones.
 * The elements of x lie `stride` apart. */
static void add_outer(const double *x, size_t stride, size_t dims, double factor, double *packed) {
    for (size_t a = 0; a < dims; a++)
        for (size_t b = a; b < dims; b++)
            *packed++ += factor * (a == b ? 1 : M_SQRT2) * x[a * stride] * x[b * stride];
}

/* Adds to `score` the member's, less what their acuity explains and scaled so that everybody's is about
 * equally noisy. Fills `terms` with each answer's part of it, enlarged for its leverage on the acuity so that
 * their squares estimate that noise. Returns how strongly a stretch would show in the score. */
static double score_terms(const Contrasts *contrasts, const Member *member, Matrix *terms, double *score) {
    const size_t dims = contrasts->points->cols, size = terms->cols, count = terms->rows = member->count;
    g_autofree double *leads = g_new0(double, count), *misses = g_new(double, count);
    memset(terms->data, 0, count * size * sizeof(double));
    ContrastRun run;
    for (size_t first = 0; first < count; first += run.count) {
        contrasts_measure(contrasts, member, first, NULL, &run);
        for (size_t i = 0; i < run.count; i++) {
            add_outer(*run.to_loser + i, CONTRAST_RUN, dims, run.scale[i], matrix_row(terms, first + i));
            add_outer(*run.to_winner + i, CONTRAST_RUN, dims, -run.scale[i], matrix_row(terms, first + i));
            leads[first + i] = run.lead[i];
        }
    }
    const double acuity = contrast_acuity(leads, count);
    double explained[MAX_PACKED] = {0}, lead_information = 1e-12, information = 1e-12;
    for (size_t i = 0; i < count; i++) {
        misses[i] = logistic(-acuity * leads[i]);
        const double variance = misses[i] * (1 - misses[i]);
        information += variance;
        lead_information += variance * leads[i] * leads[i];
        for (size_t k = 0; k < size; k++)
            explained[k] += variance * leads[i] * matrix_row(terms, i)[k];
    }
    for (size_t i = 0; i < count; i++) {
        double *term = matrix_row(terms, i);
        const double scale = misses[i] / sqrt(information), lead = leads[i] / lead_information;
        const double leverage = misses[i] * (1 - misses[i]) * leads[i] * lead;
        const double enlargement = 1 / sqrt(MAX(1 - leverage, NEGLIGIBLE));
        for (size_t k = 0; k < size; k++) {
            const double part = scale * (term[k] - lead * explained[k]);
            score[k] += part;
            term[k] = enlargement * part;
        }
    }
    return acuity * sqrt(information);
}

/* result = keep * result + x' x */
static void add_products(const Matrix *x, double keep, Matrix *result) {
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, x->cols, x->cols, x->rows, 1, x->data, x->cols,
                x->data, x->cols, keep, result->data, result->cols);
}

/* result = x y' */
static void project(const Matrix *x, const Matrix *y, Matrix *result) {
    result->rows = x->rows;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, x->rows, y->rows, x->cols, 1, x->data, x->cols,
                y->data, y->cols, 0, result->data, result->cols);
}

/* Each member's score, less the stretch that all share. Sets `noise` to the scores' summed covariance. */
static Matrix *collect_scores(const Contrasts *contrasts, Matrix *noise) {
    const Panel *panel = contrasts->panel;
    const size_t size = noise->cols;
    g_autoptr(Matrix) terms = matrix_new(panel->longest, size);
    g_autofree double *strengths = g_new(double, panel->count);
    Matrix *scores = matrix_new(panel->count, size);
    double shared[MAX_PACKED] = {0};
    for (size_t p = 0; p < panel->count; p++) {
        strengths[p] = score_terms(contrasts, &panel->members[p], terms, matrix_row(scores, p));
        add_products(terms, 1, noise);
        cblas_daxpy(size, strengths[p], matrix_row(scores, p), 1, shared, 1);
    }
    const double total = vector_dot(strengths, strengths, panel->count);
    for (size_t p = 0; total > 0 && p < panel->count; p++)
        cblas_daxpy(size, -strengths[p] / total, shared, 1, matrix_row(scores, p), 1);
    return scores;
}

/* Rows that turn the noise into independent parts of variance 1; none if there is no noise. */
static Matrix *whitening(const Matrix *noise) {
    const size_t size = noise->cols;
    g_autoptr(Matrix) vectors = matrix_copy(noise);
    Matrix *rows = matrix_new(size, size);
    double variances[MAX_PACKED];
    const bool solved = LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'L', size, vectors->data, size, variances) == 0;
    rows->rows = 0;
    for (size_t k = 0; solved && k < size; k++)
        if (variances[k] > NEGLIGIBLE * MAX(variances[size - 1], 1))
            cblas_daxpy(size, 1 / sqrt(variances[k]), matrix_row(vectors, k), 1,
                        matrix_row(rows, rows->rows++), 1);
    return rows;
}

/* If nobody differs, two answers of one person are uncorrelated, so the whitened scores' sum of squares has a
 * known mean and a variance that the answers give, whatever the true noise rule. Every stretch is tested at
 * once, so searching for the best axes afterwards does not bias the result. */
static double test_scores(const Contrasts *contrasts, const Matrix *scores, const Matrix *whiten) {
    const Panel *panel = contrasts->panel;
    const size_t size = whiten->rows;
    g_autoptr(Matrix) terms = matrix_new(panel->longest, whiten->cols);
    g_autoptr(Matrix) white = matrix_new(MAX(panel->longest, panel->count), size);
    g_autoptr(Matrix) products = matrix_new(size, size);
    double variance = 0;
    for (size_t p = 0; p < panel->count; p++) {
        score_terms(contrasts, &panel->members[p], terms, (double[MAX_PACKED]){0});
        project(terms, whiten, white);
        add_products(white, 0, products);
        variance += 2 * vector_dot(products->data, products->data, size * size);
        for (size_t i = 0; i < white->rows; i++)
            variance -= 2 * pow(vector_dot(matrix_row(white, i), matrix_row(white, i), size), 2);
    }
    project(scores, whiten, white);
    const double squares = vector_dot(white->data, white->data, white->rows * size);
    const double free_share = 1 - 1.0 / panel->count; /* the shared stretch took one member's worth */
    const double scale = variance / (2 * size);
    return scale > NEGLIGIBLE ? chi_square_tail(squares / scale, free_share * size / scale) : NAN;
}

/* The scores' spread and noise along the stretches of single axes. */
typedef struct {
    const Matrix *spread, *noise;
    Matrix *axes;
    Matrix *stretches, *spread_along, *noise_along; /* a row for each axis */
} Search;

static void update_axis(Search *search, size_t axis) {
    const size_t size = search->noise->cols;
    double *stretch = memset(matrix_row(search->stretches, axis), 0, size * sizeof(double));
    add_outer(matrix_row(search->axes, axis), 1, search->axes->cols, 1, stretch);
    for (size_t k = 0; k < size; k++) {
        matrix_row(search->spread_along, axis)[k] = vector_dot(matrix_row(search->spread, k), stretch, size);
        matrix_row(search->noise_along, axis)[k] = vector_dot(matrix_row(search->noise, k), stretch, size);
    }
}

static void turn(Search *search, size_t a, size_t b, double angle) {
    cblas_drot(search->axes->cols, matrix_row(search->axes, a), 1, matrix_row(search->axes, b), 1, cos(angle),
               sin(angle));
    update_axis(search, a);
    update_axis(search, b);
}

/* trace(noise^-1 spread) within those stretches: to second order, the likelihood that everybody's own weights
 * on these axes would gain. Noise alone gives the same for all axes. The first axis is left out, since
 * stretching all of them changes only acuity. */
static double gain(const Search *search) {
    const size_t count = search->axes->rows - 1, size = search->noise->cols;
    double spread[CONTRAST_MAX_DIMS * CONTRAST_MAX_DIMS], noise[CONTRAST_MAX_DIMS * CONTRAST_MAX_DIMS];
    for (size_t a = 0; a < count; a++) {
        const double *stretch = matrix_row(search->stretches, a + 1);
        for (size_t b = 0; b < count; b++) {
            spread[a * count + b] = vector_dot(stretch, matrix_row(search->spread_along, b + 1), size);
            noise[a * count + b] = vector_dot(stretch, matrix_row(search->noise_along, b + 1), size);
        }
        noise[a * count + a] += NEGLIGIBLE;
    }
    if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', count, count, noise, count, spread, count))
        return 0;
    double trace = 0;
    for (size_t a = 0; a < count; a++)
        trace += spread[a * count + a];
    return trace;
}

/* Turns two axes within their plane to the best angle, which it returns: a quarter turn is scanned, and then
 * the step is halved around the best. */
static double turn_best(Search *search, size_t a, size_t b) {
    double best = 0, best_gain = gain(search), at = 0, step = M_PI_2 / COARSE_ANGLES;
    for (int level = 0; level <= REFINEMENTS; level++, step /= 2) {
        const double centre = best;
        const int reach = level ? 1 : COARSE_ANGLES / 2;
        for (int i = -reach; i <= reach; i++) {
            if (!i)
                continue;
            turn(search, a, b, centre + i * step - at);
            at = centre + i * step;
            const double gained = gain(search);
            if (gained > best_gain * (1 + NEGLIGIBLE)) {
                best_gain = gained;
                best = at;
            }
        }
    }
    turn(search, a, b, best - at);
    return best;
}

static void search_axes(const Matrix *scores, const Matrix *noise, Matrix *axes) {
    const size_t dims = axes->rows, size = noise->cols;
    g_autoptr(Matrix) spread = matrix_new(size, size);
    g_autoptr(Matrix) stretches = matrix_new(dims, size);
    g_autoptr(Matrix) spread_along = matrix_new(dims, size);
    g_autoptr(Matrix) noise_along = matrix_new(dims, size);
    add_products(scores, 0, spread);
    Search search = {spread, noise, axes, stretches, spread_along, noise_along};
    for (size_t a = 0; a < dims; a++)
        update_axis(&search, a);
    double moved = INFINITY;
    for (int sweep = 0; sweep < MAX_SWEEPS && moved > SETTLED_ANGLE; sweep++) {
        moved = 0;
        for (size_t a = 0; a < dims; a++)
            for (size_t b = a + 1; b < dims; b++)
                moved = fmax(moved, fabs(turn_best(&search, a, b)));
    }
}

Matrix *axes_find(const Contrasts *contrasts, double *p_value) {
    const size_t dims = contrasts->points->cols, size = dims * (dims + 1) / 2;
    g_autoptr(Matrix) noise = matrix_new(size, size);
    g_autoptr(Matrix) scores = collect_scores(contrasts, noise);
    g_autoptr(Matrix) whiten = whitening(noise);
    *p_value = whiten->rows ? test_scores(contrasts, scores, whiten) : NAN;
    Matrix *axes = matrix_new(dims, dims);
    for (size_t k = 0; k < dims; k++)
        matrix_row(axes, k)[k] = 1;
    if (*p_value < AXES_SIGNIFICANCE)
        search_axes(scores, noise, axes);
    return axes;
}

void axes_refine(const Contrasts *contrasts, Matrix *axes) {
    const size_t size = axes->rows * (axes->rows + 1) / 2;
    g_autoptr(Matrix) noise = matrix_new(size, size);
    g_autoptr(Matrix) scores = collect_scores(contrasts, noise);
    search_axes(scores, noise, axes);
}
