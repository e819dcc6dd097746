/* The folder in which the steps of sharded work (base/pieces.h) leave their tapes. A file is one line of
 * JSON, the common tape, the shard's own, and the SHA-256 of all that in hexadecimal. */
#pragma once
#include "base/json.h"
#include "base/pieces.h"

#define MAX_SHARDS 100000

typedef struct {
    Shards shards;
    json_t *run;
    char *path; /* of the file that this step writes; NULL for a merge */
} ShardFiles;

/* `run` is {command, input, options}: a name, a hash, and an object with all else that the results depend on.
 * Every file that is read must be whole, and of that run and this version. A shard reads what was prepared,
 * if anything; a merge reads all shards, and takes their count from them. */
ShardFiles *shard_files_open(const char *folder, ShardsStep step, size_t number, size_t count,
                             const json_t *run, GError **error);

/* Not for a merge. The file appears whole or not at all, and replaces any of its name. */
G_GNUC_WARN_UNUSED_RESULT bool shard_files_commit(ShardFiles *files, GError **error);

void shard_files_free(ShardFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShardFiles, shard_files_free)
