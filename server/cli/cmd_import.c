#include "cli/shared/data_folder.h"
#include "cli/shared/judgment_input.h"
#include "results/bundle.h"

static bool name_task(Judgments *judgments, const char *task, GError **error) {
    for (size_t i = 0; task && i < judgments->question_count; i++) {
        Question *question = &judgments->questions[i];
        if (question->kind != judgments->questions[0].kind ||
            !g_str_equal(question->task, kind_names[question->kind]))
            return tercet_fail(error, TERCET_ERROR_USAGE,
                               "--task is for judgments of one kind that name no task");
        g_free(question->task);
        question->task = g_strdup(task);
    }
    return true;
}

static bool say_report(Cli *cli, const char *name, ImportReport report) {
    cli_say(cli, "Added %zu %sanswers and %zu participants to the %sstudy \"%s\".\n", report.answers,
            report.simulated ? "simulated " : "", report.participants, report.new_study ? "new " : "", name);
    if (report.excluded)
        cli_say(cli, "%zu of the file's participants are excluded from the results.\n", report.excluded);
    if (report.already_stored)
        cli_say(cli, "%zu answers were there already, and were not added again.\n", report.already_stored);
    return cli_result(cli, json_pack("{s:s, s:I, s:I, s:I, s:I, s:b, s:b}", "study", name, "excluded",
                                     (json_int_t)report.excluded, "answers", (json_int_t)report.answers,
                                     "participants", (json_int_t)report.participants, "already_stored",
                                     (json_int_t)report.already_stored, "new_study", report.new_study,
                                     "simulated", report.simulated));
}

static bool import_bundle(Cli *cli, const char *folder, const char *given, GError **error) {
    g_autoptr(Store) store = store_open(folder, STORE_CREATE, error);
    g_autofree char *name = store && given ? data_folder_study(store, given, true, error) : NULL;
    if (!store || (given && !name))
        return false;
    ImportReport report;
    if (!bundle_import(store, cli->args[0], &name, &report, error)) {
        g_prefix_error(error, "%s: ", cli->args[0]);
        return false;
    }
    g_printerr("%s: a Tercet bundle\n", cli->args[0]);
    return say_report(cli, name, report);
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *given = NULL, *task = NULL, *prefix = NULL, *typed = NULL;
    gboolean same_people = false;
    double threshold = NAN;
    g_auto(JudgmentInput) input = {0};
    const GOptionEntry entries[] = {
        {"task", 0, 0, G_OPTION_ARG_FILENAME, &task, "The task that the judgments belong to", "NAME"},
        {"same-people", 0, 0, G_OPTION_ARG_NONE, &same_people,
         "Ids that the study already has are the same people", NULL},
        {"id-prefix", 0, 0, G_OPTION_ARG_FILENAME, &prefix,
         "Put this before each id, to keep them apart from earlier ones", "TEXT"},
        {"min-mean-rt-ms", 0, 0, G_OPTION_ARG_FILENAME, &typed,
         "The threshold of a study that has no study file", "MS"},
        {0},
    };
    data_folder_add_option(cli, &folder);
    data_folder_add_study_option(cli, &given);
    judgment_input_add_options(cli, &input);
    if (!cli_parse(cli, entries, error) ||
        (typed && !threshold_read("--min-mean-rt-ms", typed, &threshold, error)))
        return false;
    for (size_t i = 0; i < cli->count; i++) {
        if (!bundle_recognise(cli->args[i]))
            continue;
        if (cli->count > 1 || task || prefix || same_people || typed || input.columns || input.encoding)
            return tercet_fail(error, TERCET_ERROR_USAGE,
                               "%s is a bundle, which is imported on its own, with no option but --study",
                               cli->args[i]);
        return import_bundle(cli, data_folder_or_default(folder), given, error);
    }
    if (!given)
        return tercet_fail(error, TERCET_ERROR_USAGE, "say which study the judgments go to with --study");
    g_autoptr(Judgments) judgments = judgment_input_read(cli, &input, error);
    if (!judgments || !name_task(judgments, task, error))
        return false;

    g_autoptr(Store) store = store_open(data_folder_or_default(folder), STORE_CREATE, error);
    g_autofree char *name = store ? data_folder_study(store, given, true, error) : NULL;
    if (!name)
        return false;
    g_autofree char *source = g_strjoinv(", ", cli->args);
    ImportReport report;
    if (!import_judgments(store, judgments, &(ImportOptions){name, source, prefix, same_people, threshold},
                          &report, error)) {
        g_prefix_error(error, "%s: ", source);
        return false;
    }
    return say_report(cli, name, report);
}

const Command command_import = {
    .name = "import",
    .arguments = "JUDGMENTS... --study STUDY, or BUNDLE.zip",
    .min_args = 1,
    .max_args = SIZE_MAX,
    .summary = "Add judgments from files to a study, to see them in the dashboard",
    .details = "A name that is new makes a study without trials, whose items are shown as words. Give a\n"
               "study file to see its images. Answers that are stored already are not added again. The\n"
               "server can be running.\n"
               "A bundle from `tercet export` comes back as a study of its own; --study renames it.\n\n"
               "Example: tercet import responses.csv --study my-study/study.yaml --data my-data\n",
    .group = GROUP_DATA,
    .temporary_files = true,
    .run = run,
};
