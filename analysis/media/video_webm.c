/* WebM (RFC 8794 and 9559). Its indexes hold positions in the file, so nothing moves: an element that playing
 * does not need becomes a Void one of the same length. */
#include "media/media_bytes.h"

enum { SEGMENT = 0x18538067, CLUSTER = 0x1f43b675, CODEC = 0x86, VOID = 0xec };

/* Segment, Info, Tracks, TrackEntry, Cluster. Their children are simply the elements that come next. */
static const uint32_t containers[] = {SEGMENT, 0x1549a966, 0x1654ae6b, 0xae, CLUSTER, 0};

// clang-format off
static const uint32_t needed[] = {
    0x1a45dfa3, 0x114d9b74, 0x1c53bb6b, /* EBML, SeekHead, Cues */
    0x2ad7b1, 0x4489, 0x4d80, 0x5741,   /* TimestampScale, Duration, and the mandatory MuxingApp and WritingApp */
    0xd7, 0x73c5, 0x83,                 /* TrackNumber, TrackUID, TrackType */
    0xb9, 0x88, 0x9c, 0x23e383, 0x55ee, /* FlagEnabled, FlagDefault, FlagLacing, DefaultDuration, MaxBlockAdditionID */
    CODEC, 0x63a2, 0x56aa, 0x56bb,      /* CodecPrivate, CodecDelay, SeekPreRoll */
    0xe0, 0xe1, 0x6d80, 0x41e4,         /* Video, Audio, ContentEncodings, BlockAdditionMapping */
    0xe7, 0xa3, 0xa0, 0,                /* Timestamp, SimpleBlock, BlockGroup */
};
// clang-format on

static bool is_among(uint32_t id, const uint32_t *ids) {
    while (*ids && *ids != id)
        ids++;
    return *ids;
}

typedef struct {
    uint32_t id;
    size_t body, end, next;
} Element;

/* A number's leading zeros tell its width; over 8 is invalid. */
static size_t width_of(uint8_t first) {
    return first ? 9 - g_bit_storage(first) : 9;
}

static bool read_element(const uint8_t *data, size_t size, size_t at, Element *element) {
    const size_t id_width = at < size ? width_of(data[at]) : 9, length_at = at + id_width;
    if (id_width > 4 || length_at >= size)
        return false;
    const size_t width = width_of(data[length_at]), body = length_at + width;
    if (width > 8 || body > size)
        return false;
    uint64_t length = data[length_at] & (0xffU >> width);
    for (size_t i = 1; i < width; i++)
        length = length << 8 | data[length_at + i];
    const uint32_t id = number_at(data + at, (int)id_width, BIG);
    const bool opens = is_among(id, containers);
    if (opens && length == (UINT64_C(1) << 7 * width) - 1) /* unknown, as a recorder writes it */
        length = size - body;
    *element = (Element){id, body, body + length, opens ? body : body + length};
    return length <= size - body;
}

static void put_void(GString *out, size_t length) {
    const size_t start = out->len;
    put_number(out, VOID, 1, BIG);
    if (length < 0x80) {
        put_number(out, 0x80 | (length - 2), 1, BIG);
    } else {
        put_number(out, 1U << 24, 4, BIG); /* a length of eight bytes */
        put_number(out, length - 9, 4, BIG);
    }
    const size_t body = out->len;
    memset(g_string_set_size(out, start + length)->str + body, 0, start + length - body);
}

static bool check_codec(const uint8_t *name, size_t length, GError **error) {
    g_autofree char *codec =
        g_utf8_make_valid((const char *)name, (gssize)strnlen((const char *)name, MIN(length, 40)));
    g_autofree char *what = g_strdup_printf("a WebM or Matroska track coded as \"%s\"", codec);
    return g_strv_contains((const char *[]){"V_VP8", "V_VP9", "V_AV1", "A_OPUS", "A_VORBIS", NULL}, codec) ||
           unplayable(error, what);
}

static bool clean(const uint8_t *data, size_t size, GString *out, GError **error) {
    bool has_codec = false, has_cluster = false;
    Element element;
    for (size_t at = 0; at < size; at = element.next) {
        if (!read_element(data, size, at, &element))
            return cut_short(error);
        if (element.id == SEGMENT)
            size = element.end;
        if (element.id == CODEC && !check_codec(data + element.body, element.end - element.body, error))
            return false;
        has_codec |= element.id == CODEC;
        has_cluster |= element.id == CLUSTER;
        if (is_among(element.id, containers) || is_among(element.id, needed))
            put(out, data + at, element.next - at);
        else
            put_void(out, element.next - at);
    }
    return (has_codec && has_cluster) || nothing_to_play(error);
}

static bool is_webm(const uint8_t *data, size_t size) {
    return STARTS_WITH(data, size, "\x1a\x45\xdf\xa3");
}

static bool has_video(const uint8_t *data, size_t size) {
    Element element;
    for (size_t at = 0; is_webm(data, size) && read_element(data, size, at, &element); at = element.next)
        if (element.id == CODEC && STARTS_WITH(data + element.body, element.end - element.body, "V_"))
            return true;
    return false;
}

const MediaFormat video_webm = {"webm", "video/webm", has_video, clean};
const MediaFormat sound_webm = {"weba", "audio/webm", is_webm, clean};
