#include "results/bundle_parts.h"

#include "results/categories.h"
#include "results/export_forms.h"
#include "results/participant_row.h"
#include "store/folder.h"

static bool write_members(const Export *export, FILE *file, G_GNUC_UNUSED GError **error) {
    static const char *const columns[] = {"participant", "status",   "answered",         "total",
                                          "mean_rt_ms",  "excluded", "exclusion_reason", "condition",
                                          "task_order",  "checks",   "failed_checks",    "skipped",
                                          "broken",      "pool",     "by_hand",          NULL};
    CsvWriter csv = {.file = file};
    export_put_header(&csv, columns);
    for (size_t i = 0; i < export->roster->members->len; i++) {
        g_autoptr(json_t) row =
            participant_describe(export->study, &g_array_index(export->roster->members, Member, i).row);
        for (const char *const *column = columns; *column; column++)
            csv_put_json(&csv, json_object_get(row, *column));
        csv_end_row(&csv);
    }
    return true;
}

bool bundle_put_table(const char *folder, const char *name, TableWriter *write, const Export *export,
                      GError **error) {
    g_autoptr(Output) output = bundle_open_file(folder, name, error);
    return output && write(export, output_file(output), error) && output_commit(output, error);
}

static bool put_tables(const char *folder, const Export *export, GError **error) {
    return bundle_put_table(folder, "responses.csv", export_find("responses", NULL)->write, export, error) &&
           bundle_put_table(folder, "participants.csv", write_members, export, error) &&
           (!has_survey(export) || bundle_put_table(folder, "survey.csv", export_survey, export, error)) &&
           (!has_category(export) ||
            bundle_put_table(folder, "category.csv", export_category, export, error)) &&
           (!has_checklist(export) ||
            bundle_put_table(folder, "checklist.csv", export_checklist, export, error));
}

static bool put_readme(const char *folder, const Export *export, BundleOptions options, const json_t *notes,
                       GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text,
                           "# %s\n\n"
                           "The answers of %u %s, exported by Tercet " TERCET_VERSION ".\n"
                           "Ids, link parameters, codes and times of day are left out. Excluded participants "
                           "are marked, not dropped.\n"
                           "Stimulus files are %s. Free text is %s.\n\n"
                           "| File | Holds |\n|---|---|\n"
                           "| `responses.csv` | A row for each trial answered |\n"
                           "| `participants.csv` | A row for each participant |\n"
                           "| `items.csv` | Every item that the study has had |\n"
                           "| `" BUNDLE_STUDY "` | The study's design and wording, in its last version |\n"
                           "| `data-dictionary.csv` | The meaning of every column of every table |\n"
                           "| `results/` | A table and a summary for each task and condition |\n\n"
                           "## Reproducing the results\n\n"
                           "`sh reproduce.sh` runs the commands that made `results/`. Each embedding is a "
                           "seeded fit from a cold start,\n"
                           "scored on the held-out rows and then fitted to those as well. Another kind of "
                           "processor may round differently.\n\n"
                           "To explore the data in Tercet's dashboard, run `tercet import` on this ZIP, and "
                           "then `tercet serve`.\n",
                           json_text_at(export->study->settings, "title"), export->roster->members->len,
                           export->pool == POOL_SIMULATED ? "SIMULATED participants" : "participants",
                           options.stimuli ? "included" : "left out",
                           options.free_text ? "included" : "left out");
    for (size_t i = 0; i < json_array_size(notes); i++)
        g_string_append_printf(text, "\n%s\n", json_string_value(json_array_get(notes, i)));
    return bundle_put_file(folder, "README.md", text->str, text->len, error);
}

bool bundle_write(const Export *given, BundleOptions options, const char *path, json_t *notes,
                  GError **error) {
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !bundle_recognise(path))
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%s is not an earlier bundle, so it is left alone; choose another name with -o",
                           path);
    /* So that a wrong path costs no time. */
    g_autoptr(Output) writable = output_open(path, error);
    if (!writable)
        return false;
    g_clear_pointer(&writable, output_free);

    g_autoptr(Roster) roster =
        roster_open(given->store, given->catalog, given->study->name, given->pool, options.free_text, error);
    g_auto(ScratchFolder) folder = roster ? g_dir_make_tmp("tercet-XXXXXX", error) : NULL;
    if (!folder)
        return false;
    const Export export = {given->store, given->catalog, roster->study, given->pool, .roster = roster};
    g_autoptr(json_t) manifest = json_pack("{s:i, s:s, s:s, s:b, s:b}", "format", BUNDLE_FORMAT, "tercet",
                                           TERCET_VERSION, "pool", pool_names[export.pool], "with_stimuli",
                                           options.stimuli, "with_free_text", options.free_text);
    return put_tables(folder, &export, error) && bundle_put_study(folder, roster, options.stimuli, error) &&
           bundle_put_results(folder, roster, notes, error) &&
           bundle_put_dictionary(folder, export.study, error) &&
           put_readme(folder, &export, options, notes, error) &&
           bundle_put_json(folder, BUNDLE_MANIFEST, manifest, error) && bundle_pack(folder, path, error);
}
