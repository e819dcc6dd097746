/* What the cleaners of binary formats share. */
#pragma once
#include "media/media_format.h"

#define STARTS_WITH(data, size, literal)                                                                     \
    ((size) >= sizeof(literal) - 1 && memcmp(data, literal, sizeof(literal) - 1) == 0)

typedef enum { LITTLE, BIG } ByteOrder;

static inline uint32_t number_at(const uint8_t *at, int width, ByteOrder order) {
    uint32_t value = 0;
    for (int i = 0; i < width; i++)
        value = value << 8 | at[order == BIG ? i : width - 1 - i];
    return value;
}

static inline void put(GString *out, const void *bytes, size_t size) {
    g_string_append_len(out, bytes, (gssize)size);
}

static inline void put_number(GString *out, uint32_t value, int width, ByteOrder order) {
    for (int i = 0; i < width; i++)
        g_string_append_c(out, (char)(value >> 8 * (order == BIG ? width - 1 - i : i)));
}

/* `names` is four-letter chunk names, with a space after each. */
static inline bool chunk_is(const uint8_t *name, const char *names) {
    for (; *names; names += 5)
        if (memcmp(name, names, 4) == 0)
            return true;
    return false;
}

static inline void riff_put_chunk(GString *out, const void *name, const void *body, size_t length) {
    put(out, name, 4);
    put_number(out, length, 4, LITTLE);
    put(out, body, length);
    put(out, "", length % 2);
}

/* Puts the RIFF header before a form type and its chunks. */
static inline void riff_wrap(GString *out) {
    const uint32_t stated = GUINT32_TO_LE(out->len);
    g_string_prepend_len(out, (const char *)&stated, 4);
    g_string_prepend(out, "RIFF");
}

static inline bool damaged(GError **error, const char *cause) {
    return tercet_fail(error, TERCET_ERROR_INPUT, "is damaged (%s); copy or export it again", cause);
}

static inline bool cut_short(GError **error) {
    return damaged(error, "it ends too early");
}

/* `what` is the codec or variant, as in "ADPCM sound". */
static inline bool unplayable(GError **error, const char *what) {
    return tercet_fail(error, TERCET_ERROR_INPUT, "holds %s, which not every browser plays; " CLIP_ADVICE,
                       what);
}

static inline bool nothing_to_play(GError **error) {
    return damaged(error, "it holds no sound or video");
}
