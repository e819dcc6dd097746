#include "worker/live.h"

#include "store/fits.h"
#include "study/exclusion.h"
#include "study/steering.h"
#include "worker/worker.h"

#include <malloc.h>
#include <pthread.h>

enum {
    NICENESS = 10,
    REST_MS = 250,
    QUIET_US = 2 * G_USEC_PER_SEC, /* the least time for which a snapshot outlives the last answer */
    MAX_ANSWERS = 10000000,        /* bounds the memory of one cohort's snapshot and fit */
};

/* What the thread remembers of one cohort. */
typedef struct {
    Results *results; /* guarded by the mutex */
    CohortMark seen;  /* as it was when the results were last found to be current */
    int64_t version, revision, last_answer, screening;
    Snapshot snapshot;
    int64_t keep_until;
} Track;

struct Live {
    Catalog *catalog;
    Lane *writer;
    Board *board;
    Worker worker;
    int64_t seen; /* the database's change counter, at the last round that left nothing to do; or -1 */
    pthread_mutex_t mutex;
    GHashTable *tracks; /* only the thread changes it, under the mutex */
};

static void *key_of(Cohort cohort) {
    return GSIZE_TO_POINTER(cohort_number(cohort));
}

static void free_track(void *data) {
    Track *track = data;
    results_unref(track->results);
    snapshot_clear(&track->snapshot);
    g_free(track);
}

static Track *track_of(Live *live, Cohort cohort) {
    Track *track = g_hash_table_lookup(live->tracks, key_of(cohort));
    if (!track) {
        pthread_mutex_lock(&live->mutex);
        g_hash_table_insert(live->tracks, key_of(cohort), track = g_new0(Track, 1));
        pthread_mutex_unlock(&live->mutex);
    }
    return track;
}

typedef struct {
    const Ledger *ledger;
    const Finding *finding;
} Saving;

static void save_fit(Store *store, void *user) {
    const Saving *saving = user;
    const Finding *finding = saving->finding;
    /* Otherwise it may rest on answers that have been erased since. */
    if (store_find_study(store, saving->ledger->study->name).revision == saving->ledger->revision)
        store_put_fit(store, saving->ledger->cohort, finding->task_id, finding->condition,
                      finding->fit.record);
}

static bool steer(Live *live, const Ledger *ledger, Snapshot *snapshot, GError **error) {
    if (!snapshot_update(snapshot, ledger, live->worker.store, error))
        return false;
    for (int i = 0; i < (int)snapshot->judgments->question_count; i++)
        steering_refresh(live->board, ledger->study, ledger->cohort,
                         g_array_index(snapshot->task_ids, int64_t, i), snapshot->judgments, i,
                         &live->worker.stop);
    return true;
}

static Results *compute(Live *live, const Ledger *ledger, Track *track, GError **error) {
    if (ledger->answers > MAX_ANSWERS) {
        Results *results = results_new(ledger);
        results->note = "There are too many answers for a live fit; use `tercet export`.";
        return results;
    }
    if (track->version != ledger->study->version || track->revision != ledger->revision ||
        track->screening != ledger->screening)
        board_clear(live->board, cohort_number(ledger->cohort));
    if (!steer(live, ledger, &track->snapshot, error)) /* first, since participants are waiting for it */
        return NULL;
    Results *results =
        results_compute(ledger, &track->snapshot, live->worker.store, ALL_KINDS, &live->worker.stop, error);
    for (size_t i = 0; results && i < results->findings->len; i++) {
        Finding *finding = &g_array_index(results->findings, Finding, i);
        /* A fit that could not be stored is still right, and the writer reports its own failures. */
        if (finding->fit.record && lane_call(live->writer, save_fit, &(Saving){ledger, finding}, NULL))
            g_clear_pointer(&finding->fit.record, g_free);
    }
    return results;
}

static bool refresh(Live *live, CohortMark mark, Track *track, GError **error) {
    const Pool pool = mark.cohort.pool;
    const Study *study = catalog_version(live->catalog, live->worker.store, mark.version, error);
    if (!study)
        return false;
    if (track->version == mark.version && track->revision == mark.revision &&
        track->last_answer == store_last_answer(live->worker.store, mark.cohort) &&
        track->screening == screening_tag(live->worker.store, study, pool))
        return store_check(live->worker.store, error);

    g_autoptr(Ledger) ledger = ledger_open(live->worker.store, live->catalog, study->name, pool, error);
    Results *results = ledger ? compute(live, ledger, track, error) : NULL;
    if (!results)
        return false;
    track->version = ledger->study->version;
    track->revision = ledger->revision;
    track->last_answer = ledger->last_answer;
    track->screening = ledger->screening;
    /* Reading an answer again takes about a microsecond, so this spends a quarter of the time on it at most.
     */
    track->keep_until = g_get_monotonic_time() + MAX(QUIET_US, 4 * (int64_t)ledger->answers);

    pthread_mutex_lock(&live->mutex);
    Results *replaced = track->results;
    track->results = results;
    pthread_mutex_unlock(&live->mutex);
    results_unref(replaced);
    return true;
}

/* False if something is left to try again. */
static bool refresh_all(Live *live) {
    bool complete = true;
    g_autoptr(GArray) marks = store_list_cohorts(live->worker.store);
    if (!store_check(live->worker.store, NULL))
        return false;
    for (size_t i = 0; i < marks->len && !live->worker.stop; i++) {
        const CohortMark mark = g_array_index(marks, CohortMark, i);
        Track *track = track_of(live, mark.cohort);
        if (cohort_marks_equal(track->seen, mark) || refresh(live, mark, track, NULL))
            track->seen = mark;
        else
            complete = false;
    }
    return store_check(live->worker.store, NULL) && complete;
}

static void release_if_quiet(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *user) {
    Track *track = value;
    if (track->snapshot.judgments && g_get_monotonic_time() > track->keep_until) {
        snapshot_clear(&track->snapshot);
        malloc_trim(0);
    }
}

/* It watches the database rather than being told, so it sees imports by other processes too. */
static void follow(void *user) {
    Live *live = user;
    const int64_t changes = store_change_counter(live->worker.store);
    if (changes != live->seen)
        live->seen = refresh_all(live) ? changes : -1;
    g_hash_table_foreach(live->tracks, release_if_quiet, NULL);
}

Live *live_start(const char *folder, Catalog *catalog, Lane *writer, GError **error) {
    Live *live = g_new(Live, 1);
    *live = (Live){catalog,
                   writer,
                   board_new(),
                   {"live-fit", NICENESS, REST_MS, follow, .user = live},
                   -1,
                   PTHREAD_MUTEX_INITIALIZER,
                   g_hash_table_new_full(NULL, NULL, NULL, free_track)};
    if (!worker_start(&live->worker, folder, error))
        g_clear_pointer(&live, live_free);
    return live;
}

void live_halt(Live *live) {
    if (live)
        worker_stop(&live->worker);
}

void live_free(Live *live) {
    if (!live)
        return;
    worker_stop(&live->worker);
    g_hash_table_unref(live->tracks);
    board_free(live->board);
    g_free(live);
}

void live_hurry(Live *live) {
    worker_hurry(&live->worker);
}

bool live_is_halted(const Live *live) {
    return live->worker.stop;
}

Board *live_board(Live *live) {
    return live->board;
}

Results *live_results(Live *live, Cohort cohort) {
    pthread_mutex_lock(&live->mutex);
    const Track *track = g_hash_table_lookup(live->tracks, key_of(cohort));
    Results *results = track ? results_ref(track->results) : NULL;
    pthread_mutex_unlock(&live->mutex);
    return results;
}
