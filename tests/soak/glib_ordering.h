/* GLib orders threads with atomics and futexes of its own, which ThreadSanitizer cannot see in a library that
 * was built without it. `make check-threads` includes this in every file, to say what those calls promise. */
#pragma once
#include <glib.h>
#include <pthread.h>
#include <sanitizer/tsan_interface.h>

static _Thread_local GDestroyNotify ordered_clear;

static inline void acquire_and_clear(void *box) {
    __tsan_acquire(box);
    if (ordered_clear)
        ordered_clear(box);
}

static inline void ordered_release(void *box, GDestroyNotify clear) {
    __tsan_release(box);
    ordered_clear = clear;
    g_atomic_rc_box_release_full(box, acquire_and_clear);
}

#define g_atomic_rc_box_release_full(box, clear) ordered_release(box, clear)
#define g_atomic_rc_box_release(box) ordered_release(box, NULL)

static inline void *ordered_once(GOnce *once, GThreadFunc make, void *argument) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    void *made = g_once(once, make, argument);
    pthread_mutex_unlock(&mutex);
    return made;
}

#undef g_once
#define g_once(once, make, argument) ordered_once(once, make, argument)

/* GLib sets errors up on first use, and any two threads may safely do so at once. */
GQuark tercet_error_quark(void);
__attribute__((constructor)) static void set_up_errors(void) {
    g_error_free(g_error_new_literal(tercet_error_quark(), 0, ""));
}
