/* Small copies of pictures, for figures that show many at once. Thread-safe. */
#pragma once
#include "media/image_decode.h"

#define THUMBNAIL_SIDE 256 /* the largest that a figure prints an item, at 300 dots an inch */

/* Whether the picture is heavy or large enough to be worth replacing. An SVG never is. */
bool thumbnail_helps(const uint8_t *data, size_t size);

/* The picture as image_decode gives it, at most `side` pixels long. */
Image *thumbnail_pixels(const uint8_t *data, size_t size, ImageChannels channels, size_t side,
                        GError **error);

/* Those as a WebP, at most THUMBNAIL_SIDE pixels long. */
GBytes *thumbnail_make(const uint8_t *data, size_t size, GError **error);
