#include "worker/worker.h"

#include "system/thread.h"

#include <sys/resource.h>
#include <unistd.h>

static void rest(Worker *worker) {
    const int64_t until_us = g_get_monotonic_time() + worker->rest_ms * G_TIME_SPAN_MILLISECOND;
    sem_clockwait(&worker->wake, CLOCK_MONOTONIC,
                  &(struct timespec){until_us / G_USEC_PER_SEC, until_us % G_USEC_PER_SEC * 1000});
}

static void *work(void *argument) {
    Worker *worker = argument;
    setpriority(PRIO_PROCESS, gettid(),
                MAX(worker->niceness, getpriority(PRIO_PROCESS, 0))); /* this thread only */
    for (; !worker->stop; rest(worker)) {
        worker->round(worker->user);
        if (worker->store)
            (void)!store_check(worker->store, NULL);
    }
    return NULL;
}

bool worker_start(Worker *worker, const char *folder, GError **error) {
    sem_init(&worker->wake, 0, 0);
    if (folder && !(worker->store = store_open(folder, STORE_READ, error)))
        return false;
    worker->running = thread_start(&worker->thread, worker->name, work, worker, error);
    if (!worker->running)
        g_clear_pointer(&worker->store, store_close);
    return worker->running;
}

void worker_hurry(Worker *worker) {
    int waiting = 0;
    if (sem_getvalue(&worker->wake, &waiting) == 0 && waiting == 0)
        sem_post(&worker->wake);
}

void worker_stop(Worker *worker) {
    if (!worker->running)
        return;
    worker->running = false;
    worker->stop = true;
    sem_post(&worker->wake);
    pthread_join(worker->thread, NULL);
    g_clear_pointer(&worker->store, store_close);
}
