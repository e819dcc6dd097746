#include "media/image_decode.h"

#include "media/image_codecs.h"
#include "media/media_format.h"

static bool read_stored(const uint8_t *data, size_t size, Stored *stored, GError **error) {
    static const struct {
        const MediaFormat *format;
        bool (*read)(const uint8_t *data, size_t size, Stored *stored, GError **error);
    } codecs[] = {{&image_png, codec_read_png},
                  {&image_jpeg, codec_read_jpeg},
                  {&image_gif, codec_read_gif},
                  {&image_webp, codec_read_webp}};
    for (size_t i = 0; i < G_N_ELEMENTS(codecs); i++)
        if (codecs[i].format->recognises(data, size))
            return codecs[i].read(data, size, stored, error);
    return tercet_fail(error, TERCET_ERROR_INPUT, "is not a PNG, JPEG, GIF or WebP image");
}

/* The conversions work in place. */

static inline void blend_pixels(uint8_t *pixels, size_t count, size_t colours) {
    const uint8_t *from = pixels;
    for (size_t i = 0; i < count; i++, from += colours + 1) {
        const unsigned alpha = from[colours];
        for (size_t c = 0; c < colours; c++)
            *pixels++ = alpha == 255 ? from[c] : 255 - ((255 - from[c]) * alpha + 127) / 255;
    }
}

static void lay_on_white(Image *image) {
    if (--image->channels == IMAGE_GREY) /* a constant lets the compiler unroll the inner loop */
        blend_pixels(image->pixels, image->width * image->height, IMAGE_GREY);
    else
        blend_pixels(image->pixels, image->width * image->height, IMAGE_RGB);
}

static void rgb_to_grey(Image *image) {
    uint8_t *grey = image->pixels;
    const uint8_t *rgb = grey;
    for (size_t left = image->width * image->height; left > 0; left--, rgb += 3)
        *grey++ = (19595 * rgb[0] + 38470 * rgb[1] + 7471 * rgb[2] + 32768) >> 16;
    image->channels = IMAGE_GREY;
}

static void grey_to_rgb(Image *image) {
    const size_t count = image->width * image->height;
    uint8_t *pixels = image->pixels = g_realloc(image->pixels, 3 * count);
    for (size_t i = count; i-- > 0;)
        memset(pixels + 3 * i, pixels[i], 3);
    image->channels = IMAGE_RGB;
}

static bool swaps_sides(int orientation) {
    return orientation >= 5;
}

/* In strips, so that reading down a column stays in the cache. */
static void turn_upright(Image *image, int orientation) {
    enum { STRIP = 64 };
    const bool swap = swaps_sides(orientation);
    const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const ptrdiff_t pixel = image->channels, row = pixel * image->width;
    const ptrdiff_t across = from_right ? -pixel : pixel, down = from_bottom ? -row : row;
    const ptrdiff_t x_step = swap ? down : across, y_step = swap ? across : down;
    const ptrdiff_t width = swap ? image->height : image->width, height = swap ? image->width : image->height;
    const uint8_t *corner =
        image->pixels + (from_right ? row - pixel : 0) + (from_bottom ? row * (image->height - 1) : 0);
    uint8_t *turned = g_malloc(width * height * pixel);
    for (ptrdiff_t left = 0; left < width; left += STRIP)
        for (ptrdiff_t y = 0; y < height; y++)
            for (ptrdiff_t x = left; x < MIN(left + STRIP, width); x++) {
                const uint8_t *from = corner + x * x_step + y * y_step;
                if (pixel == IMAGE_GREY)
                    turned[y * width + x] = *from;
                else
                    memcpy(turned + 3 * (y * width + x), from, 3);
            }
    g_free(image->pixels);
    *image = (Image){width, height, pixel, turned, image->animated};
}

Image *image_decode(const uint8_t *data, size_t size, ImageChannels channels, GError **error) {
    return image_decode_reduced(data, size, channels, 0, error);
}

Image *image_decode_reduced(const uint8_t *data, size_t size, ImageChannels channels, size_t enough,
                            GError **error) {
    Stored stored = {.enough = enough, .grey_will_do = channels == IMAGE_GREY};
    const bool ok = read_stored(data, size, &stored, error);
    g_autoptr(Image) image = g_memdup2(&stored.image, sizeof stored.image);
    if (!ok)
        return NULL;
    if (image->channels % 2 == 0)
        lay_on_white(image);
    if (channels == IMAGE_OWN_COLOURS)
        channels = image->channels;
    if (image->channels > channels)
        rgb_to_grey(image);
    if (stored.orientation > 1)
        turn_upright(image, stored.orientation);
    if (image->channels < channels)
        grey_to_rgb(image);
    image->pixels = g_realloc(image->pixels, image->width * image->height * channels);
    return g_steal_pointer(&image);
}

void image_free(Image *image) {
    if (image)
        g_free(image->pixels);
    g_free(image);
}

bool image_size(const uint8_t *data, size_t size, ImageSize *found, GError **error) {
    if (media_format_of(data, size) == &image_svg) {
        *found = svg_size(data, size);
        return true;
    }
    Stored stored = {.size_only = true};
    if (!read_stored(data, size, &stored, error))
        return false;
    const double width = stored.image.width, height = stored.image.height;
    *found = swaps_sides(stored.orientation) ? (ImageSize){height, width} : (ImageSize){width, height};
    return true;
}
