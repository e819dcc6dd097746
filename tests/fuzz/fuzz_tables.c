/* One file, as each kind of table other than judgments. */
#include "harness.h"

#include "features/feature_file.h"
#include "features/feature_table.h"
#include "io/frame_join.h"
#include "io/item_table.h"
#include "media/labels.h"
#include "results/payment_list.h"

static const char known_items[] = "item,group\na.png,x\nb.png,y\nc.png,x\n";

static void read_items(const char *path, const Names *known) {
    GError *error = NULL;
    g_autoptr(Names) list = item_list_read(path, NULL, &error);
    if (outcome(list, &error)) {
        g_free(items_in_order(list));
        g_autofree uint32_t *matches = items_match(known, list, &error);
        outcome(matches, &error);
    }
    g_autoptr(Names) items = NULL;
    g_autoptr(Matrix) points = item_matrix_read(path, NULL, &items, &error);
    if (outcome(points, &error))
        g_assert_cmpuint(points->rows, ==, names_count(items));
    g_autoptr(Labels) labels = labels_read(path, path, NULL, known, &error);
    outcome(labels, &error);
}

static void read_features(const char *path) {
    GError *error = NULL;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Features) features = feature_file_read(&(FeatureRequest){path, .notes = notes}, &error);
    if (outcome(features, &error) && features->values)
        g_assert_cmpuint(features->values->rows, ==, names_count(features->items));
}

static void read_frames(const char *path, const char *other) {
    GError *error = NULL;
    g_autoptr(GArray) unmatched = NULL;
    g_autoptr(Frame) frame = frame_join((char *[]){(char *)other, (char *)path}, 2, (char *[]){"group", NULL},
                                        NULL, &unmatched, &error);
    outcome(frame, &error);
}

static void read_payments(const char *path, ListReading reading) {
    GError *error = NULL;
    g_autoptr(Table) table = table_open(path, NULL, &error);
    g_autoptr(PaymentList) list = table ? payment_list_read(table, reading, &error) : NULL;
    outcome(list, &error);
}

void fuzz_one(const uint8_t *data, size_t size) {
    g_autoptr(GArray) parts = parts_split(data, size);
    const bool array = size && data[0] == 0x93;
    const char *path =
        parts->len ? parts_zip(parts, "x.zip", NULL) : scratch_file(array ? "x.npy" : "x.csv", data, size);
    const char *rows = scratch_file("x.rows.csv", known_items, strlen(known_items));
    g_autoptr(Names) known = item_list_read(rows, NULL, NULL);
    read_items(path, known);
    read_features(path);
    read_frames(path, rows);
    read_payments(path, (ListReading){size % 2, known, size % 3 ? NULL : "bonus"});
}
