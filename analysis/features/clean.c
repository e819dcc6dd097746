#include "features/clean.h"

#include "base/simd.h"
#include "media/resample.h"

#define TRIM_MARGIN 1.1 /* the square's side over the ink's longer one */
enum { LEVELS = 256, LEAST_CONTRAST = 32 };

typedef struct {
    size_t left, top, right, bottom; /* the last two are just outside */
} Box;

/* Otsu (1979): the cut that puts the most variance between the two classes. Where ink is scarce that may only
 * split the grain of the paper, so the search goes on in the darker class until the two really differ. */
static int otsu_threshold(const size_t *histogram, int levels) {
    double count = 0, sum = 0, dark_count = 0, dark_sum = 0, best = 0, contrast = 0;
    for (int level = 0; level < levels; level++) {
        count += (double)histogram[level];
        sum += (double)histogram[level] * level;
    }
    int threshold = 0;
    for (int cut = 1; cut < levels; cut++) {
        dark_count += (double)histogram[cut - 1];
        dark_sum += (double)histogram[cut - 1] * (cut - 1);
        if (dark_count == 0 || dark_count == count)
            continue;
        const double gap = (sum - dark_sum) / (count - dark_count) - dark_sum / dark_count;
        const double between = dark_count * (count - dark_count) * gap * gap;
        if (between > best) {
            best = between;
            contrast = gap;
            threshold = cut;
        }
    }
    return threshold == 0 || contrast >= LEAST_CONTRAST ? threshold : otsu_threshold(histogram, threshold);
}

/* Neighbours are counted apart, since on blank paper each count would wait for the one before. */
static int choose_threshold(const Image *page, Box box) {
    enum { APART = 8 };
    uint32_t counts[APART][LEVELS] = {0};
    for (size_t y = box.top; y < box.bottom; y++) {
        const uint8_t *at = page->pixels + y * page->width + box.left, *end = at + box.right - box.left;
        for (; end - at >= APART; at += APART)
#pragma GCC unroll 8
            for (size_t k = 0; k < APART; k++)
                counts[k][at[k]]++;
        for (; at < end; at++)
            counts[0][*at]++;
    }
    size_t histogram[LEVELS] = {0};
    for (size_t i = 0; i < APART * LEVELS; i++)
        histogram[i % LEVELS] += counts[i / LEVELS][i % LEVELS];
    return otsu_threshold(histogram, LEVELS);
}

/* The first place from `x` on that is darker than the threshold, or `end`. */
static size_t next_dark(const uint8_t *row, size_t x, size_t end, int threshold) {
    enum { RUN = 32 };
    for (; x + RUN <= end && row[x] >= threshold; x += RUN) {
        uint8_t darkest = UINT8_MAX;
#pragma omp simd reduction(min : darkest)
        for (size_t k = 0; k < RUN; k++)
            darkest = MIN(darkest, row[x + k]);
        if (darkest < threshold)
            break;
    }
    while (x < end && row[x] >= threshold)
        x++;
    return x;
}

static bool is_lone(const Image *page, Box box, size_t x, size_t y, int threshold) {
    int dark = 0;
    for (size_t down = MAX(y, box.top + 1) - 1; down < MIN(y + 2, box.bottom); down++)
        for (size_t across = MAX(x, box.left + 1) - 1; across < MIN(x + 2, box.right); across++)
            dark += page->pixels[down * page->width + across] < threshold;
    return dark == 1;
}

/* A dark pixel on its own is the grain of the paper, and must not move the drawing. */
static Box ink_box(const Image *page, Box box, CleanFindings *findings) {
    Box ink = {box.right, box.bottom, box.left, box.top};
    for (size_t y = box.top; y < box.bottom; y++)
        for (size_t x = box.left;
             (x = next_dark(page->pixels + y * page->width, x, box.right, findings->threshold)) < box.right;
             x++)
            if (!is_lone(page, box, x, y, findings->threshold)) {
                ink = (Box){MIN(ink.left, x), MIN(ink.top, y), MAX(ink.right, x + 1), y + 1};
                findings->ink++;
            }
    findings->at_edge = findings->ink > 0 && (ink.left == box.left || ink.top == box.top ||
                                              ink.right == box.right || ink.bottom == box.bottom);
    return ink;
}

/* The image starts on a whole pixel, so that a page which keeps its size stays black and white. */
static Image *in_square(const Image *image, size_t side, size_t size) {
    return resample(image, span_centred(image->width, side, size), span_centred(image->height, side, size),
                    FILTER_AREA);
}

SIMD_DISPATCH static void binarise(const Image *page, Box box, int threshold, uint8_t *restrict pixels) {
    const size_t width = box.right - box.left;
    for (size_t y = box.top; y < box.bottom; y++, pixels += width) {
        const uint8_t *row = page->pixels + y * page->width + box.left;
#pragma omp simd
        for (size_t x = 0; x < width; x++)
            pixels[x] = row[x] < threshold ? 0 : 255;
    }
}

Image *clean_drawing(const Image *page, const CleanOptions *options, CleanFindings *findings) {
    const double width = (double)page->width, height = (double)page->height, *crop = options->crop;
    const Box box = {(size_t)(crop[SIDE_LEFT] * width), (size_t)(crop[SIDE_TOP] * height),
                     page->width - (size_t)(crop[SIDE_RIGHT] * width),
                     page->height - (size_t)(crop[SIDE_BOTTOM] * height)};
    *findings =
        (CleanFindings){.threshold = options->threshold ? options->threshold : choose_threshold(page, box)};
    const Box ink = ink_box(page, box, findings);
    if (!findings->ink)
        return in_square(&(Image){1, 1, IMAGE_GREY, (uint8_t[]){255}, false}, 1, options->size);
    const size_t across = ink.right - ink.left, down = ink.bottom - ink.top;
    g_autofree uint8_t *pixels = g_malloc(across * down);
    binarise(page, ink, findings->threshold, pixels);
    const size_t side =
        options->trim ? (size_t)(TRIM_MARGIN * (double)MAX(across, down)) : MAX(page->width, page->height);
    return in_square(&(Image){across, down, IMAGE_GREY, pixels, false}, side, options->size);
}

Image *clean_thumbnail(const Image *page, size_t size) {
    return in_square(page, MAX(page->width, page->height), size);
}
