#include "media/preprocess.h"

#include <math.h>

const char *const framing_names[FRAMING_COUNT] = {"pad", "crop", "stretch"};

static Filter filter_of(const Preprocessing *how) {
    return how->framing == FRAMING_STRETCH ? FILTER_NEAREST : how->filter;
}

static Span span_of(size_t length, size_t other, const Preprocessing *how) {
    if (how->framing != FRAMING_CROP)
        return span_centred(length, how->framing == FRAMING_PAD ? MAX(length, other) : length, how->side);
    /* torchvision rounds the long side down, and a half pixel of the margin to even. */
    const size_t resized = how->short_side * length / MIN(length, other);
    return (Span){length, 0, resized, (size_t)rint((double)(resized - how->side) / 2), how->side};
}

Image *preprocess_frame(const Image *image, const Preprocessing *how) {
    return resample(image, span_of(image->width, image->height, how),
                    span_of(image->height, image->width, how), filter_of(how));
}

void preprocess_normalise(const Image *image, const Preprocessing *how, float *values) {
    float of_level[256][3];
    for (size_t level = 0; level < 256; level++)
        for (size_t c = 0; c < 3; c++)
            of_level[level][c] = ((float)level / 255 - how->mean[c]) / how->deviation[c];
    const size_t count = image->width * image->height;
    const uint8_t *pixels = image->pixels;
    if (image->channels == IMAGE_GREY)
        for (size_t i = 0; i < count; i++)
            memcpy(values + 3 * i, of_level[pixels[i]], sizeof *of_level);
    else
        for (size_t i = 0; i < 3 * count; i += 3)
            for (size_t c = 0; c < 3; c++)
                values[i + c] = of_level[pixels[i + c]][c];
}

char *preprocess_describe(const Preprocessing *how) {
    static const char *const filters[] = {"bilinear", "bicubic", "nearest", "area"};
    g_autofree char *from =
        how->framing == FRAMING_CROP ? g_strdup_printf(" of %zu", how->short_side) : g_strdup("");
    const float *mean = how->mean, *sd = how->deviation;
    return g_strdup_printf("%s %zu%s %s, mean %g %g %g, sd %g %g %g", framing_names[how->framing], how->side,
                           from, filters[filter_of(how)], mean[0], mean[1], mean[2], sd[0], sd[1], sd[2]);
}
