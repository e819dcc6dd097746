#include "features/feature_table.h"

#include "io/item_rows.h"

#include <math.h>

typedef struct {
    Table *table;
    size_t item_column;
    GArray *columns; /* size_t: the others that have names */
    Names *items;
} Reader;

static void reader_clear(Reader *reader) {
    table_free(reader->table);
    g_clear_pointer(&reader->columns, g_array_unref);
    names_free(reader->items);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static bool is_header(const Table *table) {
    if (has_item_column(table))
        return true;
    for (size_t column = 1; column < table->width; column++)
        if (!*table->names[column])
            return false;
    return table->width > 2 && !*table->names[0];
}

static bool reader_open(Reader *reader, const char *path, const char *encoding, GError **error) {
    Table *table = reader->table = table_open(path, encoding, error);
    g_autoptr(GError) cause = NULL;
    if (!table)
        return false;
    if (!table_find_header(table, is_header, "a column named item", &cause))
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s", cause->message);
    reader->item_column = table_column(table, "item");
    if (reader->item_column == NO_COLUMN)
        reader->item_column = 0;
    else if (!table_check_unique(table, reader->item_column, error))
        return false;
    reader->items = names_new();
    reader->columns = item_value_columns(table, reader->item_column);
    return reader->columns->len > 0 ||
           tercet_fail(error, TERCET_ERROR_INPUT, "%s has no columns beside item", table->row.name);
}

static RowStatus next_item(Reader *reader, GError **error) {
    return item_row_next(reader->table, reader->item_column, reader->items, error);
}

/* Reads on to the end, as one mistyped number must not turn a column into categories. */
static bool rest_is_text(Reader *reader) {
    double value;
    do {
        if (table_number(reader->table, g_array_index(reader->columns, size_t, 0), &value, NULL))
            return false;
    } while (next_item(reader, NULL) == ROW_READ);
    return true;
}

static size_t choose_column(const Reader *reader, const char *name, GError **error) {
    const Table *table = reader->table;
    const size_t column = table_column(table, name ? name : "category");
    if (column != NO_COLUMN)
        return table_check_unique(table, column, error) ? column : NO_COLUMN;
    if (!name && reader->columns->len == 1)
        return g_array_index(reader->columns, size_t, 0);
    tercet_fail(error, TERCET_ERROR_INPUT, "%s has no column \"%s\"; name the one to use, as in %s#%s",
                table->row.name, name ? name : "category", table->row.name,
                table->names[g_array_index(reader->columns, size_t, 0)]);
    return NO_COLUMN;
}

Features *feature_table_numbers(const char *path, const char *column, const char *encoding, GError **error) {
    g_auto(Reader) reader = {0};
    if (!reader_open(&reader, path, encoding, error))
        return NULL;
    const size_t category = table_column(reader.table, "category");
    const size_t only = column ? choose_column(&reader, column, error) : NO_COLUMN;
    if (column && only == NO_COLUMN)
        return NULL;
    if (column)
        g_array_append_val(g_array_set_size(reader.columns, 0), only);
    if (category != NO_COLUMN && (!column || only == category)) {
        tercet_fail(error, TERCET_ERROR_NOT_FOUND,
                    "%s has a column category, which is not an amount; remove it", reader.table->row.name);
        return NULL;
    }
    g_autoptr(Names) columns = names_new();
    for (size_t k = 0; k < reader.columns->len; k++) {
        const char *name = reader.table->names[g_array_index(reader.columns, size_t, k)];
        if (names_add(columns, name) < k) {
            row_fail(&reader.table->row, error, "two columns are named \"%s\"", name);
            return NULL;
        }
    }
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    RowStatus status;
    while ((status = next_item(&reader, error)) == ROW_READ)
        if (!item_row_numbers(reader.table, reader.columns, values, error)) {
            if (error && names_count(reader.items) == 1 && rest_is_text(&reader))
                (*error)->code = TERCET_ERROR_NOT_FOUND;
            return NULL;
        }
    if (status == ROW_FAILED)
        return NULL;
    Matrix *matrix = g_new(Matrix, 1);
    *matrix = (Matrix){names_count(reader.items), reader.columns->len, g_array_steal(values, NULL)};
    return features_new(g_steal_pointer(&reader.items), g_steal_pointer(&columns), matrix);
}

GArray *feature_table_labels(const char *path, const char *column, const char *encoding, Names **items,
                             Names **labels, GError **error) {
    g_auto(Reader) reader = {0};
    if (!reader_open(&reader, path, encoding, error))
        return NULL;
    const size_t place = choose_column(&reader, column, error);
    if (place == NO_COLUMN)
        return NULL;
    g_autoptr(Names) found = names_new();
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    RowStatus status;
    while ((status = next_item(&reader, error)) == ROW_READ) {
        const Cell cell = table_cell(reader.table, place);
        if (cell.size == 0) {
            row_fail(&reader.table->row, error, "%s is missing", reader.table->names[place]);
            return NULL;
        }
        g_autofree char *folded = g_utf8_casefold(cell.text, cell.size);
        g_autofree char *label = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC);
        const uint32_t number = names_add(found, label);
        g_array_append_val(numbers, number);
    }
    if (status == ROW_FAILED)
        return NULL;
    *items = g_steal_pointer(&reader.items);
    *labels = g_steal_pointer(&found);
    return g_steal_pointer(&numbers);
}
