/* Ogg (RFC 3533) with Vorbis or Opus. The second packet holds the comments, so the pages of the headers are
 * written anew, and all later ones are renumbered. */
#include "media/media_bytes.h"

enum {
    FLAGS_AT = 5,
    SERIAL_AT = 14,
    NUMBER_AT = 18,
    CHECKSUM_AT = 22,
    SEGMENTS_AT = 26,
    HEADER = 27,
    FULL = 255,
    LAST_PAGE = 4
};

typedef struct {
    GString *out;
    const uint8_t *first_page;
    uint32_t pages;
    uint32_t table[256];
} Writer;

/* Ogg's CRC-32 runs in the opposite bit order to zlib's, and takes its own field for zeros. */
static uint32_t checksum(const Writer *writer, const uint8_t *page, size_t length) {
    uint32_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum = sum << 8 ^ writer->table[sum >> 24 ^ (i >= CHECKSUM_AT && i < SEGMENTS_AT ? 0 : page[i])];
    return sum;
}

static void fill_table(Writer *writer) {
    for (uint32_t i = 0; i < G_N_ELEMENTS(writer->table); i++) {
        uint32_t sum = i << 24;
        for (int bit = 0; bit < 8; bit++)
            sum = sum << 1 ^ (sum >> 31 ? 0x04c11db7 : 0);
        writer->table[i] = sum;
    }
}

/* Gives the page that ends the output its number and checksum. */
static void seal_page(Writer *writer, size_t start) {
    uint8_t *page = (uint8_t *)writer->out->str + start;
    const uint32_t number = GUINT32_TO_LE(writer->pages++);
    memcpy(page + NUMBER_AT, &number, 4);
    const uint32_t sum = GUINT32_TO_LE(checksum(writer, page, writer->out->len - start));
    memcpy(page + CHECKSUM_AT, &sum, 4);
}

/* `length` is under FULL * FULL. */
static void put_packet(Writer *writer, const void *packet, size_t length) {
    const size_t start = writer->out->len;
    uint8_t header[HEADER] = {'O', 'g', 'g', 'S', [SEGMENTS_AT] = length / FULL + 1};
    memcpy(header + SERIAL_AT, writer->first_page + SERIAL_AT, 4);
    put(writer->out, header, HEADER);
    for (size_t i = 0; i <= length / FULL; i++)
        put_number(writer->out, MIN(FULL, length - i * FULL), 1, BIG);
    put(writer->out, packet, length);
    seal_page(writer, start);
}

static size_t body_start(const uint8_t *page) {
    return HEADER + page[SEGMENTS_AT];
}

/* 0 unless a whole page starts here. */
static size_t page_length(const uint8_t *page, size_t size) {
    if (size < HEADER || !STARTS_WITH(page, size, "OggS") || size < body_start(page))
        return 0;
    size_t length = body_start(page);
    for (size_t i = HEADER; i < body_start(page); i++)
        length += page[i];
    return length <= size ? length : 0;
}

/* Counts the packets that end on the page, and gathers the third: Vorbis's code books. */
static void read_headers(const uint8_t *page, size_t *packets, GString *books) {
    for (size_t i = HEADER, at = body_start(page); i < body_start(page); at += page[i++]) {
        if (*packets == 2)
            put(books, page + at, page[i]);
        *packets += page[i] < FULL;
    }
}

static void put_later_headers(Writer *writer, bool is_opus, const GString *books) {
    static const char opus[] = "OpusTags\0\0\0\0\0\0\0\0", vorbis[] = "\3vorbis\0\0\0\0\0\0\0\0\1";
    put_packet(writer, is_opus ? opus : vorbis, (is_opus ? sizeof opus : sizeof vorbis) - 1);
    if (!is_opus)
        put_packet(writer, books->str, books->len);
}

static bool recognises(const uint8_t *data, size_t size) {
    return STARTS_WITH(data, size, "OggS");
}

static bool clean(const uint8_t *data, size_t size, GString *out, GError **error) {
    if (!page_length(data, size))
        return cut_short(error);
    const size_t first = body_start(data);
    const bool is_opus = STARTS_WITH(data + first, size - first, "OpusHead");
    if (!is_opus && !STARTS_WITH(data + first, size - first, "\1vorbis"))
        return unplayable(error, "an Ogg stream other than Vorbis or Opus");
    Writer writer = {.out = out, .first_page = data};
    fill_table(&writer);
    g_autoptr(GString) books = g_string_new(NULL);
    const size_t headers = is_opus ? 2 : 3;
    size_t packets = 0, at = 0;
    bool has_sound = false, ended = false;
    for (size_t length; (length = page_length(data + at, size - at)); at += length) {
        const uint8_t *page = data + at;
        if (ended || memcmp(page + SERIAL_AT, data + SERIAL_AT, 4) != 0)
            return unplayable(error, "several Ogg streams");
        if (checksum(&writer, page, length) != number_at(page + CHECKSUM_AT, 4, LITTLE))
            return damaged(error, "a checksum is wrong");
        ended = page[FLAGS_AT] & LAST_PAGE;
        has_sound = packets == headers;
        if (at == 0 || has_sound) {
            put(out, page, length);
            seal_page(&writer, out->len - length);
        }
        if (has_sound)
            continue;
        read_headers(page, &packets, books);
        if (packets > (at == 0 ? 1 : headers) || books->len >= (size_t)FULL * FULL)
            return damaged(error, "its headers are not standard Ogg");
        if (packets == headers)
            put_later_headers(&writer, is_opus, books);
    }
    if (at < size && !ended) /* some recorders never mark the last page */
        return cut_short(error);
    return has_sound || nothing_to_play(error);
}

const MediaFormat sound_ogg = {"ogg", "audio/ogg", recognises, clean};
