#include "store/changes.h"

#include "store/sql_json.h"

void store_log(Store *store, int64_t study, const char *what, const char *detail) {
    static const char *const ways[] = {[VIA_COMMAND] = "command line",
                                       [VIA_JOB] = "job",
                                       [VIA_DASHBOARD] = "dashboard",
                                       [VIA_API_TOKEN] = "API token",
                                       [VIA_ADMIN_TOKEN] = "admin token"};
    g_autofree char *valid = detail ? g_utf8_make_valid(detail, -1) : NULL; /* it may quote a path */
    sql_run(store,
            "INSERT INTO change (at, who, via, study, what, detail) VALUES"
            " (?, (SELECT name FROM account WHERE id = ?), ?, (SELECT id FROM study WHERE id = ?), ?, ?)",
            sql_int(store_now()), sql_int(store->actor.account), sql_text(ways[store->actor.via]),
            sql_int(study), sql_text(what), sql_text(valid));
}

/* clang-format off */
#define SELECT_CHANGES(test) \
    "SELECT json_object('id', id, 'at', " SQL_TIME("at") ", 'who', who, 'via', via," \
    " 'study', (SELECT name FROM study WHERE id = change.study), 'what', what, 'detail', detail)" \
    " FROM change WHERE " test " AND id < ?2 ORDER BY id DESC LIMIT ?3"
/* clang-format on */

json_t *store_list_changes(Store *store, int64_t study, int64_t before, int64_t limit) {
    return sql_json_rows(store, study ? SELECT_CHANGES("study = ?1") : SELECT_CHANGES("?1 = 0"),
                         sql_int(study), sql_int(before), sql_int(limit));
}
