/* Two passes of weighted sums in fixed point, across and then down, each rounded to 8 bits. Both mix whole
 * rows, which suits vectors; so the first works on strips of the image that are turned on their side. */
#include "media/resample.h"

#include "base/simd.h"

enum { FRACTION_BITS = 22, WHITE = 255, TILE = 16, STRIP = 64 };

/* One new pixel: the sum of `count` old ones from `first` on, each times its weight, and of `start`. */
typedef struct {
    size_t first, count;
    int32_t start; /* the canvas's share, and a half for rounding */
    const int32_t *weights;
} Taps;

typedef struct {
    Taps *taps;
    int32_t *weights;
} Kernel;

static void kernel_clear(Kernel *kernel) {
    g_free(kernel->taps);
    g_free(kernel->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Kernel, kernel_clear)

/* Of an old pixel whose middle is `offset` from that of a new one, which is `scale` old ones long. */
static double weight_at(Filter filter, double offset, double scale) {
    const double x = fabs(offset * (1 / MAX(scale, 1))), a = -0.5; /* Keys (1981) */
    switch (filter) {
    case FILTER_BILINEAR:
        return MAX(1 - x, 0);
    case FILTER_BICUBIC:
        return x < 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : x < 2 ? (((x - 5) * x + 8) * x - 4) * a : 0;
    case FILTER_AREA:
        return MAX(MIN(offset + 0.5, scale / 2) - MAX(offset - 0.5, -scale / 2), 0);
    default:
        return 1;
    }
}

static Kernel kernel_new(size_t length, Span span, Filter filter) {
    const double scale = (double)span.canvas / (double)span.resized;
    const double reach =
        filter == FILTER_AREA ? (scale + 1) / 2 : (filter == FILTER_BICUBIC ? 2 : 1) * MAX(scale, 1);
    const size_t most = MIN(2 * (size_t)ceil(reach) + 1, length);
    const Kernel kernel = {g_new(Taps, span.kept), g_new(int32_t, span.kept * most)};
    double walked = scale * ((double)span.skipped + 0.5); /* Pillow finds the nearest by adding up steps */
    for (size_t i = 0; i < span.kept; i++, walked += scale) {
        const double middle = ((double)(span.skipped + i) + 0.5) * scale;
        const size_t from = (size_t)(filter == FILTER_NEAREST ? walked : MAX(middle - reach + 0.5, 0));
        const size_t to =
            filter == FILTER_NEAREST ? from + 1 : MIN((size_t)(middle + reach + 0.5), span.canvas);
        double total = 0;
        for (size_t k = from; k < to; k++)
            total += weight_at(filter, (double)k - middle + 0.5, scale);
        int32_t *weights = kernel.weights + i * most;
        Taps taps = {.start = 1 << (FRACTION_BITS - 1), .weights = weights};
        for (size_t k = from; k < to; k++) {
            const double share = weight_at(filter, (double)k - middle + 0.5, scale) / total;
            const int32_t weight = (int32_t)(share * (1 << FRACTION_BITS) + copysign(0.5, share));
            if (k < span.margin || k >= span.margin + length) {
                taps.start += WHITE * weight;
                continue;
            }
            taps.first = k - span.margin - taps.count;
            weights[taps.count++] = weight;
        }
        kernel.taps[i] = taps;
    }
    return kernel;
}

/* Each of `count` new rows of STRIP values. The old ones are `from_step` apart, and the new `to_step`. */
SIMD_DISPATCH static void mix_rows(const Taps *taps, size_t count, const uint8_t *from, size_t from_step,
                                   uint8_t *restrict to, size_t to_step) {
    for (; count > 0; count--, taps++, to += to_step) {
        int32_t sums[STRIP];
#pragma omp simd
        for (size_t x = 0; x < STRIP; x++)
            sums[x] = taps->start;
        for (size_t k = 0; k < taps->count; k++) {
            const uint8_t *row = from + (taps->first + k) * from_step;
            const int32_t weight = taps->weights[k];
#pragma omp simd
            for (size_t x = 0; x < STRIP; x++)
                sums[x] += weight * row[x];
        }
#pragma omp simd
        for (size_t x = 0; x < STRIP; x++)
            to[x] = (uint8_t)CLAMP(sums[x] >> FRACTION_BITS, 0, WHITE);
    }
}

/* Interleaving the two halves of a tile's rows four times over transposes it. */
static void transpose_tile(const uint8_t *from, size_t from_step, uint8_t *to, size_t to_step) {
    typedef uint8_t Row __attribute__((vector_size(TILE)));
    Row rows[2][TILE];
#pragma GCC unroll 16
    for (size_t y = 0; y < TILE; y++)
        memcpy(&rows[0][y], from + y * from_step, TILE);
#pragma GCC unroll 4
    for (size_t round = 0; round < 4; round++)
#pragma GCC unroll 8
        for (size_t y = 0; y < TILE / 2; y++) {
            const Row a = rows[round % 2][y], b = rows[round % 2][y + TILE / 2];
            Row *pair = &rows[1 - round % 2][2 * y];
            pair[0] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            pair[1] =
                __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
        }
#pragma GCC unroll 16
    for (size_t y = 0; y < TILE; y++)
        memcpy(to + y * to_step, &rows[0][y], TILE);
}

static void transpose(const uint8_t *from, size_t from_step, size_t width, size_t height, uint8_t *to,
                      size_t to_step) {
    if (width < TILE || height < TILE) {
        for (size_t y = 0; y < height; y++)
            for (size_t x = 0; x < width; x++)
                to[x * to_step + y] = from[y * from_step + x];
        return;
    }
    /* The last tile of a row or column overlaps the one before. */
    for (size_t top = 0; top < height; top += TILE)
        for (size_t left = 0; left < width; left += TILE) {
            const size_t x = MIN(left, width - TILE), y = MIN(top, height - TILE);
            transpose_tile(from + y * from_step + x, from_step, to + x * to_step + y, to_step);
        }
}

Image *resample(const Image *image, Span across, Span down, Filter filter) {
    g_auto(Kernel) columns = kernel_new(image->width, across, filter);
    g_auto(Kernel) rows = kernel_new(image->height, down, filter);
    const size_t channels = image->channels, old_row = image->width * channels, row = across.kept * channels;
    const size_t padded = (row + STRIP - 1) / STRIP * STRIP;
    const size_t shortest = MIN(image->height, STRIP); /* a strip of a thin image overlaps the next column */
    g_autofree uint8_t *turned = g_malloc0(old_row * shortest + STRIP), *mixed = g_malloc(row * STRIP),
                       *narrow = g_malloc0(image->height * padded);
    for (size_t top = 0; top < image->height; top += STRIP) {
        const size_t height = MIN(STRIP, image->height - top);
        transpose(image->pixels + top * old_row, old_row, old_row, height, turned, shortest);
        for (size_t c = 0; c < channels; c++)
            mix_rows(columns.taps, across.kept, turned + c * shortest, channels * shortest, mixed + c * STRIP,
                     channels * STRIP);
        transpose(mixed, STRIP, height, row, narrow + top * padded, padded);
    }
    uint8_t *pixels = g_malloc(down.kept * padded);
    for (size_t left = 0; left < row; left += STRIP)
        mix_rows(rows.taps, down.kept, narrow + left, padded, pixels + left, padded);
    for (size_t y = 1; y < down.kept; y++)
        memmove(pixels + y * row, pixels + y * padded, row);
    return g_memdup2(&(Image){across.kept, down.kept, channels, pixels, false}, sizeof(Image));
}
