#include "rank/quality.h"

#include "io/csv_writer.h"
#include "rank/prior.h"

#include <math.h>

static RowFilter counted_rows(int question) {
    return (RowFilter){question, ROLE_BIT(ROLE_TRAIN) | ROLE_BIT(ROLE_TEST)};
}

/* Equal scores go by name, so that the order of the rows does not matter. */
static int best_first(const void *left, const void *right, void *items) {
    const Quality *a = left, *b = right;
    const double x = fmax(a->score.value, -INFINITY), y = fmax(b->score.value, -INFINITY); /* NaN goes last */
    if (x != y)
        return x > y ? -1 : 1;
    return strcmp(names_get(items, a->item), names_get(items, b->item));
}

/* `scores` and `thurstone` have one for each node, or are NULL. */
static GArray *list_qualities(const Judgments *judgments, int question, const Comparisons *graph,
                              const Interval *scores, const Interval *thurstone) {
    const size_t items = names_count(judgments->items);
    g_autofree Quality *tallies = g_new0(Quality, items);
    g_autofree bool *listed = g_new0(bool, items);
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment *row = &judgments->rows[i];
        if (row->head != NO_ITEM || (question != ANY_QUESTION && question != row->question))
            continue;
        listed[row->winner] = listed[row->loser] = true;
        if (filter_takes(counted_rows(question), row) && sampler_is_uniform(row->sampler)) {
            tallies[row->winner].chosen++;
            tallies[row->winner].shown++;
            tallies[row->loser].shown++;
        }
    }
    for (size_t item = 0; item < items; item++)
        tallies[item].score = tallies[item].thurstone = (Interval){NAN, NAN, NAN};
    for (size_t e = 0; e < graph->edge_count; e++) {
        const PairEdge edge = graph->edges[e];
        tallies[graph->item[edge.a]].compared += edge.won + edge.lost;
        tallies[graph->item[edge.b]].compared += edge.won + edge.lost;
    }
    for (size_t node = 0; scores && node < graph->nodes; node++) {
        Quality *quality = &tallies[graph->item[node]];
        quality->group = graph->group[node] + 1;
        quality->score = scores[node];
        if (thurstone)
            quality->thurstone = thurstone[node];
    }

    GArray *qualities = g_array_new(FALSE, FALSE, sizeof(Quality));
    for (uint32_t item = 0; item < items; item++) {
        if (!listed[item])
            continue;
        Quality *quality = &tallies[item];
        quality->item = item;
        quality->quality_rank = quality->shown ? (double)quality->chosen / quality->shown : NAN;
        g_array_append_vals(qualities, quality, 1);
    }
    g_array_sort_with_data(qualities, best_first, judgments->items);
    return qualities;
}

static bool fit(Scale *scale, double prior_sd, GError **error) {
    return (prior_sd != PRIOR_ESTIMATED || prior_estimate(scale, error)) &&
           scale_fit(scale, SCALE_EXACT, error);
}

/* One for each node. Starts from Bradley-Terry's scale. */
static Interval *thurstone_scores(const Scale *start, double prior_sd, GError **error) {
    const double unit = link_thurstone.log_odds;
    g_autoptr(Scale) scale = scale_new(start->graph, &link_thurstone, start->precision * unit * unit);
    for (size_t i = 0; i < start->graph->nodes; i++)
        scale->score[i] = start->score[i] / unit;
    return fit(scale, prior_sd, error) ? interval_scores(scale) : NULL;
}

/* Returns Bradley-Terry's scale. */
static Scale *fit_scales(const Judgments *judgments, int question, const Comparisons *graph, double prior_sd,
                         bool thurstone, GArray **qualities, GError **error) {
    const double precision = prior_sd == PRIOR_ESTIMATED ? 1 : 1 / (prior_sd * prior_sd);
    g_autoptr(Scale) scale = scale_new(graph, &link_bradley_terry, precision);
    g_autofree Interval *jods = NULL;
    if (!fit(scale, prior_sd, error) || (thurstone && !(jods = thurstone_scores(scale, prior_sd, error))))
        return NULL;
    g_autofree Interval *scores = interval_scores(scale);
    *qualities = list_qualities(judgments, question, graph, scores, jods);
    return g_steal_pointer(&scale);
}

static GArray *tally(const Judgments *judgments, int question, bool thurstone) {
    g_autoptr(Comparisons) graph = comparisons_new(judgments, counted_rows(question), false);
    GArray *qualities = NULL;
    if (graph->nodes)
        scale_free(fit_scales(judgments, question, graph, PRIOR_ESTIMATED, thurstone, &qualities, NULL));
    return qualities ? qualities : list_qualities(judgments, question, graph, NULL, NULL);
}

GArray *quality_tally(const Judgments *judgments, int question) {
    return tally(judgments, question, true);
}

GArray *quality_scores(const Judgments *judgments, int question) {
    return tally(judgments, question, false);
}

Ranking *ranking_new(const Judgments *judgments, int question, double prior_sd, GError **error) {
    g_autoptr(Comparisons) graph = comparisons_new(judgments, counted_rows(question), false);
    if (!graph->nodes) {
        tercet_fail(error, TERCET_ERROR_INPUT,
                    "none of these %zu pairs is left to rank: they are excluded, or are validation, check or "
                    "practice trials",
                    judgments->count);
        return NULL;
    }
    if (prior_sd == PRIOR_NONE && !prior_check_needless(graph, error))
        return NULL;
    g_autoptr(Ranking) ranking = g_new0(Ranking, 1);
    g_autoptr(Scale) scale =
        fit_scales(judgments, question, graph, prior_sd, true, &ranking->qualities, error);
    if (!scale || !side_bias_fit(judgments, counted_rows(question), scale, &ranking->side_bias, error))
        return NULL;
    ranking->pairs = graph->answer_count;
    ranking->groups = graph->groups;
    ranking->prior_sd = prior_sd == PRIOR_ESTIMATED ? 1 / sqrt(scale->precision) : prior_sd;
    ranking->run_factor = raters_run_effect(scale).factor;
    ranking->raters = raters_assess(scale, judgments->participants);
    return g_steal_pointer(&ranking);
}

void ranking_free(Ranking *ranking) {
    if (!ranking)
        return;
    g_clear_pointer(&ranking->qualities, g_array_unref);
    g_clear_pointer(&ranking->raters, g_array_unref);
    g_free(ranking);
}

static void put_estimate(CsvWriter *csv, Interval estimate) {
    csv_put_number(csv, estimate.value);
    csv_put_number(csv, estimate.low);
    csv_put_number(csv, estimate.high);
}

void quality_write(FILE *file, const Names *items, const GArray *qualities) {
    CsvWriter csv = {.file = file};
    const char *const columns[] = {"item",          "shown",          "chosen",     "quality_rank",
                                   "score",         "score_low",      "score_high", "thurstone",
                                   "thurstone_low", "thurstone_high", "compared",   "group"};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        csv_put_text(&csv, columns[i]);
    csv_end_row(&csv);
    for (size_t i = 0; i < qualities->len; i++) {
        const Quality *quality = &g_array_index(qualities, Quality, i);
        csv_put_text(&csv, names_get(items, quality->item));
        csv_put_integer(&csv, (int64_t)quality->shown);
        csv_put_integer(&csv, (int64_t)quality->chosen);
        csv_put_number(&csv, quality->quality_rank);
        put_estimate(&csv, quality->score);
        put_estimate(&csv, quality->thurstone);
        csv_put_integer(&csv, (int64_t)quality->compared);
        csv_put_number(&csv, quality->group ? (double)quality->group : NAN);
        csv_end_row(&csv);
    }
}

json_t *quality_json(const Quality *quality) {
    return json_pack("{sI sI so so so so so}", "shown", (json_int_t)quality->shown, "chosen",
                     (json_int_t)quality->chosen, "quality_rank", json_measure(quality->quality_rank),
                     "score", json_measure(quality->score.value), "score_low",
                     json_measure(quality->score.low), "score_high", json_measure(quality->score.high),
                     "group", quality->group ? json_integer((json_int_t)quality->group) : json_null());
}
