#include "store/media_intake.h"

#include "store/folder.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static char *draft_path(const Intake *intake, const char *file) {
    g_autofree char *path = folder_media_path(intake->folder, file);
    return g_strconcat(path, ".", intake->tag.text, INTAKE_ENDING, NULL);
}

void intake_clear(Intake *intake) {
    for (size_t i = 0; intake->waiting && i < intake->waiting->len; i++) {
        g_autofree char *draft = draft_path(intake, intake->waiting->pdata[i]);
        unlink(draft);
    }
    g_clear_pointer(&intake->waiting, g_ptr_array_unref);
}

bool intake_add(Intake *intake, const char *file, GBytes *contents, GError **error) {
    g_autofree char *path = folder_media_path(intake->folder, file), *media = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    if (!intake->waiting) {
        intake->waiting = g_ptr_array_new_with_free_func(g_free);
        intake->tag = secret_new();
    }
    g_autofree char *draft = draft_path(intake, file);
    if (g_file_test(draft, G_FILE_TEST_EXISTS))
        return true;
    g_ptr_array_add(intake->waiting, g_strdup(file));
    size_t size;
    const char *bytes = g_bytes_get_data(contents, &size);
    g_autoptr(GError) failure = NULL;
    return folder_make(media, error) &&
           (g_file_set_contents_full(draft, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, &failure) ||
            tercet_fail(error, TERCET_ERROR_STORE, "%s", failure->message));
}

bool intake_commit(Intake *intake, GError **error) {
    if (!intake->waiting)
        return true;
    g_autofree char *media = g_build_filename(intake->folder, MEDIA_FOLDER, NULL);
    if (!folder_sync_disk(media, error))
        return false;
    for (size_t i = 0; i < intake->waiting->len; i++) {
        g_autofree char *draft = draft_path(intake, intake->waiting->pdata[i]),
                        *path = folder_media_path(intake->folder, intake->waiting->pdata[i]);
        if (rename(draft, path) != 0)
            return tercet_fail(error, TERCET_ERROR_STORE, "cannot write to %s: %s", path, g_strerror(errno));
    }
    g_clear_pointer(&intake->waiting, g_ptr_array_unref);
    return folder_sync(media, error);
}
