/* The options and arguments of commands that work on a data folder. */
#pragma once
#include "cli/cli.h"
#include "store/store.h"

/* Adds --data. Call it before cli_parse, and free *folder with g_free. */
void data_folder_add_option(Cli *cli, char **folder);
/* The folder given, or else $TERCET_DATA, or else the default. */
const char *data_folder_or_default(const char *folder);

/* Adds --study. Call it before cli_parse, and free *given with g_free. */
void data_folder_add_study_option(Cli *cli, char **given);
/* After cli_parse: if there are more than `others` arguments, the first is another way to give --study. */
G_GNUC_WARN_UNUSED_RESULT bool data_folder_take_study(const Cli *cli, size_t others, char **given,
                                                      GError **error);
/* For a command that can also work on a study file alone: whether `given` names a stored study instead. */
bool data_folder_is_meant(const Cli *cli, const char *folder, const char *given);

/* The name of the study meant by a name, by a study file or, if `given` is NULL, by there being only one.
 * A study file that has changed is applied, unless a server is giving the study to participants. One that is
 * new is applied if `create` is set. Free the name with g_free. */
char *data_folder_study(Store *store, const char *given, bool create, GError **error);
