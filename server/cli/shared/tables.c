#include "cli/shared/tables.h"

#include "cli/shared/further_output.h"
#include "io/csv_writer.h"

struct ResultTable {
    char *name, *title;
    char **columns; /* each is its name, a NUL and its type */
    json_t *cells;  /* row after row; an object for each row would take several times as long */
    GString *notes;
    size_t shown;
};

struct Tables {
    const Cli *cli;
    char **words; /* the command line, which parsing uses up */
    char *path;
    Output *file; /* with -o FILE.csv */
    GPtrArray *list;
};

static void free_table(void *data) {
    ResultTable *table = data;
    g_free(table->name);
    g_free(table->title);
    g_strfreev(table->columns);
    json_decref(table->cells);
    g_string_free(table->notes, TRUE);
    g_free(table);
}

Tables *tables_new(Cli *cli) {
    Tables *tables = g_new(Tables, 1);
    *tables = (Tables){
        .cli = cli, .words = g_strdupv(cli->words), .list = g_ptr_array_new_with_free_func(free_table)};
    const GOptionEntry entries[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME, &tables->path,
                                     "Write every table into a folder, or the first to a file",
                                     "DIR|FILE.csv"},
                                    {0}};
    cli_add_options(cli, entries);
    return tables;
}

void tables_free(Tables *tables) {
    if (!tables)
        return;
    g_strfreev(tables->words);
    g_free(tables->path);
    output_free(tables->file);
    g_ptr_array_unref(tables->list);
    g_free(tables);
}

/* `own` is how often the command line names the file as the output. */
static Output *open_file(const Tables *tables, const char *path, size_t own, GError **error) {
    if (count_mentions(tables->words, path) <= own)
        return output_open(path, error);
    tercet_fail(error, TERCET_ERROR_USAGE, "-o would replace %s, which this command reads", path);
    return NULL;
}

bool tables_open(Tables *tables, GError **error) {
    if (!tables->path)
        return true;
    if (!*tables->path || g_str_equal(tables->path, "-"))
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "-o needs a folder or FILE.csv; --json puts the tables on standard output");
    const char *dot = strrchr(tables->path, '.');
    if (dot && g_ascii_strcasecmp(dot, ".csv") == 0)
        return (tables->file = open_file(tables, tables->path, 1, error)) != NULL;
    return output_check_name(tables->path, error) &&
           (!g_file_test(tables->path, G_FILE_TEST_IS_REGULAR) ||
            tercet_fail(error, TERCET_ERROR_USAGE, "-o %s is neither a folder nor a .csv file",
                        tables->path));
}

ResultTable *tables_add(Tables *tables, const char *name, const char *title, const char *columns) {
    ResultTable *table = g_new(ResultTable, 1);
    *table = (ResultTable){g_strdup(name), g_strdup(title),    g_strsplit(columns, " ", -1),
                           json_array(),   g_string_new(NULL), SIZE_MAX};
    for (char **column = table->columns; *column; column++)
        *strrchr(*column, ':') = '\0';
    g_ptr_array_add(tables->list, table);
    return table;
}

static char type_of(const char *column) {
    return column[strlen(column) + 1];
}

static size_t count_rows(const ResultTable *table) {
    return json_array_size(table->cells) / g_strv_length(table->columns);
}

void tables_row(ResultTable *table, ...) {
    va_list values;
    va_start(values, table);
    for (char **column = table->columns; *column; column++) {
        const char type = type_of(*column);
        json_array_append_new(table->cells, type == 's'   ? json_pack("s?", va_arg(values, const char *))
                                            : type == 'i' ? json_integer((json_int_t)va_arg(values, size_t))
                                                          : json_measure(va_arg(values, double)));
    }
    va_end(values);
}

void tables_row_from(ResultTable *table, const json_t *values) {
    for (char **column = table->columns; *column; column++)
        json_array_append_new(table->cells, json_pack("O?", json_object_get(values, *column)));
}

void tables_note(ResultTable *table, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_string_append_vprintf(table->notes, format, values);
    va_end(values);
    g_string_append_c(table->notes, '\n');
}

void tables_limit(ResultTable *table, size_t rows) {
    table->shown = rows;
}

static void write_csv(const ResultTable *table, FILE *file) {
    CsvWriter csv = {.file = file};
    for (char **column = table->columns; *column; column++)
        csv_put_text(&csv, *column);
    csv_end_row(&csv);
    for (size_t i = 0; i < json_array_size(table->cells);) {
        for (char **column = table->columns; *column; column++)
            csv_put_json(&csv, json_array_get(table->cells, i++));
        csv_end_row(&csv);
    }
}

static bool write_files(const Tables *tables, GError **error) {
    if (tables->file) {
        write_csv(tables->list->pdata[0], output_file(tables->file));
        return output_commit(tables->file, error);
    }
    if (!output_make_folder(tables->path, error))
        return false;
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func((GDestroyNotify)output_free);
    for (size_t i = 0; i < tables->list->len; i++) {
        const ResultTable *table = tables->list->pdata[i];
        g_autofree char *path = g_strdup_printf("%s/%s.csv", tables->path, table->name);
        Output *output = open_file(tables, path, 0, error);
        if (!output)
            return false;
        g_ptr_array_add(outputs, output);
        write_csv(table, output_file(output));
    }
    for (size_t i = 0; i < outputs->len; i++)
        if (!output_commit(outputs->pdata[i], error))
            return false;
    return true;
}

static char *cell_text(const json_t *value, char type) {
    const double number = json_number_value(value);
    if (!json_is_number(value))
        return g_strdup(json_is_string(value) ? json_string_value(value) : type == 's' ? "" : "NA");
    if (type == 'p')
        return g_strdup_printf(number < 1e-300 ? "<1e-300" : number < 1e-4 ? "%.1e" : "%.4f", number);
    return g_strdup_printf(type == 'i' ? "%.0f" : type == 'f' ? "%.3f" : "%.5g", number);
}

static void say_table(const Cli *cli, const ResultTable *table) {
    const size_t total = count_rows(table), rows = MIN(total, table->shown),
                 count = g_strv_length(table->columns);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autofree long *widths = g_new0(long, count);
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j < count; j++) {
            const char *column = table->columns[j];
            char *text = i ? cell_text(json_array_get(table->cells, (i - 1) * count + j), type_of(column))
                           : g_strdup(column);
            widths[j] = MAX(widths[j], g_utf8_strlen(text, -1));
            g_ptr_array_add(cells, text);
        }
    cli_say(cli, "\n%s\n", table->title);
    for (size_t i = 0; i <= rows; i++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t j = 0; j < count; j++) {
            const char *text = cells->pdata[i * count + j];
            const int gap = (int)(widths[j] - g_utf8_strlen(text, -1));
            const int before = type_of(table->columns[j]) == 's' ? 0 : gap;
            g_string_append_printf(line, "  %*s%s%*s", before, "", text, gap - before, "");
        }
        cli_say(cli, "%s\n", g_strchomp(line->str));
    }
    if (rows < total)
        cli_say(cli, "  and %zu more, which -o and --json give\n", total - rows);
    cli_say(cli, "%s", table->notes->str);
}

static json_t *rows_json(const ResultTable *table) {
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(table->cells);) {
        json_t *row = json_object();
        for (char **column = table->columns; *column; column++)
            json_object_set(row, *column, json_array_get(table->cells, i++));
        json_array_append_new(rows, row);
    }
    return rows;
}

bool tables_finish(Tables *tables, json_t *result, GError **error) {
    if (tables->path && !write_files(tables, error)) {
        json_decref(result);
        return false;
    }
    json_t *all = json_object(), *captions = json_object();
    for (size_t i = 0; i < tables->list->len; i++) {
        const ResultTable *table = tables->list->pdata[i];
        if (cli_wants_result(tables->cli))
            json_object_set_new(all, table->name, rows_json(table));
        json_object_set_new(captions, table->name,
                            json_pack("{ss ss}", "title", table->title, "notes", table->notes->str));
        if (!tables->cli->json && table->shown)
            say_table(tables->cli, table);
    }
    if (tables->path)
        cli_say(tables->cli, "\nWrote the %s to %s\n", tables->file ? "first table" : "tables", tables->path);
    json_object_set_new(result, "tables", all);
    json_object_set_new(result, "captions", captions);
    return cli_result(tables->cli, result);
}
