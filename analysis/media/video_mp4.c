/* MP4, M4A and QuickTime (ISO 14496-12). Their tables hold positions in the file, so nothing moves: the copy
 * starts as zeros, and gets the boxes and samples that playing needs. Every other box becomes an empty `free`
 * one. */
#include "media/media_bytes.h"

#define CONTAINERS "moov trak edts mdia minf stbl mvex moof traf "
#define NEEDED                                                                                               \
    "ftyp mvhd tkhd elst mdhd hdlr vmhd smhd dinf stsd stts ctts cslg stss stps sdtp stsc stsz stco co64 "   \
    "sgpd sbgp mehd trex mfhd tfhd tfdt trun sidx mfra "
#define CODECS "avc1 avc3 vp09 av01 mp4a .mp3 Opus fLaC "

enum { MAX_DEPTH = 8, HANDLER_NAME_AT = 24, H264_HIGH_PROFILE = 100 };

/* `start` is NULL if there is no such box, which then has no children either. */
typedef struct {
    const uint8_t *start, *body;
    size_t size; /* of the body */
} Box;

static uint64_t long_at(const uint8_t *at) {
    return (uint64_t)number_at(at, 4, BIG) << 32 | number_at(at + 4, 4, BIG);
}

static bool box_is(Box box, const char *names) {
    return chunk_is(box.start + 4, names);
}

/* Takes the first whole box off `rest`. */
static bool take_box(Box *rest, Box *box) {
    if (rest->size < 8)
        return false;
    const uint32_t stated = number_at(rest->body, 4, BIG);
    const size_t header = stated == 1 ? 16 : 8;
    if (rest->size < header)
        return false;
    const uint64_t length = stated == 0 ? rest->size : stated == 1 ? long_at(rest->body + 8) : stated;
    if (length < header || length > rest->size)
        return false;
    *box = (Box){rest->body, rest->body + header, length - header};
    rest->body += length;
    rest->size -= length;
    return true;
}

static Box child(Box parent, const char *names) {
    for (Box box; take_box(&parent, &box);)
        if (box_is(box, names))
            return box;
    return (Box){0};
}

static bool is_track_of(Box box, const char *handlers) {
    const Box handler = child(child(box, "mdia "), "hdlr ");
    return box_is(box, "trak ") && handler.size >= 12 && chunk_is(handler.body + 8, handlers);
}

typedef struct {
    const uint8_t *data;
    size_t size, copied; /* bytes of samples */
    uint8_t *out;
    bool fragmented;
} Copy;

static uint8_t *copy_of(const Copy *copy, const uint8_t *at) {
    return copy->out + (at - copy->data);
}

static bool check_codec(Box descriptions, GError **error) {
    if (descriptions.size < 16)
        return damaged(error, "a track is not described");
    const uint8_t *codec = descriptions.body + 12,
                  *settings = memmem(descriptions.body, descriptions.size - 2, "avcC", 4);
    if (chunk_is(codec, "hvc1 hev1 dvh1 "))
        return unplayable(error, "HEVC (H.265) video");
    if (settings && settings[5] > H264_HIGH_PROFILE)
        return unplayable(error, "10-bit, 4:2:2 or 4:4:4 H.264 video");
    g_autofree char *what = g_strdup_printf("a track coded as \"%.4s\"", codec);
    return chunk_is(codec, CODECS) ||
           unplayable(error, g_str_is_ascii(what) ? what : "an unknown kind of track");
}

/* How many entries of that width a table has after its count, which ends at `start`. 0 if they do not fit. */
static size_t entries(Box table, size_t start, size_t width) {
    const size_t count = table.size >= start ? number_at(table.body + start - 4, 4, BIG) : 0;
    return count && count <= (table.size - start) / width ? count : 0;
}

/* Samples lie in chunks: stco says where each is, stsc how many samples it has, and stsz how long they are.
 */
static bool copy_samples(Copy *copy, Box tables, GError **error) {
    const Box places = child(tables, "stco co64 "), runs = child(tables, "stsc "),
              sizes = child(tables, "stsz ");
    if (!places.start || sizes.size < 12)
        return damaged(error, "a track has no index");
    const size_t width = box_is(places, "co64 ") ? 8 : 4, run_count = entries(runs, 8, 12),
                 each = number_at(sizes.body + 4, 4, BIG), listed = each ? 0 : entries(sizes, 12, 4);
    for (size_t chunk = 0, run = 0, sample = 0; run_count && chunk < entries(places, 8, width); chunk++) {
        while (run + 1 < run_count && number_at(runs.body + 8 + 12 * (run + 1), 4, BIG) <= chunk + 1)
            run++;
        const size_t samples = number_at(runs.body + 12 + 12 * run, 4, BIG);
        uint64_t length = samples * each;
        for (const size_t end = MIN(sample + samples, listed); sample < end; sample++)
            length += number_at(sizes.body + 12 + 4 * sample, 4, BIG);
        const uint8_t *place = places.body + 8 + width * chunk;
        const uint64_t at = width == 8 ? long_at(place) : number_at(place, 4, BIG);
        if (at > copy->size || length > copy->size - MAX(at, copy->copied))
            return cut_short(error);
        memcpy(copy->out + at, copy->data + at, length);
        copy->copied += length;
    }
    return true;
}

static void copy_needed(const Copy *copy, Box box) {
    uint8_t *body = copy_of(copy, box.body);
    memcpy(body, box.body, box_is(box, "hdlr ") ? MIN(box.size, HANDLER_NAME_AT) : box.size);
    if (box_is(box, "mvhd tkhd mdhd ") && box.size >= 20)
        memset(body + 4, 0, body[0] == 1 ? 16 : 8); /* when it was made and changed */
}

// NOLINTNEXTLINE(misc-no-recursion): to MAX_DEPTH
static bool copy_boxes(Copy *copy, Box rest, int depth, GError **error) {
    for (Box box; take_box(&rest, &box);) {
        memcpy(copy_of(copy, box.start), box.start, box.body - box.start);
        const bool other_track = box_is(box, "trak ") && !is_track_of(box, "vide soun ");
        if (other_track && copy->fragmented) /* its samples could not be told from the rest */
            return unplayable(error, "a track of text or data in a fragmented MP4");
        if (box_is(box, "stbl ") &&
            !(check_codec(child(box, "stsd "), error) && copy_samples(copy, box, error)))
            return false;
        if (box_is(box, CONTAINERS) && !other_track && depth < MAX_DEPTH) {
            if (!copy_boxes(copy, box, depth + 1, error))
                return false;
        } else if (box_is(box, NEEDED) || (box_is(box, "mdat ") && copy->fragmented)) {
            copy_needed(copy, box);
        } else if (!box_is(box, "mdat ")) {
            memcpy(copy_of(copy, box.start + 4), "free", 4); // NOLINT(bugprone-not-null-terminated-result)
        }
    }
    /* Phones put data of their own after the last box. */
    return rest.size < 8 || !chunk_is(rest.body + 4, "mdat " CONTAINERS) || cut_short(error);
}

static bool clean(const uint8_t *data, size_t size, GString *out, GError **error) {
    const Box file = {data, data, size};
    Copy copy = {data, size, .out = memset(g_string_set_size(out, size)->str, 0, size),
                 .fragmented = child(file, "moof ").start};
    return copy_boxes(&copy, file, 0, error) &&
           (copy.copied > 0 || copy.fragmented || nothing_to_play(error));
}

static bool has_track_of(const uint8_t *data, size_t size, const char *handler) {
    Box movie = child((Box){data, data, size}, "moov ");
    for (Box box; take_box(&movie, &box);)
        if (is_track_of(box, handler))
            return true;
    return false;
}

static bool has_video(const uint8_t *data, size_t size) {
    return has_track_of(data, size, "vide ");
}

static bool has_sound(const uint8_t *data, size_t size) {
    return has_track_of(data, size, "soun ");
}

const MediaFormat video_mp4 = {"mp4", "video/mp4", has_video, clean};
const MediaFormat sound_mp4 = {"m4a", "audio/mp4", has_sound, clean};
