#include "cli/shared/scoring.h"

#define MAX_LISTED_ITEMS 8

json_t *scoring_unplaced_items(const Matrix *points, const Judgments *judgments, unsigned roles) {
    g_autofree bool *occurs = g_new0(bool, points->rows);
    for (const Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++)
        if (roles & ROLE_BIT(row->role))
            occurs[row->head] = occurs[row->winner] = occurs[row->loser] = true;
    json_t *names = json_array();
    for (uint32_t item = 0; item < points->rows; item++)
        if (occurs[item] && isnan(*matrix_row(points, item)))
            json_array_append_new(names, json_string(names_get(judgments->items, item)));
    return names;
}

void scoring_say_names(const Cli *cli, const json_t *names) {
    const size_t count = json_array_size(names);
    for (size_t i = 0; i < MIN(count, MAX_LISTED_ITEMS); i++)
        cli_say(cli, "%s %s", i ? "," : "", json_string_value(json_array_get(names, i)));
    cli_say(cli, count > MAX_LISTED_ITEMS ? ", ...\n" : "\n");
}

void scoring_say(const Cli *cli, const char *label, Score score, const char *rows) {
    if (score.accuracy.rows) {
        cli_say(cli, "%-14s%.4f on %zu %s", label, score.accuracy.accuracy, score.accuracy.rows, rows);
        if (score.questions > 1)
            cli_say(cli, " (95%% interval %.4f to %.4f)", score.low, score.high);
        cli_say(cli, "\n");
    }
    if (score.accuracy.unplaced)
        cli_say(cli, "              (%zu %s are not scored: an item has no position)\n",
                score.accuracy.unplaced, rows);
}

json_t *scoring_interval(Score score) {
    return score.questions > 1 ? json_pack("[ff]", score.low, score.high) : json_null();
}
