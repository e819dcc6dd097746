#include "store/imports.h"

#include "store/changes.h"
#include "store/sql.h"

#define INVISIBLE_STUDIES "(SELECT id FROM study WHERE version IS NULL)"
#define UNFINISHED "(SELECT id FROM import WHERE NOT complete OR study IN " INVISIBLE_STUDIES ")"

enum { IDS_PER_STEP = 10000 };

int64_t store_add_import(Store *store, int64_t study, const char *source) {
    return sql_run(store, "INSERT INTO import (study, source, imported_at) VALUES (?, ?, ?) RETURNING id",
                   sql_int(study), sql_text(source), sql_int(store_now()));
}

void store_complete_import(Store *store, int64_t import) {
    const int64_t study =
        sql_run(store, "UPDATE import SET complete = 1 WHERE id = ? RETURNING study", sql_int(import));
    g_autofree char *count =
        sql_fetch_text(store,
                       "SELECT count(*) || ' new participant' || iif(count(*) = 1, '', 's')"
                       " FROM participant WHERE study = ? AND import = ?",
                       sql_int(study), sql_int(import));
    store_log(store, study, "imported answers", count);
}

bool store_has_import(Store *store, int64_t study, const char *source) {
    return sql_run(store, "SELECT 1 FROM import WHERE study = ? AND source = ? AND complete", sql_int(study),
                   sql_text(source));
}

size_t store_count_imported(Store *store, Cohort cohort, const char *source) {
    return sql_run(store,
                   "SELECT sum(answered) FROM visible_participant WHERE study = ? AND pool = ?"
                   " AND import IN (SELECT id FROM import WHERE source = ?)",
                   SQL_COHORT(cohort), sql_text(source));
}

bool store_discard_some_imported(Store *store, int64_t *cursor) {
    if (!sql_run(store, "SELECT EXISTS " UNFINISHED))
        return false;
    if (*cursor < sql_run(store, "SELECT max(id) FROM answer")) {
        sql_run(store, "DELETE FROM answer WHERE id > ? AND id <= ? AND import IN " UNFINISHED,
                sql_int(*cursor), sql_int(*cursor + IDS_PER_STEP));
        *cursor += IDS_PER_STEP;
        return true;
    }
    sql_script(store, "DELETE FROM participant WHERE import IN " UNFINISHED ";"
                      "DELETE FROM import WHERE id IN " UNFINISHED ";"
                      "DELETE FROM item WHERE study IN " INVISIBLE_STUDIES ";"
                      "DELETE FROM task WHERE study IN " INVISIBLE_STUDIES ";"
                      "DELETE FROM study WHERE version IS NULL");
    return false;
}
