#include "results/bundle_parts.h"

#include "io/file_set.h"
#include "store/folder.h"
#include "system/packing.h"

enum { MAX_FILE_GB = 2, QUICK_DEFLATE = 3 };
/* Every entry gets one date, 1 January 2000, so that the ZIP tells no time. */
enum { DOS_DATE = (2000 - 1980) << 9 | 1 << 5 | 1 };

Output *bundle_open_file(const char *folder, const char *name, GError **error) {
    g_autofree char *path = folder_make_way(folder, name, error);
    return path ? output_open(path, error) : NULL;
}

bool bundle_put_file(const char *folder, const char *name, const char *bytes, size_t size, GError **error) {
    g_autofree char *path = folder_make_way(folder, name, error);
    return path && g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0644, error);
}

bool bundle_put_json(const char *folder, const char *name, const json_t *value, GError **error) {
    g_autofree char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_autofree char *ended = g_strconcat(text, "\n", NULL);
    return bundle_put_file(folder, name, ended, strlen(ended), error);
}

json_t *bundle_get_json(const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    json_error_t problem;
    json_t *value = json_load_file(path, JSON_REJECT_DUPLICATES, &problem);
    if (!value)
        tercet_fail(error, TERCET_ERROR_INPUT, "%s: line %d: %s", name, MAX(problem.line, 1), problem.text);
    return value;
}

static bool add_entry(zip_t *zip, const char *folder, const char *name) {
    const bool packed_already = g_str_has_prefix(name, "stimuli/");
    const zip_int64_t index = packing_add(zip, folder, name, packed_already ? 0 : QUICK_DEFLATE);
    return index >= 0 && zip_file_set_dostime(zip, index, 0, DOS_DATE, 0) == 0;
}

bool bundle_pack(const char *folder, const char *path, GError **error) {
    g_autoptr(FileSet) files = file_set_open(folder, error);
    if (!files)
        return false;
    g_autoptr(zip_t) zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    bool ok = zip;
    for (size_t i = 0; ok && i < file_set_count(files); i++)
        ok = add_entry(zip, folder, file_set_name(files, i));
    if (!ok || zip_close(zip) != 0) /* it writes another file, and renames that */
        return tercet_fail(error, TERCET_ERROR_STORE, "cannot write %s: %s", path,
                           zip ? zip_strerror(zip) : "it cannot be opened");
    zip = NULL;
    return true;
}

/* What comes before the manifest's name, since people unpack a bundle and pack its folder again; or NULL. */
static char *find_root(const FileSet *files) {
    for (size_t i = 0; i < file_set_count(files); i++) {
        const char *name = file_set_name(files, i), *slash = strrchr(name, '/'),
                   *base = slash ? slash + 1 : name;
        if (g_str_equal(base, BUNDLE_MANIFEST) && strncmp(name, file_set_name(files, 0), base - name) == 0 &&
            strncmp(name, file_set_name(files, file_set_count(files) - 1), base - name) == 0)
            return g_strndup(name, base - name);
    }
    return NULL;
}

bool bundle_recognise(const char *path) {
    /* A pipe must be left unread. */
    const bool can_be = g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(FileSet) files = can_be ? file_set_open(path, NULL) : NULL;
    g_autofree char *root = files ? find_root(files) : NULL;
    return root;
}

bool bundle_unpack(const char *path, const char *folder, Hex128 *data, GError **error) {
    g_autoptr(FileSet) files = file_set_open(path, error);
    if (!files)
        return false;
    g_autofree char *root = find_root(files);
    g_autoptr(GString) hashes = g_string_new(NULL);
    for (size_t i = 0; root && i < file_set_count(files); i++) {
        const char *name = file_set_name(files, i) + strlen(root);
        const size_t limit = (size_t)MAX_FILE_GB << 30;
        g_autoptr(GBytes) contents = file_set_read(files, i, limit, error);
        if (!contents) {
            g_prefix_error(error, "%s: ", name);
            return false;
        }
        size_t size;
        const char *bytes = g_bytes_get_data(contents, &size);
        if (size == limit)
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s is over the limit of %d GB", name, MAX_FILE_GB);
        if (!bundle_put_file(folder, name, bytes, size, error))
            return false;
        if (g_str_equal(name, "participants.csv") || g_str_equal(name, "responses.csv"))
            g_string_append(hashes, secret_hash(bytes, size).text);
    }
    *data = secret_hash(hashes->str, hashes->len);
    return true;
}
