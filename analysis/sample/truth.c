#include "sample/truth.h"

#include "base/rng.h"
#include "io/csv_writer.h"
#include "io/item_table.h"
#include "io/output.h"
#include "io/table.h"
#include "stats/moments.h"

Truth *truth_new(size_t items, size_t dims) {
    Truth *truth = g_new(Truth, 1);
    *truth = (Truth){matrix_new(items, dims), g_new0(double, items), 1};
    return truth;
}

void truth_free(Truth *truth) {
    if (!truth)
        return;
    matrix_free(truth->points);
    g_free(truth->quality);
    g_free(truth);
}

Truth *truth_random(size_t items, size_t dims, uint64_t seed) {
    Truth *truth = truth_new(items, dims);
    Rng rng = rng_stream(seed, UINT64_MAX); /* people take the streams from 0 up */
    for (size_t i = 0; i < items; i++)
        truth->quality[i] = rng_normal(&rng);
    for (size_t i = 0; i < items * dims; i++)
        truth->points->data[i] = rng_normal(&rng);
    return truth;
}

static bool has_quality(const Table *table) {
    return table_column(table, "item") != NO_COLUMN && table_column(table, "quality") != NO_COLUMN;
}

/* Which of the `cols` columns that item_matrix_read gave is quality, or NO_COLUMN. */
static size_t quality_column(const char *path, const char *encoding, size_t cols) {
    g_autoptr(Table) table = table_open(path, encoding, NULL);
    if (!table || !table_find_header(table, has_quality, "quality", NULL))
        return NO_COLUMN;
    for (size_t column = table_column(table, "quality"); column < table->width; column++)
        cols -= *table->names[column] && column != table_column(table, "item");
    return cols;
}

Truth *truth_read(const char *path, const char *encoding, const Names *items, uint64_t seed, GError **error) {
    g_autoptr(Names) listed = NULL;
    g_autoptr(Matrix) values = item_matrix_read(path, encoding, &listed, error);
    if (!values)
        return NULL;
    g_autofree uint32_t *rows = items_match(items, listed, error);
    if (!rows) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    const size_t quality = quality_column(path, encoding, values->cols);
    Truth *truth = truth_random(names_count(items), values->cols - (quality != NO_COLUMN), seed);
    for (size_t i = 0; i < names_count(items); i++)
        for (size_t k = 0; k < values->cols; k++)
            *(k == quality ? &truth->quality[i] : &matrix_row(truth->points, i)[k - (k > quality)]) =
                matrix_row(values, rows[i])[k];
    Moments spread = {0};
    for (size_t i = 0; i < names_count(items); i++)
        moments_add(&spread, truth->quality[i]);
    if (quality != NO_COLUMN && spread.squares > 0)
        truth->quality_unit = sqrt(spread.squares / spread.count);
    return truth;
}

bool truth_write(const char *path, const Names *items, const Truth *truth, GError **error) {
    g_autoptr(Output) output = output_open(path, error);
    if (!output)
        return false;
    CsvWriter csv = {.file = output_file(output)};
    csv_put_text(&csv, "item");
    for (size_t k = 0; k < truth->points->cols; k++) {
        g_autofree char *name = g_strdup_printf("dim%zu", k + 1);
        csv_put_text(&csv, name);
    }
    csv_put_text(&csv, "quality");
    csv_end_row(&csv);
    for (uint32_t i = 0; i < names_count(items); i++) {
        csv_put_text(&csv, names_get(items, i));
        for (size_t k = 0; k < truth->points->cols; k++)
            csv_put_number(&csv, matrix_row(truth->points, i)[k]);
        csv_put_number(&csv, truth->quality[i]);
        csv_end_row(&csv);
    }
    return output_commit(output, error);
}
