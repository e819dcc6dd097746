/* What the parts of `tercet compare` share. */
#pragma once
#include "cli/shared/judgment_input.h"
#include "cli/shared/network_options.h"
#include "cli/shared/selection.h"
#include "cli/shared/tables.h"
#include "compare/answers.h"
#include "compare/components.h"
#include "compare/explain.h"
#include "features/dissimilarity.h"

#define EMBEDDING_NAME "embedding"
#define SHOWN_ROWS 30 /* of a long table, as text */

typedef struct {
    char **with, **given, **routes, **triplets;
    char *base, *axes, *role;
    int dims, interactions, neighbours, permutations;
    int rows_from; /* or BY_ITEM_NAME */
    gint64 seed;
    gboolean centre, reduced, no_curve;
    NetworkOptions networks;
    JudgmentInput input;
    SelectionOptions wanted;
} CompareOptions;

#define BY_ITEM_NAME G_MININT

typedef enum { ROUTE_RDM, ROUTE_FEATURES, ROUTE_MDS, ROUTE_MDS_PLAIN, ROUTE_GIVEN } Route;
extern const char *const route_names[];

/* A candidate account of the embedding. */
typedef struct {
    char *name;
    const char *source, *given; /* of --with and --components; one may be NULL */
    Route route;
    bool in_base;
    const char *metric;
    Matrix *distances; /* NULL if it has only given components */
    Components components;
    Explanation *explanation; /* from its components and their products */
    json_t *json;             /* models.NAME */
    NetworkChoice choice;
    const char *layers[3];  /* for `choice` */
    Dissimilarity *network; /* kept for its curve, or NULL */
} Candidate;

/* A model that adds several candidates' components. */
typedef struct {
    char *name;
    GPtrArray *members;     /* of Candidate */
    const Candidate *added; /* to the base, or NULL */
    Explanation *explanation;
    json_t *json; /* additive.NAME */
} Additive;

typedef struct {
    const Cli *cli;
    CompareOptions options;
    Progress *progress;
    Tables *tables;
    json_t *result;
    Names *listed;   /* the embedding's items */
    Names *items;    /* those that are not dropped, which are the rows of every matrix */
    Matrix *targets; /* their coordinates */
    Matrix *distances;
    GPtrArray *candidates, *additives;
    Answers *answers; /* those that the candidates were scored on, or NULL */
} Comparison;

/* Fails if the user has asked to stop. */
G_GNUC_WARN_UNUSED_RESULT bool comparison_step(const Comparison *comparison, const char *doing,
                                               const char *name, GError **error);

/* The steps, in order. Each adds to the tables and the result. */
bool comparison_name_candidates(Comparison *comparison, GError **error);
bool comparison_read_embedding(Comparison *comparison, GError **error);
bool comparison_read_candidates(Comparison *comparison, GError **error);
bool comparison_fit_candidates(Comparison *comparison, GError **error);
bool comparison_fit_additives(Comparison *comparison, GError **error);
/* `judgments` has been through selection_apply. */
bool comparison_score(Comparison *comparison, Judgments *judgments, GError **error);
bool comparison_relate_distances(Comparison *comparison, GError **error);
bool comparison_trace_layers(Comparison *comparison, GError **error);
void comparison_describe_spaces(const Comparison *comparison);

/* A model's components, by the candidate's route. */
G_GNUC_WARN_UNUSED_RESULT bool comparison_reduce(const Comparison *comparison, const Candidate *candidate,
                                                 const Dissimilarity *model, Components *components,
                                                 GError **error);

/* One of the things that are tested against each other: its part of a ratio, for each unit. */
typedef struct {
    const char *name;
    double *parts;
    double leverage; /* the mean, if each unit's part comes from a fit to the other units */
} Contender;

/* Adds a table with a row for each pair of contenders, for sign * (sum of parts) / (sum of sizes). */
void comparison_add_differences(const Comparison *comparison, const char *name, const char *title,
                                const GArray *contenders, double sign, const double *sizes, size_t units);
