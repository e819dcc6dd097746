/* The lines of `tercet fit`'s summary about the fit itself. Each also adds its facts to `result`. */
#pragma once
#include "cli/fit/extra.h"
#include "cli/shared/scoring.h"

/* All from a fit to the training rows alone. */
typedef struct {
    Accuracy train;
    Score held_out, validation, test_file;
    bool has_test_file;
} FitScores;

void fit_report_fit(const FitOutcome *outcome);

/* Names the items that have no position, that are seen too rarely, or that lie in separate groups. */
void fit_report_items(const FitOutcome *outcome);

void fit_report_scores(const FitOutcome *outcome, const FitScores *scores);
