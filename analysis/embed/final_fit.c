#include "embed/final_fit.h"

#include "embed/scoring.h"

#include <math.h>

#define MAX_BACK_OFFS 12

/* By default the starts together take about this many rows x dims, where an item costs the optimiser
 * as much as ROWS_PER_ITEM rows. The larger a fit, the more a start costs and the fewer minima it meets. */
#define STARTS_BUDGET 3000000
#define ROWS_PER_ITEM 30

bool final_fit_set_model(ChoiceOptions *options, const char *name, GError **error) {
    if (!name || g_ascii_strcasecmp(name, "auto") == 0) {
        options->model = isnan(options->penalty) ? NULL : &model_ckl;
        return !name || !options->model ||
               tercet_fail(
                   error, TERCET_ERROR_USAGE,
                   "a --penalty means something else in each model, so it cannot go with --model auto");
    }
    options->model = scoring_find_model(name, "auto", error);
    return options->model != NULL;
}

bool final_fit_check_rows(const Judgments *judgments, GError **error) {
    if (judgments_count(judgments, only_role(ROLE_TRAIN)))
        return true;
    const size_t kept = judgments_count(judgments, (RowFilter){ANY_QUESTION, ROLE_BIT(ROLE_COUNT) - 1});
    return tercet_fail(
        error, TERCET_ERROR_INPUT,
        "none of these %zu triplets is left to fit: %zu are excluded, and the role of the other "
        "%zu is not `train`",
        judgments->count, judgments->count - kept, kept);
}

FitOptions final_fit_options(const ChoiceOptions *asked, const Choice *choice, const Judgments *judgments) {
    const size_t work =
        judgments_count(judgments, only_role(ROLE_TRAIN)) + ROWS_PER_ITEM * names_count(judgments->items);
    return (FitOptions){
        .model = choice->model,
        .dims = choice->dims,
        .penalty = choice->penalty,
        .starts = CLAMP(STARTS_BUDGET / (work * choice->dims), choice->chosen ? 0U : 2U, FIT_DEFAULT_STARTS),
        .warm = choice->chosen ? choice->chosen->maps[0] : NULL,
        .seed = asked->seed,
        .threads = asked->threads,
        .stop = asked->stop,
        .shards = asked->shards,
    };
}

Fit *final_fit(const Judgments *judgments, RowFilter filter, const ChoiceOptions *asked, FitOptions *options,
               GError **error) {
    g_autoptr(Triplets) triplets = triplets_collect(judgments, filter);
    const bool given = !isnan(asked->penalty) || (asked->grid && asked->grid->penalties);
    for (size_t left = given ? 0 : MAX_BACK_OFFS;; left--) {
        Fit *fit = fit_in_common(triplets, options, error);
        if (!fit || map_size(fit->points) > COLLAPSED_SIZE)
            return fit;
        fit_free(fit);
        if (!left)
            break;
        options->penalty /= 2;
    }
    tercet_fail(error, TERCET_ERROR_NUMERIC,
                "all items fall on one point: a --penalty of %g outweighs what these answers agree on",
                options->penalty);
    return NULL;
}
