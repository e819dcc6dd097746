/* Cleaners for PNG, JPEG, GIF and WebP. */
#include "media/image_codecs.h"
#include "media/png_chunks.h"

#include <libdeflate.h>

static bool no_picture(GError **error) {
    return damaged(error, "it holds no picture");
}

/* EXIF: browsers turn a picture as its orientation tag says, so that one tag is written anew. */

typedef struct {
    uint8_t bytes[26];
} Exif;

int exif_orientation(const uint8_t *tiff, size_t size) {
    if (size < 8 || !(STARTS_WITH(tiff, size, "II*\0") || STARTS_WITH(tiff, size, "MM\0*")))
        return 0;
    const ByteOrder order = tiff[0] == 'M' ? BIG : LITTLE;
    size_t at = number_at(tiff + 4, 4, order);
    if (at > size - 2)
        return 0;
    uint32_t tags = number_at(tiff + at, 2, order);
    for (at += 2; tags > 0 && size - at >= 12; tags--, at += 12) {
        const uint8_t *tag = tiff + at;
        if (number_at(tag, 2, order) != 0x112 || number_at(tag + 2, 2, order) != 3 /* SHORT */)
            continue;
        const uint32_t orientation = number_at(tag + 8, 2, order);
        return orientation >= 2 && orientation <= 8 ? (int)orientation : 0;
    }
    return 0;
}

/* False if the picture needs no turning. */
static bool exif_reduce(const uint8_t *tiff, size_t size, Exif *reduced) {
    const int orientation = exif_orientation(tiff, size);
    *reduced = (Exif){{'M', 'M', 0, '*', 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation}};
    return orientation != 0;
}

/* PNG: chunks of length, name, body and checksum. */

static bool png_recognises(const uint8_t *data, size_t size) {
    return STARTS_WITH(data, size, PNG_SIGNATURE);
}

static bool png_clean(const uint8_t *data, size_t size, GString *out, GError **error) {
    size_t at = sizeof PNG_SIGNATURE - 1;
    put(out, data, at);
    if (!STARTS_WITH(data + at, size - at, "\0\0\0\rIHDR"))
        return damaged(error, "it has no standard PNG header");
    for (bool has_pixels = false;;) {
        if (size - at < 12 || number_at(data + at, 4, BIG) > size - at - 12)
            return cut_short(error);
        const size_t length = number_at(data + at, 4, BIG);
        const uint8_t *name = data + at + 4, *body = name + 4;
        const bool intact = libdeflate_crc32(0, name, length + 4) == number_at(body + length, 4, BIG);
        Exif exif;
        if (chunk_is(name,
                     "IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP sBIT cICP mDCV cLLI acTL fcTL fdAT ")) {
            if (!intact)
                return damaged(error, "a checksum is wrong");
            put(out, data + at, length + 12);
        } else if (g_ascii_isupper(name[0])) {
            return damaged(error, "it depends on a part that is not standard PNG");
        } else if (intact && chunk_is(name, "eXIf ") && exif_reduce(body, length, &exif)) {
            png_put_chunk(out, "eXIf", &exif, sizeof exif);
        }
        has_pixels |= chunk_is(name, "IDAT ");
        if (chunk_is(name, "IEND "))
            return has_pixels || no_picture(error);
        at += length + 12;
    }
}

const MediaFormat image_png = {"png", "image/png", png_recognises, png_clean};

/* JPEG: segments of marker, length and body, with coded pixels after each start of scan. */

enum {
    SOF0 = 0xc0,
    SOF2 = 0xc2,
    DHT = 0xc4,
    SOF15 = 0xcf,
    RST0 = 0xd0,
    RST7 = 0xd7,
    EOI = 0xd9,
    SOS = 0xda,
    APP0 = 0xe0,
    APP1 = 0xe1,
    APP2 = 0xe2,
    APP14 = 0xee,
};

static bool jpeg_recognises(const uint8_t *data, size_t size) {
    return STARTS_WITH(data, size, "\xff\xd8\xff");
}

/* Where the next marker is, or `size`. Coded pixels hold 0xff only before 0 or a restart. */
static size_t jpeg_next_marker(const uint8_t *data, size_t size, size_t at) {
    for (const uint8_t *found; at + 1 < size && (found = memchr(data + at, 0xff, size - at - 1));) {
        if (found[1] != 0 && found[1] != 0xff && (found[1] < RST0 || found[1] > RST7))
            return found - data;
        at = found - data + 1;
    }
    return size;
}

static void jpeg_put_header(GString *out, uint8_t marker, size_t length) {
    put_number(out, 0xff00 | marker, 2, BIG);
    put_number(out, length + 2, 2, BIG);
}

static void jpeg_put_segment(GString *out, uint8_t marker, const uint8_t *body, size_t length) {
    const size_t prefix = sizeof EXIF_PREFIX - 1;
    Exif exif;
    if (marker < APP0 || (marker == APP2 && STARTS_WITH(body, length, "ICC_PROFILE\0")) ||
        (marker == APP14 && STARTS_WITH(body, length, "Adobe"))) {
        jpeg_put_header(out, marker, length);
        put(out, body, length);
    } else if (marker == APP0 && length >= 14 && STARTS_WITH(body, length, "JFIF\0")) {
        jpeg_put_header(out, marker, 14); /* it says that the colours are YCbCr */
        put(out, body, 12);
        put(out, "\0\0", 2); /* a thumbnail of no size */
    } else if (marker == APP1 && STARTS_WITH(body, length, EXIF_PREFIX) &&
               exif_reduce(body + prefix, length - prefix, &exif)) {
        jpeg_put_header(out, marker, prefix + sizeof exif);
        put(out, EXIF_PREFIX, prefix);
        put(out, &exif, sizeof exif);
    }
}

static bool jpeg_clean(const uint8_t *data, size_t size, GString *out, GError **error) {
    put(out, data, 2);
    bool has_frame = false, has_pixels = false;
    for (size_t at = 2; (at = jpeg_next_marker(data, size, at)) < size;) {
        const uint8_t marker = data[at + 1];
        if (marker == EOI) {
            put(out, data + at, 2);
            return (has_frame && has_pixels) || no_picture(error);
        }
        if (size - at < 4 || number_at(data + at + 2, 2, BIG) > size - at - 2)
            break;
        const size_t stated = number_at(data + at + 2, 2, BIG);
        if (marker < SOF0 || stated < 2)
            return damaged(error, "part of it is not JPEG");
        const uint8_t *body = data + at + 4;
        if (marker <= SOF15 && marker != DHT) {
            if (marker > SOF2 || stated < 3 || body[0] != 8)
                return tercet_fail(error, TERCET_ERROR_INPUT,
                                   "is a lossless, arithmetic-coded or 12-bit JPEG, which browsers cannot "
                                   "show; save it as an ordinary JPEG or a PNG");
            has_frame = true;
        }
        jpeg_put_segment(out, marker, body, stated - 2);
        at += 2 + stated;
        if (marker == SOS) {
            has_pixels = true;
            put(out, data + at, jpeg_next_marker(data, size, at) - at);
        }
    }
    return cut_short(error);
}

const MediaFormat image_jpeg = {"jpg", "image/jpeg", jpeg_recognises, jpeg_clean};

/* GIF: frames and extensions, each ending in a chain of blocks that state their lengths. */

static bool gif_recognises(const uint8_t *data, size_t size) {
    return STARTS_WITH(data, size, "GIF87a") || STARTS_WITH(data, size, "GIF89a");
}

static size_t gif_palette_size(uint8_t flags) {
    return flags & 0x80 ? 6U << (flags & 7) : 0;
}

/* A frame's delay and transparency, looping, or a colour profile. */
static bool gif_extension_matters(const uint8_t *at, size_t size) {
    return STARTS_WITH(at, size, "!\xf9") || STARTS_WITH(at, size, "!\xff\vNETSCAPE2.0") ||
           STARTS_WITH(at, size, "!\xff\vANIMEXTS1.0") || STARTS_WITH(at, size, "!\xff\vICCRGBG1012");
}

static bool gif_clean(const uint8_t *data, size_t size, GString *out, GError **error) {
    if (size < 13 || size < 13 + gif_palette_size(data[10]))
        return cut_short(error);
    size_t at = 13 + gif_palette_size(data[10]);
    put(out, data, at);
    bool has_pixels = false;
    while (at < size && data[at] != ';') { /* some programs leave out that last byte */
        const size_t start = at;
        const bool is_frame = data[at] == ',';
        if (!is_frame && data[at] != '!')
            return damaged(error, "part of it is not GIF");
        if (is_frame && size - at < 10)
            return cut_short(error);
        at += is_frame ? 11 + gif_palette_size(data[at + 9]) : 2;
        while (at < size && data[at])
            at += 1 + data[at];
        if (at++ >= size)
            return cut_short(error);
        if (is_frame || gif_extension_matters(data + start, at - start))
            put(out, data + start, at - start);
        has_pixels |= is_frame;
    }
    put(out, ";", 1);
    return has_pixels || no_picture(error);
}

const MediaFormat image_gif = {"gif", "image/gif", gif_recognises, gif_clean};

/* WebP: RIFF chunks of name, length and a body padded to an even length. */

enum { WEBP_FLAGS_AT = 20, WEBP_HAS_XMP = 4, WEBP_HAS_EXIF = 8 };

static bool webp_recognises(const uint8_t *data, size_t size) {
    return size >= 12 && STARTS_WITH(data, size, "RIFF") && chunk_is(data + 8, "WEBP ");
}

static bool webp_clean(const uint8_t *data, size_t size, GString *out, GError **error) {
    const size_t end = 8 + (size_t)number_at(data + 4, 4, LITTLE);
    if (end > size)
        return cut_short(error);
    put(out, "WEBP", 4);
    bool has_pixels = false, has_exif = false;
    for (size_t at = 12; at < end;) {
        if (end - at < 8 || number_at(data + at + 4, 4, LITTLE) > end - at - 8)
            return cut_short(error);
        const size_t length = number_at(data + at + 4, 4, LITTLE);
        const uint8_t *name = data + at, *body = name + 8;
        const size_t prefix = STARTS_WITH(body, length, EXIF_PREFIX) ? sizeof EXIF_PREFIX - 1 : 0;
        Exif exif;
        if (chunk_is(name, "VP8X VP8  VP8L ALPH ANIM ANMF ICCP ")) {
            riff_put_chunk(out, name, body, length);
        } else if (chunk_is(name, "EXIF ") && exif_reduce(body + prefix, length - prefix, &exif)) {
            riff_put_chunk(out, name, &exif, sizeof exif);
            has_exif = true;
        }
        has_pixels |= chunk_is(name, "VP8  VP8L ANMF ");
        at += 8 + length + length % 2;
    }
    riff_wrap(out);
    if (out->len > WEBP_FLAGS_AT && chunk_is((uint8_t *)out->str + 12, "VP8X "))
        out->str[WEBP_FLAGS_AT] &= ~(WEBP_HAS_XMP | (has_exif ? 0 : WEBP_HAS_EXIF));
    return has_pixels || no_picture(error);
}

const MediaFormat image_webp = {"webp", "image/webp", webp_recognises, webp_clean};
