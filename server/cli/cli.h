/* What every subcommand shares: options, exit status and printing. */
#pragma once
#include "base/error.h"
#include "base/json.h"
#include "io/output.h"

#include <stdint.h>

typedef struct Command Command;

/* One run of a command. */
typedef struct {
    const Command *command;
    char **words;        /* the command line from the command's name on */
    char **args;         /* after cli_parse: what is not an option */
    size_t count;        /* of args */
    gboolean json;       /* --json */
    Output *json_output; /* --json-file, or NULL */
    GOptionContext *options;
    GPtrArray *option_names; /* as in "--dims" */
    struct Plot *plot;       /* NULL unless the command has figures */
} Cli;

/* server/cli/cmd_NAME.c defines `const Command command_NAME`, which the Makefile puts in the table. */
struct Command {
    const char *name;
    const char *arguments; /* as shown in the usage line */
    size_t min_args, max_args;
    const char *summary; /* one line */
    const char *details; /* ends --help: defaults and an example */
    enum { GROUP_STUDY, GROUP_DATA, GROUP_ANALYSIS } group;
    /* Whether web/results has a view of its JSON, so that it takes --plot, and --items for the pictures. */
    enum { FIGURES_NONE, FIGURES_PLAIN, FIGURES_OF_ITEMS } figures;
    bool temporary_files; /* it makes some, which are removed even if it is killed */
    /* An error is printed by main: TERCET_ERROR_USAGE exits with 2, any other with 1. */
    bool (*run)(Cli *cli, GError **error);
};

/* Adds options that several commands share. Call it before cli_parse. Text options use
 * G_OPTION_ARG_FILENAME, which does not depend on the locale; cli_parse checks that all are UTF-8. */
void cli_add_options(Cli *cli, const GOptionEntry *entries);

/* Parses the command's own options (or NULL), --json and --help, and checks the number of arguments. */
G_GNUC_WARN_UNUSED_RESULT bool cli_parse(Cli *cli, const GOptionEntry *entries, GError **error);

/* A usage error unless min <= value <= max. */
G_GNUC_WARN_UNUSED_RESULT bool cli_check_range(const char *option, double value, double min, double max,
                                               GError **error);

/* Prints part of the readable summary, unless --json was given. */
void cli_say(const Cli *cli, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether cli_result has any use for it, so that a large one need not be built in vain. */
bool cli_wants_result(const Cli *cli);

/* Prints the result if --json was given, keeps it for --json-file and --plot, and frees it. Always returns
 * true. */
bool cli_result(const Cli *cli, json_t *result);
