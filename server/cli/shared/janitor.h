/* Temporary files that never outlive the process, whether Ctrl-C, a kill or a crash ends it. */
#pragma once
#include <glib.h>

typedef struct Janitor Janitor;

/* Points TMPDIR at a new folder, and starts a process that removes it once this one has ended. Call it before
 * any thread or temporary file is made. NULL, with nothing changed, if either cannot be had. */
Janitor *janitor_start(void);
/* Has the folder removed now, and waits for that. */
void janitor_free(Janitor *janitor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Janitor, janitor_free)
