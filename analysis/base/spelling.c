#include "base/spelling.h"

#include <stdbool.h>
#include <stdint.h>

enum { LONGEST = 64, SHORTEST_START = 3, MOST_LISTED = 50 };

static bool same_letter(char a, char b) {
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = MIN(strlen(a), LONGEST), cols = MIN(strlen(b), LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= cols; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0)
                continue;
            cost[i][j] = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][cols];
}

char *spelling_advice(const char *word, const GPtrArray *known) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < known->len; i++) {
        const char *candidate = known->pdata[i];
        const size_t length = strlen(word);
        /* The start of a name is as near as one slip. */
        const bool starts = length >= SHORTEST_START && g_ascii_strncasecmp(word, candidate, length) == 0;
        const size_t distance = MIN(edit_distance(word, candidate), starts ? 1 : SIZE_MAX);
        if (distance < least && 2 * distance <= MAX(length, strlen(candidate))) {
            nearest = candidate;
            least = distance;
        }
    }
    if (nearest)
        return g_strdup_printf("did you mean \"%s\"?", nearest);
    GString *advice = g_string_new("use one of");
    for (size_t i = 0; i < MIN(known->len, MOST_LISTED); i++)
        g_string_append_printf(advice, "%s %s", i ? "," : "", (const char *)known->pdata[i]);
    if (known->len > MOST_LISTED)
        g_string_append_printf(advice, " and %u more", known->len - MOST_LISTED);
    return g_string_free(advice, false);
}
