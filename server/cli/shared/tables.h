/* The named tables that an analysis gives: as aligned text, under `tables` in its JSON, and as CSV with -o.
 *
 *     g_autoptr(Tables) tables = tables_new(cli);       before cli_parse
 *     tables_open(tables, error)                        after it
 *     ResultTable *models = tables_add(tables, "models", "Fit of each model", "model:s n:i r2:f p:p");
 *     tables_row(models, "hu", (size_t)64, 0.63, 1e-9);
 *     return tables_finish(tables, result, error);
 */
#pragma once
#include "cli/cli.h"

typedef struct Tables Tables;
typedef struct ResultTable ResultTable;

/* Adds -o: DIR gets NAME.csv for every table, and FILE.csv gets the first table alone. */
Tables *tables_new(Cli *cli);
void tables_free(Tables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tables, tables_free)

/* Finds a wrong -o before any time is spent. */
G_GNUC_WARN_UNUSED_RESULT bool tables_open(Tables *tables, GError **error);

/* `columns` lists NAME:TYPE with spaces between. The type says what tables_row takes and how text shows it;
 * JSON and CSV keep every digit.
 *     s  const char *, or NULL      f  double, to three decimals      p  double, as a p-value
 *     i  size_t                     g  double, to five digits         NaN is a missing value
 * The table belongs to `tables`. */
ResultTable *tables_add(Tables *tables, const char *name, const char *title, const char *columns);

/* Takes one value for each column, of exactly its type. */
void tables_row(ResultTable *table, ...);

/* The same, from the members of an object that are named as the columns. */
void tables_row_from(ResultTable *table, const json_t *values);

/* A line of text under the table. */
void tables_note(ResultTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Text shows no more than the first `rows`; with 0 it leaves the table out. */
void tables_limit(ResultTable *table, size_t rows);

/* Writes the files, but never over one that the command line names. Then prints the tables, or with --json
 * `result` with tables.NAME added as a list of rows, and captions.NAME as its title and notes. Frees
 * `result`, also on failure. */
G_GNUC_WARN_UNUSED_RESULT bool tables_finish(Tables *tables, json_t *result, GError **error);
