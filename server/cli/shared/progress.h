/* Long work at the command line: says on standard error how far it has come, and stops it on Ctrl-C. */
#pragma once
#include <glib.h>
#include <stdatomic.h>

typedef struct Progress Progress;

/* Until it is freed, SIGINT, SIGTERM and SIGHUP set the stop flag in place of ending the process, so that
 * the command can discard its drafts. Make it before opening any output. Only one may exist at a time. */
Progress *progress_new(void);
/* If one of those signals came, it now ends the process, so a shell's loop stops too. */
void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

const atomic_bool *progress_stop_flag(const Progress *progress);

/* Says what is being done, such as "bootstrap 40 of 200". Call it as often as you like, from any thread:
 * it is silent for the first seconds, then rewrites one line on a terminal and writes few lines elsewhere. */
void progress_say(Progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Takes the line off a terminal. Call it before printing anything else. */
void progress_hide(Progress *progress);
