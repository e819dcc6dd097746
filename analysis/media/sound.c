/* Cleaners for WAV, FLAC and MP3. */
#include "media/media_bytes.h"

/* WAV: RIFF chunks, of which the format and the samples are kept. */

enum { WAV_PCM = 1, WAV_FLOAT = 3, WAV_EXTENSIBLE = 0xfffe };
/* Programs that write to a pipe state a length of this or more. */
#define WAV_UNKNOWN_LENGTH 0x7fff0000U

static bool wav_recognises(const uint8_t *data, size_t size) {
    return size >= 12 && STARTS_WITH(data, size, "RIFF") && chunk_is(data + 8, "WAVE ");
}

static bool wav_plays(const uint8_t *format, size_t length) {
    uint32_t coding = number_at(format, 2, LITTLE);
    if (coding == WAV_EXTENSIBLE && length >= 40)
        coding = number_at(format + 24, 2, LITTLE);
    return (coding == WAV_PCM || coding == WAV_FLOAT) && number_at(format + 14, 2, LITTLE) <= 32;
}

static bool wav_clean(const uint8_t *data, size_t size, GString *out, GError **error) {
    put(out, "WAVE", 4);
    bool has_format = false;
    for (size_t at = 12; at + 8 <= size;) {
        const uint8_t *name = data + at, *body = name + 8;
        size_t length = number_at(name + 4, 4, LITTLE);
        if (chunk_is(name, "data ") && length >= WAV_UNKNOWN_LENGTH)
            length = size - at - 8;
        if (length > size - at - 8)
            break;
        if (chunk_is(name, "fmt  ") && length >= 16) {
            if (!wav_plays(body, length))
                return unplayable(error, "compressed or 64-bit WAV sound");
            riff_put_chunk(out, name, body, length);
            has_format = true;
        } else if (chunk_is(name, "data ")) {
            riff_put_chunk(out, name, body, length);
            riff_wrap(out);
            return (has_format && length > 0) || nothing_to_play(error);
        }
        at += 8 + length + length % 2;
    }
    return cut_short(error);
}

const MediaFormat sound_wav = {"wav", "audio/wav", wav_recognises, wav_clean};

/* ID3 and APE tags, which stand around the sound. */

/* Goes past ID3v2 tags and the zeros that pad them. */
static size_t after_tags(const uint8_t *data, size_t size, size_t at) {
    while (at + 10 <= size && STARTS_WITH(data + at, size - at, "ID3")) {
        size_t length = 0;
        for (size_t i = 6; i < 10; i++)
            length = length << 7 | (data[at + i] & 0x7f);
        at += length + (data[at + 5] & 0x10 ? 20 : 10); /* it may have a footer */
        while (at < size && data[at] == 0)
            at++;
    }
    return MIN(at, size);
}

static size_t before_end_tags(const uint8_t *data, size_t size) {
    if (size >= 128 && STARTS_WITH(data + size - 128, 128, "TAG"))
        size -= 128;
    if (size >= 32 && STARTS_WITH(data + size - 32, 32, "APETAGEX")) {
        const size_t length =
            (size_t)number_at(data + size - 20, 4, LITTLE) + (data[size - 9] & 0x80 ? 32 : 0);
        size -= MIN(length, size);
    }
    return size;
}

/* FLAC: blocks of metadata, of which only the first describes the sound, and then frames. */

enum { FLAC_LAST_BLOCK = 0x80, FLAC_INFO_LENGTH = 34 };

static bool flac_recognises(const uint8_t *data, size_t size) {
    const size_t at = after_tags(data, size, 0);
    return STARTS_WITH(data + at, size - at, "fLaC");
}

static bool flac_clean(const uint8_t *data, size_t size, GString *out, GError **error) {
    const size_t info = after_tags(data, size, 0) + 4, end = before_end_tags(data, size);
    size_t at = info;
    for (bool last = false; !last; at += 4 + number_at(data + at + 1, 3, BIG)) {
        if (at + 4 > end)
            return cut_short(error);
        last = data[at] & FLAC_LAST_BLOCK;
    }
    if (at + 2 > end)
        return cut_short(error);
    if ((number_at(data + info, 4, BIG) & 0x7fffffff) != FLAC_INFO_LENGTH ||
        number_at(data + at, 2, BIG) >> 1 != 0x7ffc)
        return damaged(error, "part of it is not FLAC");
    put(out, "fLaC", 4);
    put_number(out, FLAC_LAST_BLOCK, 1, BIG);
    put(out, data + info + 1, 3 + FLAC_INFO_LENGTH);
    put(out, data + at, end - at);
    return true;
}

const MediaFormat sound_flac = {"flac", "audio/flac", flac_recognises, flac_clean};

/* MP3: frames, whose headers imply their lengths (ISO 11172-3 and 13818-3). Whatever lies between them goes.
 */

/* 0 unless a whole Layer III frame starts here. */
static size_t mp3_frame_length(const uint8_t *data, size_t size) {
    static const int kilobits[2][16] = {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
                                        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
    static const int hertz[4][4] = {{11025, 12000, 8000}, {0}, {22050, 24000, 16000}, {44100, 48000, 32000}};
    if (size < 4 || data[0] != 0xff || (data[1] & 0xe6) != 0xe2)
        return 0;
    const int version = data[1] >> 3 & 3, rate = hertz[version][data[2] >> 2 & 3],
              bits = 1000 * kilobits[version == 3][data[2] >> 4];
    if (!rate || !bits)
        return 0;
    const size_t length = (version == 3 ? 144 : 72) * bits / rate + (data[2] >> 1 & 1);
    return length <= size ? length : 0;
}

/* Other data, such as a cover picture, can look like one frame but not like three in a row. */
static bool mp3_starts(const uint8_t *data, size_t size) {
    for (size_t frames = 0, at = 0; frames < 3; frames++) {
        const size_t length = mp3_frame_length(data + at, size - at);
        if (!length)
            return false;
        at += length;
    }
    return true;
}

static bool mp3_recognises(const uint8_t *data, size_t size) {
    enum { MAX_LEAD = 2048 }; /* a file that was cut from a longer one starts within a frame */
    const size_t start = after_tags(data, size, 0);
    for (size_t at = start; at < MIN(size, start + MAX_LEAD); at++)
        if (mp3_starts(data + at, size - at))
            return true;
    return false;
}

static bool mp3_clean(const uint8_t *data, size_t size, GString *out, GError **error) {
    const size_t end = before_end_tags(data, size);
    for (size_t at = 0; (at = after_tags(data, end, at)) < end;) {
        if (!mp3_starts(data + at, end - at)) {
            at++;
            continue;
        }
        for (size_t length; (length = mp3_frame_length(data + at, end - at)); at += length)
            put(out, data + at, length);
    }
    return out->len > 0 || nothing_to_play(error);
}

const MediaFormat sound_mp3 = {"mp3", "audio/mpeg", mp3_recognises, mp3_clean};
