/* Pixels as a PNG or JPEG file. Thread-safe. */
#pragma once
#include "media/image_decode.h"

GBytes *image_encode(const Image *image);
/* `quality` is from 1 to 100. Neither side may be over 65,500 pixels. */
GBytes *image_encode_jpeg(const Image *image, int quality);

/* The file appears whole or not at all. */
G_GNUC_WARN_UNUSED_RESULT bool image_write_png(const Image *image, const char *path, GError **error);
/* The same for one of many new files, without waiting for the disk, which would take longer than making it.
 */
G_GNUC_WARN_UNUSED_RESULT bool image_write_encoded(GBytes *png, const char *path, GError **error);
