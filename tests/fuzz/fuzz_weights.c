/* Files of weights, the configurations beside them, results of training, and the cache of activations. */
#include "harness.h"

#include "features/activation_cache.h"
#include "nets/preprocessing.h"
#include "relations/result_file.h"

/* These stand in for GLib's, since AddressSanitizer sees a read past the end of the heap's memory but not
 * past that of a mapping. */
GMappedFile *g_mapped_file_new(const char *filename, G_GNUC_UNUSED gboolean writable, GError **error) {
    g_autofree char *contents = NULL;
    size_t size;
    return g_file_get_contents(filename, &contents, &size, error) ? (GMappedFile *)g_bytes_new(contents, size)
                                                                  : NULL;
}

char *g_mapped_file_get_contents(GMappedFile *file) {
    return (char *)g_bytes_get_data((GBytes *)file, NULL);
}

gsize g_mapped_file_get_length(GMappedFile *file) {
    return g_bytes_get_size((GBytes *)file);
}

void g_mapped_file_unref(GMappedFile *file) {
    g_bytes_unref((GBytes *)file);
}

static void read_tensors(Weights *weights) {
    static const char *const names[] = {"single", "parameter", "half",          "brain", "double",
                                        "window", "count",     "channels_last", "w"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const TensorShape *shape = weights_shape(weights, names[i]);
        if (!shape)
            continue;
        GError *error = NULL;
        const float *values = weights_values(weights, names[i], shape, &error);
        if (outcome(values, &error))
            g_free(g_memdup2(values, tensor_size(shape) * sizeof *values));
    }
}

static void read_weights(const char *path) {
    GError *error = NULL;
    g_autoptr(Weights) weights = weights_open(path, &error);
    if (!outcome(weights, &error))
        return;
    read_tensors(weights);
    const Preprocessing usual = {.side = 224, .short_side = 256, .deviation = {1, 1, 1}};
    Preprocessing own = usual, beside = usual;
    bool found;
    outcome(preprocessing_from_metadata(weights, &own, &found, &error), &error);
    outcome(preprocessing_from_folder(weights, "clip", &beside, &found, &error), &error);
}

/* The part replaces the file of a shelf, and its first bytes are the key that is asked for. */
static void read_shelf(const Part *part) {
    CacheKey key = {0};
    uint8_t record[8];
    memcpy(&key, part->data, MIN(part->size, sizeof key));
    const ActivationCache cache = {(char *)scratch("cache"), 1 << 20};
    shelf_free(shelf_open(&cache, "recipe", sizeof record));
    g_autoptr(GDir) listing = g_dir_open(cache.folder, 0, NULL);
    g_autofree char *name = g_build_filename("cache", g_dir_read_name(listing), NULL);
    scratch_file(name, part->data, part->size);
    g_autoptr(Shelf) shelf = shelf_open(&cache, "recipe", sizeof record);
    shelf_get(shelf, &key, record);
}

void fuzz_one(const uint8_t *data, size_t size) {
    g_autoptr(GArray) parts = parts_split(data, size);
    if (!parts->len) {
        read_weights(scratch_file("weights", data, size));
        return;
    }
    const Part *part = &g_array_index(parts, Part, 0);
    if (g_str_equal(part->name, "shelf")) {
        read_shelf(part);
    } else if (g_str_equal(part->name, "result.json")) {
        GError *error = NULL;
        g_autoptr(json_t) result = result_file_read(scratch_file(part->name, part->data, part->size), &error);
        outcome(result, &error);
    } else if (g_str_has_suffix(part->name, "config.json") && !strchr(part->name, '/') &&
               strlen(part->name) < 99) {
        static const char empty[] = "\2\0\0\0\0\0\0\0{}";
        scratch_file(part->name, part->data, part->size);
        read_weights(scratch_file("weights", empty, sizeof empty - 1));
    }
}
