/* What `tercet fit` and `tercet score` share: joining an embedding to judgments, and saying how it did. */
#pragma once
#include "cli/cli.h"
#include "embed/score.h"

#define SCORED_ROLES (ROLE_BIT(ROLE_TRAIN) | ROLE_BIT(ROLE_TEST) | ROLE_BIT(ROLE_VALIDATION))

static inline RowFilter only_role(Role role) {
    return (RowFilter){ANY_QUESTION, ROLE_BIT(role)};
}

/* The model of that name, or a usage error that lists them after `also`, the option's other values. */
const NoiseModel *scoring_find_model(const char *typed, const char *also, GError **error);

/* For each judged item, its number among the embedded ones, or NAMES_NONE (g_free). A split can leave a rare
 * item to one side alone, so some may be unknown; it fails if most are. */
uint32_t *scoring_match_items(const Names *judged, const Names *embedded, GError **error);

/* Row i is row numbers[i] of `points`, or NaN. */
Matrix *scoring_renumber(const Matrix *points, const uint32_t *numbers, size_t count);

/* The names of the items that occur in rows of these roles and have no position, as a new array. */
json_t *scoring_unplaced_items(const Matrix *points, const Judgments *judgments, unsigned roles);

/* Ends a line of the summary with the first few of these names. */
void scoring_say_names(const Cli *cli, const json_t *names);

/* A line of the summary, which starts with `label`; `rows` is such as "held-out answers". */
void scoring_say(const Cli *cli, const char *label, Score score, const char *rows);

/* [low, high], or null. */
json_t *scoring_interval(Score score);
