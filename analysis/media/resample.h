/* Resizes 8-bit images. Thread-safe. */
#pragma once
#include "media/image_decode.h"

/* The first three give the very bytes that Pillow's Image.resize does, antialiasing included. */
typedef enum { FILTER_BILINEAR, FILTER_BICUBIC, FILTER_NEAREST, FILTER_AREA } Filter;

/* What becomes of one direction: the image is laid on a white canvas, that is resized, and a part is kept. */
typedef struct {
    size_t canvas, margin; /* its length, and how much of it comes before the image */
    size_t resized;        /* its new length */
    size_t skipped, kept;  /* of the new length */
} Span;

/* An image `length` long, in the middle of a canvas that becomes `resized` long. */
static inline Span span_centred(size_t length, size_t canvas, size_t resized) {
    return (Span){canvas, (canvas - length) / 2, resized, 0, resized};
}

/* The canvas is never drawn, so its size costs nothing. */
Image *resample(const Image *image, Span across, Span down, Filter filter);
