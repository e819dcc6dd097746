/* What the readers of tables with one row for each item share. */
#pragma once
#include "base/names.h"
#include "io/table.h"

/* A HeaderTest. */
bool has_item_column(const Table *table);

/* The columns that hold values, as size_t (g_array_unref). Nameless ones are row numbers, and so is an X
 * before the items, as R calls such a column once it has read it, unless there is a Y to go with it. */
GArray *item_value_columns(const Table *table, size_t item_column);

/* As table_next, and adds the row's item. Fails if that is missing or repeated, or the table has none. */
RowStatus item_row_next(Table *table, size_t item_column, Names *items, GError **error);

/* Appends the row's numbers in those columns to `values`. Fails if one is missing. */
G_GNUC_WARN_UNUSED_RESULT bool item_row_numbers(Table *table, const GArray *columns, GArray *values,
                                                GError **error);
