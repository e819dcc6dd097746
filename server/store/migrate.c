#include "store/migrate.h"

#include "store/copy.h"
#include "store/sql.h"
#include "system/embedded.h"

#include <glib/gstdio.h>

#define APPLICATION_ID 0x54524354 /* "TRCT" */

/* A change to a released schema.sql adds a step here, which must leave a database just as the file does. */
static const char *const steps[] = {NULL};

const Schema store_schema = {"schema.sql", steps};

static int64_t latest_version(const Schema *schema) {
    return 1 + g_strv_length((char **)schema->steps);
}

bool migrate_check(Store *store, const Schema *schema, bool *current, GError **error) {
    const bool empty = !sql_run(store, "SELECT count(*) FROM sqlite_schema");
    const bool ours = sql_run(store, "PRAGMA application_id") == APPLICATION_ID;
    const int64_t version = sql_run(store, "PRAGMA user_version");
    if (!store_check(store, error))
        return false;
    if (!empty && !ours)
        return tercet_fail(error, TERCET_ERROR_CONFLICT, "tercet.db was not made by Tercet");
    if (version > latest_version(schema))
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "a newer Tercet wrote this database (format %ld, where this one reads up to %ld); "
                           "upgrade Tercet to open it",
                           version, latest_version(schema));
    *current = version == latest_version(schema);
    return true;
}

static void back_up(Store *store, int64_t version) {
    g_autofree char *path = g_strdup_printf("%s/tercet-v%ld.db", store->folder, version);
    store_copy_to(store, path, NULL);
}

bool migrate(Store *store, const Schema *schema, GError **error) {
    int64_t version = sql_run(store, "PRAGMA user_version");
    if (version > 0 && version < latest_version(schema))
        back_up(store, version);

    store_begin(store);
    version = sql_run(store, "PRAGMA user_version"); /* another process may have been quicker */
    if (version == 0)
        sql_script(store, embedded_find(schema->file)->start);
    else
        for (; version < latest_version(schema); version++)
            sql_script(store, schema->steps[version - 1]);
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %ld",
                                             APPLICATION_ID, MAX(version, latest_version(schema)));
    sql_script(store, stamp);
    return store_commit(store, error);
}
