#include "worker/monitor.h"

#include "worker/worker.h"

#include <pthread.h>
#include <stdatomic.h>

enum { NICENESS = 5, REST_MS = 2000 };

struct Monitor {
    Catalog *catalog;
    Worker worker;
    pthread_mutex_t mutex;
    GHashTable *summaries; /* by cohort; only the thread changes it, under the mutex */
};

/* After a failure the old summary stays, and the next round tries again. */
static void refresh(Monitor *monitor, CohortMark mark) {
    const Cohort cohort = mark.cohort;
    g_autoptr(Summary) earlier = monitor_summary(monitor, cohort);
    if (summary_matches(earlier, mark))
        return;
    const Study *study = catalog_version(monitor->catalog, monitor->worker.store, mark.version, NULL);
    Summary *summary =
        study ? summary_next(earlier, monitor->worker.store, monitor->catalog, study->name, cohort.pool, NULL)
              : NULL;
    if (!summary)
        return;
    pthread_mutex_lock(&monitor->mutex);
    g_hash_table_insert(monitor->summaries, GSIZE_TO_POINTER(cohort_number(cohort)), summary);
    pthread_mutex_unlock(&monitor->mutex);
}

static void follow(void *user) {
    Monitor *monitor = user;
    g_autoptr(GArray) marks = store_list_cohorts(monitor->worker.store);
    for (size_t i = 0; i < marks->len && !monitor->worker.stop; i++)
        refresh(monitor, g_array_index(marks, CohortMark, i));
}

Monitor *monitor_start(const char *folder, Catalog *catalog, GError **error) {
    Monitor *monitor = g_new(Monitor, 1);
    *monitor = (Monitor){catalog,
                         {"monitor", NICENESS, REST_MS, follow, .user = monitor},
                         PTHREAD_MUTEX_INITIALIZER,
                         g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)summary_unref)};
    if (!worker_start(&monitor->worker, folder, error))
        g_clear_pointer(&monitor, monitor_free);
    return monitor;
}

void monitor_free(Monitor *monitor) {
    if (!monitor)
        return;
    worker_stop(&monitor->worker);
    g_hash_table_unref(monitor->summaries);
    g_free(monitor);
}

void monitor_hurry(Monitor *monitor) {
    worker_hurry(&monitor->worker);
}

Summary *monitor_summary(Monitor *monitor, Cohort cohort) {
    pthread_mutex_lock(&monitor->mutex);
    Summary *summary =
        summary_ref(g_hash_table_lookup(monitor->summaries, GSIZE_TO_POINTER(cohort_number(cohort))));
    pthread_mutex_unlock(&monitor->mutex);
    return summary;
}
