#include "media/thumbnail.h"

#include "media/media_format.h"
#include "media/resample.h"

#include <webp/encode.h>

enum { LIGHT_BYTES = 48 << 10, LIGHT_SIDE = 1024, QUALITY = 85 };

bool thumbnail_helps(const uint8_t *data, size_t size) {
    ImageSize found;
    return media_format_of(data, size) != &image_svg && image_size(data, size, &found, NULL) &&
           (size > LIGHT_BYTES || MAX(found.width, found.height) > LIGHT_SIDE);
}

static Span shrunk(size_t length, size_t longest, size_t side) {
    const size_t wanted = (length * MIN(longest, side) + longest / 2) / longest;
    return span_centred(length, length, MAX(wanted, 1));
}

Image *thumbnail_pixels(const uint8_t *data, size_t size, ImageChannels channels, size_t side,
                        GError **error) {
    g_autoptr(Image) image = image_decode_reduced(data, size, channels, side, error);
    if (!image)
        return NULL;
    const size_t longest = MAX(image->width, image->height);
    return resample(image, shrunk(image->width, longest, side), shrunk(image->height, longest, side),
                    FILTER_BILINEAR);
}

GBytes *thumbnail_make(const uint8_t *data, size_t size, GError **error) {
    g_autoptr(Image) small = thumbnail_pixels(data, size, IMAGE_RGB, THUMBNAIL_SIDE, error);
    if (!small)
        return NULL;
    const int width = (int)small->width, height = (int)small->height;
    uint8_t *file;
    const size_t length = WebPEncodeRGB(small->pixels, width, height, IMAGE_RGB * width, QUALITY, &file);
    if (!length)
        return tercet_fail(error, TERCET_ERROR_STORE, "there is no memory for a thumbnail"), NULL;
    return g_bytes_new_with_free_func(file, length, WebPFree, file);
}
