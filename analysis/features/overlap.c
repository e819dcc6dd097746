/* Silhouettes: the ink, and whatever it encloses. */
#include "base/simd.h"
#include "features/kinds.h"
#include "features/pixel_map.h"

enum { PAPER, INK, OUTSIDE };
/* With this much ink for each enclosed pixel, a shape is filled already, and keeps its holes. */
enum { SOLID = 10 };

/* Ink is what is darker than halfway between the darkest pixel and the lightest. Gives its area. */
SIMD_DISPATCH static size_t mark_ink(uint8_t *pixels, size_t count) {
    uint8_t darkest = 255, lightest = 0;
#pragma omp simd reduction(min : darkest) reduction(max : lightest)
    for (size_t i = 0; i < count; i++) {
        darkest = MIN(darkest, pixels[i]);
        lightest = MAX(lightest, pixels[i]);
    }
    const uint8_t halfway = (uint8_t)((darkest + lightest + 1) / 2);
    uint32_t area = 0;
#pragma omp simd reduction(+ : area)
    for (size_t i = 0; i < count; i++) {
        pixels[i] = pixels[i] < halfway;
        area += pixels[i];
    }
    return area;
}

static uint8_t *next_or_end(uint8_t *from, uint8_t *end, int mark) {
    uint8_t *found = memchr(from, mark, (size_t)(end - from));
    return found ? found : end;
}

/* Marks each run of paper that meets this part of a line, and adds it to the runs to spread from. */
static void reach(const Image *mask, size_t line, size_t left, size_t right, GArray *runs) {
    uint8_t *start = mask->pixels + line * mask->width, *at = start + left;
    while (at < start + right && (at = memchr(at, PAPER, (size_t)(start + right - at)))) {
        uint8_t *wall = memrchr(start, INK, (size_t)(at - start)), *first = wall ? wall + 1 : start;
        at = next_or_end(at, start + mask->width, INK);
        memset(first, OUTSIDE, (size_t)(at - first));
        const size_t run[] = {line, (size_t)(first - start), (size_t)(at - start)};
        g_array_append_vals(runs, run, 1);
    }
}

/* Spreads from the page's corners or all its edges, never diagonally, so that a line one pixel thick holds.
 * Gives the area reached. */
static size_t mark_outside(const Image *mask, bool from_edges) {
    g_autoptr(GArray) runs = g_array_sized_new(FALSE, FALSE, 3 * sizeof(size_t), 2 * (guint)mask->height);
    for (size_t line = 0; line < mask->height; line++) {
        const bool end = line == 0 || line + 1 == mask->height;
        if (!end && !from_edges)
            continue;
        reach(mask, line, 0, end && from_edges ? mask->width : 1, runs);
        reach(mask, line, mask->width - 1, mask->width, runs);
    }
    size_t area = 0;
    for (size_t i = 0; i < runs->len; i++) {
        const size_t *run = &g_array_index(runs, size_t, 3 * i), line = run[0], left = run[1], right = run[2];
        area += right - left;
        if (line > 0)
            reach(mask, line - 1, left, right, runs);
        if (line + 1 < mask->height)
            reach(mask, line + 1, left, right, runs);
    }
    return area;
}

/* The area between each line's first ink and its last. */
static size_t spanned_area(const Image *mask) {
    size_t area = 0;
    for (size_t line = 0; line < mask->height; line++) {
        const uint8_t *start = mask->pixels + line * mask->width, *first = memchr(start, INK, mask->width);
        if (first)
            area += (size_t)((const uint8_t *)memrchr(start, INK, mask->width) - first) + 1;
    }
    return area;
}

SIMD_DISPATCH static void mark_all_but_ink(uint8_t *marks, size_t count, uint8_t mark) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        marks[i] = marks[i] == INK ? INK : mark;
}

/* An open outline encloses less than its own ink and, unlike a solid shape, covers little of what it spans.
 */
static bool is_open(const Image *mask, size_t ink, size_t enclosed) {
    return enclosed < ink && 2 * (ink + enclosed) < spanned_area(mask);
}

static void *digest(G_GNUC_UNUSED const MapPlan *plan, Image *image, bool *open) {
    const size_t count = image->width * image->height, ink = mark_ink(image->pixels, count);
    size_t enclosed = count - ink - mark_outside(image, true);
    if (is_open(image, ink, enclosed)) { /* it may only run off the page, whose edge then closes it */
        mark_all_but_ink(image->pixels, count, PAPER);
        enclosed = count - ink - mark_outside(image, false);
        *open = is_open(image, ink, enclosed);
    }
    if (*open || SOLID * enclosed < ink)
        mark_all_but_ink(image->pixels, count, OUTSIDE);
    return g_steal_pointer(&image->pixels);
}

SIMD_DISPATCH static void draw(const MapPlan *plan, const void *mask, size_t line, float *values) {
    const size_t width = plan->width;
    const uint8_t *marks = (const uint8_t *)mask + line * width;
#pragma omp simd
    for (size_t x = 0; x < width; x++)
        values[x] = (float)(marks[x] != OUTSIDE);
}

Features *features_overlap(const FeatureRequest *request, GError **error) {
    static const MapRecipe recipe = {
        NULL, digest, draw, 1, "These outlines are open, so they were not filled and only their lines count"};
    return pixel_maps(request, &recipe, error);
}
