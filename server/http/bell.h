/* Wakes the HTTP thread, with one system call however often it is rung. libmicrohttpd 0.9.75 has a signal of
 * its own, but can swallow it without acting on it. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/eventfd.h>

typedef struct {
    int descriptor; /* an eventfd */
    atomic_bool rung;
} Bell;

static inline void bell_ring(Bell *bell) {
    if (!atomic_exchange(&bell->rung, true))
        eventfd_write(bell->descriptor, 1);
}

/* Before looking for what it was rung about. */
static inline void bell_silence(Bell *bell) {
    eventfd_read(bell->descriptor, &(eventfd_t){0});
    bell->rung = false;
}
