#include "io/item_table.h"

#include "io/csv_writer.h"
#include "io/item_rows.h"

#include <math.h>

static Table *open_item_table(const char *path, const char *encoding, GError **error) {
    g_autoptr(Table) table = table_open(path, encoding, error);
    g_autoptr(GError) cause = NULL;
    if (!table)
        return NULL;
    if (table_find_header(table, has_item_column, "a column named item", &cause) &&
        table_check_unique(table, table_column(table, "item"), &cause))
        return g_steal_pointer(&table);
    tercet_fail(error, TERCET_ERROR_INPUT, "%s", cause->message);
    return NULL;
}

/* Reads the rest of the table: its items, and into `values` the numbers in `columns`, row after row. */
static Names *read_rows(Table *table, const GArray *columns, GArray *values, GError **error) {
    const size_t item_column = table_column(table, "item");
    g_autoptr(Names) items = names_new();
    RowStatus status;
    while ((status = item_row_next(table, item_column, items, error)) == ROW_READ)
        if (columns && !item_row_numbers(table, columns, values, error))
            return NULL;
    return status == ROW_END ? g_steal_pointer(&items) : NULL;
}

Names *item_list_read(const char *path, const char *encoding, GError **error) {
    g_autoptr(Table) table = open_item_table(path, encoding, error);
    if (!table)
        return NULL;
    table->na_is_text = true; /* a spreadsheet saves the syllable NA without quotes */
    return read_rows(table, NULL, NULL, error);
}

Matrix *item_matrix_read(const char *path, const char *encoding, Names **items, GError **error) {
    *items = NULL;
    g_autoptr(Table) table = open_item_table(path, encoding, error);
    if (!table)
        return NULL;
    g_autoptr(GArray) columns = item_value_columns(table, table_column(table, "item"));
    if (columns->len == 0) {
        tercet_fail(error, TERCET_ERROR_INPUT, "%s has no columns of numbers beside item", table->row.name);
        return NULL;
    }
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    *items = read_rows(table, columns, values, error);
    if (!*items)
        return NULL;
    Matrix *matrix = g_new(Matrix, 1);
    *matrix = (Matrix){names_count(*items), columns->len, g_array_steal(values, NULL)};
    return matrix;
}

void embedding_write(FILE *file, const Names *items, const Matrix *points) {
    CsvWriter csv = {.file = file};
    csv_put_text(&csv, "item");
    for (size_t k = 0; k < points->cols; k++) {
        g_autofree char *name = g_strdup_printf("dim%zu", k + 1);
        csv_put_text(&csv, name);
    }
    csv_end_row(&csv);
    g_autofree uint32_t *order = items_in_order(items);
    for (size_t i = 0; i < names_count(items); i++) {
        if (order[i] >= points->rows || isnan(*matrix_row(points, order[i])))
            continue;
        csv_put_text(&csv, names_get(items, order[i]));
        for (size_t k = 0; k < points->cols; k++)
            csv_put_number(&csv, matrix_row(points, order[i])[k]);
        csv_end_row(&csv);
    }
}
