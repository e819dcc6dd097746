/* Joins an embedding to the judgments that are to score it. */
#pragma once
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

/* The bit of the scored role of that name, or SCORED_ROLES for NULL; 0 with a usage error for any other. */
unsigned scoring_find_roles(const char *typed, GError **error);
