/* What a command has open that analyses judgments, prints a summary and can write a table with -o. */
#pragma once
#include "cli/shared/judgment_input.h"
#include "cli/shared/selection.h"
#include "io/output.h"

/* Start with `g_auto(AnalysisFiles) files = {0};`. */
typedef struct {
    JudgmentInput input;
    SelectionOptions wanted;
    char *output_path;
    Judgments *judgments;
    Output *output;       /* NULL without -o */
    bool table_on_stdout; /* so there is no room for a summary */
} AnalysisFiles;

void analysis_files_clear(AnalysisFiles *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AnalysisFiles, analysis_files_clear)

/* Adds -o, described by `output_help`, and the options for reading and selecting. Call it before cli_parse.
 */
void analysis_files_add_options(Cli *cli, AnalysisFiles *files, const char *output_help);

/* Opens the output first, so that a wrong path costs no time, and then reads the judgments. Refuses to
 * replace one of the command's arguments or `other_input` (which may be NULL). */
G_GNUC_WARN_UNUSED_RESULT bool analysis_files_open(Cli *cli, AnalysisFiles *files, const char *other_input,
                                                   GError **error);

/* Only the first of those. */
G_GNUC_WARN_UNUSED_RESULT bool analysis_files_open_output(const Cli *cli, AnalysisFiles *files,
                                                          const char *other_input, GError **error);

/* Moves the table, if there is one, into place. */
G_GNUC_WARN_UNUSED_RESULT bool analysis_files_commit(AnalysisFiles *files, GError **error);

/* Ends the summary: where the table is, or how to get it. `contents` is such as "the coordinates". */
void analysis_files_say(const Cli *cli, const AnalysisFiles *files, const char *contents);
