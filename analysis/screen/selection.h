/* Which judgments an analysis takes: those of one question, less those of excluded participants. */
#pragma once
#include "screen/exclusion.h"

/* Start with `g_auto(SelectionOptions) options = {0};`. */
typedef struct {
    char *task, *condition; /* NULL for any */
    char **dropped;         /* the names of items whose judgments are left out, or NULL */
    gboolean pool;
    char *min_mean_rt_ms; /* as typed; NULL for the default */
} SelectionOptions;

void selection_options_clear(SelectionOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SelectionOptions, selection_options_clear)

/* The kind of judgment that the options point to; triplets where they leave both open. */
JudgmentKind selection_kind(const Judgments *judgments, const SelectionOptions *options);
/* The same among the kinds that can be embedded: triplets and odd-one-out judgments. */
JudgmentKind selection_embedded_kind(const Judgments *judgments, const SelectionOptions *options);

typedef struct {
    Conduct conduct;   /* over all rows of the kind, whatever their task and condition */
    size_t rows, kept; /* of the chosen questions */
} Respondent;

typedef struct {
    const Judgments *judgments;
    Respondent *respondents;       /* one for each of the file's participants */
    size_t participants, excluded; /* those with chosen rows; those of them with none kept */
    size_t excluded_rows;
    size_t dropped_rows;   /* removed for showing a dropped item */
    size_t timed;          /* participants with a known time */
    double min_mean_rt_ms; /* as applied; 0 for none */
} Selection;

/* Removes the rows of other questions and of dropped items, and marks the excluded ones, so that afterwards
 * ANY_QUESTION is the chosen one. Fails if the options leave no question or several, or if the default
 * threshold would drop more than half of the participants. Borrows `judgments`. */
Selection *selection_apply(Judgments *judgments, JudgmentKind kind, const SelectionOptions *options,
                           GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* For each of `items`, whether the options drop it. Fails if they name another. Free it with g_free. */
bool *selection_dropped(const SelectionOptions *options, const Names *items, GError **error);

/* How many participants another threshold would drop. */
size_t selection_count_faster(const Selection *selection, double threshold);

/* Thresholds on either side of the one applied, and what they would drop in words (g_free). */
#define NEARBY_THRESHOLDS 4
double selection_nearby_threshold(const Selection *selection, size_t i);
char *selection_describe_nearby(const Selection *selection);
