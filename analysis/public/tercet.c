/* The shared library exports what this file defines, and nothing else. */
#include "public/tercet.h"

#include "base/item_names.h"
#include "embed/final_fit.h"
#include "embed/scoring.h"
#include "io/judgment_reader.h"
#include "io/table_files.h"
#include "rank/quality.h"
#include "screen/selection.h"

#include <math.h>

struct TercetJudgments {
    Judgments *all;
    TercetKind kind;
    GPtrArray *notes;
    TercetSummary summary;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TercetJudgments, tercet_judgments_free)

/* Takes the cause, if there is one. GLib allocates with malloc, so free() can release the message. */
static void hand_over(GError *cause, char **error) {
    if (cause && error)
        *error = g_strdup(cause->message);
    g_clear_error(&cause);
}

static bool check_kind(const TercetJudgments *judgments, TercetKind kind, GError **error) {
    return judgments->kind == kind ||
           tercet_fail(error, TERCET_ERROR_USAGE, "this needs judgments that were read as %s",
                       kind == TERCET_PAIRS ? "TERCET_PAIRS" : "TERCET_SIMILARITY");
}

static double zero_if_none(double option) {
    return option == TERCET_NONE ? 0 : option;
}

const char *tercet_version(void) {
    return TERCET_VERSION;
}

static TercetJudgments *read_judgments(const char *path, TercetKind kind, const TercetReadOptions *options,
                                       GError **error) {
    g_autoptr(TercetJudgments) judgments = g_new(TercetJudgments, 1);
    *judgments = (TercetJudgments){judgments_new(), kind, .notes = g_ptr_array_new_with_free_func(g_free)};
    const ReadOptions reading = {options->columns, options->encoding, judgments->notes};
    g_autoptr(GPtrArray) files = table_files(path, NULL, error);
    if (!files)
        return NULL;
    const char *format;
    for (size_t i = 0; i < files->len; i++)
        if (!judgments_read(judgments->all, files->pdata[i], &reading, &format, error))
            return NULL;

    char threshold[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_dtostr(threshold, sizeof threshold, zero_if_none(options->min_mean_rt_ms));
    const SelectionOptions wanted = {(char *)options->task, (char *)options->condition, .pool = options->pool,
                                     .min_mean_rt_ms = options->min_mean_rt_ms != 0 ? threshold : NULL};
    g_autoptr(Selection) selection = selection_apply(
        judgments->all, kind == TERCET_PAIRS ? KIND_PAIR : selection_embedded_kind(judgments->all, &wanted),
        &wanted, error);
    if (!selection)
        return NULL;
    g_ptr_array_add(judgments->notes, NULL);
    judgments->summary =
        (TercetSummary){judgments->all->count, selection->excluded_rows, selection->participants,
                        selection->excluded, (const char *const *)judgments->notes->pdata};
    return g_steal_pointer(&judgments);
}

TercetJudgments *tercet_judgments_read(const char *path, TercetKind kind, const TercetReadOptions *options,
                                       char **error) {
    GError *cause = NULL;
    TercetJudgments *judgments =
        read_judgments(path, kind, options ? options : &(TercetReadOptions){0}, &cause);
    hand_over(cause, error);
    return judgments;
}

const TercetSummary *tercet_judgments_summary(const TercetJudgments *judgments) {
    return &judgments->summary;
}

void tercet_judgments_free(TercetJudgments *judgments) {
    if (!judgments)
        return;
    judgments_free(judgments->all);
    g_ptr_array_unref(judgments->notes);
    g_free(judgments);
}

static TercetScore measure(const NoiseModel *model, const Matrix *points, const Judgments *judgments,
                           RowFilter filter) {
    const Score score = score_measure(model, points, judgments, filter);
    return (TercetScore){score.accuracy.rows, score.accuracy.unplaced, score.accuracy.accuracy, score.low,
                         score.high};
}

static TercetEmbedding placed_items(const Fit *fit, const Names *items, const NoiseModel *model) {
    const size_t dims = fit->points->cols;
    g_autofree uint32_t *order = items_in_order(items);
    char **names = g_new0(char *, names_count(items) + 1);
    double *points = g_new(double, names_count(items) * dims);
    size_t count = 0;
    for (size_t i = 0; i < names_count(items); i++) {
        const double *point = matrix_row(fit->points, order[i]);
        if (isnan(*point))
            continue;
        memcpy(points + count * dims, point, dims * sizeof *point);
        names[count++] = g_strdup(names_get(items, order[i]));
    }
    return (TercetEmbedding){count, dims, (const char *const *)names, points, model->name};
}

static bool check_range(const char *option, double value, double max, GError **error) {
    return (value >= 0 && value <= max) ||
           tercet_fail(error, TERCET_ERROR_USAGE, "%s must be from 0 to %g, not %g", option, max, value);
}

static TercetFit *fit_judgments(const Judgments *judgments, const TercetFitOptions *given, GError **error) {
    ChoiceOptions asked = {.dims = given->dims,
                           .penalty = given->penalty != 0 ? zero_if_none(given->penalty) : NAN,
                           .seed = given->seed ? given->seed : FINAL_FIT_DEFAULT_SEED,
                           .threads = given->threads};
    if (!check_range("dims", (double)given->dims, FIT_MAX_DIMS, error) ||
        !check_range("penalty", zero_if_none(given->penalty), FINAL_FIT_MAX_PENALTY, error) ||
        !check_range("starts", (double)given->starts, FINAL_FIT_MAX_STARTS, error) ||
        !check_range("threads", (double)given->threads, FINAL_FIT_MAX_THREADS, error) ||
        !final_fit_set_model(&asked, given->model, error) || !final_fit_check_rows(judgments, error))
        return NULL;
    g_autoptr(Choice) choice = choice_make(judgments, only_role(ROLE_TRAIN), &asked, error);
    if (!choice)
        return NULL;
    FitOptions options = final_fit_options(&asked, choice, judgments);
    if (given->starts)
        options.starts = given->starts;
    g_autoptr(Fit) fit = final_fit(judgments, only_role(ROLE_TRAIN), &asked, &options, error);
    if (!fit)
        return NULL;
    TercetFit result = {.test = measure(options.model, fit->points, judgments, only_role(ROLE_TEST)),
                        .validation =
                            measure(options.model, fit->points, judgments, only_role(ROLE_VALIDATION)),
                        .may_be_noise = choice->chosen && !choice->beats_guessing};
    if (judgments_count(judgments, only_role(ROLE_TEST))) {
        fit_free(fit);
        if (!(fit = final_fit(judgments, FINAL_FIT_ROWS, &asked, &options, error)))
            return NULL;
    }
    result.embedding = placed_items(fit, judgments->items, options.model);
    result.penalty = options.penalty;
    result.loss = fit->loss;
    result.converged = fit->converged;
    return g_memdup2(&result, sizeof result);
}

TercetFit *tercet_fit(const TercetJudgments *judgments, const TercetFitOptions *options, char **error) {
    GError *cause = NULL;
    TercetFit *fit = check_kind(judgments, TERCET_SIMILARITY, &cause)
                         ? fit_judgments(judgments->all, options ? options : &(TercetFitOptions){0}, &cause)
                         : NULL;
    hand_over(cause, error);
    return fit;
}

void tercet_fit_free(TercetFit *fit) {
    if (!fit)
        return;
    g_strfreev((char **)fit->embedding.names);
    g_free((double *)fit->embedding.points);
    g_free(fit);
}

/* A row for each of the judged items. */
static Matrix *join(const TercetEmbedding *embedding, const Names *judged, GError **error) {
    const Matrix points = {embedding->items, embedding->dims, (double *)embedding->points};
    if (!points.rows || !points.cols) {
        tercet_fail(error, TERCET_ERROR_INPUT, "the embedding is empty");
        return NULL;
    }
    g_autoptr(Names) names = names_new();
    for (size_t i = 0; i < points.rows; i++) {
        const bool repeated = names_add(names, embedding->names[i]) != i;
        if (repeated || !isfinite(matrix_squared_distance(&points, i, i))) {
            tercet_fail(error, TERCET_ERROR_INPUT, "the embedding's item \"%s\" %s", embedding->names[i],
                        repeated ? "is there twice" : "has a coordinate that is not finite");
            return NULL;
        }
    }
    g_autofree uint32_t *numbers = scoring_match_items(judged, names, error);
    return numbers ? scoring_renumber(&points, numbers, names_count(judged)) : NULL;
}

static bool score_embedding(const TercetEmbedding *embedding, const Judgments *judgments, const char *role,
                            TercetScore *score, GError **error) {
    const RowFilter filter = {ANY_QUESTION, scoring_find_roles(role, error)};
    if (!filter.roles)
        return false;
    const NoiseModel *model = embedding->model ? scoring_find_model(embedding->model, "", error) : &model_ckl;
    g_autoptr(Matrix) points = model ? join(embedding, judgments->items, error) : NULL;
    if (!points)
        return false;
    *score = measure(model, points, judgments, filter);
    return score->scored ||
           tercet_fail(
               error, TERCET_ERROR_INPUT,
               "none of these %zu answers can be scored: %zu have an item that is not in the embedding, "
               "and the rest are excluded or have another role",
               judgments->count, score->unscored);
}

bool tercet_score(const TercetEmbedding *embedding, const TercetJudgments *judgments, const char *role,
                  TercetScore *score, char **error) {
    GError *cause = NULL;
    const bool ok = check_kind(judgments, TERCET_SIMILARITY, &cause) &&
                    score_embedding(embedding, judgments->all, role, score, &cause);
    hand_over(cause, error);
    return ok;
}

TercetRanking *tercet_rank(const TercetJudgments *judgments, char **error) {
    GError *cause = NULL;
    g_autoptr(Ranking) ranking = check_kind(judgments, TERCET_PAIRS, &cause)
                                     ? ranking_new(judgments->all, ANY_QUESTION, PRIOR_ESTIMATED, &cause)
                                     : NULL;
    hand_over(cause, error);
    if (!ranking)
        return NULL;
    TercetRankedItem *items = g_new(TercetRankedItem, ranking->qualities->len);
    for (size_t i = 0; i < ranking->qualities->len; i++) {
        const Quality *quality = &g_array_index(ranking->qualities, Quality, i);
        items[i] = (TercetRankedItem){.name = g_strdup(names_get(judgments->all->items, quality->item)),
                                      .shown = quality->shown,
                                      .chosen = quality->chosen,
                                      .quality_rank = quality->quality_rank,
                                      .score = quality->score.value,
                                      .low = quality->score.low,
                                      .high = quality->score.high,
                                      .group = quality->group};
    }
    const TercetRanking result = {ranking->qualities->len, items, ranking->prior_sd};
    return g_memdup2(&result, sizeof result);
}

void tercet_ranking_free(TercetRanking *ranking) {
    if (!ranking)
        return;
    for (size_t i = 0; i < ranking->count; i++)
        g_free((char *)ranking->items[i].name);
    g_free((TercetRankedItem *)ranking->items);
    g_free(ranking);
}
