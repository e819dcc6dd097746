#include "cli/shared/data_folder.h"
#include "worker/backup.h"

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL;
    data_folder_add_option(cli, &folder);
    if (!cli_parse(cli, NULL, error))
        return false;
    const char *data = data_folder_or_default(folder);
    json_t *restored = backup_restore(cli->args[0], data, error);
    if (!restored)
        return false;
    cli_say(cli, "Restored to %s. Studies: %lld, participants: %lld, answers: %lld.\n", data,
            json_integer_at(restored, "studies"), json_integer_at(restored, "participants"),
            json_integer_at(restored, "answers"));
    return cli_result(cli, restored);
}

const Command command_restore = {
    .name = "restore",
    .arguments = "BACKUP",
    .min_args = 1,
    .max_args = 1,
    .summary = "Make a data folder from a backup",
    .details =
        "The folder must be new or empty: a restore never replaces data. Every file is checked first.\n\n"
        "Example: tercet restore backup.zip --data restored\n",
    .group = GROUP_DATA,
    .run = run,
};
