#include "cli/shared/data_folder.h"
#include "io/output.h"
#include "results/payment.h"

static void say_person(const Cli *cli, const json_t *person) {
    const json_t *notes = json_object_get(person, "notes");
    if (json_array_size(notes) == 0 && g_str_equal(json_text_at(person, "verdict"), "finished"))
        return;
    g_autoptr(GString) line = g_string_new(json_text_at(person, "participant"));
    for (size_t i = 0; i < json_array_size(notes); i++)
        g_string_append_printf(line, "%s%s", i ? "; " : ": ", json_string_value(json_array_get(notes, i)));
    /* Participants type the codes, which must not get to steer the terminal. */
    for (char *at = line->str; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    cli_say(cli, "  %s\n", line->str);
}

static void say_review(const Cli *cli, const json_t *review) {
    const json_t *groups = json_object_get(review, "groups"), *people = json_object_get(review, "people"),
                 *columns = json_object_get(review, "columns");
    if (json_text_at(columns, "id") && !json_text_at(columns, "code"))
        cli_say(cli, "The list has no column of codes, so only ids are checked.\n");
    for (size_t i = 0, next = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        const size_t count = json_integer_at(group, "count");
        if (count)
            cli_say(cli, "%s: %zu\n", json_text_at(group, "title"), count);
        for (const size_t end = next + count; next < end; next++)
            say_person(cli, json_array_get(people, next));
    }
    const json_t *files = json_object_get(review, "files"), *bonus = json_object_get(files, "bonus");
    cli_say(cli, "\nTo approve: %lld\n", json_integer_at(json_object_get(files, "approve"), "count"));
    if (json_integer_at(bonus, "count"))
        cli_say(cli, "Bonuses: %lld, %s in all\n", json_integer_at(bonus, "count"),
                json_text_at(bonus, "total"));
}

/* An empty list is written too, so that one from an earlier run is not paid again. */
static bool write_files(const Cli *cli, json_t *files, const char *folder, GError **error) {
    if (!output_make_folder(folder, error))
        return false;
    const char *kind;
    const json_t *file;
    json_object_foreach(files, kind, file) {
        g_autofree char *path = g_build_filename(folder, json_text_at(file, "name"), NULL);
        g_autoptr(Output) output = output_open(path, error);
        if (!output)
            return false;
        fputs(json_text_at(file, "text"), output_file(output));
        if (!output_commit(output, error))
            return false;
        cli_say(cli, "Wrote the %s list to %s\n", kind, path);
    }
    return true;
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *given = NULL, *bonus = NULL, *output = NULL, *encoding = NULL;
    gboolean wrong_codes = false;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the approve and bonus lists to this folder",
         "DIR"},
        {"bonus", 0, 0, G_OPTION_ARG_FILENAME, &bonus,
         "An amount for everybody, or the name of a column in LIST", "AMOUNT"},
        {"wrong-codes", 0, 0, G_OPTION_ARG_NONE, &wrong_codes,
         "Also pay those who finished but gave a wrong code", NULL},
        {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &encoding, "Of LIST (default: UTF-8)", "NAME"},
        {0},
    };
    data_folder_add_option(cli, &folder);
    data_folder_add_study_option(cli, &given);
    if (!cli_parse(cli, entries, error) || !data_folder_take_study(cli, 1, &given, error))
        return false;
    g_autoptr(Table) table = table_open(cli->args[cli->count - 1], encoding, error);
    g_autoptr(Store) store = table ? store_open(data_folder_or_default(folder), STORE_READ, error) : NULL;
    g_autofree char *name = store ? data_folder_study(store, given, false, error) : NULL;
    StudyRow row;
    g_autoptr(Study) study =
        name && study_find(store, name, &row, error) ? study_load(store, row.version, error) : NULL;
    g_autoptr(json_t) review =
        study ? payment_review(store, study, table, (PaymentOptions){bonus, wrong_codes}, error) : NULL;
    if (!review)
        return false;
    say_review(cli, review);
    if (!output)
        cli_say(cli, "Add -o DIR to write the lists for the platform.\n");
    return (!output || write_files(cli, json_object_get(review, "files"), output, error)) &&
           cli_result(cli, json_incref(review));
}

const Command command_pay = {
    .name = "pay",
    .arguments = "[STUDY] LIST",
    .min_args = 1,
    .max_args = 2,
    .summary = "Check a platform's list against who finished, and write whom to pay",
    .details =
        "LIST is the platform's export, or ids with or without codes, one to a line; - is standard input.\n"
        "Nobody is rejected, and exclusion from analysis does not affect pay. The server can be running.\n\n"
        "Example: tercet pay shapes prolific_export.csv --bonus 0.50 -o to-pay\n",
    .group = GROUP_STUDY,
    .run = run,
};
