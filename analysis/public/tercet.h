/* libtercet: the numbers of `tercet fit`, `tercet score` and `tercet rank`, for other programs.
 *
 *     cc program.c $(pkg-config --cflags --libs tercet)
 *
 * Options have the names and the meanings of those commands' options. A field that is 0, or NULL in place of
 * them all, gives the default. A function that fails returns NULL or false and, unless `error` is NULL, sets
 * *error to a message for free(). Nothing is printed. Threads may share whatever is passed as const. */
#ifndef TERCET_H
#define TERCET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For an option that is to be 0 rather than its default: no response-time rule, or no penalty. */
#define TERCET_NONE (-1.0)

const char *tercet_version(void);

/* The answers to one question, screened. */
typedef struct TercetJudgments TercetJudgments;

typedef enum {
    TERCET_SIMILARITY, /* triplets or odd-one-out judgments, for tercet_fit and tercet_score */
    TERCET_PAIRS       /* for tercet_rank */
} TercetKind;

typedef struct {
    const char *columns;          /* of a file with no header, such as "winner,loser,head" */
    const char *encoding;         /* by default UTF-8 */
    const char *task, *condition; /* needed if the file has several, unless they are pooled */
    bool pool;
    double min_mean_rt_ms; /* by default 1500 for triplets, unless the file says who is excluded */
} TercetReadOptions;

typedef struct {
    size_t answers, excluded_answers;
    size_t participants, excluded_participants;
    const char *const *notes; /* on whatever the reader skipped or assumed; ends with NULL */
} TercetSummary;

/* Reads a file in any format that the commands take, or a folder of them. */
TercetJudgments *tercet_judgments_read(const char *path, TercetKind kind, const TercetReadOptions *options,
                                       char **error);
/* Valid until the judgments are freed. */
const TercetSummary *tercet_judgments_summary(const TercetJudgments *judgments);
void tercet_judgments_free(TercetJudgments *judgments);

/* To score coordinates of your own, fill one in. */
typedef struct {
    size_t items, dims;
    const char *const *names;
    const double *points; /* item i has points[i * dims] to points[i * dims + dims - 1] */
    const char *model;    /* "spose" compares by dot product; any other, or NULL, by distance */
} TercetEmbedding;

typedef struct {
    size_t scored, unscored; /* an answer is unscored if one of its items has no position */
    double accuracy;         /* NaN if none is scored */
    double low, high;        /* 95% interval; NaN with fewer than two distinct questions */
} TercetScore;

typedef struct {
    size_t dims;       /* these three are chosen by cross-validation by default */
    const char *model; /* "ckl", "ste", "tste", "gnmds", "soe" or "spose" */
    double penalty;    /* without a model, it means "ckl" */
    size_t starts;     /* by default 30, or fewer for a large fit */
    uint64_t seed;     /* by default 1 */
    size_t threads;    /* by default all cores; the result is the same */
} TercetFitOptions;

typedef struct {
    TercetEmbedding embedding; /* of the train and test answers, in natural name order */
    double penalty, loss;
    TercetScore test, validation; /* of a fit to the train answers alone */
    bool converged;
    bool may_be_noise; /* cross-validation found nothing clearly better than guessing */
} TercetFit;

/* The result does not depend on the judgments staying alive. */
TercetFit *tercet_fit(const TercetJudgments *judgments, const TercetFitOptions *options, char **error);
void tercet_fit_free(TercetFit *fit);

/* Items are joined by name. `role` is "train", "test", "validation", or NULL for all three. Fails if no
 * answer can be scored. */
bool tercet_score(const TercetEmbedding *embedding, const TercetJudgments *judgments, const char *role,
                  TercetScore *score, char **error);

/* What cannot be known, such as the score of an item that was never compared, is NaN. */
typedef struct {
    const char *name;
    size_t shown, chosen;    /* in randomly drawn pairs */
    double quality_rank;     /* chosen / shown */
    double score, low, high; /* Bradley-Terry log-odds, with its 95% interval */
    size_t group;            /* scores compare only within one connected group; from 1, largest first */
} TercetRankedItem;

typedef struct {
    size_t count;
    const TercetRankedItem *items; /* highest score first */
    double prior_sd;               /* of the scores, as estimated */
} TercetRanking;

/* The result does not depend on the judgments staying alive. */
TercetRanking *tercet_rank(const TercetJudgments *judgments, char **error);
void tercet_ranking_free(TercetRanking *ranking);

#ifdef __cplusplus
}
#endif
#endif
