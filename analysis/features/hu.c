/* The seven invariant moments of Hu (1962), IRE Transactions on Information Theory 8. */
#include "base/simd.h"
#include "features/image_set.h"
#include "features/kinds.h"

enum { ORDERS = 4 };

typedef struct {
    uint8_t flip; /* 255 to weigh the ink, 0 the paper */
    Matrix *moments;
} Measuring;

/* Adds weight * y^q of some lines, from y on, to row q of `sums`, which has a column for each x. */
SIMD_INLINE void add_lines(const uint8_t *pixels, size_t lines, uint8_t flip, double y, const Matrix *sums) {
    const size_t width = sums->cols;
    double *s = sums->data;
#pragma omp simd
    for (size_t x = 0; x < width; x++) {
        int t0 = 0, t1 = 0, t2 = 0, t3 = 0; /* about the first line */
#pragma GCC unroll 8
        for (int k = 0; k < (int)lines; k++) {
            const int weight = pixels[k * width + x] ^ flip;
            t0 += weight;
            t1 += weight * k;
            t2 += weight * k * k;
            t3 += weight * k * k * k;
        }
        s[x] += t0;
        s[width + x] += t1 + y * t0;
        s[2 * width + x] += t2 + y * (2 * t1 + y * t0);
        s[3 * width + x] += t3 + y * (3 * t2 + y * (3 * t1 + y * t0));
    }
}

SIMD_DISPATCH static void add_image(const Image *image, uint8_t flip, const Matrix *sums) {
    enum { TOGETHER = 8 };
    const double top = -(double)image->height / 2;
    size_t line = 0;
    for (; line + TOGETHER <= image->height; line += TOGETHER)
        add_lines(image->pixels + line * image->width, TOGETHER, flip, top + (double)line, sums);
    for (; line < image->height; line++)
        add_lines(image->pixels + line * image->width, 1, flip, top + (double)line, sums);
}

/* What is left when a and b cancel is rounding, whose logarithm and sign would pass for a property of the
 * shape. So the moments that symmetry makes zero come out as zero. */
static double net(double a, double b) {
    return fabs(a + b) <= 1e-11 * fabs(a) ? 0 : a + b;
}

/* Moves the origin of sums of x^p, which are `stride` apart, to `origin`. */
static void move_origin(double *sums, size_t stride, size_t orders, double origin) {
    for (size_t pass = 1; pass < orders; pass++)
        for (size_t p = orders - 1; p >= pass; p--)
            sums[p * stride] = net(sums[p * stride], -origin * sums[(p - 1) * stride]);
}

static void invariants(const double *n, double *h) {
    const double n20 = n[2 * (size_t)ORDERS], n11 = n[ORDERS + 1], n02 = n[2];
    const double n30 = n[3 * (size_t)ORDERS], n21 = n[2 * ORDERS + 1], n12 = n[ORDERS + 2], n03 = n[3];
    const double a = net(n30, n12), b = net(n21, n03), c = net(n30, -3 * n12), d = net(3 * n21, -n03);
    const double stretch = net(n20, -n02), along = a * net(a * a, -3 * b * b),
                 across = b * net(3 * a * a, -b * b);
    h[0] = n20 + n02;
    h[1] = stretch * stretch + 4 * n11 * n11;
    h[2] = c * c + d * d;
    h[3] = a * a + b * b;
    h[4] = net(c * along, d * across);
    h[5] = net(stretch * net(a * a, -b * b), 4 * n11 * a * b);
    h[6] = net(d * along, -c * across);
}

static bool measure(Image *image, size_t index, void *user, GError **error) {
    const Measuring *measuring = user;
    g_autoptr(Matrix) sums = matrix_new(ORDERS, image->width);
    add_image(image, measuring->flip, sums);
    double m[ORDERS * ORDERS] = {0}; /* x^p y^q at p * ORDERS + q, about the middle of the page */
    for (size_t at = 0; at < image->width; at++) {
        const double x = (double)at - (double)image->width / 2, powers[] = {1, x, x * x, x * x * x};
        for (size_t q = 0; q < ORDERS; q++)
            for (size_t p = 0; p + q < ORDERS; p++)
                m[p * ORDERS + q] += powers[p] * matrix_row(sums, q)[at];
    }
    if (m[0] == 0)
        return tercet_fail(error, TERCET_ERROR_INPUT, "is all %s, so it has no Hu moments; leave it out",
                           measuring->flip ? "white" : "black");
    const double centre_x = m[ORDERS] / m[0], centre_y = m[1] / m[0], mass = m[0] / 255;
    for (size_t k = 0; k < ORDERS; k++)
        move_origin(m + k, ORDERS, ORDERS - k, centre_x);
    for (size_t k = 0; k < ORDERS; k++)
        move_origin(m + k * ORDERS, 1, ORDERS - k, centre_y);
    for (size_t p = 0; p < ORDERS; p++)
        for (size_t q = 0; p + q < ORDERS; q++)
            m[p * ORDERS + q] /= 255 * mass * mass * (p + q == 3 ? sqrt(mass) : 1);
    invariants(m, matrix_row(measuring->moments, index));
    return true;
}

static Features *moments_of(const FeatureRequest *request, uint8_t flip, GError **error) {
    g_autoptr(ImageSet) images = image_set_open(request->path, request->items, request->notes, error);
    if (!images)
        return NULL;
    g_autoptr(Features) features =
        features_new(image_set_names(images), NULL, matrix_new(image_set_count(images), HU_MOMENTS));
    return image_set_visit(images, IMAGE_GREY, measure, &(Measuring){flip, features->values}, error)
               ? g_steal_pointer(&features)
               : NULL;
}

Features *features_hu(const FeatureRequest *request, GError **error) {
    return moments_of(request, 255, error);
}

Features *features_hu_page(const FeatureRequest *request, GError **error) {
    return moments_of(request, 0, error);
}

/* Each invariant is a product of so many moments, so its root is on their scale. Unlike 1 / log |h|, a root
 * has no pole. */
Features *features_hu_root(const FeatureRequest *request, GError **error) {
    static const double degrees[HU_MOMENTS] = {1, 2, 2, 2, 4, 3, 4};
    Features *features = features_hu(request, error);
    for (size_t i = 0; features && i < features->values->rows * HU_MOMENTS; i++) {
        double *h = &features->values->data[i];
        *h = copysign(pow(fabs(*h), 1 / degrees[i % HU_MOMENTS]), *h);
    }
    return features;
}
