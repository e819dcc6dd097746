#include "store/copy.h"
#include "store/folder.h"
#include "store/migrate.h"
#include "store/sql.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

enum { LOCK_PATIENCE_US = 5 * G_USEC_PER_SEC, LOCK_RETRY_US = 50 };

const char *const pool_names[POOL_COUNT] = {"real", "simulated", "preview"};

static void configure_sqlite(void) {
    /* Counting allocations takes a global lock, which the low-priority worker could hold against the writer.
     */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static void finalize_statement(void *statement) {
    sqlite3_finalize(statement);
}

static Store *open_connection(const char *folder, StoreMode mode, GError **error) {
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure_sqlite);

    g_autofree char *path = g_build_filename(folder, DATABASE_FILE, NULL);
    if (mode != STORE_CREATE && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        tercet_fail(error, TERCET_ERROR_NOT_FOUND,
                    "%s is not a Tercet data folder; give --data the one that `tercet serve` was given",
                    folder);
        return NULL;
    }
    g_autoptr(Store) store = g_new(Store, 1);
    *store = (Store){.folder = g_strdup(folder),
                     .write_lock = -1,
                     .statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement)};
    const char *maker = g_getenv(ACTOR_VARIABLE);
    if (maker)
        store->actor = (Actor){g_ascii_strtoll(maker, NULL, 10), VIA_JOB};
    if (mode != STORE_READ && (store->write_lock = folder_open_file(folder, "write.lock", error)) < 0)
        return NULL;
    /* Made here because SQLite would let everyone read it. O_EXCL, since closing a file that is in use
     * would drop the locks of this process's other connections. */
    const int created = mode == STORE_CREATE ? open(path, O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    if (created >= 0)
        close(created);
    const int flags =
        SQLITE_OPEN_NOMUTEX | (mode == STORE_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
    g_autofree char *name = sql_file_name(path);
    if (sqlite3_open_v2(name, &store->db, flags, NULL) != SQLITE_OK ||
        sql_define_answer_visits(store->db) != SQLITE_OK) {
        tercet_fail(error, TERCET_ERROR_STORE, "%s: %s", path, sqlite3_errmsg(store->db));
        return NULL;
    }
    sqlite3_busy_timeout(store->db, SQL_BUSY_MS);
    return g_steal_pointer(&store);
}

Store *store_open(const char *folder, StoreMode mode, GError **error) {
    g_autoptr(Store) store = open_connection(folder, mode, error);
    if (!store)
        return NULL;
    bool current = false;
    bool ok = migrate_check(store, &store_schema, &current, error);
    if (ok && mode == STORE_READ && !current) {
        g_autoptr(Store) upgrader = store_open(folder, STORE_WRITE, error);
        return upgrader ? g_steal_pointer(&store) : NULL;
    }
    if (ok && mode != STORE_READ) {
        /* A checkpoint copies each page once however often it changed, so a longer log saves writes. */
        sql_script(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                          "PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864;");
        ok = store_check(store, error) && (current || migrate(store, &store_schema, error));
    }
    if (!ok) {
        g_prefix_error(error, "%s: ", folder);
        return NULL;
    }
    return g_steal_pointer(&store);
}

void store_close(Store *store) {
    if (!store)
        return;
    g_hash_table_unref(store->statements);
    sqlite3_close(store->db);
    if (store->write_lock >= 0)
        close(store->write_lock);
    g_clear_error(&store->failure);
    g_free(store->folder);
    g_free(store);
}

void store_act_for(Store *store, Actor actor) {
    store->actor = actor;
}

const char *store_folder(const Store *store) {
    return store->folder;
}

static void mask_pause(int how) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTSTP);
    pthread_sigmask(how, &signals, NULL);
}

/* SQLite up to 3.51.2 can lose a commit when one connection checkpoints while another writes, and it
 * checkpoints after releasing its own lock. This lock covers both. */
static void lock_writes(Store *store) {
    /* Ctrl-Z must wait, or a paused command would keep the server from storing answers. */
    mask_pause(SIG_BLOCK);
    const int64_t deadline = g_get_monotonic_time() + LOCK_PATIENCE_US;
    while (!store->failure && flock(store->write_lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            tercet_fail(&store->failure, TERCET_ERROR_STORE, "cannot lock the database: %s",
                        g_strerror(errno));
        else if (g_get_monotonic_time() > deadline)
            tercet_fail(&store->failure, TERCET_ERROR_STORE,
                        "another tercet command is keeping the database locked");
        else
            g_usleep(LOCK_RETRY_US);
    }
}

void store_begin(Store *store) {
    if (store->write_lock >= 0)
        lock_writes(store);
    sql_run(store, store->write_lock >= 0 ? "BEGIN IMMEDIATE" : "BEGIN");
}

static void end_transaction(Store *store) {
    if (!sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    if (store->write_lock >= 0) {
        flock(store->write_lock, LOCK_UN);
        mask_pause(SIG_UNBLOCK);
    }
}

int64_t sql_run_alone(Store *store, const char *sql) {
    lock_writes(store);
    const int64_t result = sql_run(store, sql);
    end_transaction(store);
    return result;
}

bool store_commit(Store *store, GError **error) {
    sql_run(store, "COMMIT");
    end_transaction(store);
    return store_check(store, error);
}

bool store_abandon(Store *store, GError **error) {
    end_transaction(store);
    const bool sound G_GNUC_UNUSED = store_check(store, error);
    return false;
}

bool store_check(Store *store, GError **error) {
    if (!store->failure)
        return true;
    /* A caller's own error, such as "not found", may be an effect of this failure. */
    g_clear_error(error);
    g_propagate_error(error, g_steal_pointer(&store->failure));
    return false;
}

bool store_has_failed(const Store *store) {
    return store->failure;
}

int64_t store_change_counter(Store *store) {
    return sql_run(store, "PRAGMA data_version");
}

void store_touch(Store *store) {
    sql_run(store, "REPLACE INTO setting VALUES ('touched_at', ?)", sql_int(g_get_real_time()));
}
