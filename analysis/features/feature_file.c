#include "features/feature_file.h"

#include "features/feature_table.h"
#include "io/csv_writer.h"
#include "io/item_rows.h"
#include "io/item_table.h"
#include "io/npy.h"
#include "io/output.h"

#include <math.h>

#define NPY_ENDING ".npy"
#define CSV_MAP_SCALE 1e6 /* six decimals, which is all that a filtered pixel is good for */

bool feature_file_is_npy(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, NPY_ENDING) == 0;
}

char *feature_file_rows_path(const char *path) {
    return g_strdup_printf("%.*s.rows.csv", (int)(strlen(path) - strlen(NPY_ENDING)), path);
}

/* Where the `about` of a network's features is: x.npy.json for x.npy. */
static char *about_path_of(const char *path) {
    return g_strconcat(path, ".json", NULL);
}

/* One name on each line, with no header and no quoting. */
static Names *read_lines(const char *path, GError **error) {
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    if (!g_utf8_validate_len(text, size, NULL)) {
        tercet_fail(error, TERCET_ERROR_INPUT, "%s is not UTF-8 text", path);
        return NULL;
    }
    g_auto(GStrv) lines = g_strsplit_set(g_str_has_prefix(text, "\uFEFF") ? text + 3 : text, "\r\n", -1);
    g_autoptr(Names) items = names_new();
    for (char **line = lines; *line; line++) {
        const size_t known = names_count(items);
        if (*g_strstrip(*line) && names_add(items, *line) < known) {
            tercet_fail(error, TERCET_ERROR_INPUT, "%s: item \"%s\" is listed twice", path, *line);
            return NULL;
        }
    }
    return g_steal_pointer(&items);
}

/* The kind that a list of rows gives in its first row, or NULL. */
static const FeatureKind *listed_kind(const char *path, const char *encoding) {
    g_autoptr(Table) table = table_open(path, encoding, NULL);
    if (!table || !table_find_header(table, has_item_column, "", NULL) ||
        table_next(table, 1, NULL) != ROW_READ)
        return NULL;
    const Cell cell = table_cell(table, table_column(table, "kind"));
    g_autofree char *name = g_strndup(cell.text, cell.size);
    return feature_kind_named(name);
}

static bool name_rows(const FeatureRequest *request, Features *features, GError **error) {
    g_autofree char *own = feature_file_rows_path(request->path), *folder = g_path_get_dirname(request->path);
    g_autofree char *common = g_build_filename(folder, "rows.txt", NULL);
    const char *list = g_file_test(own, G_FILE_TEST_EXISTS) ? own : common;
    if (!g_file_test(list, G_FILE_TEST_EXISTS))
        return tercet_fail(
            error, TERCET_ERROR_INPUT,
            "%s does not say which item each row is; list them in order, in the column item of "
            "%s or one to a line in %s",
            request->path, own, common);
    features->items = list == own ? item_list_read(list, request->encoding, error) : read_lines(list, error);
    if (!features->items)
        return false;
    if (names_count(features->items) != features->values->rows)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s has %zu rows, but %s lists %zu items",
                           request->path, features->values->rows, list, names_count(features->items));
    features->kind = list == own ? listed_kind(list, request->encoding) : NULL;
    g_ptr_array_add(request->notes, g_strdup_printf("The rows of %s are named by %s.", request->path, list));
    return true;
}

static Features *read_npy(const FeatureRequest *request, GError **error) {
    g_autoptr(Features) features = features_new(NULL, NULL, npy_read(request->path, error));
    const Matrix *values = features->values;
    if (!values || !name_rows(request, features, error))
        return NULL;
    for (size_t i = 0; i < values->rows * values->cols; i++)
        if (!isfinite(values->data[i])) {
            tercet_fail(error, TERCET_ERROR_INPUT, "%s: row %zu (%s), column %zu is %g", request->path,
                        i / values->cols + 1, names_get(features->items, (uint32_t)(i / values->cols)),
                        i % values->cols + 1, values->data[i]);
            return NULL;
        }
    return g_steal_pointer(&features);
}

static Features *read_values(const FeatureRequest *request, GError **error) {
    if (feature_file_is_npy(request->path))
        return read_npy(request, error);
    g_autoptr(GError) cause = NULL;
    Features *features = feature_table_numbers(request->path, request->column, request->encoding, &cause);
    if (features) {
        features->kind = request->column ? NULL : feature_kind_of_columns(features->columns);
        return features;
    }
    if (cause->code != TERCET_ERROR_NOT_FOUND) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    if (!request->column)
        g_ptr_array_add(request->notes,
                        g_strdup_printf("%s was read as a table of categories.", request->path));
    return features_compute(feature_kind_named("category"), request, error);
}

Features *feature_file_read(const FeatureRequest *request, GError **error) {
    Features *features = read_values(request, error);
    if (!features || !feature_kind_is_network(features->kind))
        return features;
    g_autofree char *path = about_path_of(request->path);
    g_autoptr(json_t) about = json_load_file(path, 0, NULL);
    const char *text;
    int length;
    if (json_unpack(about, "{ss ss ss ss ss s[i]}", "model", &text, "sha256", &text, "preprocessing", &text,
                    "layer", &text, "pooling", &text, "shape", &length) == 0)
        features->about = g_steal_pointer(&about);
    else
        g_ptr_array_add(
            request->notes,
            g_strdup_printf("%s is missing or damaged, so the weights and the layer are unknown.", path));
    return features;
}

static void put_values(const Features *features, size_t item, bool npy, FILE *file) {
    CsvWriter csv = {.file = file};
    if (!npy)
        csv_put_text(&csv, names_get(features->items, (uint32_t)item));
    const FeatureLines *lines = &features->lines;
    g_autofree float *values = g_new(float, lines->width);
    for (size_t line = 0; line < lines->lines; line++) {
        lines->draw(lines->source, item, line, values);
        for (size_t x = 0; x < lines->width; x++)
            if (npy)
                values[x] = (float)(values[x] * lines->unit);
            else if (features->activations)
                csv_put_float(&csv, values[x]);
            else
                csv_put_number(&csv, rint(values[x] * lines->unit * CSV_MAP_SCALE) / CSV_MAP_SCALE);
        if (npy)
            fwrite(values, sizeof *values, lines->width, file);
    }
    if (npy && features->values)
        fwrite(matrix_row(features->values, item), sizeof(double), features->values->cols, file);
    if (npy)
        return;
    for (size_t k = 0; features->values && k < features->values->cols; k++)
        csv_put_number(&csv, matrix_row(features->values, item)[k]);
    csv_end_row(&csv);
}

static void put_csv(const Features *features, FILE *file) {
    CsvWriter csv = {.file = file};
    csv_put_text(&csv, "item");
    for (uint32_t k = 0; k < features_width(features); k++) {
        g_autofree char *name =
            features->columns ? g_strconcat(features->kind->prefix, names_get(features->columns, k), NULL)
                              : g_strdup_printf("%s%u", features->kind->prefix, k + 1);
        csv_put_text(&csv, name);
    }
    csv_end_row(&csv);
    enum { VALUES_IN_A_TURN = 20000 }; /* or the threads would mostly wait for each other */
    const size_t count = names_count(features->items),
                 turn = VALUES_IN_A_TURN / (features_width(features) + 1) + 1;
#pragma omp parallel for ordered schedule(static, 1) if (count > turn)
    for (size_t first = 0; first < count; first += turn) {
        char *text = NULL;
        size_t size = 0;
        FILE *rows = open_memstream(&text, &size);
        for (size_t i = first; i < MIN(first + turn, count); i++)
            put_values(features, i, false, rows);
        fclose(rows);
#pragma omp ordered
        fwrite(text, 1, size, file);
        free(text);
    }
}

/* Format 1.0, with the header padded so that the numbers start at byte 128. */
static void put_npy(const Features *features, FILE *file) {
    enum { HEADER_BYTES = 118 };
    g_autofree char *header =
        g_strdup_printf("{'descr': '%cf%d', 'fortran_order': False, 'shape': (%zu, %zu), }",
                        G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', features->values ? 8 : 4,
                        names_count(features->items), features_width(features));
    fprintf(file, "%s%c%c%c%c%-*s\n", NPY_MAGIC, 1, 0, HEADER_BYTES, 0, HEADER_BYTES - 1, header);
    for (size_t i = 0; i < names_count(features->items); i++)
        put_values(features, i, true, file);
}

static void put_rows(const Features *features, FILE *file) {
    fputs("item,kind\n", file);
    CsvWriter csv = {.file = file};
    for (uint32_t i = 0; i < names_count(features->items); i++) {
        csv_put_text(&csv, names_get(features->items, i));
        csv_put_text(&csv, features->kind->name);
        csv_end_row(&csv);
    }
}

bool feature_file_check_width(const char *path, size_t width, GError **error) {
    return feature_file_is_npy(path) || width < ROW_MAX_CELLS ||
           tercet_fail(error, TERCET_ERROR_INPUT, "%zu columns are too many for a table; write a .npy",
                       width);
}

bool feature_file_write(const char *path, const Features *features, GError **error) {
    if (!feature_file_check_width(path, features_width(features), error))
        return false;
    const bool npy = feature_file_is_npy(path);
    g_autofree char *rows_path = npy ? feature_file_rows_path(path) : NULL, *about_path = about_path_of(path);
    g_autoptr(Output) output = output_open(path, error);
    g_autoptr(Output) rows = NULL;
    g_autoptr(Output) about = NULL;
    if (!output || (npy && !(rows = output_open(rows_path, error))) ||
        (features->about && !(about = output_open(about_path, error))))
        return false;
    (npy ? put_npy : put_csv)(features, output_file(output));
    if (rows)
        put_rows(features, output_file(rows));
    if (about) {
        json_dumpf(features->about, output_file(about), JSON_INDENT(2));
        fputc('\n', output_file(about));
    }
    return output_commit(output, error) && (!rows || output_commit(rows, error)) &&
           (!about || output_commit(about, error));
}
