#include "io/shard_files.h"

#include "base/order.h"
#include "io/output.h"

#define SUFFIX ".shard"
#define PREPARED "prepared"
enum { HASH_DIGITS = 64, MAX_HEADER = 1 << 20, MAX_LISTED = 20 };

/* A file that has been checked. */
typedef struct {
    GMappedFile *mapped;
    json_int_t number, count, common_size, own_size;
    const char *common; /* its own tape follows */
} Stored;

static void stored_clear(Stored *stored) {
    g_clear_pointer(&stored->mapped, g_mapped_file_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stored, stored_clear)

static char *describe_option(const char *name, const json_t *value) {
    if (!value || json_is_false(value))
        return g_strdup_printf("no --%s", name);
    if (json_is_true(value))
        return g_strdup_printf("--%s", name);
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
    return g_strdup_printf("--%s %s", name, json_is_string(value) ? json_string_value(value) : text);
}

/* A key of `a` that `b` lacks or has otherwise; or NULL. */
static const char *differing_key(json_t *a, const json_t *b) {
    for (void *at = json_object_iter(a); at; at = json_object_iter_next(a, at))
        if (!json_equal(json_object_iter_value(at), json_object_get(b, json_object_iter_key(at))))
            return json_object_iter_key(at);
    return NULL;
}

static bool check_run(json_t *header, const json_t *run, GError **error) {
    const char *version, *command, *input;
    json_t *theirs, *ours = json_object_get(run, "options");
    if (json_unpack(header, "{ss ss ss so}", "tercet", &version, "command", &command, "input", &input,
                    "options", &theirs) != 0)
        return tercet_fail(error, TERCET_ERROR_INPUT, "it is not a shard file");
    if (!g_str_equal(version, TERCET_VERSION))
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "it was made by Tercet %s, and this is " TERCET_VERSION, version);
    if (!g_str_equal(command, json_text_at(run, "command")))
        return tercet_fail(error, TERCET_ERROR_CONFLICT, "it was made by `tercet %s`", command);
    if (!g_str_equal(input, json_text_at(run, "input")))
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "it was made from other input, or with other rows chosen or excluded");
    const char *key = differing_key(ours, theirs);
    if (!key && !(key = differing_key(theirs, ours)))
        return true;
    g_autofree char *then = describe_option(key, json_object_get(theirs, key)),
                    *now = describe_option(key, json_object_get(ours, key));
    return tercet_fail(error, TERCET_ERROR_CONFLICT, "it was made with %s, and this command has %s", then,
                       now);
}

static bool check_contents(Stored *stored, const json_t *run, GError **error) {
    const char *start = g_mapped_file_get_contents(stored->mapped);
    const size_t size = g_mapped_file_get_length(stored->mapped);
    const char *end = size ? memchr(start, '\n', MIN(size, MAX_HEADER)) : NULL;
    g_autoptr(json_t) header = end ? json_loadb(start, (size_t)(end - start), 0, NULL) : NULL;
    if (json_unpack(header, "{sI sI sI sI}", "shard", &stored->number, "of", &stored->count, "common_bytes",
                    &stored->common_size, "own_bytes", &stored->own_size) != 0 ||
        stored->number < MIN(stored->count, 1) || stored->number < 0 || stored->number > stored->count ||
        stored->count > MAX_SHARDS || stored->common_size < 0 || stored->own_size < 0)
        return tercet_fail(error, TERCET_ERROR_INPUT, "it is cut short, or is not a shard file");
    stored->common = end + 1;
    const size_t left = size - (size_t)(stored->common - start),
                 tapes = (size_t)stored->common_size + (size_t)stored->own_size;
    if (left < HASH_DIGITS || left - HASH_DIGITS < tapes)
        return tercet_fail(error, TERCET_ERROR_INPUT, "it is cut short; make it again");
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)start, size - HASH_DIGITS);
    if (memcmp(hash, start + size - HASH_DIGITS, HASH_DIGITS) != 0)
        return tercet_fail(error, TERCET_ERROR_INPUT, "it is damaged; make it again");
    return check_run(header, run, error);
}

static bool stored_read(Stored *stored, const char *path, const json_t *run, GError **error) {
    if ((stored->mapped = g_mapped_file_new(path, FALSE, error)) && check_contents(stored, run, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

static void make_tapes(Shards *shards, size_t count) {
    shards->count = count;
    shards->tapes = g_new(Tape, count);
    for (size_t i = 0; i < count; i++)
        shards->tapes[i] = (Tape){g_string_new(NULL), 0};
}

static bool read_prepared(ShardFiles *files, const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, PREPARED, NULL);
    g_auto(Stored) stored = {0};
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    if (!stored_read(&stored, path, files->run, error))
        return false;
    g_string_append_len(files->shards.common.bytes, stored.common, stored.common_size);
    return true;
}

/* Hidden files are passed over: macOS leaves one beside each file that it copies. */
static GPtrArray *list_shards(const char *folder) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (name[0] != '.' && g_str_has_suffix(name, SUFFIX))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, texts_ascending);
    return paths;
}

/* `found` has the path of each shard so far, and `first` is that of the one which set the count. */
static bool add_shard(Shards *shards, const Stored *stored, const char *path, const char *first,
                      const char **found, GError **error) {
    const GString *common = shards->common.bytes;
    if (!stored->count || (size_t)stored->count != shards->count)
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "%s is one of %zu shards, and %s one of %zu; keep each run in a folder of its own",
                           first, shards->count, path, (size_t)stored->count);
    const size_t index = (size_t)stored->number - 1;
    if (found[index])
        return tercet_fail(error, TERCET_ERROR_CONFLICT, "%s and %s are both shard %zu; remove one",
                           found[index], path, index + 1);
    if (common->len != (size_t)stored->common_size || memcmp(common->str, stored->common, common->len) != 0)
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "%s and %s started from different fits, as unlike processors can; run the "
                           "command with --prepare, and then every shard again",
                           first, path);
    found[index] = path;
    g_string_append_len(shards->tapes[index].bytes, stored->common + common->len, stored->own_size);
    return true;
}

static bool check_complete(const char *folder, const char *const *found, size_t count, GError **error) {
    g_autoptr(GString) list = g_string_new(NULL);
    size_t missing = 0;
    for (size_t i = 0; i < count; i++)
        if (!found[i] && missing++ < MAX_LISTED)
            g_string_append_printf(list, "%s%zu", list->len ? ", " : "", i + 1);
    if (missing > MAX_LISTED)
        g_string_append_printf(list, " and %zu more", missing - MAX_LISTED);
    return !missing || tercet_fail(error, TERCET_ERROR_NOT_FOUND, "%s lacks shard%s %s of %zu", folder,
                                   missing > 1 ? "s" : "", list->str, count);
}

static bool read_shards(ShardFiles *files, const char *folder, GError **error) {
    g_autoptr(GPtrArray) paths = list_shards(folder);
    if (!paths->len)
        return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "found no " SUFFIX " files in the folder %s",
                           folder);
    g_autofree const char **found = g_new0(const char *, MAX_SHARDS);
    for (size_t i = 0; i < paths->len; i++) {
        g_auto(Stored) stored = {0};
        if (!stored_read(&stored, paths->pdata[i], files->run, error))
            return false;
        if (i == 0) {
            make_tapes(&files->shards, (size_t)stored.count);
            g_string_append_len(files->shards.common.bytes, stored.common, stored.common_size);
        }
        if (!add_shard(&files->shards, &stored, paths->pdata[i], paths->pdata[0], found, error))
            return false;
    }
    return check_complete(folder, found, files->shards.count, error);
}

ShardFiles *shard_files_open(const char *folder, ShardsStep step, size_t number, size_t count,
                             const json_t *run, GError **error) {
    g_autoptr(ShardFiles) files = g_new(ShardFiles, 1);
    *files = (ShardFiles){{step, number, .common = {g_string_new(NULL), 0}}, .run = json_deep_copy(run)};
    if (step == SHARDS_MERGE)
        return read_shards(files, folder, error) ? g_steal_pointer(&files) : NULL;
    make_tapes(&files->shards, count);
    if (!output_make_folder(folder, error))
        return NULL;
    if (step == SHARDS_WORK && !read_prepared(files, folder, error))
        return NULL;
    g_autofree char *name = g_strdup_printf("%zu-of-%zu" SUFFIX, number, count);
    files->path = g_build_filename(folder, step == SHARDS_WORK ? name : PREPARED, NULL);
    /* Only a trial, so that a job which is killed leaves no draft. */
    g_autoptr(Output) output = output_open(files->path, error);
    return output ? g_steal_pointer(&files) : NULL;
}

bool shard_files_commit(ShardFiles *files, GError **error) {
    g_autoptr(Output) output = output_open(files->path, error);
    if (!output)
        return false;
    const Shards *shards = &files->shards;
    const GString *common = shards->common.bytes,
                  *own = shards->number ? shards->tapes[shards->number - 1].bytes : &(GString){.str = ""};
    g_autoptr(json_t) header =
        json_pack("{ss sI sI sI sI}", "tercet", TERCET_VERSION, "shard", (json_int_t)shards->number, "of",
                  (json_int_t)shards->count, "common_bytes", (json_int_t)common->len, "own_bytes",
                  (json_int_t)own->len);
    json_object_update(header, files->run);
    g_autofree char *line = json_dumps(header, 0);
    const GString parts[] = {{line, strlen(line), 0}, {"\n", 1, 0}, *common, *own};
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_checksum_update(hash, (const guchar *)parts[i].str, (gssize)parts[i].len);
        fwrite(parts[i].str, 1, parts[i].len, output_file(output));
    }
    fputs(g_checksum_get_string(hash), output_file(output));
    return output_commit(output, error);
}

void shard_files_free(ShardFiles *files) {
    if (!files)
        return;
    for (size_t i = 0; i < files->shards.count; i++)
        g_string_free(files->shards.tapes[i].bytes, TRUE);
    g_string_free(files->shards.common.bytes, TRUE);
    g_free(files->shards.tapes);
    json_decref(files->run);
    g_free(files->path);
    g_free(files);
}
