/* The fit that follows the choice of a model, a dimension and a penalty. */
#pragma once
#include "embed/choice.h"

#define FINAL_FIT_DEFAULT_SEED 1
#define FINAL_FIT_MAX_STARTS 10000
#define FINAL_FIT_MAX_THREADS 1024
#define FINAL_FIT_MAX_PENALTY 1000

/* The rows of the embedding that is published. */
#define FINAL_FIT_ROWS ((RowFilter){ANY_QUESTION, ROLE_BIT(ROLE_TRAIN) | ROLE_BIT(ROLE_TEST)})

/* Sets options->model from a name, "auto" or NULL. A penalty without a name means the crowd kernel. */
G_GNUC_WARN_UNUSED_RESULT bool final_fit_set_model(ChoiceOptions *options, const char *name, GError **error);

/* Fails unless there is a training row. */
G_GNUC_WARN_UNUSED_RESULT bool final_fit_check_rows(const Judgments *judgments, GError **error);

/* The choice as options, with as many starts as the size of the fit affords. Borrows from `choice`. */
FitOptions final_fit_options(const ChoiceOptions *asked, const Choice *choice, const Judgments *judgments);

/* As fit_in_common, but fails if all items fall on one point. Answers that agree on little can do that under
 * a penalty that their folds just bore, so one that was not asked for is first halved, in `options`. */
Fit *final_fit(const Judgments *judgments, RowFilter filter, const ChoiceOptions *asked, FitOptions *options,
               GError **error);
