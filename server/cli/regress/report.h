/* What `tercet regress` says about its models. */
#pragma once
#include "cli/shared/tables.h"
#include "stats/ladder.h"

/* Adds the tables `terms`, `models` and `tests`, prints the lines that sum them up, and returns the JSON. */
json_t *regress_report(const Cli *cli, Tables *tables, const Ladder *ladder, const Splits *splits,
                       const char *group);

/* Adds the table `predictions`: each row's held-out prediction in each repeat. */
void regress_report_predictions(Tables *tables, const Ladder *ladder, const Splits *splits);
