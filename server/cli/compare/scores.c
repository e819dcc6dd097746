/* tercet compare: what needs no components. Triplet accuracy, distance correlations and neighbours. */
#include "cli/compare/comparison.h"
#include "cli/shared/scoring.h"
#include "compare/distances.h"
#include "io/item_table.h"
#include "screen/agreement.h"
#include "stats/estimate.h"
#include "uncertainty/ceiling.h"

#define HELD_OUT_ROLES ROLE_BIT(ROLE_VALIDATION) /* what `tercet fit` writes has seen the test answers */
#define BINOMIAL_Z 1.96

/* For each judged item, its row in the matrices or NAMES_NONE. */
static uint32_t *match_judged(const Comparison *comparison, const Names *judged, GError **error) {
    const int first = comparison->options.rows_from;
    g_autoptr(Names) numbered = names_new();
    for (size_t i = 0; i < names_count(comparison->listed); i++) {
        g_autofree char *number = g_strdup_printf("%zu", i + (first == 1));
        names_add(numbered, number);
    }
    g_autoptr(GError) cause = NULL;
    uint32_t *rows = first == BY_ITEM_NAME ? scoring_match_items(judged, comparison->listed, &cause)
                                           : items_match(judged, numbered, &cause);
    if (!rows)
        tercet_fail(error, TERCET_ERROR_INPUT, "the judgments' items are not the embedding's %s: %s%s",
                    first == BY_ITEM_NAME ? "items" : "row numbers", cause->message,
                    first == BY_ITEM_NAME && g_ascii_isdigit(*names_get(judged, 0))
                        ? ". If they are its row numbers, add --rows-from 0 or 1"
                        : "");
    for (size_t i = 0; rows && i < names_count(judged); i++)
        if (rows[i] != NAMES_NONE)
            rows[i] = names_find(comparison->items, names_get(comparison->listed, rows[i]));
    return rows;
}

/* One set of answers, and the spaces that have been scored on it. */
typedef struct {
    const Answers *answers;
    const char *label;
    const Ceiling *ceiling;
    ResultTable *table;
    GArray *contenders;
} Scoring;

/* Adds a row, and sets `accuracy` and what goes with it in `json`. Returns the hits of each question. */
static double *score_space(const Scoring *scoring, const char *name, const char *distances_from,
                           const Matrix *distances, json_t *json) {
    const Answers *answers = scoring->answers;
    double *hits = answers_hits(answers, distances);
    const Estimate e = estimate_ratio(hits, NULL, answers->sizes, answers->questions);
    double low, high;
    score_bounds(e.value, e.half_width, answers->questions, &low, &high);
    const double share = e.value / scoring->ceiling->estimate;
    tables_row(scoring->table, name, distances_from, scoring->label, e.value, low, high,
               BINOMIAL_Z * sqrt(e.value * (1 - e.value) / answers->total), share);
    if (json)
        json_object_update_new(json, json_pack("{so s[oo] so}", "accuracy", json_measure(e.value), "interval",
                                               json_measure(low), json_measure(high), "share_of_ceiling",
                                               json_measure(share)));
    return hits;
}

static void enter(const Scoring *scoring, const char *name, double *hits) {
    g_array_append_vals(scoring->contenders, &(Contender){name, hits, 0}, 1);
}

static void score_candidates(const Comparison *comparison, const Scoring *scoring, bool is_main) {
    for (size_t i = 0; i < comparison->candidates->len; i++) {
        const Candidate *candidate = comparison->candidates->pdata[i];
        if (!candidate->distances)
            continue;
        double *hits = score_space(scoring, candidate->name,
                                   comparison->options.reduced ? "components" : candidate->metric,
                                   candidate->distances, is_main ? candidate->json : NULL);
        if (is_main)
            enter(scoring, candidate->name, hits);
        else
            g_free(hits);
    }
}

/* The spaces that owe something to the judgments: the embedding, and the coordinates fitted to it. */
static void score_fitted(const Comparison *comparison, const Scoring *scoring) {
    json_t *own = json_object();
    json_object_set_new(comparison->result, EMBEDDING_NAME, own);
    g_free(score_space(scoring, EMBEDDING_NAME, "euclidean", comparison->distances, own));
    for (size_t i = 0; i < comparison->additives->len; i++) {
        const Additive *model = comparison->additives->pdata[i];
        if (!model->explanation)
            continue;
        g_autoptr(Matrix) fitted = distances_between(model->explanation->fitted);
        g_free(score_space(scoring, model->name, "fitted", fitted, model->json));
        g_clear_pointer(&fitted, matrix_free);
        g_autoptr(Matrix) held_out = distances_between(model->explanation->held_out);
        json_t *json = json_object();
        json_object_set_new(model->json, "items_held_out", json);
        enter(scoring, model->name, score_space(scoring, model->name, "items held out", held_out, json));
    }
}

static void test_contenders(const Comparison *comparison, const Scoring *scoring, const char *name,
                            const char *title) {
    comparison_add_differences(comparison, name, title, scoring->contenders, 1, scoring->answers->sizes,
                               scoring->answers->questions);
    for (size_t i = 0; i < scoring->contenders->len; i++)
        g_free(g_array_index(scoring->contenders, Contender, i).parts);
    g_array_set_size(scoring->contenders, 0);
}

static void describe(const Comparison *comparison, const Scoring *scoring, const char *key) {
    const Answers *answers = scoring->answers;
    tables_note(scoring->table, "%s: %zu answers to %zu questions.", scoring->label, answers->total,
                answers->questions);
    if (answers->unplaced)
        tables_note(scoring->table, "%zu more have an item that is not in the comparison.",
                    answers->unplaced);
    json_object_set_new(comparison->result, key,
                        json_pack("{sI sI sI}", "answers", (json_int_t)answers->total, "questions",
                                  (json_int_t)answers->questions, "unscored", (json_int_t)answers->unplaced));
}

static void describe_ceiling(const Comparison *comparison, const Scoring *scoring) {
    const Ceiling *ceiling = scoring->ceiling;
    if (ceiling->questions)
        tables_note(scoring->table,
                    "The noise ceiling is %.3f (95%% interval %.3f to %.3f), from %zu questions.",
                    ceiling->estimate, ceiling->low, ceiling->high, ceiling->questions);
    else
        tables_note(scoring->table, "Too few questions were repeated to give a noise ceiling.");
    json_object_set_new(comparison->result, "noise_ceiling",
                        ceiling->questions ? json_pack("{sf sf sf}", "estimate", ceiling->estimate, "low",
                                                       ceiling->low, "high", ceiling->high)
                                           : json_null());
}

bool comparison_score(Comparison *comparison, Judgments *judgments, GError **error) {
    const unsigned roles = scoring_find_roles(comparison->options.role, NULL);
    g_autofree uint32_t *rows = match_judged(comparison, judgments->items, error);
    if (!rows)
        return false;
    const size_t adaptive = judgments_exclude_adaptive(judgments, (RowFilter){ANY_QUESTION, roles});
    const Answers *all = comparison->answers =
        answers_collect(judgments, (RowFilter){ANY_QUESTION, roles}, rows);
    g_autoptr(Answers) held_out =
        answers_collect(judgments, (RowFilter){ANY_QUESTION, roles & HELD_OUT_ROLES}, rows);
    if (!all->total)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "none of the %zu answers can be scored: %zu have an item that is not in the "
                           "comparison, and the rest are excluded or have another role",
                           judgments->count, all->unplaced);
    const Ceiling ceiling = ceiling_measure(judgments, ANY_QUESTION);
    g_autoptr(GArray) contenders = g_array_new(FALSE, FALSE, sizeof(Contender));
    Scoring scoring = {all, comparison->options.role ? comparison->options.role : "all", &ceiling,
                       tables_add(comparison->tables, "accuracy", "Share of the answers predicted",
                                  "model:s distances:s answers:s accuracy:f low:f high:f "
                                  "binomial_half_width:f share_of_ceiling:f"),
                       contenders};
    describe(comparison, &scoring, "scored");
    json_object_set_new(comparison->result, "adaptive_left_out", json_integer((json_int_t)adaptive));
    if (adaptive)
        tables_note(scoring.table, "%zu more are left out: they were chosen adaptively, and are harder.",
                    adaptive);
    score_candidates(comparison, &scoring, true);
    test_contenders(comparison, &scoring, "accuracy_differences", "Accuracy of a, less that of b");
    if (held_out->total && held_out->total < all->total) {
        scoring.answers = held_out;
        scoring.label = "held out";
        describe(comparison, &scoring, "scored_held_out");
        score_candidates(comparison, &scoring, false);
    } else if (!held_out->total) {
        tables_note(scoring.table, "If the embedding was fitted to these answers, they flatter it and the "
                                   "models fitted to it.");
    }
    score_fitted(comparison, &scoring);
    test_contenders(comparison, &scoring, "additive_differences",
                    "Accuracy of a, less that of b, with items held out");
    describe_ceiling(comparison, &scoring);
    json_object_update_new(
        comparison->result,
        json_pack("{so sf}", "agreement", json_measure(agreement_measure(judgments, ANY_QUESTION).majority),
                  "chance", kind_chance(judgments->questions[judgments->rows->question].kind)));
    return true;
}

bool comparison_relate_distances(Comparison *comparison, GError **error) {
    const CompareOptions *options = &comparison->options;
    Candidate embedding = {.name = EMBEDDING_NAME, .distances = comparison->distances};
    g_autoptr(GPtrArray) spaces = g_ptr_array_new();
    g_ptr_array_add(spaces, &embedding);
    for (size_t i = 0; i < comparison->candidates->len; i++)
        if (((const Candidate *)comparison->candidates->pdata[i])->distances)
            g_ptr_array_add(spaces, comparison->candidates->pdata[i]);
    if (spaces->len < 2)
        return true;
    const size_t others = comparison->targets->rows - 1, count = MIN((size_t)options->neighbours, others);
    ResultTable *table = tables_add(comparison->tables, "distances", "Distances and nearest neighbours",
                                    "a:s b:s r:f p:p nearest_a_in_b:f nearest_b_in_a:f");
    tables_limit(table, SHOWN_ROWS);
    tables_note(
        table,
        "nearest_a_in_b: how often an item's nearest in a is among its %zu nearest in b; chance is %.3f.",
        count, (double)count / others);
    for (size_t i = 0; i < spaces->len; i++)
        for (size_t j = i + 1; j < spaces->len; j++) {
            const Candidate *a = spaces->pdata[i], *b = spaces->pdata[j];
            g_autofree char *pair = g_strdup_printf("%s and %s", a->name, b->name);
            if (!comparison_step(comparison, "shuffling", pair, error))
                return false;
            const double r = distances_correlation(a->distances, b->distances);
            const double p =
                distances_permutation_p(a->distances, b->distances, options->permutations, options->seed);
            const Overlap overlap = distances_neighbour_overlap(a->distances, b->distances, count);
            tables_row(table, a->name, b->name, r, p, overlap.a_in_b, overlap.b_in_a);
            if (a == &embedding)
                json_object_update_new(b->json, json_pack("{so so}", "distance_r", json_measure(r),
                                                          "distance_p", json_measure(p)));
        }
    return true;
}
