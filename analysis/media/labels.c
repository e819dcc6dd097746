#include "media/labels.h"

#include "base/item_names.h"
#include "base/order.h"
#include "io/file_set.h"
#include "io/frame.h"
#include "io/table.h"
#include "media/stimuli.h"

enum { MAX_TABLE_BYTES = 256 << 20, MAX_LABEL_BYTES = 200 };

#define LABEL_COLUMN "label|category|class"
#define ITEM_COLUMN "item|image|file|filename"

static bool is_header(const Table *table) {
    return table_column(table, ITEM_COLUMN) != NO_COLUMN && table_column(table, LABEL_COLUMN) != NO_COLUMN;
}

static bool read_rows(Table *table, Names *listed, GPtrArray *labels, GError **error) {
    if (!table_find_header(table, is_header, "item and label", error))
        return false;
    const size_t item_column = table_column(table, ITEM_COLUMN), column = table_column(table, LABEL_COLUMN);
    if (!table_check_unique(table, item_column, error) || !table_check_unique(table, column, error))
        return false;
    RowStatus status;
    while ((status = table_next(table, MAX(item_column, column) + 1, error)) == ROW_READ) {
        const Cell label = table_cell(table, column);
        if (label.size == 0 || label.size > MAX_LABEL_BYTES)
            return row_fail(&table->row, error, "the label is %s", label.size ? "too long" : "missing");
        g_ptr_array_add(labels, g_strndup(label.text, label.size));
        table->na_is_text = true;
        const Cell item = table_cell(table, item_column);
        table->na_is_text = false;
        g_autofree char *name = g_strndup(item.text, item.size);
        if (!*name)
            return row_fail(&table->row, error, "the item is missing");
        if (names_add(listed, name) + 1 < labels->len)
            return row_fail(&table->row, error, "item \"%.*s\" is listed twice", CELL_SHOWN(item));
    }
    return status == ROW_END;
}

/* Each of these adds the items' labels to `texts`. */

static bool from_table(Table *table, const Names *items, GPtrArray *texts, GError **error) {
    g_autoptr(Names) listed = names_new();
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    if (!table || !read_rows(table, listed, labels, error))
        return false;
    g_autofree uint32_t *rows = items_match(items, listed, error);
    if (!rows) {
        g_prefix_error(error, "%s needs a row for every item: ", table->row.name);
        return false;
    }
    g_autofree bool *taken = g_new0(bool, labels->len);
    for (size_t i = 0; i < names_count(items); i++) {
        if (taken[rows[i]])
            return tercet_fail(
                error, TERCET_ERROR_INPUT,
                "%s: \"%s\" could be \"%s\" or another item; give each its folder and extension",
                table->row.name, names_get(listed, rows[i]), names_get(items, i));
        taken[rows[i]] = true;
        g_ptr_array_add(texts, g_strdup(labels->pdata[rows[i]]));
    }
    return true;
}

static bool from_subfolders(const char *source, const Names *items, GPtrArray *texts, GError **error) {
    /* A ZIP often has everything within one folder, which is no label. */
    const char *first = names_get(items, 0);
    size_t shared = strlen(first);
    for (size_t i = 0; i < names_count(items); i++)
        while (shared > 0 && (first[shared - 1] != '/' || strncmp(first, names_get(items, i), shared) != 0))
            shared--;
    for (size_t i = 0; i < names_count(items); i++) {
        const char *name = names_get(items, i), *slash = strchr(name + shared, '/');
        if (!slash)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "%s: %s has no label; give each label a subfolder, or add " LABELS_FILE
                               " with the columns item and label",
                               source, name);
        g_ptr_array_add(texts, g_strndup(name + shared, slash - name - shared));
    }
    return true;
}

static bool from_files(const char *source, const char *encoding, const Names *items, GPtrArray *texts,
                       GError **error) {
    g_autoptr(FileSet) files = file_set_open(source, error);
    if (!files) {
        g_prefix_error(error, "%s: ", source);
        return false;
    }
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < file_set_count(files); i++) {
        if (!labels_is_file(file_set_name(files, i)))
            continue;
        if (found != SIZE_MAX)
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s has both %s and %s; name one set's own folder",
                               source, file_set_name(files, found), file_set_name(files, i));
        found = i;
    }
    if (found == SIZE_MAX)
        return from_subfolders(source, items, texts, error);
    g_autofree char *name = g_build_filename(source, file_set_name(files, found), NULL);
    g_autoptr(GBytes) bytes = file_set_read(files, found, MAX_TABLE_BYTES, error);
    if (!bytes) {
        g_prefix_error(error, "%s: ", name);
        return false;
    }
    if (g_bytes_get_size(bytes) == MAX_TABLE_BYTES)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s is over %d MB", name, MAX_TABLE_BYTES >> 20);
    g_autoptr(Table) table =
        table_open_bytes(name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), encoding, error);
    return from_table(table, items, texts, error);
}

bool labels_is_file(const char *name) {
    const char *slash = strrchr(name, '/');
    return g_ascii_strcasecmp(slash ? slash + 1 : name, LABELS_FILE) == 0;
}

Labels *labels_read(const char *source, const char *table, const char *encoding, const Names *items,
                    GError **error) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    const char *path = table ? table : stimuli_are_files(source) ? NULL : source;
    g_autoptr(Table) opened = path ? table_open(path, encoding, error) : NULL;
    if (!(path ? from_table(opened, items, texts, error) : from_files(source, encoding, items, texts, error)))
        return NULL;

    /* macOS can write a folder's accents as characters of their own. */
    for (size_t i = 0; i < texts->len; i++) {
        g_autofree char *given = texts->pdata[i];
        texts->pdata[i] = g_utf8_normalize(given, -1, G_NORMALIZE_NFC);
    }
    g_autoptr(Labels) labels = g_new(Labels, 1);
    *labels = (Labels){names_new(), g_new(uint32_t, texts->len)};
    g_autofree char **sorted = g_memdup2(texts->pdata, texts->len * sizeof *sorted);
    qsort(sorted, texts->len, sizeof *sorted, texts_ascending);
    for (size_t i = 0; i < texts->len; i++)
        names_add(labels->names, sorted[i]);
    for (size_t i = 0; i < texts->len; i++)
        labels->of[i] = names_find(labels->names, texts->pdata[i]);
    if (frame_check_spelling("label", labels->names, error))
        return g_steal_pointer(&labels);
    g_prefix_error(error, "%s: ", path ? path : source);
    return NULL;
}

void labels_free(Labels *labels) {
    if (!labels)
        return;
    names_free(labels->names);
    g_free(labels->of);
    g_free(labels);
}
