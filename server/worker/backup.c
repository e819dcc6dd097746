#include "worker/backup.h"

#include "store/copy.h"
#include "store/folder.h"
#include "store/media_intake.h"
#include "store/participants.h"
#include "store/studies.h"
#include "store/unused_media.h"
#include "system/packing.h"
#include "system/thread.h"
#include "worker/run.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { QUICK_DEFLATE = 1 };

typedef struct {
    const char *data;
    GPtrArray *names; /* within the data folder */
    int64_t bytes;
} Listing;

json_t *backup_describe(const char *folder, GError **error) {
    g_autoptr(Store) store = store_open(folder, STORE_READ, error);
    if (!store || !store_verify(store, error))
        return NULL;
    g_autoptr(GArray) studies = store_list_studies(store);
    size_t participants = 0, answers = 0;
    for (size_t i = 0; i < studies->len; i++) {
        const Headcount count =
            store_headcount(store, (Cohort){g_array_index(studies, StudyRow, i).id, POOL_REAL});
        participants += count.participants;
        answers += count.answers;
    }
    return store_check(store, error)
               ? json_pack("{s:I, s:I, s:I}", "studies", (json_int_t)studies->len, "participants",
                           (json_int_t)participants, "answers", (json_int_t)answers)
               : NULL;
}

static bool is_unfinished_analysis(const char *parent, const char *path) {
    if (!g_str_equal(parent, RUNNER_ANALYSES))
        return false;
    Run *run = run_load(path);
    const bool done = run && run->state == DONE;
    if (run)
        run_free(run);
    return !done;
}

/* Links are left out: those of an analysis lead to media, and matter only while it runs. */
static bool list_folder(Listing *listing, const char *name, GError **error) {
    g_autofree char *folder = g_build_filename(listing->data, name, NULL);
    if (access(folder, F_OK) != 0 && errno == ENOENT)
        return true;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return false;
    for (const char *entry; (entry = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(name, entry, NULL),
                        *path = g_build_filename(folder, entry, NULL);
        struct stat info;
        if (lstat(path, &info) != 0 ||
            (g_str_equal(name, MEDIA_FOLDER) && g_str_has_suffix(entry, INTAKE_ENDING)) ||
            is_unfinished_analysis(name, path))
            continue;
        if (S_ISDIR(info.st_mode) && !list_folder(listing, inner, error))
            return false;
        if (S_ISREG(info.st_mode)) {
            g_ptr_array_add(listing->names, g_steal_pointer(&inner));
            listing->bytes += info.st_size;
        }
    }
    return true;
}

static bool check_room(const char *data, const char *work, int64_t needed, GError **error) {
    struct stat source, target;
    const bool shared =
        stat(data, &source) == 0 && stat(work, &target) == 0 && source.st_dev == target.st_dev;
    needed += shared ? FOLDER_RESERVE_MIB << 20 : 0;
    if (folder_free_bytes(work) >= needed)
        return true;
    g_autofree char *size = g_format_size(needed);
    return tercet_fail(error, TERCET_ERROR_STORE, "a backup needs %s free on its disk%s", size,
                       shared ? ", since answers are stored there too" : "");
}

static int is_stopped(G_GNUC_UNUSED zip_t *zip, void *stop) {
    return stop && *(const atomic_bool *)stop;
}

static bool pack(const Listing *listing, const char *work, const char *path, const atomic_bool *stop,
                 GError **error) {
    g_autoptr(zip_t) zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    bool ok = zip && zip_set_archive_comment(zip, BACKUP_MARK, strlen(BACKUP_MARK)) == 0 &&
              zip_register_cancel_callback_with_state(zip, is_stopped, NULL, (void *)stop) == 0 &&
              packing_add(zip, work, DATABASE_FILE, QUICK_DEFLATE) >= 0;
    for (size_t i = 0; ok && i < listing->names->len; i++)
        ok = packing_add(zip, listing->data, listing->names->pdata[i], 0) >= 0;
    if (!ok || zip_close(zip) != 0)
        return tercet_fail(error, TERCET_ERROR_STORE, "cannot write the backup: %s",
                           zip ? zip_strerror(zip) : "it cannot be opened");
    zip = NULL;
    return true;
}

static bool list_files(Listing *listing, GError **error) {
    g_ptr_array_set_size(listing->names, 0);
    return list_folder(listing, MEDIA_FOLDER, error) && list_folder(listing, RUNNER_ANALYSES, error);
}

typedef struct {
    const char *folder;
    json_t *description;
    GError *failure;
} Inspection;

static void *inspect(void *user) {
    Inspection *inspection = user;
    inspection->description = backup_describe(inspection->folder, &inspection->failure);
    return NULL;
}

/* The copy of the database is checked while it is being packed. */
static json_t *check_and_pack(Listing *listing, const char *work, const char *path, const atomic_bool *stop,
                              GError **error) {
    Inspection inspection = {.folder = work};
    pthread_t inspector;
    if (!thread_start(&inspector, "backup-check", inspect, &inspection, error))
        return NULL;
    /* Files are on disk before the database names them, so a list made after the copy lacks none. */
    const bool packed = list_files(listing, error) && pack(listing, work, path, stop, error);
    pthread_join(inspector, NULL);
    g_autoptr(json_t) description = inspection.description;
    if (!description)
        g_propagate_error(packed ? error : NULL, inspection.failure);
    return packed ? g_steal_pointer(&description) : NULL;
}

static json_t *write_by_way_of(Store *store, const char *work, const char *path, const atomic_bool *stop,
                               GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Listing listing = {store_folder(store), names, 0};
    if (!list_files(&listing, error) ||
        !check_room(listing.data, work, 2 * store_size(store) + listing.bytes, error))
        return NULL;
    g_autofree char *database = g_build_filename(work, DATABASE_FILE, NULL),
                    *draft = g_build_filename(work, "backup.zip", NULL);
    store_copy_to(store, database, stop);
    g_autoptr(json_t) description =
        store_check(store, error) ? check_and_pack(&listing, work, draft, stop, error) : NULL;
    if (!description)
        return NULL;
    struct stat info = {0};
    stat(draft, &info);
    chmod(draft, 0600);
    if (!folder_sync(draft, error) || !folder_move(draft, path, error))
        return NULL;
    json_object_update_new(description,
                           json_pack("{s:s, s:I}", "file", path, "bytes", (json_int_t)info.st_size));
    return g_steal_pointer(&description);
}

json_t *backup_write(const char *data, const char *path, const atomic_bool *stop, GError **error) {
    g_autoptr(Store) store = store_open(data, STORE_READ, error);
    if (!store)
        return NULL;
    /* Always the same folder, so that the next backup clears away what an interrupted one left. */
    g_autofree char *parent = g_path_get_dirname(path),
                    *work = g_strdup_printf("%s/.tercet-partial-%.8s", parent, folder_tag(data).text);
    const int claim = folder_claim(work, "lock", "another backup", error);
    if (claim < 0)
        return NULL;
    G_GNUC_UNUSED g_auto(MediaHold) hold = media_hold(data);
    json_t *description = write_by_way_of(store, work, path, stop, error);
    folder_remove(work);
    close(claim);
    return description;
}
