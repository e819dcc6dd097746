#include "cli/shared/progress.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

/* In microseconds. */
#define QUIET_AT_FIRST 2000000
#define TERMINAL_INTERVAL 200000
#define LOG_INTERVAL 10000000

#define ERASE_LINE "\r\033[K"

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP};

/* A signal handler can reach nothing but statics. */
static atomic_bool stop;
static atomic_int received;

struct Progress {
    GMutex lock;
    gint64 began, due;
    bool terminal, showing;
    struct sigaction earlier[G_N_ELEMENTS(stopping_signals)];
};

static void on_signal(int number) {
    received = number;
    stop = true;
}

Progress *progress_new(void) {
    Progress *progress = g_new0(Progress, 1);
    g_mutex_init(&progress->lock);
    progress->began = g_get_monotonic_time();
    progress->due = progress->began + QUIET_AT_FIRST;
    progress->terminal = isatty(STDERR_FILENO);
    /* Without SA_RESTART, a read that waits on a pipe ends too. What nohup ignores stays ignored. */
    const struct sigaction action = {.sa_handler = on_signal};
    for (size_t i = 0; i < G_N_ELEMENTS(stopping_signals); i++) {
        sigaction(stopping_signals[i], NULL, &progress->earlier[i]);
        if (progress->earlier[i].sa_handler != SIG_IGN)
            sigaction(stopping_signals[i], &action, NULL);
    }
    return progress;
}

void progress_free(Progress *progress) {
    if (!progress)
        return;
    progress_hide(progress);
    for (size_t i = 0; i < G_N_ELEMENTS(stopping_signals); i++)
        sigaction(stopping_signals[i], &progress->earlier[i], NULL);
    g_mutex_clear(&progress->lock);
    g_free(progress);
    if (received) {
        fflush(stdout);
        fputs("Stopped. No unfinished output was kept.\n", stderr);
        raise(received);
    }
}

const atomic_bool *progress_stop_flag(G_GNUC_UNUSED const Progress *progress) {
    return &stop;
}

void progress_say(Progress *progress, const char *format, ...) {
    const gint64 now = g_get_monotonic_time();
    g_mutex_lock(&progress->lock);
    if (now >= progress->due) {
        va_list args;
        va_start(args, format);
        g_autofree char *text = g_strdup_vprintf(format, args);
        va_end(args);
        fprintf(stderr, progress->terminal ? ERASE_LINE "[%.0f s] %s" : "[%.0f s] %s\n",
                (double)(now - progress->began) / G_USEC_PER_SEC, text);
        progress->showing = progress->terminal;
        progress->due = now + (progress->terminal ? TERMINAL_INTERVAL : LOG_INTERVAL);
    }
    g_mutex_unlock(&progress->lock);
}

void progress_hide(Progress *progress) {
    if (progress->showing)
        fputs(ERASE_LINE, stderr);
    progress->showing = false;
}
