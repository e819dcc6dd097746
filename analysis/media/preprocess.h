/* From a decoded image to a network's input. Thread-safe. */
#pragma once
#include "media/resample.h"

typedef enum {
    FRAMING_PAD,     /* the whole image, in the middle of a white square */
    FRAMING_CROP,    /* the short side resized, and the middle cut out, as by torchvision and THINGSvision */
    FRAMING_STRETCH, /* each side resized by nearest neighbour, as by Jensen et al. (2023) */
    FRAMING_COUNT,
} Framing;

extern const char *const framing_names[FRAMING_COUNT];

typedef struct {
    size_t side;
    Framing framing;
    Filter filter;               /* FRAMING_STRETCH has its own */
    size_t short_side;           /* for FRAMING_CROP: what it is resized to; at least `side` */
    float mean[3], deviation[3]; /* of red, green and blue, on a scale from 0 to 1 */
} Preprocessing;

/* A square of `side` pixels, with the image's channels. Decoding with IMAGE_OWN_COLOURS saves time. */
Image *preprocess_frame(const Image *image, const Preprocessing *how);

/* From a grey or RGB image, height x width x 3 values: (level / 255 - mean) / deviation. */
void preprocess_normalise(const Image *image, const Preprocessing *how, float *values);

/* All that decides the result, as in "pad 224 bicubic, mean 0.5 0.5 0.5, sd 0.5 0.5 0.5" (g_free). */
char *preprocess_describe(const Preprocessing *how);
