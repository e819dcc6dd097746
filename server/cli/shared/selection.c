#include "cli/shared/selection.h"

void selection_add_options(Cli *cli, SelectionOptions *options) {
    const GOptionEntry entries[] = {
        {"task", 0, 0, G_OPTION_ARG_FILENAME, &options->task, "Take only this task's answers", "NAME"},
        {"condition", 0, 0, G_OPTION_ARG_FILENAME, &options->condition, "Take only this condition's answers",
         "NAME"},
        {"pool", 0, 0, G_OPTION_ARG_NONE, &options->pool, "Treat several tasks or conditions as one", NULL},
        {"drop", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->dropped,
         "Leave out an item, and the answers that show it; can be repeated", "ITEM"},
        {"min-mean-rt-ms", 0, 0, G_OPTION_ARG_FILENAME, &options->min_mean_rt_ms,
         "Exclude participants who are faster on average (default: " G_STRINGIFY(
             DEFAULT_MIN_MEAN_RT_MS) " for triplets; 0 for no rule)",
         "MS"},
        {0},
    };
    cli_add_options(cli, entries);
}

void selection_say(const Cli *cli, const Selection *selection) {
    if (selection->participants)
        cli_say(cli, "Participants  %zu, of whom %zu excluded\n", selection->participants,
                selection->excluded);
    else
        cli_say(cli, "Participants  not named in the file\n");
    if (selection->judgments->has_excluded)
        cli_say(cli, "              the file's `excluded` column is obeyed\n");
    if (selection->min_mean_rt_ms > 0 && selection->timed) {
        g_autofree char *nearby = selection_describe_nearby(selection);
        cli_say(cli, "              %zu dropped for a mean response time under %g ms (%s)\n",
                selection_count_faster(selection, selection->min_mean_rt_ms), selection->min_mean_rt_ms,
                nearby);
    } else if (selection->min_mean_rt_ms > 0) {
        cli_say(cli, "              the response-time rule needs ids and times, so it dropped nobody\n");
    }
    if (selection->excluded_rows)
        cli_say(cli, "              %zu of %zu answers are left out\n", selection->excluded_rows,
                selection->judgments->count);
    if (selection->dropped_rows)
        cli_say(cli, "Dropped       %zu further answers, which show an item of --drop\n",
                selection->dropped_rows);
}

json_t *selection_json(const Selection *selection) {
    json_t *nearby = json_array();
    for (size_t i = 0; selection->min_mean_rt_ms > 0 && i < NEARBY_THRESHOLDS; i++) {
        const double threshold = selection_nearby_threshold(selection, i);
        json_array_append_new(nearby,
                              json_pack("{so sI}", "min_mean_rt_ms", json_measure(threshold), "too_fast",
                                        (json_int_t)selection_count_faster(selection, threshold)));
    }
    return json_pack("{sI sI sI sI sf so sb}", "participants", (json_int_t)selection->participants,
                     "excluded", (json_int_t)selection->excluded, "excluded_rows",
                     (json_int_t)selection->excluded_rows, "dropped_rows",
                     (json_int_t)selection->dropped_rows, "min_mean_rt_ms", selection->min_mean_rt_ms,
                     "nearby_thresholds", nearby, "simulated", selection->judgments->simulated);
}
