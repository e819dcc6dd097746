#include "cli/shared/forecasting.h"

#include "embed/choice.h"

void outlook_clear(Outlook *outlook) {
    selection_free(outlook->selection);
    g_free(outlook->forecast);
}

static void say_done(void *progress, size_t done, size_t of) {
    progress_say(progress, "learning curve: fit %zu of %zu", done, of);
}

static void say_trial(void *progress, G_GNUC_UNUSED size_t trial, const FitOptions *setting) {
    progress_say(progress, "cross-validating %zu-D", setting->dims);
}

/* Only the dimension is kept: a penalty that suits these answers would be too strong for more. */
static bool choose_dims(FitOptions *fit, const Judgments *judgments, Progress *progress, GError **error) {
    const ChoiceOptions open = {fit->model,      0, NAN, fit->seed, .stop = fit->stop, .progress = say_trial,
                                .user = progress};
    g_autoptr(Choice) choice =
        choice_make(judgments, (RowFilter){ANY_QUESTION, FORECAST_ROLES}, &open, error);
    fit->dims = choice ? choice->dims : 0;
    return choice;
}

bool outlook_make(Outlook *outlook, Judgments *judgments, JudgmentKind kind, const SelectionOptions *wanted,
                  Progress *progress, GError **error) {
    FitOptions *fit = &outlook->fit;
    fit->stop = progress_stop_flag(progress);
    fit->penalty = fit->model->usual_penalty;
    const Selection *selection = outlook->selection = selection_apply(judgments, kind, wanted, error);
    const bool open = kind != KIND_PAIR && !fit->dims;
    if (!selection || (open && !choose_dims(fit, judgments, progress, error)))
        return false;
    outlook->forecast = (open ? forecast_make_open : forecast_make)(
        judgments, ANY_QUESTION, &(Refits){*fit, say_done, progress}, error);
    if (open && outlook->forecast)
        fit->dims = outlook->forecast->dims;
    progress_hide(progress);
    if (outlook->forecast && selection->participants)
        outlook->yield =
            outlook->forecast->per_participant * (1 - (double)selection->excluded / selection->participants);
    return outlook->forecast;
}
