#include "cli/shared/data_folder.h"
#include "io/output.h"
#include "results/bundle.h"

#include "study/study_file.h"

/* An earlier export can be replaced, but another tool's responses.csv may be somebody's only copy. */
static bool check_replaceable(const ExportTable *table, const char *path, GError **error) {
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!file)
        return true;
    char start[32] = "";
    const bool empty = !fgets(start, sizeof start, file);
    fclose(file);
    /* A file in another tool's layout may well be that tool's own. */
    return empty || (table->starts_with && g_str_has_prefix(start, table->starts_with)) ||
           tercet_fail(error, TERCET_ERROR_INPUT,
                       "%s may not be an earlier export, so it is left alone; remove it, or choose another "
                       "place with -o",
                       path);
}

static bool write_table(Cli *cli, const ExportTable *table, const Export *export, const char *path,
                        json_t *files, GError **error) {
    g_autoptr(Output) output = check_replaceable(table, path, error) ? output_open(path, error) : NULL;
    if (!output || !table->write(export, output_file(output), error) || !output_commit(output, error))
        return false;
    if (!g_str_equal(path, "-"))
        cli_say(cli, "Wrote the %s to %s\n", table->name, path);
    json_array_append_new(files, json_string(path));
    return true;
}

/* A table's file name tells its task and condition apart only where there are several. */
static char *table_path(const char *folder, const ExportTable *table, const Export *export) {
    g_autoptr(GString) name = g_string_new(export->pool == POOL_SIMULATED ? "simulated-" : "");
    g_string_append(name, table->name);
    const char *parts[] = {export->narrowing.task, export->narrowing.condition};
    for (size_t i = 0; table->kinds && i < G_N_ELEMENTS(parts); i++)
        if (parts[i] && *parts[i])
            g_string_append_uri_escaped(g_string_append_c(name, '-'), parts[i], " ", true);
    return g_strdup_printf("%s/%s.csv", folder, name->str);
}

static bool write_questions(Cli *cli, const ExportTable *table, const Export *export, const char *folder,
                            json_t *files, GError **error) {
    const Finding *only;
    const bool several = !results_choose(export->results, table->kinds, export->narrowing, &only, NULL);
    for (size_t i = 0; i < export->results->findings->len; i++) {
        const Finding *finding = &g_array_index(export->results->findings, Finding, i);
        if (!(table->kinds & 1U << finding->kind) ||
            !narrowing_takes(export->narrowing, finding->task, finding->condition))
            continue;
        Export one = *export;
        if (several)
            one.narrowing = (Narrowing){finding->task, finding->condition};
        g_autofree char *path = table_path(folder, table, &one);
        if (!write_table(cli, table, &one, path, files, error))
            return false;
    }
    return true;
}

static bool write_folder(Cli *cli, Export export, const char *folder, json_t *files, GError **error) {
    if (!output_make_folder(folder, error))
        return false;
    g_autoptr(Results) results = export.results = export_results(&export, ALL_KINDS, error);
    bool ok = results;
    for (const ExportTable *table = export_tables; ok && table->name; table++) {
        if (!table->starts_with || (table->applies && !table->applies(&export)))
            continue;
        g_autofree char *path = table_path(folder, table, &export);
        ok = table->kinds ? write_questions(cli, table, &export, folder, files, error)
                          : write_table(cli, table, &export, path, files, error);
    }
    return ok;
}

/* The table that a file's name ends with; or else an array or JSON by its extension; or else the responses.
 */
static const ExportTable *table_for_file(const char *path) {
    const ExportTable *found = export_tables;
    for (const ExportTable *table = export_tables; table->name; table++) {
        g_autofree char *file = g_strconcat(table->name, ".", table->extension, NULL);
        if (g_str_has_suffix(path, file))
            return table;
        if (!g_str_equal(table->extension, "csv") && g_str_has_suffix(path, strchr(file, '.')))
            found = table;
    }
    return found;
}

static bool write_bundle(Cli *cli, const Export *export, BundleOptions options, const char *path,
                         GError **error) {
    g_autoptr(json_t) notes = json_array();
    if (!bundle_write(export, options, path, notes, error))
        return false;
    cli_say(cli, "Wrote the bundle to %s\n", path);
    for (size_t i = 0; i < json_array_size(notes); i++)
        cli_say(cli, "%s\n", json_string_value(json_array_get(notes, i)));
    return cli_result(
        cli, json_pack("{s:s, s:[s], s:O}", "study", export->study->name, "files", path, "notes", notes));
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *given = NULL, *output = NULL, *table_name = NULL, *task = NULL,
                    *condition = NULL;
    gboolean simulated = false, with_stimuli = false, with_free_text = false;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "A folder for all tables (default: STUDY-export), a .csv file for one, or a .zip bundle", "PATH"},
        {"table", 0, 0, G_OPTION_ARG_FILENAME, &table_name, "Only this table", "NAME"},
        {"task", 0, 0, G_OPTION_ARG_FILENAME, &task, "Only this task", "NAME"},
        {"condition", 0, 0, G_OPTION_ARG_FILENAME, &condition, "Only this condition", "NAME"},
        {"simulated", 0, 0, G_OPTION_ARG_NONE, &simulated, "The rehearsal, in place of the real participants",
         NULL},
        {"with-stimuli", 0, 0, G_OPTION_ARG_NONE, &with_stimuli, "Put the items' files in the bundle", NULL},
        {"with-free-text", 0, 0, G_OPTION_ARG_NONE, &with_free_text,
         "Put what participants typed in the bundle", NULL},
        {0},
    };
    data_folder_add_option(cli, &folder);
    data_folder_add_study_option(cli, &given);
    if (!cli_parse(cli, entries, error) || !data_folder_take_study(cli, 0, &given, error))
        return false;
    if (output && !output_check_name(output, error))
        return false;
    const bool bundled = study_file_is_zip(output);
    if (bundled ? table_name || task || condition : with_stimuli || with_free_text)
        return tercet_fail(
            error, TERCET_ERROR_USAGE, "%s",
            bundled ? "a bundle holds the whole study, so it takes no --table, --task or --condition"
                    : "--with-stimuli and --with-free-text are for a bundle: -o NAME.zip");
    const bool one_file =
        table_name ||
        (output && (g_regex_match_simple("\\.(csv|json|npy)$", output, 0, 0) || g_str_equal(output, "-")));
    const char *path = output ? output : "-";
    if (cli->json && one_file && g_str_equal(path, "-"))
        return tercet_fail(error, TERCET_ERROR_USAGE, "with --json, name a file for the table with -o");
    const ExportTable *table = table_name ? export_find(table_name, error) : table_for_file(path);

    g_autoptr(Store) store = table ? store_open(data_folder_or_default(folder), STORE_READ, error) : NULL;
    g_autofree char *name = store ? data_folder_study(store, given, false, error) : NULL;
    if (!name)
        return false;
    g_autofree char *default_folder = g_strconcat(name, "-export", NULL);
    g_autoptr(Catalog) catalog = catalog_new();
    const Export export = {store, catalog, catalog_find(catalog, store, name, error),
                           simulated ? POOL_SIMULATED : POOL_REAL, .narrowing = {task, condition}};
    if (export.study && bundled)
        return write_bundle(cli, &export, (BundleOptions){with_stimuli, with_free_text}, output, error);
    g_autoptr(json_t) files = json_array();
    if (!export.study || !narrowing_check(export.narrowing, store, export.study, error) ||
        !(one_file ? write_table(cli, table, &export, path, files, error)
                   : write_folder(cli, export, output ? output : default_folder, files, error)))
        return false;
    if (!simulated && store_has_enrolled(store, (Cohort){export.study->id, POOL_SIMULATED}) &&
        !store_last_answer(store, (Cohort){export.study->id, POOL_REAL}))
        g_printerr("\"%s\" has no answers from real participants yet; --simulated exports the rehearsal\n",
                   name);
    return cli_result(cli, json_pack("{s:s, s:O}", "study", name, "files", files));
}

const Command command_export = {
    .name = "export",
    .arguments = "[STUDY]",
    .max_args = 1,
    .summary = "Write a study's responses, participants and results as CSV, or a bundle to share",
    .details =
        "STUDY is a name or a study file, and can be left out if the data folder has only one.\n"
        "The server can be running.\n\n"
        "Tables: responses, participants, embedding, quality, survey, checklist, category, consent.\n"
        "In other tools' layouts: salmon, salmon.json, next, triplettools, cblearn (.npy), cblearn-items.\n\n"
        "A bundle (-o NAME.zip) has anonymised data, the study, a data dictionary, and fresh results\n"
        "with the commands that reproduce them. `tercet import` reads it back.\n\n"
        "Examples:\n"
        "  tercet export shapes --data my-data -o results\n"
        "  tercet export shapes --data my-data -o shapes.zip --with-stimuli\n",
    .group = GROUP_DATA,
    .temporary_files = true,
    .run = run,
};
