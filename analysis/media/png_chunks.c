#include "media/png_chunks.h"

#include <libdeflate.h>

enum { CHUNK_FRAME = 12, STORED_BLOCK = 0xffff, STORED_HEADER = 5, MOST_RAW_BYTES = 64 << 20 };

void png_put_chunk(GString *out, const char *name, const void *body, size_t length) {
    put_number(out, length, 4, BIG);
    const size_t start = out->len;
    put(out, name, 4);
    put(out, body, length);
    put_number(out, libdeflate_crc32(0, out->str + start, out->len - start), 4, BIG);
}

/* From the body of IHDR. Interlacing makes under twice the rows, each with a filter byte and some padding. */
static double most_raw_bytes(const uint8_t *header) {
    static const int channels[8] = {1, 0, 3, 1, 2, 0, 4};
    const double bits = (double)number_at(header, 4, BIG) * header[8] * channels[header[9] % 8];
    return (bits / 8 + 5) * number_at(header + 4, 4, BIG) + 16;
}

/* Joins the bodies of the IDAT chunks, and returns where the first of them starts; or 0. */
static size_t gather_pixels(const uint8_t *data, size_t size, GString *packed) {
    size_t first = 0;
    for (size_t at = sizeof PNG_SIGNATURE - 1, length; size - at >= CHUNK_FRAME; at += length + CHUNK_FRAME) {
        length = number_at(data + at, 4, BIG);
        const uint8_t *name = data + at + 4;
        if (length > size - at - CHUNK_FRAME)
            return 0;
        if (chunk_is(name, "IDAT ")) {
            if (libdeflate_crc32(0, name, length + 4) != number_at(name + 4 + length, 4, BIG))
                return 0;
            first = first ? first : at;
            put(packed, name + 4, length);
        } else if (first) {
            break;
        }
    }
    return first;
}

GString *png_uncompressed(const uint8_t *data, size_t size) {
    static const char start[] = PNG_SIGNATURE "\0\0\0\rIHDR";
    g_autoptr(GString) packed = g_string_sized_new(size);
    const size_t first = STARTS_WITH(data, size, start) ? gather_pixels(data, size, packed) : 0;
    if (!first || most_raw_bytes(data + sizeof start - 1) > MOST_RAW_BYTES)
        return NULL;

    /* The pixels are inflated a little ahead of their place, and moved back as each block gets its header. */
    const size_t room = (size_t)most_raw_bytes(data + sizeof start - 1);
    const size_t ahead = first + 10 + (room / STORED_BLOCK + 1) * STORED_HEADER;
    g_autoptr(GString) out = g_string_sized_new(ahead + room + 8);
    char *raw = out->str + ahead;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    size_t left = 0;
    const bool inflated =
        inflater && !libdeflate_zlib_decompress(inflater, packed->str, packed->len, raw, room, &left);
    libdeflate_free_decompressor(inflater);
    if (!inflated || !left)
        return NULL;
    const uint32_t adler = libdeflate_adler32(1, raw, left);
    put(out, data, first);
    put_number(out, 2 + (left + STORED_BLOCK - 1) / STORED_BLOCK * STORED_HEADER + left + 4, 4, BIG);
    put(out, "IDAT" ZLIB_HEADER, 6);
    for (size_t count; left > 0; left -= count, raw += count) {
        count = MIN(left, STORED_BLOCK);
        const uint8_t header[STORED_HEADER] = {count == left, count, count >> 8, ~count, ~count >> 8};
        memcpy(out->str + out->len, header, STORED_HEADER);
        memmove(out->str + out->len + STORED_HEADER, raw, count);
        out->len += STORED_HEADER + count;
    }
    put_number(out, adler, 4, BIG);
    put_number(out, 0, 4, BIG);
    return g_steal_pointer(&out);
}
