#include "cli/shared/judgment_input.h"
#include "io/judgment_writer.h"
#include "io/output.h"

static bool run(Cli *cli, GError **error) {
    g_auto(JudgmentInput) input = {0};
    g_autofree char *path = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "The file to write (default: standard output)",
         "OUT.csv"},
        {0},
    };
    judgment_input_add_options(cli, &input);
    if (!cli_parse(cli, entries, error) || !judgment_input_check_output(cli, path, error))
        return false;
    g_autoptr(Output) output = output_open(path ? path : "-", error);
    if (!output)
        return false;
    const bool to_stdout = output_file(output) == stdout;
    if (to_stdout && cli->json)
        return tercet_fail(error, TERCET_ERROR_USAGE, "--json needs -o with a file for the table");

    g_autoptr(Judgments) judgments = judgment_input_read(cli, &input, error);
    if (!judgments)
        return false;
    judgments_write(output_file(output), judgments);
    if (!output_commit(output, error))
        return false;
    if (!to_stdout)
        cli_say(cli, "Wrote %zu judgment%s to %s\n", judgments->count, judgments->count == 1 ? "" : "s",
                path);
    return cli_result(cli, json_pack("{sI sI sI}", "judgments", (json_int_t)judgments->count, "items",
                                     (json_int_t)names_count(judgments->items), "participants",
                                     (json_int_t)names_count(judgments->participants)));
}

const Command command_convert = {
    .name = "convert",
    .arguments = "JUDGMENTS...",
    .min_args = 1,
    .max_args = SIZE_MAX,
    .summary = "Turn judgments in any supported format into one plain table",
    .details = "Reads the files of SALMON, NEXT, tripletTools, jsPsych, pwcmp and Tercet, and plain tables:\n"
               "CSV, JSON, .xlsx, .npy or text, one by one or a folder at once.\n"
               "Writes participant,head,winner,loser,rt_ms,role (no head for pairs), then sides, task,\n"
               "condition, sampler and excluded where they are known. No row is dropped.\n\n"
               "Examples:\n"
               "  tercet convert responses.csv -o triplets.csv\n"
               "  tercet convert bare.csv --columns winner,loser,head -o triplets.csv\n",
    .group = GROUP_ANALYSIS,
    .run = run,
};
