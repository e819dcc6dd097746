/* Prepared statements, for the files of store/ alone. Values are always bound, never formatted. */
#pragma once
#include "store/store.h"

#include <math.h>
#include <sqlite3.h>

enum { SQL_BUSY_MS = 10000 };

struct Store {
    sqlite3 *db;
    char *folder;
    int write_lock;         /* a file descriptor; -1 on a reading connection */
    GHashTable *statements; /* by the address of their SQL, which must be a literal */
    GError *failure;
    Actor actor;
};

typedef struct {
    int type; /* SQLITE_INTEGER and so on; 0 ends a list */
    int size;
    union {
        int64_t integer;
        double real;
        const void *bytes;
    };
} SqlValue;

static inline SqlValue sql_null(void) {
    return (SqlValue){.type = SQLITE_NULL};
}
static inline SqlValue sql_int(int64_t value) {
    return (SqlValue){SQLITE_INTEGER, .integer = value};
}
/* Ids and times use 0 for "none". */
static inline SqlValue sql_optional(int64_t value) {
    return value ? sql_int(value) : sql_null();
}
/* SQLite stores NaN as NULL. */
static inline SqlValue sql_real(double value) {
    return (SqlValue){SQLITE_FLOAT, .real = value};
}
/* Text and blobs are borrowed until the statement is finished. */
static inline SqlValue sql_text(const char *text) {
    return (SqlValue){SQLITE_TEXT, -1, .bytes = text};
}
static inline SqlValue sql_blob(const void *bytes, size_t size) {
    return (SqlValue){SQLITE_BLOB, (int)size, .bytes = bytes};
}
#define SQL_COHORT(cohort) sql_int((cohort).study), sql_text(pool_names[(cohort).pool])
#define SQL_VALUES(...) ((const SqlValue[]){__VA_ARGS__ __VA_OPT__(, ){0}})

/* A running statement. It is reset when it goes out of scope, which ends its read transaction. */
typedef sqlite3_stmt Rows;
int sql_finish(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, sql_finish)

/* For statements that only read. */
#define sql_query(store, sql, ...) sql_query_with(store, sql, SQL_VALUES(__VA_ARGS__))
Rows *sql_query_with(Store *store, const char *sql, const SqlValue *values);
/* Moves to the next row. False at the end, or after a failure. */
bool sql_next(Store *store, Rows *rows);

/* Runs a statement. Returns the integer in its first row and column, or 0 if it has none. */
#define sql_run(store, sql, ...) sql_run_with(store, sql, SQL_VALUES(__VA_ARGS__))
int64_t sql_run_with(Store *store, const char *sql, const SqlValue *values);

/* The text in the first row and column, or NULL. Free it with g_free. */
#define sql_fetch_text(store, sql, ...) sql_fetch_text_with(store, sql, SQL_VALUES(__VA_ARGS__))
char *sql_fetch_text_with(Store *store, const char *sql, const SqlValue *values);

/* As sql_run, for a statement that writes but cannot be part of a transaction. */
int64_t sql_run_alone(Store *store, const char *sql);

/* Runs several statements, which take no values and are not cached. */
void sql_script(Store *store, const char *sql);

/* Every connection needs this before it reads answers. Returns SQLite's status. */
int sql_define_answer_visits(sqlite3 *db);

/* The name by which SQLite finds a path: as it is, one that starts with "file:" could be taken for a URI. */
static inline char *sql_file_name(const char *path) {
    return g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
}

static inline int64_t column_int(Rows *rows, int column) {
    return sqlite3_column_int64(rows, column);
}
static inline const char *column_text(Rows *rows, int column) {
    return (const char *)sqlite3_column_text(rows, column);
}
/* Ask before reading the column in any other way. */
static inline bool column_null(Rows *rows, int column) {
    return sqlite3_column_type(rows, column) == SQLITE_NULL;
}
/* Which of `count` words the column holds. Any other value is a failure of the store. */
unsigned sql_word(Store *store, const char *column, const char *text, const char *const *words,
                  unsigned count);
unsigned column_word(Store *store, Rows *rows, int column, const char *const *words, unsigned count);
