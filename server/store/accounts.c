#include "store/accounts.h"

#include "store/sql_json.h"
#include "system/secret.h"

#define SELECT_ACCOUNT "SELECT id, administrator, name, password_hash FROM account "
#define LINK_WORKS                                                                                           \
    "link_expires_at > ?1"                                                                                   \
    " AND (link_maker = 0 OR link_maker IN (SELECT id FROM account WHERE administrator))"

enum { MAX_NAME = 80 };

void account_clear(Account *account) {
    g_free(account->name);
    g_free(account->password_hash);
}

char *account_key(const char *name) {
    g_autofree char *normal =
        g_utf8_validate(name, -1, NULL) ? g_utf8_normalize(name, -1, G_NORMALIZE_NFKC) : NULL;
    return normal ? g_utf8_casefold(g_strstrip(normal), -1) : NULL;
}

static Account next_account(Store *store, Rows *rows) {
    if (!sql_next(store, rows))
        return (Account){0};
    return (Account){column_int(rows, 0), column_int(rows, 1), g_strdup(column_text(rows, 2)),
                     g_strdup(column_text(rows, 3))};
}

Account store_account(Store *store, int64_t id) {
    g_autoptr(Rows) rows = sql_query(store, SELECT_ACCOUNT "WHERE id = ?", sql_int(id));
    return next_account(store, rows);
}

Account store_account_named(Store *store, const char *name) {
    g_autofree char *key = account_key(name);
    g_autoptr(Rows) rows = sql_query(store, SELECT_ACCOUNT "WHERE name_key = ?", sql_text(key));
    return next_account(store, rows);
}

Account store_account_of_link(Store *store, const char *link) {
    const Hex128 hash = secret_hash_text(link);
    g_autoptr(Rows) rows = sql_query(store, SELECT_ACCOUNT "WHERE link_hash = ?2 AND " LINK_WORKS,
                                     sql_int(store_now()), sql_text(hash.text));
    return next_account(store, rows);
}

int64_t store_add_account(Store *store, const char *name, bool administrator, GError **error) {
    g_autofree char *key = account_key(name), *stripped = g_strstrip(g_strdup(name));
    if (!key || !*key || g_utf8_strlen(stripped, -1) > MAX_NAME ||
        g_regex_match_simple("[\\p{Cc}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]", stripped, 0, 0))
        return tercet_fail(error, TERCET_ERROR_INPUT, "a name is one line of 1 to %d characters", MAX_NAME);
    const int64_t id = sql_run(store,
                               "INSERT INTO account (name, name_key, administrator) VALUES (?, ?, ?)"
                               " ON CONFLICT DO NOTHING RETURNING id",
                               sql_text(stripped), sql_text(key), sql_int(administrator));
    if (!id)
        tercet_fail(error, TERCET_ERROR_CONFLICT, "somebody is called \"%s\" already; choose another name",
                    stripped);
    return id;
}

void store_remove_account(Store *store, int64_t id) {
    sql_run(store, "DELETE FROM account WHERE id = ?", sql_int(id));
}

void store_set_administrator(Store *store, int64_t id, bool administrator) {
    sql_run(store, "UPDATE account SET administrator = ? WHERE id = ?", sql_int(administrator), sql_int(id));
}

void store_set_password(Store *store, int64_t id, const char *hash, const char *kept_session) {
    const Hex128 kept = kept_session ? secret_hash_text(kept_session) : (Hex128){""};
    sql_run(store,
            "UPDATE account SET password_hash = ?, link_hash = NULL, link_expires_at = NULL WHERE id = ?",
            sql_text(hash), sql_int(id));
    sql_run(store, "DELETE FROM session WHERE account = ? AND token_hash != ?", sql_int(id),
            sql_text(kept.text));
}

void store_set_link(Store *store, int64_t id, const char *link, int64_t expires_at) {
    const Hex128 hash = secret_hash_text(link);
    sql_run(store, "UPDATE account SET link_hash = ?, link_expires_at = ?, link_maker = ? WHERE id = ?",
            sql_text(hash.text), sql_int(expires_at), sql_int(store->actor.account), sql_int(id));
}

bool store_has_passwords(Store *store) {
    return sql_run(store, "SELECT 1 FROM account WHERE password_hash IS NOT NULL");
}

bool store_has_administrator(Store *store, int64_t except) {
    return sql_run(store,
                   "SELECT 1 FROM account WHERE administrator AND password_hash IS NOT NULL AND id != ?",
                   sql_int(except));
}

#define STUDIES_WHERE(test)                                                                                  \
    "json((SELECT json_group_array(name) FROM member JOIN study ON study.id = study"                         \
    " WHERE account = account.id AND version AND " test "))"

json_t *store_list_accounts(Store *store) {
    /* clang-format off */
    return sql_json_rows(store,
        "SELECT json_object('id', id, 'name', name,"
        " 'administrator', " SQL_BOOLEAN("administrator") ","
        " 'accepted', " SQL_BOOLEAN("password_hash IS NOT NULL") ","
        " 'link_expires_at', " SQL_TIME("iif(" LINK_WORKS ", link_expires_at, NULL)") ","
        " 'signed_in_at', " SQL_TIME("signed_in_at") ","
        " 'owns', " STUDIES_WHERE("owner") ", 'reads', " STUDIES_WHERE("NOT owner") ")"
        " FROM account ORDER BY name_key",
        sql_int(store_now()));
    /* clang-format on */
}
