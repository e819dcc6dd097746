/* --prepare, --shard K/N and --merge, which spread a command over a cluster. */
#pragma once
#include "base/judgments.h"
#include "cli/cli.h"
#include "io/shard_files.h"

/* Start with `g_auto(Sharding) sharding = {0};`. */
typedef struct {
    char *typed, *folder;
    gboolean prepare, merge;
    ShardFiles *files;
    Shards *shards; /* NULL until sharding_open, and on one machine */
} Sharding;

void sharding_clear(Sharding *sharding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sharding, sharding_clear)

/* Call it before cli_parse. */
void sharding_add_options(Cli *cli, Sharding *sharding);

/* Whether any of them was given. */
bool sharding_wanted(const Sharding *sharding);

/* Checks them and reads the folder. `input` is a hash, and `options` has all else that the shards' results
 * depend on, by the options' names. */
G_GNUC_WARN_UNUSED_RESULT bool sharding_open(Sharding *sharding, const char *command, const char *input,
                                             json_t *options, GError **error);

/* A hash of the answers as they are analysed, whatever the name or format of their file (g_free). */
char *sharding_hash_judgments(const Judgments *judgments);

/* Ends a command whose shards are partial: writes its file and says so, in place of any other output. */
G_GNUC_WARN_UNUSED_RESULT bool sharding_finish(Cli *cli, Sharding *sharding, GError **error);
