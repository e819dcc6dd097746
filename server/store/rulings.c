#include "store/rulings.h"

#include "base/rng.h"
#include "store/sql_json.h"

const char *const ruling_names[RULING_COUNT] = {NULL, "kept", "excluded"};

void store_add_ruling(Store *store, int64_t participant, Ruling ruling, const char *reason) {
    sql_run(store, "UPDATE participant SET ruling = ?, ruling_reason = ? WHERE id = ?", sql_int(ruling),
            sql_text(reason), sql_int(participant));
    sql_run(store,
            "INSERT INTO ruling (participant, at, who, ruling, reason)"
            " VALUES (?, ?, (SELECT name FROM account WHERE id = ?), ?, ?)",
            sql_int(participant), sql_int(store_now()), sql_int(store->actor.account), sql_int(ruling),
            sql_text(reason));
}

#define RULING_TIME SQL_TIME("at")

json_t *store_list_rulings(Store *store, int64_t participant) {
    return sql_json_rows(store,
                         "SELECT json_object('at', " RULING_TIME ", 'who', who, 'reason', reason,"
                         " 'by_hand', CASE ruling WHEN 1 THEN ? WHEN 2 THEN ? END)"
                         " FROM ruling WHERE participant = ? ORDER BY id DESC",
                         sql_text(ruling_names[1]), sql_text(ruling_names[2]), sql_int(participant));
}

uint64_t store_hash_rulings(Store *store, Cohort cohort) {
    g_autoptr(Rows) rows = sql_query(store,
                                     "SELECT id, ruling FROM participant INDEXED BY participant_ruled"
                                     " WHERE study = ? AND pool = ? AND ruling",
                                     SQL_COHORT(cohort));
    uint64_t hash = 0;
    while (sql_next(store, rows))
        hash += rng_mix(column_int(rows, 0) * RULING_COUNT + column_int(rows, 1));
    return hash;
}
