/* Has the kernel (Landlock) keep a job to its own files, whatever its arguments and inputs say. */
#pragma once
#include "base/error.h"

/* From now on this thread, and the threads and processes that it starts, can write only in the working folder
 * and the cache. They can also read the files to which links in `workspace` lead, pretrained networks, and
 * the system's libraries and settings for names and certificates. Does nothing if the kernel lacks Landlock.
 */
G_GNUC_WARN_UNUSED_RESULT bool confine_to_folder(const char *workspace, GError **error);
