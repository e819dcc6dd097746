/* The options that choose judgments, and what a summary says of the choice. */
#pragma once
#include "cli/cli.h"
#include "screen/selection.h"

/* Adds --task, --condition, --pool, --drop and --min-mean-rt-ms. Call it before cli_parse. */
void selection_add_options(Cli *cli, SelectionOptions *options);

/* The summary's lines on who was dropped and why. */
void selection_say(const Cli *cli, const Selection *selection);
/* A new object with the same facts. */
json_t *selection_json(const Selection *selection);
