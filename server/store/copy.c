#include "store/copy.h"

#include "store/folder.h"
#include "store/sql.h"

enum { STEPS_BETWEEN_LOOKS = 10000 };

static int is_set(void *stop) {
    return stop && *(const atomic_bool *)stop;
}

/* Unlike SQLite's backup API, VACUUM INTO copies no free pages, and so nothing that was deleted. */
void store_copy_to(Store *store, const char *path, const atomic_bool *stop) {
    if (store->failure ||
        !g_file_set_contents_full(path, "", 0, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &store->failure))
        return;
    sqlite3_progress_handler(store->db, STEPS_BETWEEN_LOOKS, is_set, (void *)stop);
    g_autofree char *name = sql_file_name(path);
    sql_run(store, "VACUUM INTO ?", sql_text(name));
    sqlite3_progress_handler(store->db, 0, NULL, NULL);
    if (!store->failure)
        (void)!folder_sync(path, &store->failure);
}

int64_t store_size(Store *store) {
    return sql_run(store, "PRAGMA page_count") * sql_run(store, "PRAGMA page_size");
}

bool store_verify(Store *store, GError **error) {
    g_autofree char *verdict = sql_fetch_text(store, "PRAGMA quick_check(1)");
    return store_check(store, error) &&
           (g_strcmp0(verdict, "ok") == 0 ||
            tercet_fail(error, TERCET_ERROR_STORE, "the database is damaged: %s", verdict));
}
