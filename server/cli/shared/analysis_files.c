#include "cli/shared/analysis_files.h"

#include "cli/shared/further_output.h"
#include "cli/shared/plot.h"

void analysis_files_clear(AnalysisFiles *files) {
    judgment_input_clear(&files->input);
    selection_options_clear(&files->wanted);
    g_clear_pointer(&files->output_path, g_free);
    g_clear_pointer(&files->judgments, judgments_free);
    g_clear_pointer(&files->output, output_free);
}

void analysis_files_add_options(Cli *cli, AnalysisFiles *files, const char *output_help) {
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &files->output_path, output_help, "OUT.csv"},
        {0},
    };
    cli_add_options(cli, entries);
    judgment_input_add_options(cli, &files->input);
    selection_add_options(cli, &files->wanted);
}

bool analysis_files_open_output(const Cli *cli, AnalysisFiles *files, const char *other_input,
                                GError **error) {
    const char *path = files->output_path;
    if (!path)
        return true;
    bool is_input = other_input && same_file(path, other_input);
    for (size_t i = 0; i < cli->count; i++)
        is_input |= same_file(path, cli->args[i]);
    if (is_input)
        return tercet_fail(error, TERCET_ERROR_USAGE, "-o %s would replace the judgments or another input",
                           path);
    if (!(files->output = output_open(path, error)))
        return false;
    files->table_on_stdout = output_file(files->output) == stdout;
    if (files->table_on_stdout && (cli->json || plot_wanted(cli->plot)))
        return tercet_fail(error, TERCET_ERROR_USAGE, "%s needs -o with a file for the table",
                           cli->json ? "--json" : "--plot");
    return true;
}

bool analysis_files_open(Cli *cli, AnalysisFiles *files, const char *other_input, GError **error) {
    if (!analysis_files_open_output(cli, files, other_input, error))
        return false;
    files->judgments = judgment_input_read(cli, &files->input, error);
    return files->judgments;
}

bool analysis_files_commit(AnalysisFiles *files, GError **error) {
    return !files->output || output_commit(files->output, error);
}

void analysis_files_say(const Cli *cli, const AnalysisFiles *files, const char *contents) {
    if (files->output)
        cli_say(cli, "Wrote %s to %s\n", contents, files->output_path);
    else
        cli_say(cli, "Add -o OUT.csv to save %s.\n", contents);
}
