#include "cli/commands.h"
#include "cli/shared/data_folder.h"
#include "results/workspace.h"
#include "store/folder.h"
#include "worker/child.h"
#include "worker/confine.h"

static bool run_each(char **words, GError **error) {
    size_t count = 0;
    while (words[count] && !g_str_equal(words[count], WORKSPACE_THEN))
        count++;
    g_autofree char **first = g_memdup2(words, (count + 1) * sizeof *words);
    first[count] = NULL;
    return command_run(command_find(words[0]), first, error) &&
           (!words[count] || run_each(words + count + 1, error));
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *given = NULL, *task = NULL, *condition = NULL;
    gboolean simulated = false;
    const GOptionEntry entries[] = {
        {"task", 0, 0, G_OPTION_ARG_FILENAME, &task, "Take the tables and items of this task only", "NAME"},
        {"condition", 0, 0, G_OPTION_ARG_FILENAME, &condition, "Take the tables of this condition only",
         "NAME"},
        {"simulated", 0, 0, G_OPTION_ARG_NONE, &simulated, "The rehearsal, in place of the real participants",
         NULL},
        {0},
    };
    data_folder_add_option(cli, &folder);
    data_folder_add_study_option(cli, &given);
    if (!cli_parse(cli, entries, error))
        return false;
    for (size_t i = 0; i <= cli->count; i++) {
        if (i > 0 && !g_str_equal(cli->args[i - 1], WORKSPACE_THEN))
            continue;
        const char *name = i < cli->count ? cli->args[i] : "";
        const Command *command = command_find(name);
        if (!command || command->group != GROUP_ANALYSIS)
            return tercet_fail(error, TERCET_ERROR_USAGE,
                               "\"%s\" is not one of the analyses that `tercet --help` lists%s", name,
                               !i && !given ? "; a study goes after --study" : "");
    }
    if (cli->json || cli->json_output)
        return tercet_fail(error, TERCET_ERROR_USAGE, "give --json to the analysis, after its name");

    g_autoptr(Store) store = store_open(data_folder_or_default(folder), STORE_READ, error);
    g_autofree char *name = store ? data_folder_study(store, given, false, error) : NULL;
    g_autoptr(Catalog) catalog = catalog_new();
    const Export export = {store, catalog, name ? catalog_find(catalog, store, name, error) : NULL,
                           simulated ? POOL_SIMULATED : POOL_REAL, .narrowing = {task, condition}};
    if (!export.study || !narrowing_check(export.narrowing, store, export.study, error))
        return false;
    g_auto(ScratchFolder) scratch = g_dir_make_tmp("tercet-XXXXXX", error);
    g_auto(GStrv) words = scratch ? workspace_fill(&export, scratch, cli->args, error) : NULL;
    g_clear_pointer(&store, store_close);
    return words && (!child_is_this() || confine_to_folder(scratch, error)) && run_each(words, error);
}

const Command command_analyse = {
    .name = "analyse",
    .arguments = "-- COMMAND [ARGUMENT...]",
    .min_args = 1,
    .max_args = SIZE_MAX,
    .summary = "Run an analysis on a stored study, without exporting it first",
    .details =
        "In the arguments, @items stands for the study's images, and @responses, @participants,\n"
        "@embedding (the live fit), @quality, @survey, @checklist and @category for its tables.\n"
        "@task/NAME is one task's images, with their labels, and @names a list of all items.\n"
        "--then starts another command. The server's analysis jobs run this.\n\n"
        "Example:\n"
        "  tercet analyse --study shapes -- compare @embedding --with hu=hu:@items --triplets @responses\n",
    .group = GROUP_DATA,
    .temporary_files = true,
    .run = run,
};
