#include "base/names.h"

struct Names {
    GPtrArray *list;
    GHashTable *numbers; /* name -> number + 1, so that a miss reads as NAMES_NONE */
    uint32_t latest;     /* what names_add last returned, since a column tends to repeat itself */
};

Names *names_new(void) {
    Names *names = g_new(Names, 1);
    *names = (Names){g_ptr_array_new_with_free_func(g_free), g_hash_table_new(g_str_hash, g_str_equal), 0};
    return names;
}

void names_free(Names *names) {
    if (!names)
        return;
    g_hash_table_unref(names->numbers);
    g_ptr_array_unref(names->list);
    g_free(names);
}

uint32_t names_add(Names *names, const char *name) {
    if (names->latest < names->list->len && strcmp(names_get(names, names->latest), name) == 0)
        return names->latest;
    const uint32_t known = names_find(names, name);
    if (known != NAMES_NONE)
        return names->latest = known;
    char *copy = g_strdup(name);
    g_ptr_array_add(names->list, copy);
    g_hash_table_insert(names->numbers, copy, GUINT_TO_POINTER(names->list->len));
    return names->latest = names->list->len - 1;
}

uint32_t names_find(const Names *names, const char *name) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(names->numbers, name)) - 1;
}

const char *names_get(const Names *names, uint32_t number) {
    return g_ptr_array_index(names->list, number);
}

size_t names_count(const Names *names) {
    return names->list->len;
}
