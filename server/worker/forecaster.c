#include "worker/forecaster.h"

#include "results/forecasts.h"
#include "study/stopping.h"
#include "worker/worker.h"

#include <malloc.h>
#include <omp.h>
#include <pthread.h>

enum {
    NICENESS = 19,
    REST_MS = 250,
    REST_PER_WORK = 9, /* so a cohort's forecasts take at most a tenth of one core */
};

/* What the thread remembers of one cohort. */
typedef struct {
    json_t *forecasts; /* guarded by the mutex */
    int64_t rest_until;
    int64_t judged; /* when the results were made that the stopping rule last saw */
} Outlook;

struct Forecaster {
    Catalog *catalog;
    Live *live;
    Lane *writer;
    Worker worker;
    pthread_mutex_t mutex;
    GHashTable *outlooks; /* of the cohorts that need forecasts; guarded by the mutex */
};

static void free_outlook(void *outlook) {
    json_decref(((Outlook *)outlook)->forecasts);
    g_free(outlook);
}

/* If there is none, one is made only if it is `wanted`. */
static Outlook *find_outlook(Forecaster *forecaster, Cohort cohort, bool wanted) {
    void *key = GSIZE_TO_POINTER(cohort_number(cohort));
    pthread_mutex_lock(&forecaster->mutex);
    Outlook *outlook = g_hash_table_lookup(forecaster->outlooks, key);
    if (!outlook && wanted)
        g_hash_table_insert(forecaster->outlooks, key, outlook = g_new0(Outlook, 1));
    pthread_mutex_unlock(&forecaster->mutex);
    return outlook;
}

static int64_t cpu_us(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
}

static bool renew(Forecaster *forecaster, Outlook *outlook, const Results *results, Pool pool) {
    if (g_get_monotonic_time() < outlook->rest_until)
        return false;
    const int64_t began = cpu_us();
    g_autoptr(Ledger) ledger =
        ledger_open(forecaster->worker.store, forecaster->catalog, results->study->name, pool, NULL);
    json_t *forecasts = ledger && ledger->study == results->study
                            ? forecasts_make(outlook->forecasts, results, ledger, forecaster->worker.store,
                                             &forecaster->worker.stop, NULL)
                            : NULL;
    malloc_trim(0);
    outlook->rest_until = g_get_monotonic_time() + REST_PER_WORK * (cpu_us() - began);
    if (!forecasts)
        return false;
    pthread_mutex_lock(&forecaster->mutex);
    json_decref(outlook->forecasts);
    outlook->forecasts = forecasts;
    pthread_mutex_unlock(&forecaster->mutex);
    outlook->judged = 0;
    return true;
}

typedef struct {
    const Study *study;
    const json_t *reason;
} Verdict;

static void close_study(Store *store, void *user) {
    const Verdict *verdict = user;
    stopping_close(verdict->study, store, verdict->reason);
}

static void apply_rule(Forecaster *forecaster, Outlook *outlook, const Results *results) {
    g_autoptr(json_t) reason = stopping_reason(results->study, forecaster->worker.store, outlook->forecasts);
    if (store_check(forecaster->worker.store, NULL) &&
        (!reason || lane_call(forecaster->writer, close_study, &(Verdict){results->study, reason}, NULL)))
        outlook->judged = results->made_at;
}

static void follow_cohort(Forecaster *forecaster, Cohort cohort) {
    g_autoptr(Results) results = live_results(forecaster->live, cohort);
    if (!results)
        return;
    g_autoptr(json_t) rule = cohort.pool == POOL_REAL ? stopping_rule(results->study) : NULL;
    Outlook *outlook = find_outlook(forecaster, cohort, rule);
    if (!outlook)
        return;
    if (forecasts_due(outlook->forecasts, results) && !renew(forecaster, outlook, results, cohort.pool))
        return;
    if (rule && outlook->judged != results->made_at && !forecaster->worker.stop)
        apply_rule(forecaster, outlook, results);
}

static void follow(void *user) {
    Forecaster *forecaster = user;
    omp_set_num_threads(1);
    g_autoptr(GArray) studies = store_list_studies(forecaster->worker.store);
    for (size_t i = 0; i < studies->len && !forecaster->worker.stop; i++) {
        follow_cohort(forecaster, (Cohort){g_array_index(studies, StudyRow, i).id, POOL_REAL});
        follow_cohort(forecaster, (Cohort){g_array_index(studies, StudyRow, i).id, POOL_SIMULATED});
    }
}

Forecaster *forecaster_start(const char *folder, Catalog *catalog, Live *live, Lane *writer, GError **error) {
    Forecaster *forecaster = g_new(Forecaster, 1);
    *forecaster = (Forecaster){catalog,
                               live,
                               writer,
                               {"forecast", NICENESS, REST_MS, follow, .user = forecaster},
                               PTHREAD_MUTEX_INITIALIZER,
                               g_hash_table_new_full(NULL, NULL, NULL, free_outlook)};
    if (!worker_start(&forecaster->worker, folder, error))
        g_clear_pointer(&forecaster, forecaster_free);
    return forecaster;
}

void forecaster_halt(Forecaster *forecaster) {
    if (forecaster)
        worker_stop(&forecaster->worker);
}

void forecaster_free(Forecaster *forecaster) {
    if (!forecaster)
        return;
    worker_stop(&forecaster->worker);
    g_hash_table_unref(forecaster->outlooks);
    g_free(forecaster);
}

json_t *forecaster_list(Forecaster *forecaster, Cohort cohort) {
    const Outlook *outlook = find_outlook(forecaster, cohort, true);
    pthread_mutex_lock(&forecaster->mutex);
    json_t *forecasts = outlook->forecasts ? json_deep_copy(outlook->forecasts) : json_array();
    pthread_mutex_unlock(&forecaster->mutex);
    return forecasts;
}
