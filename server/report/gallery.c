#include "report/gallery.h"

#include "media/image_encode.h"
#include "media/media_format.h"
#include "media/thumbnail.h"

enum {
    BATCH = 32,
    BATCH_BYTES = 128 << 20,
    JPEG_QUALITY = 82,
    PIXELS_IN_ALL = 16 << 20,
    MIN_SIDE = 48,
    MAX_SIDE = 192,
    PIXELS_PER_BYTE = 2, /* a file that is no larger than this allows is worth keeping as it is, */
    KEPT_SIDES = 4,      /* unless it would cost a browser too much memory */
    SVG_ALLOWANCE = 8,   /* these cannot be shrunk */
};

typedef struct {
    char *name;
    GBytes *file;
    char *address;
} Waiting;

struct Gallery {
    size_t side, count, bytes;
    Waiting waiting[BATCH];
    json_t *pictures;
};

Gallery *gallery_new(size_t expected) {
    Gallery *gallery = g_new0(Gallery, 1);
    const size_t side = (size_t)sqrt(PIXELS_IN_ALL / (double)MAX(expected, 1));
    gallery->side = CLAMP(side, MIN_SIDE, MAX_SIDE);
    gallery->pictures = json_object();
    return gallery;
}

static char *data_address(const MediaFormat *format, GBytes *file) {
    g_autofree char *text = g_base64_encode(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    return g_strconcat("data:", format->media_type, ";base64,", text, NULL);
}

/* PNG or JPEG, since drawing programs read no other in a downloaded SVG. */
static char *thumbnail(GBytes *file, size_t side) {
    size_t size;
    const uint8_t *data = g_bytes_get_data(file, &size);
    const MediaFormat *format = media_format_of(data, size);
    const size_t small = side * side / PIXELS_PER_BYTE;
    if (format == &image_svg)
        return size <= SVG_ALLOWANCE * small ? data_address(format, file) : NULL;
    ImageSize whole;
    if (!format || !g_str_has_prefix(format->media_type, "image/") || !image_size(data, size, &whole, NULL))
        return NULL;
    const double scale = MIN((double)side / MAX(whole.width, whole.height), 1);
    if ((format == &image_png || format == &image_jpeg) && size <= small && scale * KEPT_SIDES >= 1)
        return data_address(format, file);

    g_autoptr(Image) copy = thumbnail_pixels(data, size, IMAGE_OWN_COLOURS, side, NULL);
    if (!copy)
        return NULL;
    g_autoptr(GBytes) png = image_encode(copy);
    if (g_bytes_get_size(png) <= small)
        return data_address(&image_png, png);
    g_autoptr(GBytes) jpeg = image_encode_jpeg(copy, JPEG_QUALITY);
    return data_address(&image_jpeg, jpeg);
}

static void flush(Gallery *gallery) {
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < gallery->count; i++)
        gallery->waiting[i].address = thumbnail(gallery->waiting[i].file, gallery->side);
    for (Waiting *next = gallery->waiting; next < gallery->waiting + gallery->count; next++) {
        if (next->address)
            json_object_set_new(gallery->pictures, next->name, json_string(next->address));
        g_free(next->name);
        g_free(next->address);
        g_bytes_unref(next->file);
    }
    gallery->count = gallery->bytes = 0;
}

void gallery_add(Gallery *gallery, const char *name, GBytes *file) {
    gallery->waiting[gallery->count++] = (Waiting){g_strdup(name), .file = g_bytes_ref(file)};
    gallery->bytes += g_bytes_get_size(file);
    if (gallery->count == BATCH || gallery->bytes > BATCH_BYTES)
        flush(gallery);
}

json_t *gallery_pictures(Gallery *gallery) {
    flush(gallery);
    return gallery->pictures;
}

void gallery_free(Gallery *gallery) {
    if (!gallery)
        return;
    json_decref(gallery_pictures(gallery));
    g_free(gallery);
}
