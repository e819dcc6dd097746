#include "io/frame_join.h"

#include "base/item_names.h"

#include <math.h>

#define SEVERAL (SIZE_MAX - 1)

static bool is_key(const char *name, char **by) {
    for (; by && *by; by++)
        if (frame_same_name(name, *by))
            return true;
    return frame_same_name(name, "item");
}

static Frame *read_source(const char *source, char **by, const char *encoding, GError **error) {
    const size_t size = strcspn(source, "=/");
    const bool named = size && source[size] == '=' && !g_file_test(source, G_FILE_TEST_EXISTS);
    Frame *frame = frame_read(named ? source + size + 1 : source, encoding, error);
    for (size_t i = 0; frame && named && i < frame->columns->len; i++) {
        FrameColumn *column = frame->columns->pdata[i];
        if (is_key(column->name, by))
            continue;
        g_autofree char *plain = column->name;
        column->name = g_strdup_printf("%.*s.%s", (int)size, source, plain);
    }
    return frame;
}

/* The key as it is compared when no exact match exists: an item's stem, or else 7 for 007 and a1 for A1. */
static char *loose_key(const FrameColumn *keys, size_t row) {
    const char *name = keys->texts[row];
    if (!frame_same_name(keys->name, "item"))
        return keys->numbers && fabs(keys->numbers[row]) < 1e15 ? g_strdup_printf("%.17g", keys->numbers[row])
                                                                : g_utf8_casefold(name, -1);
    return item_bare_name(name);
}

/* Rows are stored plus one, so that a miss reads as SIZE_MAX. */
static size_t look_up(GHashTable *index, const char *key) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(index, key)) - 1;
}

/* Loose key -> a row that has it, or SEVERAL if different keys come to it. */
static GHashTable *index_loosely(const FrameColumn *keys, size_t rows) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t row = 0; row < rows; row++) {
        if (!keys->texts[row])
            continue;
        char *key = loose_key(keys, row);
        const size_t other = look_up(index, key);
        const bool alone =
            other == SIZE_MAX || (other != SEVERAL && g_str_equal(keys->texts[other], keys->texts[row]));
        g_hash_table_insert(index, key, GSIZE_TO_POINTER((alone ? row : SEVERAL) + 1));
    }
    return index;
}

/* For each row of `frame`, its row of `other` or SIZE_MAX. */
static size_t *match_rows(const Frame *frame, const FrameColumn *wanted, const Frame *other,
                          const FrameColumn *known, GError **error) {
    g_autoptr(GHashTable) exact = g_hash_table_new(g_str_hash, g_str_equal), wanted_loosely = NULL,
                          known_loosely = NULL;
    for (size_t row = 0; row < other->rows; row++) {
        const char *key = known->texts[row];
        if (key && look_up(exact, key) != SIZE_MAX) {
            tercet_fail(error, TERCET_ERROR_INPUT,
                        "%s: lines %zu and %zu both have the %s \"%s\"; only the first table may repeat one",
                        other->name, other->lines[look_up(exact, key)], other->lines[row], known->name, key);
            return NULL;
        }
        if (key)
            g_hash_table_insert(exact, (char *)key, GSIZE_TO_POINTER(row + 1));
    }
    g_autofree size_t *rows = g_new(size_t, frame->rows);
    for (size_t row = 0; row < frame->rows; row++) {
        rows[row] = wanted->texts[row] ? look_up(exact, wanted->texts[row]) : SIZE_MAX;
        if (rows[row] != SIZE_MAX || !wanted->texts[row])
            continue;
        if (!known_loosely) {
            known_loosely = index_loosely(known, other->rows);
            wanted_loosely = index_loosely(wanted, frame->rows);
        }
        g_autofree char *key = loose_key(wanted, row);
        rows[row] = look_up(known_loosely, key);
        if (rows[row] == SEVERAL || (rows[row] != SIZE_MAX && look_up(wanted_loosely, key) == SEVERAL)) {
            tercet_fail(
                error, TERCET_ERROR_INPUT,
                "%s has no %s \"%s\", and several names come to \"%s\"; spell it alike in every table",
                other->name, known->name, wanted->texts[row], key);
            return NULL;
        }
    }
    return g_steal_pointer(&rows);
}

static void note_unmatched(GArray *unmatched, const Frame *other, const FrameColumn *keys, size_t row,
                           bool in_table) {
    const Unmatched entry = {g_strdup(other->name), g_strdup(keys->name), keys->texts[row], in_table};
    g_array_append_val(unmatched, entry);
}

/* Moves the columns of `other` into `frame`. */
static bool join(Frame *frame, Frame *other, const char *key, GArray *unmatched, GError **error) {
    const FrameColumn *wanted = frame_need(frame, key, error),
                      *known = wanted ? frame_need(other, key, error) : NULL;
    g_autofree size_t *rows = known ? match_rows(frame, wanted, other, known, error) : NULL;
    if (!rows)
        return false;
    if (frame->rows * (frame->columns->len + other->columns->len) > FRAME_MAX_CELLS)
        return tercet_fail(error, TERCET_ERROR_INPUT, "joining %s makes more than %d cells", other->name,
                           FRAME_MAX_CELLS);
    g_autofree bool *used = g_new0(bool, other->rows);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    bool any = false;
    for (size_t row = 0; row < frame->rows; row++)
        if (rows[row] != SIZE_MAX)
            any = used[rows[row]] = true;
        else if (wanted->texts[row] && g_hash_table_add(listed, (char *)wanted->texts[row]))
            note_unmatched(unmatched, other, wanted, row, false);
    if (!any)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "no %s of %s matches: it starts with \"%s\", and the other tables with \"%s\"",
                           key, other->name, known->texts[0] ? known->texts[0] : "",
                           wanted->texts[0] ? wanted->texts[0] : "");
    for (size_t row = 0; row < other->rows; row++)
        if (!used[row] && known->texts[row])
            note_unmatched(unmatched, other, known, row, true);
    g_ptr_array_remove(other->columns, (void *)known);
    frame_take_rows(other, rows, frame->rows);
    gsize count;
    g_autofree void **columns = g_ptr_array_steal(other->columns, &count);
    for (size_t i = 0; i < count; i++)
        frame_add(frame, columns[i]);
    g_ptr_array_add(frame->strings, g_ptr_array_steal_index(other->strings, 0));
    return true;
}

static const char *shared_key(const Frame *a, const Frame *b, char **by) {
    if (frame_find(a, "item") && frame_find(b, "item"))
        return "item";
    for (; by && *by; by++)
        if (frame_find(a, *by) && frame_find(b, *by))
            return *by;
    return NULL;
}

/* The first column of `other` in which most cells name items of `frame`, or NULL. */
static const FrameColumn *find_item_names(const Frame *frame, const Frame *other) {
    const FrameColumn *items = frame_find(frame, "item");
    g_autoptr(GHashTable) known = items ? index_loosely(items, frame->rows) : NULL;
    for (size_t i = 0; known && i < other->columns->len; i++) {
        const FrameColumn *column = other->columns->pdata[i],
                          as_items = {items->name, .texts = column->texts};
        size_t found = 0;
        for (size_t row = 0; row < other->rows; row++) {
            g_autofree char *key = column->texts[row] ? loose_key(&as_items, row) : NULL;
            found += key && g_hash_table_contains(known, key);
        }
        if (2 * found > other->rows)
            return column;
    }
    return NULL;
}

static bool refuse_join(const Frame *frame, const GPtrArray *waiting, GError **error) {
    for (size_t i = 0; i < waiting->len; i++) {
        const Frame *other = waiting->pdata[i];
        const FrameColumn *names = find_item_names(frame, other);
        if (names)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "%s has no column `item`; rename \"%s\", which holds the items' names",
                               other->name, names->name);
    }
    const Frame *other = waiting->pdata[0];
    for (size_t i = 0; i < other->columns->len; i++) {
        const char *name = ((const FrameColumn *)other->columns->pdata[i])->name;
        if (frame_find(frame, name))
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "%s shares no item column with the other tables; name a column that joins it, "
                               "as in --by '%s'",
                               other->name, name);
    }
    return tercet_fail(error, TERCET_ERROR_INPUT,
                       "%s shares no column with the other tables; it needs `item`, or one to join it --by",
                       other->name);
}

static void clear_unmatched(void *data) {
    g_free(((Unmatched *)data)->table);
    g_free(((Unmatched *)data)->column);
}

Frame *frame_join(char **sources, size_t count, char **by, const char *encoding, GArray **unmatched,
                  GError **error) {
    *unmatched = g_array_new(FALSE, FALSE, sizeof(Unmatched));
    g_array_set_clear_func(*unmatched, clear_unmatched);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new_with_free_func((GDestroyNotify)frame_free);
    size_t first = count;
    for (size_t i = 0; i < count; i++) {
        Frame *read = read_source(sources[i], by, encoding, error);
        if (!read)
            return NULL;
        g_ptr_array_add(waiting, read);
        if (first == count && frame_find(read, "item"))
            first = i;
    }
    g_autoptr(Frame) frame = g_ptr_array_steal_index(waiting, first % count);
    while (waiting->len) { /* one table may bring the key of another, so their order is free */
        size_t next = 0;
        const char *key = NULL;
        while (next < waiting->len && !(key = shared_key(frame, waiting->pdata[next], by)))
            next++;
        if (!(key ? join(frame, waiting->pdata[next], key, *unmatched, error)
                  : refuse_join(frame, waiting, error)))
            return NULL;
        g_ptr_array_remove_index(waiting, next);
    }
    return g_steal_pointer(&frame);
}
