#include "cli/shared/data_folder.h"
#include "worker/schedule.h"

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *output = NULL;
    int kept = 0;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "The ZIP to write, or a folder to put one in under a dated name (default: this folder)", "PATH"},
        {"keep", 0, 0, G_OPTION_ARG_INT, &kept, "Then remove all but the newest N in that folder", "N"},
        {0},
    };
    data_folder_add_option(cli, &folder);
    if (!cli_parse(cli, entries, error) || !cli_check_range("--keep", kept, 0, INT_MAX, error))
        return false;
    const char *data = data_folder_or_default(folder), *target = output ? output : ".";
    const bool dated = g_str_has_suffix(target, "/") || g_file_test(target, G_FILE_TEST_IS_DIR);
    if (kept && !dated)
        return tercet_fail(error, TERCET_ERROR_USAGE, "--keep needs a folder, such as -o backups/");
    if (!dated &&
        (g_str_equal(target, "-") || (g_file_test(target, G_FILE_TEST_EXISTS) && !backup_recognise(target))))
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "a backup takes the place only of another backup, and %s is not one", target);
    json_t *made =
        dated ? schedule_back_up(data, target, kept, NULL, error) : backup_write(data, target, NULL, error);
    if (!made)
        return false;
    g_autofree char *size = g_format_size(json_integer_at(made, "bytes"));
    cli_say(cli, "Wrote %s (%s). Studies: %lld, participants: %lld, answers: %lld.\n",
            json_text_at(made, "file"), size, json_integer_at(made, "studies"),
            json_integer_at(made, "participants"), json_integer_at(made, "answers"));
    return cli_result(cli, made);
}

const Command command_backup = {
    .name = "backup",
    .arguments = "",
    .summary = "Copy a whole data folder into one ZIP, for `tercet restore`",
    .details =
        "It holds every study with its answers, files and finished analyses, and the accounts. The server\n"
        "can be running. A backup has participants' ids in it, so keep it private.\n"
        "`tercet serve --backups DIR` makes them on a schedule.\n\n"
        "Example: tercet backup --data my-data -o backup.zip\n",
    .group = GROUP_DATA,
    .run = run,
};
