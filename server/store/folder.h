/* The files of a data folder other than the database. */
#pragma once
#include "base/error.h"
#include "system/secret.h"

#include <stdint.h>

#define DEFAULT_DATA_FOLDER "tercet-data"

/* Opens a file that only its owner can read, making it and the folder if need be. -1 on failure. */
int folder_open_file(const char *folder, const char *name, GError **error);

/* Opens that file with a lock that lasts until it is closed or the process dies. Fails, saying that
 * `holder` is at work, if it is taken. */
int folder_claim(const char *folder, const char *name, const char *holder, GError **error);

/* The claim of the one process that serves a data folder, or that needs there to be no server. */
#define SERVER_CLAIM "server.json"
int folder_claim_whole(const char *folder, GError **error);

/* What the holder of that lock wrote in the file, or NULL if nobody holds it. Free it with g_free. */
char *folder_read_claim(const char *folder, const char *name);

/* A file with no name, which vanishes when it is closed. -1 on failure. */
int folder_open_scratch(const char *folder, GError **error);

#define MEDIA_FOLDER "media"

/* Where an item's file is kept, as an absolute path (g_free). */
char *folder_media_path(const char *folder, const char *file);

/* -1 if there is no such file. `file` may come from a stranger. */
int folder_open_media(const char *folder, const char *file);

/* Makes a folder that only its owner can enter, and any above it. */
G_GNUC_WARN_UNUSED_RESULT bool folder_make(const char *folder, GError **error);
/* The path of `name` within the folder (g_free), once the folders on the way to it have been made. */
char *folder_make_way(const char *folder, const char *name, GError **error);

/* Removes a folder with all that is in it, without following links. */
void folder_remove(const char *folder);

/* Waits until a file, or a folder's list of names, is on disk. Not for a database that is open. */
G_GNUC_WARN_UNUSED_RESULT bool folder_sync(const char *path, GError **error);
/* The same for all that has been written to its disk: one wait, in place of one for each of many files. */
G_GNUC_WARN_UNUSED_RESULT bool folder_sync_disk(const char *path, GError **error);
/* Renames within one disk, and waits until that is on it. */
G_GNUC_WARN_UNUSED_RESULT bool folder_move(const char *from, const char *to, GError **error);
/* On its disk; 0 if that cannot be found out. */
int64_t folder_free_bytes(const char *folder);
/* What can wait, such as an upload, a job or a backup, leaves this much of the data folder's disk for
 * answers. */
#define FOLDER_RESERVE_MIB 256
/* Fails unless that much would be left after `bytes` more. */
G_GNUC_WARN_UNUSED_RESULT bool folder_check_room(const char *folder, uint64_t bytes, GError **error);
/* The same for every way of writing one folder's path. */
Hex128 folder_tag(const char *folder);

/* The path of a folder that is removed at the end of the scope: `g_auto(ScratchFolder) =
 * g_dir_make_tmp(...)`. */
typedef char *ScratchFolder;
void scratch_folder_free(ScratchFolder folder);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(ScratchFolder, scratch_folder_free, NULL)
