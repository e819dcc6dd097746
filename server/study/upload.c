#include "study/upload.h"

#include "io/file_set.h"
#include "media/stimuli.h"
#include "store/folder.h"
#include "study/item_review.h"

#include <errno.h>
#include <unistd.h>

enum { MAX_BYTES = STIMULUS_MAX_MB << 20 };

static void leave_out(json_t *findings, const char *name, const char *fault) {
    json_array_append_new(findings, json_pack("{s:s, s:s, s:s++}", "kind", "left_out", "item", name,
                                              "message", name, " ", fault));
}

static size_t wrapper_length(const FileSet *files, const Draft *kept) {
    const char *first = file_set_name(files, 0), *last = file_set_name(files, file_set_count(files) - 1);
    const size_t length = strcspn(first, "/") + 1;
    if (first[length - 1] != '/' || strncmp(first, last, length) != 0)
        return 0;
    for (uint32_t i = 0; kept && i < kept->item_files->len; i++)
        if (strncmp(first, names_get(kept->item_names, i), length) == 0)
            return 0;
    return length;
}

static bool unpack_file(FileSet *files, size_t index, const char *name, const char *folder, json_t *findings,
                        GError **error) {
    g_autoptr(GBytes) bytes = file_set_read(files, index, MAX_BYTES + 1, error);
    if (!bytes)
        return g_prefix_error(error, "%s: ", name), false;
    if (g_bytes_get_size(bytes) > MAX_BYTES)
        return leave_out(findings, name, "is over " G_STRINGIFY(STIMULUS_MAX_MB) " MB"), true;
    g_autofree char *path = folder_make_way(folder, name, error);
    return path &&
           g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                                    G_FILE_SET_CONTENTS_NONE, 0600, error);
}

bool upload_unpack(const char *zip, const char *folder, const Draft *kept, json_t *findings, GError **error) {
    g_autoptr(FileSet) files = file_set_open(zip, error);
    if (!files)
        return g_prefix_error(error, "the upload: "), false;
    if (file_set_count(files) == 0)
        return tercet_fail(error, TERCET_ERROR_INPUT, "the upload holds no files");
    const size_t wrapper = wrapper_length(files, kept);
    for (size_t i = 0; i < file_set_count(files); i++)
        if (!unpack_file(files, i, file_set_name(files, i) + wrapper, folder, findings, error))
            return false;
    return true;
}

typedef struct {
    const char *folder;
    json_t *findings;
} Sifting;

static bool drop_if_faulty(const Stimulus *stimulus, void *user, G_GNUC_UNUSED GError **error) {
    const Sifting *sifting = user;
    g_autofree char *path = stimulus->fault ? g_build_filename(sifting->folder, stimulus->name, NULL) : NULL;
    if (path && unlink(path) == 0)
        leave_out(sifting->findings, stimulus->name, stimulus->fault);
    return true;
}

void upload_drop_unreadable(const char *folder, json_t *findings) {
    stimuli_survey(folder, drop_if_faulty, &(Sifting){folder, findings}, NULL);
}

static bool review_task(const char *data, const Draft *draft, const Task *task, json_t *findings,
                        GError **error) {
    g_auto(ScratchFolder) links = g_dir_make_tmp("tercet-XXXXXX", error);
    if (!links)
        return false;
    for (size_t i = 0; i < task->items->len; i++) {
        const uint32_t item = g_array_index(task->items, uint32_t, i);
        if (!draft->item_files->pdata[item])
            return true;
        g_autofree char *stored = folder_media_path(data, draft->item_files->pdata[item]),
                        *path = folder_make_way(links, names_get(draft->item_names, item), error);
        if (!path)
            return false;
        if (symlink(stored, path) != 0)
            return tercet_fail(error, TERCET_ERROR_STORE, "cannot write to %s: %s", path, g_strerror(errno));
    }
    item_review_folder(links, json_text_at(task->settings, "items"), findings);
    return true;
}

bool upload_review(const char *data, const Draft *draft, json_t *findings, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Task *task = draft->tasks; task < draft->tasks + draft->task_count; task++) {
        const char *source = json_text_at(task->settings, "items");
        if (source && g_hash_table_add(seen, (void *)source) &&
            !review_task(data, draft, task, findings, error))
            return false;
    }
    return true;
}
