#include "cli/shared/data_folder.h"
#include "report/page.h"
#include "report/report.h"

static json_t *summarise(const Cli *cli, const json_t *contents, const char *path) {
    size_t i;
    const json_t *entry;
    json_array_foreach(json_object_get(contents, "methods"), i, entry) {
        cli_say(cli, "%s\n\n", json_string_value(entry));
    }
    json_t *notes = json_array(), *analyses = json_array();
    json_array_foreach(json_object_get(contents, "results"), i, entry) {
        if (!json_text_at(entry, "complaint"))
            continue;
        const char *task = json_text_at(entry, "task"), *condition = json_text_at(entry, "condition");
        json_t *note = json_sprintf("%s%s%s%s%s: %s.", json_text_at(entry, "command"), task ? " of " : "",
                                    task ? task : "", condition && *condition ? ", " : "",
                                    condition ? condition : "", json_text_at(entry, "complaint"));
        cli_say(cli, "Note          %s\n", json_string_value(note));
        json_array_append_new(notes, note);
    }
    json_array_foreach(json_object_get(contents, "analyses"), i, entry) {
        const bool stale = json_is_true(json_object_get(entry, "stale"));
        cli_say(cli, "Analysis      %.8s  %s%s\n", json_text_at(entry, "id"),
                json_text_at(entry, json_text_at(entry, "title") ? "title" : "command"),
                stale ? "  (STALE: the data have changed since)" : "");
        json_array_append_new(analyses,
                              json_pack("{s:s, s:b}", "id", json_text_at(entry, "id"), "stale", stale));
    }
    cli_say(cli, "Wrote the report to %s\n", path);
    json_t *result = json_pack("{s:s, s:o, s:o}", "file", path, "notes", notes, "analyses", analyses);
    for (const char *const *key =
             (const char *[]){"study", "simulated", "methods", "references", "people", "tasks", NULL};
         *key; key++)
        json_object_set(result, *key, json_object_get(contents, *key));
    return result;
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *given = NULL, *output = NULL, *analyses = NULL;
    gboolean simulated = false, no_pictures = false, with_reasons = false;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The file to write (default: STUDY-report.html)",
         "FILE.html"},
        {"analyses", 0, 0, G_OPTION_ARG_FILENAME, &analyses,
         "The saved analyses to put in, by the starts of their ids (default: all)", "ID,...|none"},
        {"no-pictures", 0, 0, G_OPTION_ARG_NONE, &no_pictures, "Show the items by name only", NULL},
        {"with-reasons", 0, 0, G_OPTION_ARG_NONE, &with_reasons,
         "Quote the reasons typed for exclusions, which may name people", NULL},
        {"simulated", 0, 0, G_OPTION_ARG_NONE, &simulated, "The rehearsal, in place of the real participants",
         NULL},
        {0},
    };
    data_folder_add_option(cli, &folder);
    data_folder_add_study_option(cli, &given);
    if (!cli_parse(cli, entries, error) || !data_folder_take_study(cli, 0, &given, error))
        return false;
    g_autoptr(Store) store = store_open(data_folder_or_default(folder), STORE_READ, error);
    g_autofree char *name = store ? data_folder_study(store, given, false, error) : NULL;
    g_autoptr(Catalog) catalog = catalog_new();
    const Export export = {store, catalog, name ? catalog_find(catalog, store, name, error) : NULL,
                           .pool = simulated ? POOL_SIMULATED : POOL_REAL};
    if (!export.study)
        return false;
    if (!output)
        output = g_strconcat(name, simulated ? "-simulated" : "", "-report.html", NULL);
    const ReportOptions options = {g_strcmp0(analyses, "all") == 0 ? NULL : analyses, !no_pictures,
                                   with_reasons};
    g_autoptr(json_t) contents = page_check_path(output, error) ? report_make(&export, options, error) : NULL;
    return contents && page_write(output, contents, error) &&
           cli_result(cli, summarise(cli, contents, output));
}

const Command command_report = {
    .name = "report",
    .arguments = "[STUDY]",
    .max_args = 1,
    .summary = "Write a study's methods, tables and figures as one HTML file",
    .details =
        "STUDY is a name or a study file, and can be left out if the data folder has only one.\n"
        "The server can be running. Each embedding is a seeded fit from a cold start, as in a bundle.\n"
        "The analyses that were saved in the dashboard follow. Participants' ids are left out.\n\n"
        "Example: tercet report shapes --data my-data -o shapes.html\n",
    .group = GROUP_DATA,
    .temporary_files = true,
    .run = run,
};
