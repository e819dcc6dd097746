/* Further analyses that `tercet fit` runs on its result. Each is one file, server/cli/fit/NAME.c, that
 * defines `const FitExtra fit_extra_NAME`, and one row in the table of extra.c. */
#pragma once
#include "cli/cli.h"
#include "cli/shared/progress.h"
#include "embed/fit.h"

/* The fit that is about to be made. */
typedef struct {
    const Judgments *judgments;
    RowFilter filter;
    const NoiseModel *model; /* NULL if it is yet to be chosen */
    json_t *refits;          /* an extra that will refit adds its options, by name */
} FitPlan;

/* The finished fit, all borrowed. */
typedef struct {
    const Cli *cli;             /* cli_say is silent under --json, and while a table has standard output */
    const Judgments *judgments; /* of the chosen question, with the excluded rows marked */
    RowFilter filter;           /* the rows that were fitted */
    const FitOptions *options;  /* the model, dimensions and penalty as chosen; Ctrl-C sets its `stop` */
    const Fit *fit;
    Progress *progress;
    json_t *result; /* the object that --json prints; add members to it */
} FitOutcome;

/* `state` is `state_size` bytes, zeroed, that live as long as the command. */
typedef struct {
    size_t state_size;
    /* Sets defaults and calls cli_add_options. */
    void (*add_options)(Cli *cli, void *state);
    /* Before any fit: checks the options against the answers, and opens outputs. May be NULL. */
    bool (*prepare)(const FitPlan *plan, void *state, GError **error);
    /* Always called, after the fit's own summary: does what its options ask for, and says its own lines.
     * Under partial shards it does only their pieces, and may fail as pieces_run does. */
    bool (*run)(const FitOutcome *outcome, void *state, GError **error);
    /* Frees what the state holds. May be NULL. */
    void (*clear)(void *state);
} FitExtra;

/* All the extras with their states. */
typedef struct FitExtras FitExtras;

/* Adds their options, so call it before cli_parse. */
FitExtras *fit_extras_new(Cli *cli);
G_GNUC_WARN_UNUSED_RESULT bool fit_extras_prepare(FitExtras *extras, const FitPlan *plan, GError **error);
G_GNUC_WARN_UNUSED_RESULT bool fit_extras_run(FitExtras *extras, const FitOutcome *outcome, GError **error);
void fit_extras_free(FitExtras *extras);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FitExtras, fit_extras_free)
