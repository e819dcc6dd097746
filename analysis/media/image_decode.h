/* The pixels of a PNG, JPEG, GIF or WebP as a participant sees them: upright, laid on white, and of an
 * animation the first frame. Values are as stored, with no gamma or colour profile applied; a 16-bit value
 * gives its high byte. Thread-safe. An error reads on from the file's name ("is damaged ..."). */
#pragma once
#include "base/error.h"

#include <stdint.h>

/* Checked before any pixel is decoded. Decoding takes up to 4 bytes a pixel, and up to about 10 for a turned,
 * progressive or WebP picture. */
#define IMAGE_MAX_MEGAPIXELS 128

/* Grey is 0.299 R + 0.587 G + 0.114 B (ITU-R BT.601). IMAGE_OWN_COLOURS is whichever the file has. */
typedef enum { IMAGE_OWN_COLOURS, IMAGE_GREY = 1, IMAGE_RGB = 3 } ImageChannels;

typedef struct {
    size_t width, height, channels;
    uint8_t *pixels; /* height x width x channels, from the top left, without padding */
    bool animated;
} Image;

/* Fails on an SVG, and on a file whose first frame is damaged or cut short. */
Image *image_decode(const uint8_t *data, size_t size, ImageChannels channels, GError **error);
/* The same, but a JPEG may come at down to an eighth of its size, which is far quicker, as long as its longer
 * side has `enough` pixels. */
Image *image_decode_reduced(const uint8_t *data, size_t size, ImageChannels channels, size_t enough,
                            GError **error);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

typedef struct {
    double width, height;
} ImageSize;

/* From the header alone, and whatever the limit above. An SVG's is in CSS pixels, from its width and height
 * or else its viewBox, and is 0 by 0 if it states none. */
G_GNUC_WARN_UNUSED_RESULT bool image_size(const uint8_t *data, size_t size, ImageSize *found, GError **error);
