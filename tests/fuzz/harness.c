#include "harness.h"

#include "store/folder.h"

#include <sodium.h>
#include <stdlib.h>
#include <zip.h>

#define MARK "\n==> "

enum { MAX_PARTS = 40 };

/* libFuzzer passes nothing from one call to the next. */
static char *root, *folder;
static GPtrArray *paths;

static void remove_root(void) {
    folder_remove(root);
}

/* GLib's own way to end the process is a trap, on which libFuzzer does not save the input. */
static void on_message(G_GNUC_UNUSED const char *domain, GLogLevelFlags level, const char *message,
                       G_GNUC_UNUSED void *user) {
    g_printerr("%s\n", message);
    if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING))
        abort();
}

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerInitialize(G_GNUC_UNUSED int *count, G_GNUC_UNUSED char ***arguments) {
    g_log_set_default_handler(on_message, NULL);
    g_assert_true(sodium_init() >= 0);
    root = g_dir_make_tmp("tercet-fuzz-XXXXXX", NULL);
    g_assert(root);
    atexit(remove_root);
    g_setenv("TERCET_CACHE", root, true);
    folder = g_build_filename(root, "input", NULL);
    paths = g_ptr_array_new_with_free_func(g_free);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_one(data, size);
    if (paths->len)
        folder_remove(folder);
    g_ptr_array_set_size(paths, 0);
    return 0;
}

bool outcome(bool ok, GError **error) {
    if (ok && *error)
        g_error("a call succeeded with the error: %s", (*error)->message);
    if (!ok && !(*error && *(*error)->message))
        g_error("a call failed without saying why");
    g_clear_error(error);
    return ok;
}

const char *scratch(const char *name) {
    if (!paths->len)
        g_mkdir_with_parents(folder, 0700);
    char *path = g_build_filename(folder, name, NULL);
    g_ptr_array_add(paths, path);
    return path;
}

const char *scratch_file(const char *name, const void *data, size_t size) {
    const char *path = scratch(name);
    g_assert_true(g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

static void part_clear(void *part) {
    g_free(((Part *)part)->name);
}

GArray *parts_split(const uint8_t *data, size_t size) {
    GArray *parts = g_array_new(false, false, sizeof(Part));
    g_array_set_clear_func(parts, part_clear);
    const size_t width = strlen(MARK);
    const uint8_t *end = data + size, *line_end;
    const uint8_t *name = size >= width && memcmp(data, &MARK[1], width - 1) == 0 ? data + width - 1 : NULL;
    while (name && parts->len < MAX_PARTS && (line_end = memchr(name, '\n', end - name))) {
        const uint8_t *start = line_end + 1, *next = memmem(start, end - start, MARK, width);
        const Part part = {g_strndup((const char *)name, line_end - name), start,
                           (next ? next : end) - start};
        g_array_append_val(parts, part);
        name = next ? next + width : NULL;
    }
    return parts;
}

const Part *parts_find(const GArray *parts, const char *name) {
    for (size_t i = 0; i < parts->len; i++)
        if (g_str_equal(g_array_index(parts, Part, i).name, name))
            return &g_array_index(parts, Part, i);
    return NULL;
}

const char *parts_zip(const GArray *parts, const char *name, const char *comment) {
    const char *path = scratch(name);
    zip_t *zip = zip_open(path, ZIP_CREATE, NULL);
    for (size_t i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        zip_source_t *source = zip_source_buffer(zip, part->data, part->size, 0);
        const zip_int64_t index = zip_file_add(zip, part->name, source, 0);
        if (index < 0) /* its name is taken */
            zip_source_free(source);
        else
            zip_set_file_compression(zip, index, ZIP_CM_STORE, 0);
    }
    if (comment)
        zip_set_archive_comment(zip, comment, strlen(comment));
    if (zip_close(zip) != 0)
        zip_discard(zip);
    return path;
}
