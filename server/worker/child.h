/* This program, started again as a process that cannot get in the server's way: it is niced, has at most half
 * of the machine's memory, is the first that the kernel ends when memory runs out, and inherits no secrets
 * but a proxy's address, which a download needs. */
#pragma once
#include "base/error.h"

#include <sys/types.h>

#define CHILD_OUTPUT "stdout"
#define CHILD_LOG "stderr"

/* `words` follow the program's name and end with NULL. It works in `folder`, an absolute path, which also
 * gets its temporary files and the two above. It acts for the account `maker`, and leads a process group.
 * Returns its id, or -1. */
pid_t child_start(const char *folder, char *const *words, int64_t maker, GError **error);

/* Whether this process was started so, or by one that was. */
bool child_is_this(void);
/* Such a process calls this first. Once its server has been killed, nothing else would stop it. */
void child_end_with_parent(void);

/* The variables, passed on to it, that name the certificates to trust. Ends with NULL. */
extern const char *const child_trust_variables[];
