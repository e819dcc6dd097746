#include "worker/backup.h"

#include "store/copy.h"
#include "store/folder.h"
#include "worker/runner.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)

/* The database is last, since it is what makes a folder a data folder. */
static const char *const parts[] = {MEDIA_FOLDER, RUNNER_ANALYSES, DATABASE_FILE, NULL};

static bool is_expected(const char *name) {
    g_auto(GStrv) steps = g_strsplit(name, "/", -1);
    return steps[0] && g_strv_contains(parts, steps[0]) && !g_strv_contains((const char **)steps, "..");
}

static bool cannot_write(const char *name, GError **error) {
    return tercet_fail(error, TERCET_ERROR_STORE, "cannot write %s: %s", name, g_strerror(errno));
}

static bool copy_entry(zip_t *zip, const zip_stat_t *entry, FILE *output, GError **error) {
    g_autoptr(zip_file_t) file = zip_fopen_index(zip, entry->index, 0);
    char piece[1 << 16];
    zip_int64_t got = -1;
    zip_uint64_t size = 0;
    /* libzip checks the CRC when it is read to the end. */
    while (file && size <= entry->size && (got = zip_fread(file, piece, sizeof piece)) > 0) {
        fwrite(piece, 1, got, output);
        size += got;
    }
    if (got != 0 || size != entry->size)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s is damaged in this backup; use another",
                           entry->name);
    return (fflush(output) == 0 && !ferror(output)) || cannot_write(entry->name, error);
}

static bool unpack_entry(zip_t *zip, const zip_stat_t *entry, const char *work, GError **error) {
    g_autofree char *path = folder_make_way(work, entry->name, error);
    FILE *output = path ? fopen(path, "we") : NULL;
    if (!output)
        return path && cannot_write(entry->name, error);
    fchmod(fileno(output), 0600);
    const bool copied = copy_entry(zip, entry, output, error);
    return (fclose(output) == 0 || !copied || cannot_write(entry->name, error)) && copied;
}

static bool unpack(zip_t *zip, const char *work, GError **error) {
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        zip_stat_t entry;
        if (zip_stat_index(zip, i, 0, &entry) != 0 || !is_expected(entry.name))
            return tercet_fail(error, TERCET_ERROR_INPUT, "entry %ld has no place in a data folder", i + 1);
        if (entry.size > (zip_uint64_t)folder_free_bytes(work))
            return tercet_fail(error, TERCET_ERROR_STORE, "the disk has no room for %s", entry.name);
        if (!unpack_entry(zip, &entry, work, error))
            return false;
    }
    return folder_sync_disk(work, error);
}

static bool check_vacant(const char *data, GError **error) {
    g_autofree char *log = g_build_filename(data, DATABASE_FILE "-wal", NULL);
    bool vacant = !g_file_test(log, G_FILE_TEST_EXISTS); /* SQLite would replay it onto the restored file */
    for (const char *const *part = parts; *part; part++) {
        g_autofree char *path = g_build_filename(data, *part, NULL);
        vacant &= !g_file_test(path, G_FILE_TEST_EXISTS);
    }
    return vacant ||
           tercet_fail(error, TERCET_ERROR_CONFLICT,
                       "%s has data in it, which a restore never replaces; give --data a new folder, "
                       "or stop the server and move this one aside",
                       data);
}

static bool move_in(const char *work, const char *data, GError **error) {
    for (const char *const *part = parts; *part; part++) {
        g_autofree char *from = g_build_filename(work, *part, NULL),
                        *to = g_build_filename(data, *part, NULL);
        if (g_file_test(from, G_FILE_TEST_EXISTS) && !folder_move(from, to, error))
            return false;
    }
    return true;
}

static zip_t *open_backup(const char *path, GError **error) {
    g_autoptr(zip_t) zip = zip_open(path, ZIP_RDONLY, NULL);
    if (zip && g_strcmp0(zip_get_archive_comment(zip, NULL, 0), BACKUP_MARK) == 0 &&
        zip_name_locate(zip, DATABASE_FILE, 0) >= 0)
        return g_steal_pointer(&zip);
    const char *cause = zip ? "`tercet backup` did not make this ZIP; a bundle goes to `tercet import`"
                        : access(path, R_OK) != 0 ? g_strerror(errno)
                                                  : "it is not a backup, or was cut short";
    tercet_fail(error, TERCET_ERROR_INPUT, "%s: %s", path, cause);
    return NULL;
}

bool backup_recognise(const char *path) {
    g_autoptr(zip_t) zip = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open_backup(path, NULL) : NULL;
    return zip;
}

json_t *backup_restore(const char *path, const char *data, GError **error) {
    g_autoptr(zip_t) zip = open_backup(path, error);
    const int claim = zip && check_vacant(data, error) ? folder_claim_whole(data, error) : -1;
    if (claim < 0)
        return NULL;
    g_auto(ScratchFolder) work = g_build_filename(data, "restoring", NULL);
    folder_remove(work);
    g_autoptr(json_t) description =
        folder_make(work, error) && unpack(zip, work, error) ? backup_describe(work, error) : NULL;
    if (!description)
        g_prefix_error(error, "%s: ", path);
    const bool ok = description && check_vacant(data, error) && move_in(work, data, error);
    close(claim);
    return ok ? g_steal_pointer(&description) : NULL;
}
