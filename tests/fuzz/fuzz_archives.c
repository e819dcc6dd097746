/* A bundle, imported into a new data folder; or else a backup, restored into one. */
#include "harness.h"

#include "results/bundle_parts.h"
#include "store/copy.h"
#include "worker/backup.h"

/* Making a database takes longer than all the rest, so it is done once. */
static Part empty_database(void) {
    static char *contents;
    static size_t size;
    if (!contents) {
        store_close(store_open(scratch("empty"), STORE_CREATE, NULL));
        g_assert_true(g_file_get_contents(scratch("empty/" DATABASE_FILE), &contents, &size, NULL));
    }
    return (Part){NULL, (const uint8_t *)contents, size};
}

static void import(const char *zip) {
    if (!bundle_recognise(zip))
        return;
    const Part database = empty_database();
    scratch_file(DATABASE_FILE, database.data, database.size);
    g_autoptr(Store) store = store_open(scratch(""), STORE_WRITE, NULL);
    GError *error = NULL;
    g_autofree char *name = NULL;
    ImportReport report;
    if (!outcome(bundle_import(store, zip, &name, &report, &error), &error))
        return;
    StudyRow row;
    study_free(study_find(store, name, &row, &error) ? study_load(store, row.version, &error) : NULL);
    g_assert_no_error(error);
}

static void restore(GArray *parts) {
    Part database = empty_database();
    database.name = g_strdup(DATABASE_FILE);
    g_array_append_val(parts, database);
    GError *error = NULL;
    g_autoptr(json_t) description =
        backup_restore(parts_zip(parts, "backup.zip", BACKUP_MARK), scratch("data"), &error);
    outcome(description, &error);
}

void fuzz_one(const uint8_t *data, size_t size) {
    g_autoptr(GArray) parts = parts_split(data, size);
    if (parts_find(parts, BUNDLE_MANIFEST))
        import(parts_zip(parts, "bundle.zip", NULL));
    else if (parts->len)
        restore(parts);
}
