#include "store/unused_media.h"

#include "store/sql.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

MediaHold media_hold(const char *data) {
    const int descriptor = open(data, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0)
        flock(descriptor, LOCK_SH);
    return descriptor;
}

/* NULL if the database cannot be read. An item that was withdrawn from the start may be in the setup alone.
 */
static GHashTable *used_files(const char *data) {
    g_autoptr(Store) store = store_open(data, STORE_READ, NULL);
    if (!store)
        return NULL;
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Rows) rows =
        sql_query(store, "SELECT file FROM (SELECT file FROM item UNION ALL"
                         " SELECT json_extract(value, '$[1]') FROM setup, json_each(draft, '$.items'))"
                         " WHERE file IS NOT NULL");
    while (sql_next(store, rows))
        g_hash_table_add(used, g_strdup(column_text(rows, 0)));
    return store_check(store, NULL) ? g_steal_pointer(&used) : NULL;
}

void media_remove_unused(const char *data, time_t since) {
    g_auto(MediaHold) sole = open(data, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    g_autoptr(GHashTable) used = flock(sole, LOCK_EX | LOCK_NB) == 0 ? used_files(data) : NULL;
    g_autofree char *media = g_build_filename(data, "media", NULL);
    g_autoptr(GDir) listing = used ? g_dir_open(media, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path =
            g_hash_table_contains(used, name) ? NULL : g_build_filename(media, name, NULL);
        struct stat info;
        if (path && stat(path, &info) == 0 && info.st_mtime >= since)
            unlink(path);
    }
}
