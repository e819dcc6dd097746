#include "embed/scoring.h"

#include "base/item_names.h"

#include <math.h>

uint32_t *scoring_match_items(const Names *judged, const Names *embedded, GError **error) {
    g_autofree uint32_t *numbers = g_new(uint32_t, names_count(judged));
    size_t known = 0;
    for (uint32_t i = 0; i < names_count(judged); i++)
        known += (numbers[i] = names_find(embedded, names_get(judged, i))) != NAMES_NONE;
    return 2 * known > names_count(judged) ? g_steal_pointer(&numbers) : items_match(judged, embedded, error);
}

Matrix *scoring_renumber(const Matrix *points, const uint32_t *numbers, size_t count) {
    Matrix *renumbered = matrix_new(count, points->cols);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < points->cols; k++)
            matrix_row(renumbered, i)[k] = numbers[i] == NAMES_NONE ? NAN : matrix_row(points, numbers[i])[k];
    return renumbered;
}

const NoiseModel *scoring_find_model(const char *typed, const char *also, GError **error) {
    const NoiseModel *found = model_find(typed);
    if (found)
        return found;
    g_autoptr(GString) known = g_string_new(also);
    for (const NoiseModel *const *model = noise_models; *model; model++)
        g_string_append_printf(known, "%s%s (%s)", known->len ? ", " : "", (*model)->name, (*model)->title);
    tercet_fail(error, TERCET_ERROR_USAGE, "there is no model \"%s\"; --model takes %s", typed, known->str);
    return NULL;
}

unsigned scoring_find_roles(const char *typed, GError **error) {
    if (!typed)
        return SCORED_ROLES;
    for (size_t role = 0; role < ROLE_COUNT; role++)
        if (SCORED_ROLES & ROLE_BIT(role) && g_ascii_strcasecmp(typed, role_names[role]) == 0)
            return ROLE_BIT(role);
    tercet_fail(error, TERCET_ERROR_USAGE, "--role takes train, test or validation, not \"%s\"", typed);
    return 0;
}
