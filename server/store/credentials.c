#include "store/credentials.h"

#include "store/sql_json.h"
#include "system/secret.h"

void store_add_session(Store *store, int64_t account, const char *token, int64_t expires_at) {
    const Hex128 hash = secret_hash_text(token);
    sql_run(store, "DELETE FROM session WHERE expires_at <= ?", sql_int(store_now()));
    sql_run(store, "INSERT INTO session VALUES (?, ?, ?)", sql_text(hash.text), sql_int(account),
            sql_int(expires_at));
    sql_run(store, "UPDATE account SET signed_in_at = ? WHERE id = ?", sql_int(store_now()),
            sql_int(account));
}

int64_t store_find_session(Store *store, const char *token) {
    const Hex128 hash = secret_hash_text(token);
    return sql_run(store, "SELECT account FROM session WHERE token_hash = ? AND expires_at > ?",
                   sql_text(hash.text), sql_int(store_now()));
}

void store_end_session(Store *store, const char *token) {
    const Hex128 hash = secret_hash_text(token);
    sql_run(store, "DELETE FROM session WHERE token_hash = ?", sql_text(hash.text));
}

int64_t store_add_token(Store *store, int64_t account, const char *label, const char *token) {
    const Hex128 hash = secret_hash_text(token);
    return sql_run(
        store, "INSERT INTO api_token (account, label, token_hash, made_at) VALUES (?, ?, ?, ?) RETURNING id",
        sql_int(account), sql_text(label), sql_text(hash.text), sql_int(store_now()));
}

ApiToken store_find_token(Store *store, const char *token) {
    const Hex128 hash = secret_hash_text(token);
    g_autoptr(Rows) rows = sql_query(store, "SELECT id, account, used_at FROM api_token WHERE token_hash = ?",
                                     sql_text(hash.text));
    return sql_next(store, rows) ? (ApiToken){column_int(rows, 0), column_int(rows, 1), column_int(rows, 2)}
                                 : (ApiToken){0};
}

void store_mark_token_used(Store *store, int64_t id) {
    sql_run(store, "UPDATE api_token SET used_at = ? WHERE id = ?", sql_int(store_now()), sql_int(id));
}

char *store_revoke_token(Store *store, int64_t account, int64_t id) {
    return sql_fetch_text(store, "DELETE FROM api_token WHERE account = ? AND id = ? RETURNING label",
                          sql_int(account), sql_int(id));
}

void store_revoke_tokens(Store *store, int64_t account) {
    sql_run(store, "DELETE FROM api_token WHERE account = ?", sql_int(account));
}

json_t *store_list_tokens(Store *store, int64_t account) {
    /* clang-format off */
    return sql_json_rows(store,
        "SELECT json_object('id', id, 'label', label,"
        " 'made_at', " SQL_TIME("made_at") ", 'used_at', " SQL_TIME("used_at") ")"
        " FROM api_token WHERE account = ? ORDER BY id DESC",
        sql_int(account));
    /* clang-format on */
}
