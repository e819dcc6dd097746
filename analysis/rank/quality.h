/* Rankings from pair judgments: quality rank (Jensen et al. 2023), and Bradley-Terry and Thurstone scales. */
#pragma once
#include "base/json.h"
#include "rank/raters.h"
#include "rank/side_bias.h"

#include <stdio.h>

typedef struct {
    uint32_t item;
    size_t shown, chosen; /* in randomly drawn pairs */
    double quality_rank;  /* chosen / shown; NaN if never shown */
    size_t compared;      /* pairs behind the scales: adaptively drawn ones too */
    size_t group;         /* from 1, largest first; scales compare only within one; 0 if never compared */
    Interval score;       /* Bradley-Terry log-odds; NaN if never compared */
    Interval thurstone;   /* in JOD; likewise */
} Quality;

typedef struct {
    GArray *qualities; /* as from quality_tally */
    size_t pairs, groups;
    double prior_sd;   /* of the scores, in log-odds */
    double run_factor; /* on the scores' variances, from the order of answers without ids */
    SideBias side_bias;
    GArray *raters; /* as from raters_assess */
} Ranking;

#define PRIOR_ESTIMATED 0.0
#define PRIOR_NONE INFINITY

/* One Quality for each item that the question's pairs (or ANY_QUESTION's) show, highest score first, from the
 * train and test pairs that are not excluded. The prior is estimated. If the scales do not settle, they are
 * NaN. */
GArray *quality_tally(const Judgments *judgments, int question);

/* The same in under half the time, with NaN for Thurstone's scale. */
GArray *quality_scores(const Judgments *judgments, int question);

/* As quality_tally, with a choice of prior (a standard deviation in log-odds, or one of the two above), and
 * with what the answers say of sides and raters. Fails if no pair is left, or there are no finite scores. */
Ranking *ranking_new(const Judgments *judgments, int question, double prior_sd, GError **error);
void ranking_free(Ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_free)

/* Writes item,shown,chosen,quality_rank,score and the further columns that docs/ranking.md lists. */
void quality_write(FILE *file, const Names *items, const GArray *qualities);
/* {shown, chosen, quality_rank, score, score_low, score_high, group} */
json_t *quality_json(const Quality *quality);
