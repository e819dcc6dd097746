/* A background thread that works in rounds, and rests between them. */
#pragma once
#include "store/store.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

/* Set the first five members, and leave the rest zero. */
typedef struct {
    const char *name;
    int niceness, rest_ms;
    void (*round)(void *user);
    void *user;

    Store *store;     /* the thread's own connection; a failure of it lasts until the round ends */
    atomic_bool stop; /* for a long round to look at */
    bool running;
    pthread_t thread;
    sem_t wake;
} Worker;

/* It reads the data folder `folder`, unless that is NULL. */
G_GNUC_WARN_UNUSED_RESULT bool worker_start(Worker *worker, const char *folder, GError **error);
/* Cuts short its rest, or the next one. From any thread, even after it has been stopped. */
void worker_hurry(Worker *worker);
/* Waits for the round to end. Does nothing unless it is running. */
void worker_stop(Worker *worker);
