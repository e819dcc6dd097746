/* How every thread starts. */
#pragma once
#include "base/error.h"

#include <pthread.h>

/* `name` is what top and a debugger show: 15 bytes at most. */
static inline bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument,
                                GError **error) {
    if (pthread_create(thread, NULL, run, argument) != 0)
        return tercet_fail(error, TERCET_ERROR_STORE, "cannot start a thread");
    pthread_setname_np(*thread, name);
    return true;
}
