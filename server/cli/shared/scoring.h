/* What `tercet fit` and `tercet score` share: saying how an embedding did. */
#pragma once
#include "cli/cli.h"
#include "embed/score.h"
#include "embed/scoring.h"

/* The names of the items that occur in rows of these roles and have no position, as a new array. */
json_t *scoring_unplaced_items(const Matrix *points, const Judgments *judgments, unsigned roles);

/* Ends a line of the summary with the first few of these names. */
void scoring_say_names(const Cli *cli, const json_t *names);

/* A line of the summary, which starts with `label`; `rows` is such as "held-out answers". */
void scoring_say(const Cli *cli, const char *label, Score score, const char *rows);

/* [low, high], or null. */
json_t *scoring_interval(Score score);
