#include "cli/fit/extra.h"

extern const FitExtra fit_extra_uncertainty, fit_extra_people;

/* In the order of the summary, and then NULL. */
static const FitExtra *const table[] = {
    &fit_extra_uncertainty,
    &fit_extra_people,
    NULL,
};

struct FitExtras {
    void *states[G_N_ELEMENTS(table)];
};

FitExtras *fit_extras_new(Cli *cli) {
    FitExtras *extras = g_new0(FitExtras, 1);
    for (size_t i = 0; table[i]; i++) {
        extras->states[i] = g_malloc0(table[i]->state_size);
        table[i]->add_options(cli, extras->states[i]);
    }
    return extras;
}

bool fit_extras_prepare(FitExtras *extras, const FitPlan *plan, GError **error) {
    for (size_t i = 0; table[i]; i++)
        if (table[i]->prepare && !table[i]->prepare(plan, extras->states[i], error))
            return false;
    return true;
}

bool fit_extras_run(FitExtras *extras, const FitOutcome *outcome, GError **error) {
    for (size_t i = 0; table[i]; i++) {
        const bool ok = table[i]->run(outcome, extras->states[i], error) || pieces_left_to_others(error);
        progress_hide(outcome->progress);
        if (!ok)
            return false;
    }
    return true;
}

void fit_extras_free(FitExtras *extras) {
    for (size_t i = 0; extras && table[i]; i++) {
        if (table[i]->clear)
            table[i]->clear(extras->states[i]);
        g_free(extras->states[i]);
    }
    g_free(extras);
}
