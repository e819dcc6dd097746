#include "store/sql.h"

static bool succeeded(Store *store, int status) {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;
    if (!store->failure)
        tercet_fail(&store->failure, TERCET_ERROR_STORE, "the database failed: %s",
                    sqlite3_errmsg(store->db));
    return false;
}

static int bind_value(Rows *rows, int position, const SqlValue *value) {
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(rows, position, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(rows, position, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(rows, position, value->bytes, value->size, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob(rows, position, value->bytes, value->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(rows, position);
    }
}

Rows *sql_query_with(Store *store, const char *sql, const SqlValue *values) {
    if (store->failure)
        return NULL;
    Rows *rows = g_hash_table_lookup(store->statements, sql);
    if (!rows) {
        if (!succeeded(store, sqlite3_prepare_v3(store->db, sql, -1, SQLITE_PREPARE_PERSISTENT, &rows, NULL)))
            return NULL;
        g_hash_table_insert(store->statements, (void *)sql, rows);
    }
    for (int i = 0; values[i].type; i++)
        if (!succeeded(store, bind_value(rows, i + 1, &values[i])))
            return NULL;
    return rows;
}

bool sql_next(Store *store, Rows *rows) {
    if (store->failure)
        return false;
    const int status = sqlite3_step(rows);
    return succeeded(store, status) && status == SQLITE_ROW;
}

int sql_finish(Rows *rows) {
    const int status = sqlite3_reset(rows);
    sqlite3_clear_bindings(rows); /* a reset alone would keep what is borrowed */
    return status;
}

/* A statement that writes can still fail after it has given its row. */
static void finish_writing(Store *store, Rows *rows) {
    if (rows)
        succeeded(store, sql_finish(rows));
}

int64_t sql_run_with(Store *store, const char *sql, const SqlValue *values) {
    Rows *rows = sql_query_with(store, sql, values);
    const int64_t result = sql_next(store, rows) ? column_int(rows, 0) : 0;
    finish_writing(store, rows);
    return result;
}

char *sql_fetch_text_with(Store *store, const char *sql, const SqlValue *values) {
    Rows *rows = sql_query_with(store, sql, values);
    char *result = sql_next(store, rows) ? g_strdup(column_text(rows, 0)) : NULL;
    finish_writing(store, rows);
    return result;
}

void sql_script(Store *store, const char *sql) {
    if (!store->failure)
        succeeded(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
}

unsigned sql_word(Store *store, const char *column, const char *text, const char *const *words,
                  unsigned count) {
    for (unsigned i = 0; text && i < count; i++)
        if (g_str_equal(text, words[i]))
            return i;
    if (!store->failure)
        tercet_fail(&store->failure, TERCET_ERROR_STORE, "the database holds an unknown %s", column);
    return 0;
}

unsigned column_word(Store *store, Rows *rows, int column, const char *const *words, unsigned count) {
    return sql_word(store, sqlite3_column_name(rows, column), column_text(rows, column), words, count);
}
