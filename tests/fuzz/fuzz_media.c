/* Images, sound and video: their metadata taken out, their sizes read and their pixels decoded. */
#include "harness.h"

#include "media/image_decode.h"
#include "media/media_bytes.h"

#include <zlib.h>

enum { MAX_DECODED_PIXELS = 1 << 16 };

static void mend_png(uint8_t *data, size_t size) {
    for (size_t at = 8, length; at + 12 <= size; at += length + 12) {
        if ((length = number_at(data + at, 4, BIG)) > size - at - 12)
            return;
        const uint32_t sum = GUINT32_TO_BE(crc32_z(0, data + at + 4, length + 4));
        memcpy(data + at + 8 + length, &sum, 4);
    }
}

static void mend_ogg(uint8_t *page, size_t size) {
    enum { CHECKSUM_AT = 22, HEADER = 27 };
    for (size_t length; size >= HEADER && size >= (length = HEADER + page[HEADER - 1]); size -= length) {
        for (size_t i = 0; i < page[HEADER - 1]; i++)
            length += page[HEADER + i];
        if (length > size)
            return;
        memset(page + CHECKSUM_AT, 0, 4);
        uint32_t sum = 0;
        for (size_t bit = 0; bit < 8 * length; bit++)
            sum = sum << 1 ^ ((sum >> 31 ^ page[bit / 8] >> (7 - bit % 8)) & 1 ? 0x04c11db7 : 0);
        sum = GUINT32_TO_LE(sum);
        memcpy(page + CHECKSUM_AT, &sum, 4);
        page += length;
    }
}

static void decode(const uint8_t *data, size_t size) {
    GError *error = NULL;
    ImageSize sides;
    if (!outcome(image_size(data, size, &sides, &error), &error) ||
        sides.width * sides.height > MAX_DECODED_PIXELS)
        return;
    static const ImageChannels channels[] = {IMAGE_OWN_COLOURS, IMAGE_GREY, IMAGE_RGB};
    g_autoptr(Image) image = image_decode_reduced(data, size, channels[size % 3], size % 2 * 4, &error);
    outcome(image, &error);
}

static void read_file(const uint8_t *data, size_t size) {
    const MediaFormat *format = media_format_of(data, size);
    if (!format)
        return;
    GError *error = NULL;
    g_autoptr(GString) clean = g_string_new(NULL);
    outcome(format->clean(data, size, clean, &error), &error);
    if (g_str_has_prefix(format->media_type, "image/"))
        decode(data, size);
}

void fuzz_one(const uint8_t *data, size_t size) {
    read_file(data, size);
    /* A change would seldom get past these two formats' checksums. */
    g_autofree uint8_t *mended = g_memdup2(data, size);
    if (STARTS_WITH(data, size, "\x89PNG"))
        mend_png(mended, size);
    else if (STARTS_WITH(data, size, "OggS"))
        mend_ogg(mended, size);
    else
        return;
    read_file(mended, size);
}
