/* --plot FILE.html: a command's tables and figures, as the dashboard and the report draw them. cli.c adds it
 * to each command that has `figures`. All but plot_new accept NULL. */
#pragma once
#include "cli/cli.h"

typedef struct Plot Plot;

/* Adds the options. */
Plot *plot_new(Cli *cli);
void plot_free(Plot *plot);

bool plot_wanted(const Plot *plot);
/* Once the options are parsed, so that a wrong path costs no time. */
G_GNUC_WARN_UNUSED_RESULT bool plot_check(const Plot *plot, GError **error);
void plot_keep(Plot *plot, json_t *result);
G_GNUC_WARN_UNUSED_RESULT bool plot_write(Plot *plot, const Cli *cli, GError **error);
