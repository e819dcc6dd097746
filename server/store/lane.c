#include "store/lane.h"

#include "system/log.h"
#include "system/thread.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

enum { MAX_THREADS = 4, FAILURE_MEMORY_US = 5 * G_USEC_PER_SEC };

typedef struct {
    Lane *lane;
    Store *store;
    pthread_t thread;
} Runner;

struct Lane {
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    Job *first, *last;
    bool writes, closed;
    _Atomic int64_t failing_until;
    size_t count;
    Runner runners[MAX_THREADS];
};

/* One job, or for a writer all that are queued. NULL once the lane is closed and empty. */
static Job *take_jobs(Lane *lane) {
    pthread_mutex_lock(&lane->mutex);
    while (!lane->first && !lane->closed)
        pthread_cond_wait(&lane->wake, &lane->mutex);
    Job *jobs = lane->first;
    lane->first = jobs && !lane->writes ? g_steal_pointer(&jobs->next) : NULL;
    pthread_mutex_unlock(&lane->mutex);
    return jobs;
}

static void *run_jobs(void *argument) {
    const Runner *runner = argument;
    Lane *lane = runner->lane;
    for (Job *jobs; (jobs = take_jobs(lane));) {
        if (lane->writes)
            store_begin(runner->store);
        for (Job *job = jobs; job; job = job->next)
            job->run(job, runner->store);
        g_autoptr(GError) failure = NULL;
        if (!(lane->writes ? store_commit : store_check)(runner->store, &failure)) {
            if (!lane_failed_lately(lane))
                log_line("%s", failure->message);
            lane->failing_until = g_get_monotonic_time() + FAILURE_MEMORY_US;
        }
        for (Job *job = jobs, *next; job; job = next) {
            next = job->next;
            job->done(job, failure);
        }
    }
    return NULL;
}

Lane *lane_start(const char *name, const char *folder, StoreMode mode, size_t threads, GError **error) {
    g_assert(threads <= (mode == STORE_READ ? MAX_THREADS : 1));
    Lane *lane = g_new(Lane, 1);
    *lane = (Lane){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .writes = mode != STORE_READ};
    for (; lane->count < threads; lane->count++) {
        Runner *runner = &lane->runners[lane->count];
        *runner = (Runner){.lane = lane, .store = store_open(folder, mode, error)};
        if (runner->store && !thread_start(&runner->thread, name, run_jobs, runner, error))
            g_clear_pointer(&runner->store, store_close);
        if (!runner->store) {
            lane_free(lane);
            return NULL;
        }
    }
    return lane;
}

void lane_drain(Lane *lane) {
    if (!lane)
        return;
    pthread_mutex_lock(&lane->mutex);
    lane->closed = true;
    pthread_cond_broadcast(&lane->wake);
    pthread_mutex_unlock(&lane->mutex);
    for (; lane->count > 0; lane->count--)
        pthread_join(lane->runners[lane->count - 1].thread, NULL);
}

void lane_free(Lane *lane) {
    lane_drain(lane);
    for (size_t i = 0; lane && i < MAX_THREADS; i++)
        store_close(lane->runners[i].store);
    g_free(lane);
}

void lane_submit(Lane *lane, Job *job) {
    job->next = NULL;
    pthread_mutex_lock(&lane->mutex);
    const bool open = !lane->closed;
    if (open) {
        *(lane->first ? &lane->last->next : &lane->first) = job;
        lane->last = job;
    }
    pthread_mutex_unlock(&lane->mutex);
    if (open) {
        pthread_cond_signal(&lane->wake);
        return;
    }
    g_autoptr(GError) failure = NULL;
    tercet_fail(&failure, TERCET_ERROR_STORE, "the server is stopping");
    job->done(job, failure);
}

typedef struct {
    Job job;
    void (*run)(Store *store, void *user);
    void *user;
    GError *failure;
    sem_t finished;
} Call;

static void run_call(Job *job, Store *store) {
    const Call *call = (Call *)job;
    call->run(store, call->user);
}

static void finish_call(Job *job, const GError *failure) {
    Call *call = (Call *)job;
    call->failure = failure ? g_error_copy(failure) : NULL;
    sem_post(&call->finished);
}

bool lane_call(Lane *lane, void (*run)(Store *store, void *user), void *user, GError **error) {
    Call call = {.job = {.run = run_call, .done = finish_call}, .run = run, .user = user};
    sem_init(&call.finished, 0, 0);
    lane_submit(lane, &call.job);
    while (sem_wait(&call.finished) != 0)
        continue; /* interrupted by a signal */
    sem_destroy(&call.finished);
    if (call.failure)
        g_propagate_error(error, call.failure);
    return !call.failure;
}

bool lane_failed_lately(const Lane *lane) {
    return g_get_monotonic_time() < lane->failing_until;
}
