/* The forecast of a file's judgments, for `tercet forecast` and for the pilot of `tercet plan`. */
#pragma once
#include "cli/shared/analysis_files.h"
#include "cli/shared/progress.h"
#include "uncertainty/forecast.h"

/* Start with the model, the seed and the dimensions (0 to choose) in `fit`, and zeros. */
typedef struct {
    FitOptions fit;
    Selection *selection;
    Forecast *forecast;
    double yield; /* as for forecast_describe */
} Outlook;

void outlook_clear(Outlook *outlook);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outlook, outlook_clear)

/* Selects among the judgments, which it borrows, and fills in the rest. */
G_GNUC_WARN_UNUSED_RESULT bool outlook_make(Outlook *outlook, Judgments *judgments, JudgmentKind kind,
                                            const SelectionOptions *wanted, Progress *progress,
                                            GError **error);
