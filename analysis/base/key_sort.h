/* Sorts many records several times as fast as qsort, by radix. */
#pragma once
#include <glib.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t record_key(const char *record) {
    uint64_t key;
    memcpy(&key, record, sizeof key);
    return key;
}

/* Each record begins with its key, a uint64_t. Those with equal keys keep their order. It is inlined so that
 * `size` is a constant. */
__attribute__((always_inline)) static inline void key_sort(void *records, size_t count, size_t size) {
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };
    g_autofree char *spare = g_malloc_n(count + 1, size);
    char *from = records, *to = spare;
    uint64_t used = 0;
    for (size_t i = 0; i < count; i++)
        used |= record_key(from + i * size);
    for (unsigned shift = 0; shift < 64 && used >> shift; shift += DIGIT_BITS) {
        size_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[(record_key(from + i * size) >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            memcpy(to + size * next[(record_key(from + i * size) >> shift) % DIGITS]++, from + i * size,
                   size);
        char *const sorted = to;
        to = from;
        from = sorted;
    }
    if (from != records)
        memcpy(records, from, count * size);
}
