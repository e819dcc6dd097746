#include "cli/shared/data_folder.h"
#include "io/csv_writer.h"
#include "io/output.h"
#include "study/links.h"

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *given = NULL, *base = NULL, *path = NULL;
    int first = 1, count = 20;
    const GOptionEntry entries[] = {
        {"url", 0, 0, G_OPTION_ARG_FILENAME, &base, "The address at which participants reach the server",
         "URL"},
        {"first", 0, 0, G_OPTION_ARG_INT, &first, "The number of the first link (default: 1)", "N"},
        {"count", 0, 0, G_OPTION_ARG_INT, &count, "How many (default: 20)", "N"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "Write them to this CSV file", "OUT.csv"},
        {0},
    };
    data_folder_add_option(cli, &folder);
    data_folder_add_study_option(cli, &given);
    if (!cli_parse(cli, entries, error) || !data_folder_take_study(cli, 0, &given, error) ||
        !cli_check_range("--first", first, 1, LINKS_MAX_FIRST, error) ||
        !cli_check_range("--count", count, 1, LINKS_MAX_COUNT, error))
        return false;
    if (!base || !g_regex_match_simple("^\\s*https?://[^/?#\\s]", base, G_REGEX_CASELESS, 0))
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "give the server's address with --url, such as https://lab.example.org");
    /* People paste the dashboard's address, or the study's link. */
    g_autoptr(GRegex) page = g_regex_new("(?<!/)(/admin|/s/[\\w-]+)?/*([?#].*)?$", 0, 0, NULL);
    g_autofree char *server = g_regex_replace_literal(page, g_strstrip(base), -1, 0, "", 0, NULL);

    g_autoptr(Store) store = store_open(data_folder_or_default(folder), STORE_READ, error);
    g_autofree char *name = store ? data_folder_study(store, given, false, error) : NULL;
    StudyRow row;
    g_autoptr(Study) study =
        name && study_find(store, name, &row, error) ? study_load(store, row.version, error) : NULL;
    g_autoptr(json_t) links = study ? links_single_use(study, server, first, count, error) : NULL;
    if (!links)
        return false;
    if (path || !cli->json) {
        g_autoptr(Output) output = output_open(path ? path : "-", error);
        if (!output)
            return false;
        CsvWriter csv = {.file = output_file(output)};
        fputs("participant,link\n", csv.file);
        for (size_t i = 0; i < json_array_size(links); i++) {
            csv_put_text(&csv, json_text_at(json_array_get(links, i), "participant"));
            csv_put_text(&csv, json_text_at(json_array_get(links, i), "link"));
            csv_end_row(&csv);
        }
        if (!output_commit(output, error))
            return false;
    }
    if (path && !g_str_equal(path, "-"))
        cli_say(cli, "Wrote the links to %s\n", path);
    return cli_result(cli, json_pack("{s:O}", "links", links));
}

const Command command_links = {
    .name = "links",
    .arguments = "[STUDY] --url URL",
    .max_args = 1,
    .summary = "Make single-use links for a study whose platform is lab",
    .details =
        "The same numbers always give the same links, so go on from where you stopped with --first.\n\n"
        "Example: tercet links shapes --url https://lab.example.org --count 40 -o links.csv\n",
    .group = GROUP_STUDY,
    .run = run,
};
