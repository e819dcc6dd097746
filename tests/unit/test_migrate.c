#include "../support/unit.h"

#include "store/copy.h"
#include "store/migrate.h"
#include "store/participants.h"
#include "store/sql.h"
#include "store/studies.h"

#include <unistd.h>

/* Today's schema followed by one more step. */
static bool upgrade(Store *store, const char *step, GError **error) {
    const size_t count = g_strv_length((char **)store_schema.steps);
    g_autofree const char **steps = g_new0(const char *, count + 2);
    memcpy(steps, store_schema.steps, count * sizeof *steps);
    steps[count] = step;
    return migrate(store, &(Schema){store_schema.file, steps}, error);
}

static Store *store_with_study(const char *folder) {
    Store *store = store_open(folder, STORE_CREATE, NULL);
    assert_non_null(store);
    store_begin(store);
    StudyRow row;
    assert_true(store_claim_study(store, "kept", &row, NULL));
    store_set_seed(store, row.id, 7);
    assert_true(store_commit(store, NULL));
    return store;
}

TEST(a_step_keeps_the_data_and_leaves_a_copy) {
    g_autofree char *folder = scratch_path("upgraded");
    g_autoptr(Store) store = store_with_study(folder);
    const int64_t version = sql_run(store, "PRAGMA user_version");
    assert_true(upgrade(store, "ALTER TABLE study ADD COLUMN extra INTEGER DEFAULT 5", NULL));
    assert_int_equal(sql_run(store, "SELECT seed + extra FROM study WHERE name = 'kept'"), 12);
    assert_int_equal(sql_run(store, "PRAGMA user_version"), version + 1);

    g_autofree char *copy = g_strdup_printf("%s/tercet-v%ld.db", folder, version);
    sql_run(store, "ATTACH ? AS copy", sql_text(copy));
    assert_int_equal(sql_run(store, "SELECT seed FROM copy.study"), 7);
    assert_int_equal(sql_run(store, "PRAGMA copy.user_version"), version);

    GError *error = NULL;
    assert_null(store_open(folder, STORE_WRITE, &error));
    assert_error_says(error, "a newer Tercet wrote this database");
}

TEST(a_step_that_fails_changes_nothing) {
    g_autofree char *folder = scratch_path("failed");
    g_autoptr(Store) store = store_with_study(folder);
    GError *error = NULL;
    assert_false(upgrade(store, "DELETE FROM study; SELECT * FROM absent", &error));
    assert_error_says(error, "no such table");
    g_autoptr(Store) reopened = store_open(folder, STORE_READ, NULL);
    assert_non_null(reopened);
    assert_int_equal(store_find_study(reopened, "kept").seed, 7);
}

TEST(commits_wait_for_the_disk) {
    g_autofree char *folder = scratch_path("durable");
    g_autoptr(Store) store = store_with_study(folder);
    g_autofree char *journal = sql_fetch_text(store, "PRAGMA journal_mode");
    assert_string_equal(journal, "wal");
    assert_int_equal(sql_run(store, "PRAGMA synchronous"), 2); /* FULL */
}

TEST(a_write_that_fails_after_its_row_is_reported) {
    g_autofree char *folder = scratch_path("late");
    g_autoptr(Store) store = store_with_study(folder);
    sql_script(store, "CREATE TABLE late (study REFERENCES study DEFERRABLE INITIALLY DEFERRED)");
    assert_int_equal(sql_run(store, "INSERT INTO late VALUES (99) RETURNING study"), 99);
    g_autoptr(GError) error = NULL;
    assert_false(store_check(store, &error));
    assert_error_says(error, "FOREIGN KEY");
}

TEST(a_path_is_never_taken_for_a_uri) {
    g_autofree char *here = g_get_current_dir(), *scratch = scratch_path(".");
    assert_int_equal(chdir(scratch), 0);
    g_autoptr(Store) store = store_with_study("file:data");
    store_copy_to(store, "file:copy.db", NULL);
    assert_true(store_check(store, NULL));
    assert_false(g_file_test("copy.db", G_FILE_TEST_EXISTS));
    assert_int_equal(chdir(here), 0);
}

TEST(the_check_of_a_series_does_not_read_every_participant) {
    g_autofree char *folder = scratch_path("series");
    g_autoptr(Store) store = store_with_study(folder);
    const Cohort first = {store_find_study(store, "kept").id, POOL_REAL},
                 second = {first.study + 1, POOL_REAL};
    store_begin(store);
    sql_script(
        store,
        "INSERT INTO study (name, seed, secret) VALUES ('next', 0, ''); UPDATE study SET series = 'a'");
    for (char name[] = "a"; *name <= 'z'; ++*name)
        store_add_participant(store, &(Participant){.cohort = first, .name = name});
    assert_true(store_took_part_in_series(store, second, "z"));
    assert_false(store_took_part_in_series(store, first, "z"));
    assert_true(store_commit(store, NULL));
    for (sqlite3_stmt *statement = NULL; (statement = sqlite3_next_stmt(store->db, statement));)
        if (strstr(sqlite3_sql(statement), "series"))
            assert_in_range(sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_FULLSCAN_STEP, false), 0, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_keeps_the_data_and_leaves_a_copy),
        cmocka_unit_test(a_step_that_fails_changes_nothing),
        cmocka_unit_test(commits_wait_for_the_disk),
        cmocka_unit_test(a_write_that_fails_after_its_row_is_reported),
        cmocka_unit_test(a_path_is_never_taken_for_a_uri),
        cmocka_unit_test(the_check_of_a_series_does_not_read_every_participant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
