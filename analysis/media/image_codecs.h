/* What image_decode.c needs from each format, and shares with the cleaners. */
#pragma once
#include "media/image_decode.h"

typedef struct {
    Image image;       /* as stored. Channels: 1 grey, 2 grey and alpha, 3 RGB, 4 RGB and alpha */
    int orientation;   /* as in EXIF; below 2 if upright */
    bool size_only;    /* set by the caller */
    size_t enough;     /* set by the caller: a longer side that will do, or 0 for the full size */
    bool grey_will_do; /* set by the caller: a JPEG then leaves its colours undecoded */
} Stored;

/* Each fills a zeroed `stored`. The caller frees its pixels, after a failure too. */
bool codec_read_png(const uint8_t *data, size_t size, Stored *stored, GError **error);
bool codec_read_jpeg(const uint8_t *data, size_t size, Stored *stored, GError **error);
bool codec_read_gif(const uint8_t *data, size_t size, Stored *stored, GError **error);
bool codec_read_webp(const uint8_t *data, size_t size, Stored *stored, GError **error);

/* Calls on_root(parser, name, attributes) for an XML file's first tag; `user` is the parser's user data. */
void svg_read_root(const uint8_t *data, size_t size, void (*on_root)(void *, const char *, const char **),
                   void *user);
/* Of a recognised SVG. */
ImageSize svg_size(const uint8_t *data, size_t size);

#define EXIF_PREFIX "Exif\0\0"
/* From 2 to 8, or 0 if the picture needs no turning. `tiff` is what follows the prefix. */
int exif_orientation(const uint8_t *tiff, size_t size);
