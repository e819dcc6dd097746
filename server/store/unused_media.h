/* Item files are on disk before the database names them, so work that stops in between leaves some unused. */
#pragma once
#include "base/error.h"

#include <time.h>
#include <unistd.h>

/* Whoever adds files to media/ or copies it holds this until done, and nothing is removed meanwhile. It is -1
 * if there is no such data folder. */
typedef int MediaHold;
MediaHold media_hold(const char *data);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(MediaHold, close, -1)

/* Removes the files that no study names, unless there is a hold. Older ones than `since` stay: they may
 * belong to a database that has been put aside. */
void media_remove_unused(const char *data, time_t since);
