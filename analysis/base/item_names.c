#include "base/item_names.h"

#include <stdlib.h>

#define MAX_LISTED 10

static int compare_naturally(const void *a, const void *b, void *items) {
    return strverscmp(names_get(items, *(const uint32_t *)a), names_get(items, *(const uint32_t *)b));
}

uint32_t *items_in_order(const Names *items) {
    const size_t count = names_count(items);
    uint32_t *order = g_new(uint32_t, MAX(count, 1));
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    qsort_r(order, count, sizeof *order, compare_naturally, (void *)items);
    return order;
}

/* Only media extensions are taken off, or St.Louis would match St.Paul. */
size_t item_stem_size(const char *name) {
    static const char *const extensions[] = {"png", "jpg",  "jpeg", "gif", "webp", "svg", "bmp",
                                             "tif", "tiff", "mp4",  "mov", "webm", "wav", "mp3",
                                             "m4a", "m4v",  "ogg",  "oga", "opus", "flac"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(extensions); i++)
        if (g_ascii_strcasecmp(dot + 1, extensions[i]) == 0)
            return (size_t)(dot - name);
    return strlen(name);
}

char *item_bare_name(const char *name) {
    for (const char *at = name; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return g_utf8_normalize(name, (gssize)item_stem_size(name), G_NORMALIZE_NFC);
}

#define SEVERAL (NAMES_NONE - 1)

/* Bare name -> number + 1, so that a miss reads as NAMES_NONE. */
static GHashTable *index_bare_names(const Names *names) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < names_count(names); i++) {
        char *bare = item_bare_name(names_get(names, i));
        g_hash_table_insert(index, bare,
                            GUINT_TO_POINTER((g_hash_table_contains(index, bare) ? SEVERAL : i) + 1));
    }
    return index;
}

uint32_t *items_match_some(const Names *wanted, const Names *known) {
    g_autoptr(GHashTable) wanted_bare = index_bare_names(wanted), known_bare = index_bare_names(known);
    uint32_t *numbers = g_new(uint32_t, MAX(names_count(wanted), 1));
    for (uint32_t i = 0; i < names_count(wanted); i++) {
        const char *name = names_get(wanted, i);
        numbers[i] = names_find(known, name);
        if (numbers[i] != NAMES_NONE)
            continue;
        g_autofree char *bare = item_bare_name(name);
        const uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(known_bare, bare)) - 1;
        if (found < SEVERAL && GPOINTER_TO_UINT(g_hash_table_lookup(wanted_bare, bare)) - 1 == i)
            numbers[i] = found;
    }
    return numbers;
}

uint32_t *items_match(const Names *wanted, const Names *known, GError **error) {
    g_autofree uint32_t *numbers = items_match_some(wanted, known);
    g_autoptr(GHashTable) known_bare = NULL;
    g_autoptr(GString) list = g_string_new(NULL);
    size_t failures = 0;
    for (uint32_t i = 0; i < names_count(wanted); i++) {
        if (numbers[i] != NAMES_NONE || failures++ >= MAX_LISTED)
            continue;
        known_bare = known_bare ? known_bare : index_bare_names(known);
        g_autofree char *bare = item_bare_name(names_get(wanted, i));
        g_string_append_printf(list, "%s\"%s\"%s", list->len ? ", " : "", names_get(wanted, i),
                               g_hash_table_contains(known_bare, bare) ? " (several share its name)" : "");
    }
    if (failures == 0)
        return g_steal_pointer(&numbers);
    tercet_fail(error, TERCET_ERROR_INPUT, "no single match for %zu of %zu items: %s%s", failures,
                names_count(wanted), list->str, failures > MAX_LISTED ? ", ..." : "");
    return NULL;
}
