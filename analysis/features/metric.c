#include "features/metric.h"

#include "base/huge_pages.h"
#include "base/simd.h"

#include <cblas.h>

#define HU_CUTOFF 1e-5
#define NO_SPREAD 1e-12 /* of a row's sum of squares: less than this about its mean is rounding */
enum { FEW_COLUMNS = 64, STRIP = 1024, TILE = 32, BANDS = 16, PARALLEL_ITEMS = 200 };

static const char *const metric_names[] = {"cosine",    "euclidean", "correlation", "hu-log",
                                           "hu-cutoff", "jaccard",   "distances"};

const char *metric_name(Metric metric) {
    return metric_names[metric];
}

bool metric_named(const char *name, Metric *metric) {
    for (size_t i = 0; i < G_N_ELEMENTS(metric_names); i++)
        if (g_ascii_strcasecmp(name, metric_names[i]) == 0) {
            *metric = (Metric)i;
            return true;
        }
    return false;
}

static Matrix *square_new(size_t n) {
    Matrix *square = matrix_new(n, n);
    on_huge_pages(square->data, n * n * sizeof(double));
    return square;
}

static float *floats_new(size_t count) {
    return on_huge_pages(g_new(float, count), count * sizeof(float));
}

/* Copies what is below the diagonal to above it. */
static Matrix *mirrored(Matrix *matrix) {
    const size_t n = matrix->rows;
#pragma omp parallel for schedule(dynamic) if (n > PARALLEL_ITEMS)
    for (size_t top = 0; top < n; top += TILE)
        for (size_t j = top; j < n; j++)
            for (size_t i = top; i < MIN(top + TILE, j + 1); i++)
                matrix->data[i * n + j] = i == j ? 0 : matrix->data[j * n + i];
    return matrix;
}

static Matrix *fail_for(const Names *items, size_t item, const char *cause, GError **error) {
    tercet_fail(error, TERCET_ERROR_INPUT, "\"%s\" %s", names_get(items, (uint32_t)item), cause);
    return NULL;
}

static Matrix *fail_for_direction(const Names *items, size_t item, Metric metric, GError **error) {
    return fail_for(items, item,
                    metric == METRIC_COSINE
                        ? "has only zeros, and so no cosine; leave it out, or put euclidean: in front"
                        : "has one value throughout, and so no correlation; leave it out",
                    error);
}

/* The terms are moment by item; one that is NaN is left out. */
SIMD_DISPATCH static void hu_row(const Matrix *terms, size_t item, double *restrict row) {
    for (size_t k = 0; k < terms->rows; k++) {
        const double *term = matrix_row(terms, k), own = term[item];
#pragma omp simd
        for (size_t j = 0; j < terms->cols; j++) {
            const double gap = fabs(term[j] - own);
            row[j] += gap > 0 ? gap : 0;
        }
    }
}

static Matrix *hu_distances(const Matrix *moments, double cutoff) {
    const size_t n = moments->rows;
    g_autoptr(Matrix) terms = matrix_new(moments->cols, n);
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; k < moments->cols; k++) {
            const double h = matrix_row(moments, i)[k];
            matrix_row(terms, k)[i] =
                fabs(h) > cutoff && fabs(h) != 1 ? copysign(1, h) / log10(fabs(h)) : NAN;
        }
    Matrix *distances = square_new(n);
#pragma omp parallel for if (n > PARALLEL_ITEMS)
    for (size_t i = 0; i < n; i++)
        hu_row(terms, i, matrix_row(distances, i));
    return distances;
}

SIMD_DISPATCH static size_t common_bits(const uint64_t *a, const uint64_t *b, size_t words) {
    size_t count = 0;
#pragma GCC unroll 8
    for (size_t k = 0; k < words; k++)
        count += (size_t)__builtin_popcountll(a[k] & b[k]);
    return count;
}

/* The values are padded with zeros to whole words. */
SIMD_DISPATCH static void pack_bits(const float *values, size_t words, uint64_t *bits) {
    for (size_t k = 0; k < words; k++) {
        uint64_t word = 0;
#pragma omp simd reduction(| : word)
        for (uint64_t bit = 0; bit < 64; bit++)
            word |= (uint64_t)(values[64 * k + bit] != 0) << bit;
        bits[k] = word;
    }
}

static Matrix *overlap_distances(const FeatureLines *lines, const Names *items, GError **error) {
    const size_t n = names_count(items), per_line = (lines->width + 63) / 64, words = per_line * lines->lines;
    g_autofree uint64_t *bits = g_new(uint64_t, n * words);
    g_autofree double *areas = g_new(double, n);
#pragma omp parallel for
    for (size_t i = 0; i < n; i++) {
        g_autofree float *values = g_new0(float, 64 * per_line);
        uint64_t *own = bits + i * words;
        for (size_t line = 0; line < lines->lines; line++) {
            lines->draw(lines->source, i, line, values);
            pack_bits(values, per_line, own + line * per_line);
        }
        areas[i] = (double)common_bits(own, own, words);
    }
    for (size_t i = 0; i < n; i++)
        if (areas[i] == 0)
            return fail_for(items, i, "is blank, so it has no area to overlap", error);
    Matrix *distances = square_new(n);
#pragma omp parallel for schedule(dynamic)
    for (size_t top = 0; top < n; top += TILE / 4)
        for (size_t j = 0; j < MIN(top + TILE / 4, n); j++)
            for (size_t i = MAX(top, j + 1); i < MIN(top + TILE / 4, n); i++) {
                const double both = (double)common_bits(bits + i * words, bits + j * words, words);
                distances->data[i * n + j] = 1 - both / (areas[i] + areas[j] - both);
            }
    return mirrored(distances);
}

/* Cosine, correlation and Euclidean distance all follow from these. The products may be of rows that were
 * all shifted by one vector, which moves no distance, and keeps near neighbours from being lost in rounding.
 */
typedef struct {
    Matrix *products;       /* on and below the diagonal */
    double *sums, *squares; /* of each row as it was */
    size_t cols;
} Gram;

static Gram gram_new(size_t n, size_t cols) {
    return (Gram){square_new(n), g_new0(double, n), g_new0(double, n), cols};
}

static void gram_clear(Gram *gram) {
    matrix_free(gram->products);
    g_free(gram->sums);
    g_free(gram->squares);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gram, gram_clear)

enum { OWN_PRODUCT, LEVEL, LENGTH, INVERSE_LENGTH, ROW_FACTS };

/* 1 - cos = (|u - v|^2 - (|u| - |v|)^2) / (2 |u| |v|). Taking each row's mean off, for a correlation, takes
 * the squared difference of their levels, sum / sqrt(cols), off |u - v|^2. */
SIMD_DISPATCH static void finish_row(const Matrix *facts, size_t i, bool angular, double unit,
                                     double *restrict row) {
    const double *own = matrix_row(facts, OWN_PRODUCT), *level = matrix_row(facts, LEVEL),
                 *length = matrix_row(facts, LENGTH), *inverse = matrix_row(facts, INVERSE_LENGTH);
    if (!angular) {
#pragma omp simd
        for (size_t j = 0; j < i; j++)
            row[j] = unit * sqrt(fabs(own[i] + own[j] - 2 * row[j]));
        return;
    }
#pragma omp simd
    for (size_t j = 0; j < i; j++) {
        const double rise = level[i] - level[j], stretch = length[i] - length[j];
        row[j] = fabs(own[i] + own[j] - 2 * row[j] - rise * rise - stretch * stretch) * inverse[i] *
                 inverse[j] / 2;
    }
}

static Matrix *gram_distances(Gram *gram, Metric metric, double unit, const Names *items, GError **error) {
    const size_t n = gram->products->rows;
    g_autoptr(Matrix) facts = matrix_new(ROW_FACTS, n);
    for (size_t i = 0; i < n; i++) {
        const double level = metric == METRIC_CORRELATION ? gram->sums[i] / sqrt((double)gram->cols) : 0;
        const double square = gram->squares[i] - level * level;
        if (metric != METRIC_EUCLIDEAN && !(square > NO_SPREAD * gram->squares[i]))
            return fail_for_direction(items, i, metric, error);
        matrix_row(facts, OWN_PRODUCT)[i] = gram->products->data[i * n + i];
        matrix_row(facts, LEVEL)[i] = level;
        matrix_row(facts, LENGTH)[i] = sqrt(square);
        matrix_row(facts, INVERSE_LENGTH)[i] = square > 0 ? 1 / sqrt(square) : 0;
    }
#pragma omp parallel for schedule(dynamic, TILE) if (n > PARALLEL_ITEMS)
    for (size_t i = 0; i < n; i++)
        finish_row(facts, i, metric != METRIC_EUCLIDEAN, unit, matrix_row(gram->products, i));
    return mirrored(g_steal_pointer(&gram->products));
}

SIMD_DISPATCH static void shift_strip(float *restrict values, const float *origin, size_t count, double *sum,
                                      double *square) {
    double first = 0, second = 0;
#pragma omp simd reduction(+ : first, second)
    for (size_t k = 0; k < count; k++) {
        first += values[k];
        second += (double)values[k] * values[k];
        values[k] -= origin[k];
    }
    *sum += first;
    *square += second;
}

SIMD_DISPATCH static void add_floats(double *restrict totals, const float *values, size_t count) {
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        totals[k] += values[k];
}

static void draw_strip(const FeatureLines *lines, size_t item, size_t top, size_t height, float *values) {
    for (size_t line = 0; line < height; line++)
        lines->draw(lines->source, item, top + line, values + line * lines->width);
}

static Gram band_gram(const FeatureLines *lines, size_t n, size_t first, size_t end) {
    const size_t step = MIN((2 * (size_t)STRIP - 1) / lines->width + 1, lines->lines);
    const Gram gram = gram_new(n, lines->lines * lines->width);
    g_autofree float *strip = floats_new(n * step * lines->width), *products = floats_new(n * n);
    g_autofree float *origin = g_new(float, step * lines->width);
    for (size_t top = first; top < end; top += step) {
        const size_t height = MIN(step, end - top), count = height * lines->width;
        draw_strip(lines, 0, top, height, origin);
#pragma omp parallel for if (n > PARALLEL_ITEMS)
        for (size_t i = 0; i < n; i++) {
            draw_strip(lines, i, top, height, strip + i * count);
            shift_strip(strip + i * count, origin, count, &gram.sums[i], &gram.squares[i]);
        }
        cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)n, (int)count, 1, strip, (int)count, 0,
                    products, (int)n);
#pragma omp parallel for schedule(dynamic, TILE) if (n > PARALLEL_ITEMS)
        for (size_t i = 0; i < n; i++)
            add_floats(matrix_row(gram.products, i), products + i * n, i + 1);
    }
    return gram;
}

/* Threads share out the items if there are many, and otherwise fixed bands of lines, added up in order. */
Matrix *metric_distances_of_lines(const FeatureLines *lines, Metric metric, const Names *items,
                                  GError **error) {
    if (metric == METRIC_OVERLAP)
        return overlap_distances(lines, items, error);
    const size_t n = names_count(items), count = n > PARALLEL_ITEMS ? 1 : BANDS;
    Gram bands[BANDS];
    if (count == 1) {
        bands[0] = band_gram(lines, n, 0, lines->lines);
    } else {
#pragma omp parallel for schedule(dynamic)
        for (size_t band = 0; band < count; band++)
            bands[band] = band_gram(lines, n, lines->lines * band / count, lines->lines * (band + 1) / count);
    }
    g_auto(Gram) gram = bands[0];
    for (size_t band = 1; band < count; band++) {
        cblas_daxpy((int)(n * n), 1, bands[band].products->data, 1, gram.products->data, 1);
        cblas_daxpy((int)n, 1, bands[band].sums, 1, gram.sums, 1);
        cblas_daxpy((int)n, 1, bands[band].squares, 1, gram.squares, 1);
        gram_clear(&bands[band]);
    }
    return gram_distances(&gram, metric, lines->unit, items, error);
}

static void draw_matrix_row(const void *features, size_t item, G_GNUC_UNUSED size_t line, float *values) {
    for (size_t k = 0; k < ((const Matrix *)features)->cols; k++)
        values[k] = (float)(matrix_row(features, item)[k] != 0);
}

/* The points are column by item, padded to whole tiles. Between unit vectors, 1 - cos = |u - v|^2 / 2. */
SIMD_DISPATCH static void point_row(const Matrix *points, size_t item, bool angular, size_t count,
                                    double *restrict row) {
    for (size_t left = 0; left < count; left += TILE) {
        double squares[TILE] = {0};
        for (size_t k = 0; k < points->rows; k++) {
            const double *column = matrix_row(points, k), own = column[item];
#pragma GCC unroll 4
            for (size_t part = 0; part < TILE; part += 8)
#pragma omp simd
                for (size_t j = part; j < part + 8; j++)
                    squares[j] += (column[left + j] - own) * (column[left + j] - own);
        }
        const size_t size = MIN(TILE, count - left);
#pragma omp simd
        for (size_t j = 0; j < size; j++)
            row[left + j] = squares[j] / 2;
    }
    if (angular)
        return;
#pragma omp simd
    for (size_t j = 0; j < count; j++)
        row[j] = sqrt(2 * row[j]);
}

/* From the differences themselves: quicker for few columns, and close points keep all their digits. */
static Matrix *point_distances(const Matrix *features, Metric metric, const double *origin,
                               const Names *items, GError **error) {
    const size_t n = features->rows, cols = features->cols;
    g_autoptr(Matrix) points = matrix_new(cols, (n + TILE - 1) / TILE * TILE);
    for (size_t i = 0; i < n; i++) {
        double row[FEW_COLUMNS], mean = 0;
        for (size_t k = 0; k < cols; k++) {
            row[k] = matrix_row(features, i)[k] - origin[k];
            mean += row[k] / (double)cols;
        }
        const double whole = vector_dot(row, row, cols);
        for (size_t k = 0; metric == METRIC_CORRELATION && k < cols; k++)
            row[k] -= mean;
        const double square = vector_dot(row, row, cols),
                     length = metric == METRIC_EUCLIDEAN ? 1 : sqrt(square);
        if (metric != METRIC_EUCLIDEAN && !(square > NO_SPREAD * whole))
            return fail_for_direction(items, i, metric, error);
        for (size_t k = 0; k < cols; k++)
            matrix_row(points, k)[i] = row[k] / length;
    }
    Matrix *distances = square_new(n);
#pragma omp parallel for if (n > PARALLEL_ITEMS)
    for (size_t i = 0; i < n; i++)
        point_row(points, i, metric != METRIC_EUCLIDEAN, n, matrix_row(distances, i));
    return distances;
}

Matrix *metric_distances(const Matrix *features, Metric metric, bool centre, const Names *items,
                         GError **error) {
    const size_t n = features->rows, cols = features->cols;
    if (metric == METRIC_HU || metric == METRIC_HU_CUTOFF)
        return hu_distances(features, metric == METRIC_HU ? 0 : HU_CUTOFF);
    if (metric == METRIC_OVERLAP)
        return overlap_distances(&(FeatureLines){1, cols, 1, draw_matrix_row, features}, items, error);
    g_autofree double *origin = g_new0(double, cols);
    for (size_t i = 0; (centre || (metric == METRIC_EUCLIDEAN && cols > FEW_COLUMNS)) && i < n; i++)
        cblas_daxpy((int)cols, 1 / (double)n, matrix_row(features, i), 1, origin, 1);
    if (cols <= FEW_COLUMNS)
        return point_distances(features, metric, origin, items, error);

    g_auto(Gram) gram = gram_new(n, cols);
    g_autoptr(Matrix) strip = matrix_new(n, MIN(cols, STRIP));
    for (size_t left = 0; left < cols; left += STRIP) {
        const size_t count = MIN(STRIP, cols - left);
#pragma omp parallel for if (n > PARALLEL_ITEMS)
        for (size_t i = 0; i < n; i++) {
            double *row = matrix_row(strip, i);
            for (size_t k = 0; k < count; k++) {
                row[k] = matrix_row(features, i)[left + k] - origin[left + k];
                gram.sums[i] += row[k];
            }
        }
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)n, (int)count, 1, strip->data,
                    (int)strip->cols, 1, gram.products->data, (int)n);
    }
    for (size_t i = 0; i < n; i++)
        gram.squares[i] = gram.products->data[i * n + i];
    return gram_distances(&gram, metric, 1, items, error);
}
