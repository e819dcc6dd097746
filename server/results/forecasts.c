#include "results/forecasts.h"

#include "study/settings.h"
#include "uncertainty/forecast.h"

/* Looking only this often also keeps a stopping rule from catching every lucky estimate. */
#define DUE_CHANGE 0.05

static json_int_t answers_of(const Finding *finding) {
    return (json_int_t)finding->used[ROLE_TRAIN] + (json_int_t)finding->used[ROLE_TEST];
}

static json_int_t dims_of(const Finding *finding) {
    return finding->fit.points ? (json_int_t)finding->fit.points->cols : 0;
}

/* The forecast that still stands for that finding, or NULL. */
static const json_t *standing(const json_t *forecasts, const Results *results, size_t index) {
    const Finding *finding = &g_array_index(results->findings, Finding, index);
    const json_t *forecast = json_array_get(forecasts, index);
    const json_int_t answers = json_integer_at(forecast, "answers");
    const bool stands = forecast && json_integer_at(forecast, "version") == results->study->version &&
                        json_integer_at(forecast, "screening") == results->screening &&
                        g_str_equal(json_text_at(forecast, "task"), finding->task) &&
                        g_str_equal(json_text_at(forecast, "condition"), finding->condition) &&
                        json_integer_at(forecast, "fit_dims") == dims_of(finding) &&
                        llabs(answers_of(finding) - answers) <= (json_int_t)(DUE_CHANGE * answers);
    return stands ? forecast : NULL;
}

bool forecasts_due(const json_t *forecasts, const Results *results) {
    bool due = json_array_size(forecasts) != results->findings->len;
    for (size_t i = 0; i < results->findings->len; i++)
        due |= !standing(forecasts, results, i);
    return due;
}

static json_t *describe(const Forecast *forecast, const Task *task, const Ledger *ledger) {
    const json_t *target = task ? json_object_get(task->settings, "stop_at") : NULL;
    const double judged =
        MAX(ledger->finished ? ledger->finished : ledger->people->len, ledger->excluded + 1);
    const double each = task ? task->trials : forecast->per_participant;
    return forecast_describe(forecast, target ? json_number_value(target) : FORECAST_DEFAULT_TARGET,
                             each * (1 - ledger->excluded / judged));
}

static json_t *make_one(const Finding *finding, const Ledger *ledger, Judgments *judgments,
                        const atomic_bool *stop) {
    json_t *entry =
        json_pack("{s:s, s:s, s:s, s:I, s:I, s:I, s:I, s:s?}", "task", finding->task, "type",
                  kind_names[finding->kind], "condition", finding->condition, "version",
                  (json_int_t)ledger->study->version, "screening", (json_int_t)ledger->screening, "fit_dims",
                  dims_of(finding), "answers", answers_of(finding), "note", finding->note);
    if (finding->note)
        return entry;
    const NoiseModel *model = finding->fit.model;
    const Refits refits = {.fit = {dims_of(finding), model ? model->usual_penalty : 0, .seed = 1,
                                   .threads = 1, .stop = stop, .model = model}};
    const int question = judgments_question(judgments, finding->kind, finding->task, finding->condition);
    g_autoptr(GError) error = NULL;
    const bool open = json_is_string(settings_in(ledger->study->settings, "fit", "dims")); /* "auto" */
    g_autofree Forecast *forecast =
        (open ? forecast_make_open : forecast_make)(judgments, question, &refits, &error);
    if (forecast)
        json_object_update_new(
            entry,
            describe(forecast, study_task(ledger->study, finding->task_id, finding->condition), ledger));
    else
        json_object_set_new(entry, "note", json_string(error->message));
    return entry;
}

json_t *forecasts_make(const json_t *earlier, const Results *results, const Ledger *ledger, Store *store,
                       const atomic_bool *stop, GError **error) {
    g_auto(Snapshot) snapshot = {0};
    if (!snapshot_update(&snapshot, ledger, store, error))
        return NULL;
    json_t *forecasts = json_array();
    for (size_t i = 0; i < results->findings->len; i++) {
        const json_t *kept = standing(earlier, results, i);
        json_array_append_new(forecasts, kept ? json_deep_copy(kept)
                                              : make_one(&g_array_index(results->findings, Finding, i),
                                                         ledger, snapshot.judgments, stop));
    }
    return forecasts;
}
