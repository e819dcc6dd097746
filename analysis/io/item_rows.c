#include "io/item_rows.h"

#include "io/npy.h"

#include <math.h>

bool has_item_column(const Table *table) {
    return table_column(table, "item") != NO_COLUMN;
}

GArray *item_value_columns(const Table *table, size_t item_column) {
    const bool has_y = g_strv_contains((const char *const *)table->names, "Y");
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t column = 0; column < table->width; column++) {
        const char *name = table->names[column];
        const bool row_numbers = column < item_column && !has_y && g_str_equal(name, "X");
        if (column != item_column && *name && !row_numbers)
            g_array_append_val(columns, column);
    }
    return columns;
}

RowStatus item_row_next(Table *table, size_t item_column, Names *items, GError **error) {
    const size_t known = names_count(items);
    const RowStatus status = table_next(table, item_column + 1, error);
    if (status == ROW_END && known == 0) {
        tercet_fail(error, TERCET_ERROR_INPUT, "%s has no items below its header", table->row.name);
        return ROW_FAILED;
    }
    if (status != ROW_READ)
        return status;
    const Cell cell = table_cell(table, item_column);
    g_autofree char *name = g_strndup(cell.text, cell.size);
    if (!*name)
        row_fail(&table->row, error, "the item is missing");
    else if (names_add(items, name) < known)
        row_fail(&table->row, error, "item \"%.*s\" is listed twice", CELL_SHOWN(cell));
    else
        return ROW_READ;
    return ROW_FAILED;
}

bool item_row_numbers(Table *table, const GArray *columns, GArray *values, GError **error) {
    const guint start = values->len, count = columns->len;
    if (start + count > NPY_MAX_VALUES)
        return row_fail(&table->row, error, "the table has more than %d numbers", NPY_MAX_VALUES);
    double *row = &g_array_index(g_array_set_size(values, start + count), double, start);
    for (size_t k = 0; k < count; k++) {
        const size_t column = g_array_index(columns, size_t, k);
        if (!table_number(table, column, &row[k], error))
            return false;
        if (isnan(row[k]))
            return row_fail(&table->row, error, "%s is missing", table->names[column]);
    }
    return true;
}
