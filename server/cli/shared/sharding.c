#include "cli/shared/sharding.h"

#include "cli/shared/plot.h"

#define DEFAULT_FOLDER "shards"

void sharding_clear(Sharding *sharding) {
    g_free(sharding->typed);
    g_free(sharding->folder);
    shard_files_free(sharding->files);
}

void sharding_add_options(Cli *cli, Sharding *sharding) {
    const GOptionEntry entries[] = {
        {"prepare", 0, 0, G_OPTION_ARG_NONE, &sharding->prepare,
         "On a cluster: first do what every shard would repeat", NULL},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &sharding->typed,
         "Do only the Kth of N parts of the work, counting from 1", "K/N"},
        {"merge", 0, 0, G_OPTION_ARG_NONE, &sharding->merge, "Finish the command from its shards", NULL},
        {"shard-folder", 0, 0, G_OPTION_ARG_FILENAME, &sharding->folder,
         "Where those three keep their files (default: " DEFAULT_FOLDER ")", "DIR"},
        {0},
    };
    cli_add_options(cli, entries);
}

bool sharding_wanted(const Sharding *sharding) {
    return sharding->prepare || sharding->typed || sharding->merge || sharding->folder;
}

static bool parse_shard(const char *typed, guint64 *number, guint64 *count, GError **error) {
    g_auto(GStrv) parts = g_strsplit(typed, "/", -1);
    return (g_strv_length(parts) == 2 &&
            g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_SHARDS, count, NULL) &&
            g_ascii_string_to_unsigned(parts[0], 10, 1, *count, number, NULL)) ||
           tercet_fail(error, TERCET_ERROR_USAGE,
                       "--shard takes K/N, such as 3/20, with K from 1 to N and N up to %d, not \"%s\"",
                       MAX_SHARDS, typed);
}

bool sharding_open(Sharding *sharding, const char *command, const char *input, json_t *options,
                   GError **error) {
    if (sharding->prepare + (sharding->typed != NULL) + sharding->merge != 1)
        return tercet_fail(error, TERCET_ERROR_USAGE, "give one of --prepare, --shard K/N and --merge");
    guint64 number = 0, count = 0;
    if (sharding->typed && !parse_shard(sharding->typed, &number, &count, error))
        return false;
    const ShardsStep step = sharding->merge ? SHARDS_MERGE : sharding->typed ? SHARDS_WORK : SHARDS_PREPARE;
    g_autoptr(json_t) run = json_pack("{ss ss sO}", "command", command, "input", input, "options", options);
    sharding->files = shard_files_open(sharding->folder ? sharding->folder : DEFAULT_FOLDER, step, number,
                                       count, run, error);
    sharding->shards = sharding->files ? &sharding->files->shards : NULL;
    return sharding->shards;
}

static void hash_names(GChecksum *hash, const Names *names) {
    for (uint32_t i = 0; i < names_count(names); i++)
        g_checksum_update(hash, (const guchar *)names_get(names, i), (gssize)strlen(names_get(names, i)) + 1);
}

char *sharding_hash_judgments(const Judgments *judgments) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    hash_names(hash, judgments->items);
    hash_names(hash, judgments->participants);
    for (const Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++) {
        const uint32_t fields[] = {row->head, row->winner, row->loser, row->participant,
                                   (uint32_t)row->question << 16 | judgment_kind(judgments, row) << 12 |
                                       row->role << 8 | row->sampler << 4 | row->excluded};
        g_checksum_update(hash, (const guchar *)fields, sizeof fields);
    }
    return g_strdup(g_checksum_get_string(hash));
}

bool sharding_finish(Cli *cli, Sharding *sharding, GError **error) {
    if (!shard_files_commit(sharding->files, error))
        return false;
    g_clear_pointer(&cli->json_output, output_free);
    g_clear_pointer(&cli->plot, plot_free);
    const Shards *shards = sharding->shards;
    const char *path = sharding->files->path;
    if (shards->number)
        cli_say(cli, "Shard %zu of %zu did %zu of the %zu pieces of work, and wrote %s\n", shards->number,
                shards->count, shards->done, shards->dealt, path);
    else
        cli_say(cli, "Wrote %s. The shards have %zu pieces of work to share.\n", path, shards->dealt);
    return cli_result(cli, json_pack("{ss sI sI}", "file", path, "pieces", (json_int_t)shards->dealt, "done",
                                     (json_int_t)shards->done));
}
