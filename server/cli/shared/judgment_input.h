/* The options and the reading shared by every command that takes JUDGMENTS files. */
#pragma once
#include "base/judgments.h"
#include "cli/cli.h"

/* Start with `g_auto(JudgmentInput) input = {0};`. */
typedef struct {
    char *columns;  /* --columns */
    char *encoding; /* --encoding */
} JudgmentInput;

void judgment_input_clear(JudgmentInput *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JudgmentInput, judgment_input_clear)

/* Adds --columns and --encoding. Call it before cli_parse. */
void judgment_input_add_options(Cli *cli, JudgmentInput *input);

/* Reads every file and folder in cli->args, and says on standard error what it recognised and counted in
 * each. */
Judgments *judgment_input_read(Cli *cli, const JudgmentInput *input, GError **error);

/* The same for one file or folder, such as that of an option, whose rows are appended to `judgments`. */
G_GNUC_WARN_UNUSED_RESULT bool judgment_input_append(Judgments *judgments, const char *path,
                                                     const JudgmentInput *input, GError **error);

/* A usage error if the output `path` (or NULL) is one of the files in cli->args. */
G_GNUC_WARN_UNUSED_RESULT bool judgment_input_check_output(const Cli *cli, const char *path, GError **error);
