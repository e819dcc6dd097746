/* A file that a command writes beside its -o table, named by an option of its own. */
#pragma once
#include "cli/cli.h"
#include "io/output.h"

/* Start with zeros. */
typedef struct {
    const char *option;
    char **words; /* the command line, which parsing uses up */
    char *path;
    Output *output; /* NULL unless the option was given */
} FurtherOutput;

void further_output_clear(FurtherOutput *further);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FurtherOutput, further_output_clear)

/* Adds --OPTION FILE.csv. Call it before cli_parse. */
void further_output_add_option(Cli *cli, FurtherOutput *further, const char *option, const char *help);

/* Opens the file, if one was named. Refuses standard output, and a file that the command line names twice,
 * which is an input or another output. */
G_GNUC_WARN_UNUSED_RESULT bool further_output_open(FurtherOutput *further, GError **error);

/* The same text for every path to one file, which need not exist yet (g_free). */
char *file_identity(const char *path);

/* Whether two paths lead to one file, which need not exist yet. */
bool same_file(const char *a, const char *b);

/* How many words of a command line name that file, alone or as in NAME=KIND:FILE#COLUMN. */
size_t count_mentions(char **words, const char *path);
