/* A PNG file as chunks of length, name, body and checksum. */
#pragma once
#include "media/media_bytes.h"

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
#define ZLIB_HEADER "\x78\x01"

void png_put_chunk(GString *out, const char *name, const void *body, size_t length);

/* The same picture with its pixels no longer compressed, and no valid checksum on their chunk. libdeflate and
 * libpng together read a file like this sooner than libpng reads the original. NULL for a very large picture,
 * and for any fault, which libpng will then name. */
GString *png_uncompressed(const uint8_t *data, size_t size);
