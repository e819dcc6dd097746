#include "io/file_set.h"

#include "base/order.h"

#include <sys/stat.h>
#include <zip.h>

typedef struct {
    char *name;
    char *path;         /* in a folder */
    zip_uint64_t index; /* in a ZIP */
    size_t counted;     /* of its bytes, in bytes_read; reading them again is free */
} Entry;

struct FileSet {
    GArray *entries;
    GPtrArray *hidden;
    zip_t *zip; /* NULL for a folder */
    uint64_t bytes_read;
};

static void entry_clear(void *data) {
    Entry *entry = data;
    g_free(entry->name);
    g_free(entry->path);
}

static int entry_compare(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

static bool is_hidden(const char *component) {
    return component[0] == '.' || g_str_equal(component, "__MACOSX");
}

/* Only the first few matter, which also keeps the search short. */
static void note_hidden(FileSet *files, const char *name) {
    char *shown = g_utf8_make_valid(name, -1);
    if (files->hidden->len < FILE_SET_MAX_HIDDEN &&
        !g_ptr_array_find_with_equal_func(files->hidden, shown, g_str_equal, NULL))
        g_ptr_array_add(files->hidden, shown);
    else
        g_free(shown);
}

static bool add(FileSet *files, const char *name, const char *path, zip_uint64_t index, GError **error) {
    if (!g_utf8_validate(name, -1, NULL)) {
        g_autofree char *shown = g_utf8_make_valid(name, -1);
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s: the name is not UTF-8; rename the file", shown);
    }
    if (files->entries->len == FILE_SET_MAX_FILES)
        return tercet_fail(error, TERCET_ERROR_INPUT, "holds more than %d files", FILE_SET_MAX_FILES);
    /* macOS stores an accent apart from its letter; tables and other systems do not. */
    const Entry entry = {g_utf8_normalize(name, -1, G_NORMALIZE_NFC), g_strdup(path), index, 0};
    g_array_append_val(files->entries, entry);
    return true;
}

static bool list_folder(FileSet *files, const char *folder, const char *prefix, int depth, GError **error) {
    if (depth > FILE_SET_MAX_DEPTH)
        return tercet_fail(
            error, TERCET_ERROR_INPUT,
            "%s: folders are nested more than %d deep; does a link lead back to its own folder?", prefix,
            FILE_SET_MAX_DEPTH);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing)
        return false;
    for (const char *base; (base = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, base, NULL);
        g_autofree char *name = g_build_filename(prefix, base, NULL);
        if (is_hidden(base)) {
            note_hidden(files, name);
            continue;
        }
        struct stat status;
        if (stat(path, &status) != 0)
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s: %s", name, g_strerror(errno));
        if (S_ISDIR(status.st_mode) && !list_folder(files, path, name, depth + 1, error))
            return false;
        if (S_ISREG(status.st_mode) && !add(files, name, path, 0, error))
            return false;
    }
    return true;
}

static bool add_zip_entry(FileSet *files, zip_uint64_t index, GError **error) {
    const char *stored = zip_get_name(files->zip, index, ZIP_FL_ENC_GUESS);
    if (!stored)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s", zip_strerror(files->zip));
    g_autofree char *slashed = g_strdelimit(g_strdup(stored), "\\", '/');
    g_auto(GStrv) parts = g_strsplit(slashed, "/", -1);
    const bool on_drive = g_ascii_isalpha(slashed[0]) && g_str_has_prefix(slashed + 1, ":/");
    if (slashed[0] == '/' || on_drive || g_strv_contains((const char *const *)parts, ".."))
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%s: the name points outside the ZIP; zip the folder of images itself", stored);
    if (g_str_has_suffix(slashed, "/"))
        return true;

    g_autoptr(GString) name = g_string_new(NULL);
    int depth = 0;
    for (char **part = parts; *part; part++) {
        if (!**part || g_str_equal(*part, "."))
            continue;
        if (depth++ > FILE_SET_MAX_DEPTH)
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s: folders are nested more than %d deep",
                               name->str, FILE_SET_MAX_DEPTH);
        g_string_append_printf(name, "%s%s", name->len ? "/" : "", *part);
        if (is_hidden(*part)) {
            note_hidden(files, name->str);
            return true;
        }
    }
    return !name->len || add(files, name->str, NULL, index, error);
}

static bool list_zip(FileSet *files, const char *path, GError **error) {
    int code = 0;
    files->zip = zip_open(path, ZIP_RDONLY, &code);
    if (!files->zip) {
        zip_error_t cause;
        zip_error_init_with_code(&cause, code);
        tercet_fail(error, TERCET_ERROR_INPUT, "cannot be opened as a ZIP (%s), and is not a folder",
                    zip_error_strerror(&cause));
        zip_error_fini(&cause);
        return false;
    }
    const zip_int64_t count = zip_get_num_entries(files->zip, 0);
    for (zip_int64_t i = 0; i < count; i++)
        if (!add_zip_entry(files, i, error))
            return false;
    /* The stated sizes may be false, but where they are true this saves unpacking all that. */
    double stated = 0;
    for (size_t i = 0; i < file_set_count(files); i++) {
        zip_stat_t entry;
        if (zip_stat_index(files->zip, g_array_index(files->entries, Entry, i).index, 0, &entry) == 0)
            stated += (double)entry.size;
    }
    return stated <= (double)((uint64_t)FILE_SET_MAX_GB << 30) ||
           tercet_fail(error, TERCET_ERROR_INPUT, "unpacks to over %d GB", FILE_SET_MAX_GB);
}

FileSet *file_set_open(const char *path, GError **error) {
    g_autoptr(FileSet) files = g_new0(FileSet, 1);
    files->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(files->entries, entry_clear);
    files->hidden = g_ptr_array_new_with_free_func(g_free);
    if (!(g_file_test(path, G_FILE_TEST_IS_DIR) ? list_folder(files, path, "", 0, error)
                                                : list_zip(files, path, error)))
        return NULL;
    g_ptr_array_sort(files->hidden, texts_ascending);
    g_array_sort(files->entries, entry_compare);
    for (size_t i = 1; i < file_set_count(files); i++)
        if (g_str_equal(file_set_name(files, i - 1), file_set_name(files, i))) {
            tercet_fail(error, TERCET_ERROR_INPUT, "two files are called %s; rename one",
                        file_set_name(files, i));
            return NULL;
        }
    return g_steal_pointer(&files);
}

void file_set_free(FileSet *files) {
    if (!files)
        return;
    if (files->zip)
        zip_discard(files->zip);
    g_array_unref(files->entries);
    g_ptr_array_unref(files->hidden);
    g_free(files);
}

size_t file_set_count(const FileSet *files) {
    return files->entries->len;
}

const char *file_set_name(const FileSet *files, size_t index) {
    return g_array_index(files->entries, Entry, index).name;
}

const GPtrArray *file_set_hidden(const FileSet *files) {
    return files->hidden;
}

enum { BLOCK = 1 << 16 };

static bool read_plain(const char *path, size_t max, GByteArray *bytes, GError **error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s", g_strerror(errno));
    guint8 block[BLOCK];
    for (size_t got; (got = fread(block, 1, MIN(BLOCK, max - bytes->len), file)) > 0;)
        g_byte_array_append(bytes, block, got);
    const bool ok = !ferror(file) || tercet_fail(error, TERCET_ERROR_INPUT, "%s", g_strerror(errno));
    fclose(file);
    return ok;
}

/* Goes by the bytes that come out: a ZIP's stated sizes may be false. */
static bool read_zipped(zip_t *zip, zip_uint64_t index, size_t max, GByteArray *bytes, GError **error) {
    zip_file_t *file = zip_fopen_index(zip, index, 0);
    if (!file)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "cannot be unpacked (%s); unpack the ZIP yourself and name the folder",
                           zip_strerror(zip));
    guint8 block[BLOCK];
    zip_int64_t got;
    while ((got = zip_fread(file, block, MIN(BLOCK, max - bytes->len))) > 0)
        g_byte_array_append(bytes, block, got);
    if (got < 0)
        tercet_fail(error, TERCET_ERROR_INPUT, "is damaged within the ZIP (%s)", zip_file_strerror(file));
    zip_fclose(file);
    return got == 0;
}

GBytes *file_set_read(FileSet *files, size_t index, size_t max, GError **error) {
    Entry *entry = &g_array_index(files->entries, Entry, index);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!(files->zip ? read_zipped(files->zip, entry->index, max, bytes, error)
                     : read_plain(entry->path, max, bytes, error)))
        return NULL;
    const size_t added = MAX(bytes->len, entry->counted) - entry->counted;
    entry->counted += added;
    files->bytes_read += added;
    if (files->bytes_read > (uint64_t)FILE_SET_MAX_GB << 30) {
        tercet_fail(error, TERCET_ERROR_INPUT, "takes the files over %d GB in all", FILE_SET_MAX_GB);
        return NULL;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}
