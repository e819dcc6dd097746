#include "store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static int checked(int descriptor, const char *path, GError **error) {
    if (descriptor < 0)
        tercet_fail(error, TERCET_ERROR_STORE, "cannot write to %s: %s", path, g_strerror(errno));
    return descriptor;
}

int folder_open_file(const char *folder, const char *name, GError **error) {
    if (!folder_make(folder, error))
        return -1;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return checked(open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600), path, error);
}

int folder_claim(const char *folder, const char *name, const char *holder, GError **error) {
    const int descriptor = folder_open_file(folder, name, error);
    if (descriptor < 0 || fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0)
        return descriptor;
    if (errno == EAGAIN || errno == EACCES)
        tercet_fail(error, TERCET_ERROR_CONFLICT, "%s is already using %s", holder, folder);
    else
        checked(-1, folder, error);
    close(descriptor);
    return -1;
}

int folder_claim_whole(const char *folder, GError **error) {
    const int claim = folder_claim(folder, SERVER_CLAIM, "another server", error);
    if (claim >= 0)
        (void)!ftruncate(claim, 0); /* commands must not go to where an earlier server was */
    return claim;
}

char *folder_read_claim(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    struct flock lock = {.l_type = F_RDLCK};
    char *contents = NULL;
    if (fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK)
        g_file_get_contents(path, &contents, NULL, NULL);
    close(descriptor);
    return contents;
}

int folder_open_scratch(const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, "scratch-XXXXXX", NULL);
    const int descriptor = checked(mkostemp(path, O_CLOEXEC), folder, error);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

char *folder_media_path(const char *folder, const char *file) {
    g_autofree char *path = g_build_filename(folder, MEDIA_FOLDER, file, NULL);
    return g_canonicalize_filename(path, NULL);
}

int folder_open_media(const char *folder, const char *file) {
    if (!g_ascii_isxdigit(file[0]) || strchr(file, '/'))
        return -1;
    g_autofree char *path = g_build_filename(folder, MEDIA_FOLDER, file, NULL);
    return open(path, O_RDONLY | O_CLOEXEC);
}

bool folder_make(const char *folder, GError **error) {
    return checked(g_mkdir_with_parents(folder, 0700), folder, error) == 0;
}

char *folder_make_way(const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL), *parent = g_path_get_dirname(path);
    return folder_make(parent, error) ? g_steal_pointer(&path) : NULL;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place) {
    remove(path);
    return 0;
}

void folder_remove(const char *folder) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static bool sync_by(int (*flush)(int), const char *path, GError **error) {
    const int descriptor = checked(open(path, O_RDONLY | O_CLOEXEC), path, error);
    if (descriptor < 0)
        return false;
    const bool synced = checked(flush(descriptor), path, error) == 0;
    close(descriptor);
    return synced;
}

bool folder_sync(const char *path, GError **error) {
    return sync_by(fsync, path, error);
}

bool folder_sync_disk(const char *path, GError **error) {
    return sync_by(syncfs, path, error);
}

bool folder_move(const char *from, const char *to, GError **error) {
    g_autofree char *parent = g_path_get_dirname(to);
    return checked(rename(from, to), to, error) == 0 && folder_sync(parent, error);
}

int64_t folder_free_bytes(const char *folder) {
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 ? (int64_t)(disk.f_bavail * disk.f_frsize) : 0;
}

bool folder_check_room(const char *folder, uint64_t bytes, GError **error) {
    return (uint64_t)folder_free_bytes(folder) >= bytes + ((uint64_t)FOLDER_RESERVE_MIB << 20) ||
           tercet_fail(error, TERCET_ERROR_STORE,
                       "the server's disk has no room for this, since its last %d MiB are kept for answers; "
                       "remove old analyses, or free some space",
                       FOLDER_RESERVE_MIB);
}

Hex128 folder_tag(const char *folder) {
    g_autofree char *resolved = realpath(folder, NULL);
    const char *path = resolved ? resolved : folder;
    return secret_hash_text(path);
}

void scratch_folder_free(ScratchFolder folder) {
    folder_remove(folder);
    g_free(folder);
}
