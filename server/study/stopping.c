#include "study/stopping.h"

#include "study/exclusion.h"
#include "study/settings.h"

json_t *stopping_rule(const Study *study) {
    const json_t *conditions = json_object_get(study->settings, "conditions");
    g_autoptr(json_t) targets = json_array();
    for (const Task *task = study->tasks; task < study->tasks + study->task_count; task++) {
        json_t *target = json_object_get(task->settings, "stop_at");
        for (size_t i = 0; target && i < MAX(json_array_size(conditions), 1); i++) {
            const char *condition = conditions ? json_string_value(json_array_get(conditions, i)) : "";
            if (task_is_for(task->settings, condition))
                json_array_append_new(targets, json_pack("{s:s, s:s, s:O}", "task",
                                                         json_text_at(task->settings, "name"), "condition",
                                                         condition, "stop_at", target));
        }
    }
    const json_t *minimum = settings_in(study->settings, "participants", "minimum");
    return json_array_size(targets)
               ? json_pack("{s:I, s:O}", "minimum",
                           minimum ? json_integer_value(minimum) : STOPPING_DEFAULT_MINIMUM, "targets",
                           targets)
               : NULL;
}

static char *rule_text(const Study *study) {
    g_autoptr(json_t) rule = stopping_rule(study);
    return rule ? json_dumps(rule, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
}

Closing stopping_closing(const Study *study, Store *store) {
    g_autofree char *rule = rule_text(study);
    return rule ? store_get_closing(store, study->id, rule) : (Closing){0};
}

StudyState stopping_state(const Study *study, Store *store) {
    const StudyState state = store_study_state(store, study->id);
    g_auto(Closing) closing = state == STUDY_OPEN ? stopping_closing(study, store) : (Closing){0};
    return closing.closed_at && !closing.reopened_at ? STUDY_CLOSED : state;
}

static bool same_text(const json_t *a, const json_t *b, const char *key) {
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* Adds the forecast's figures to the target, if they reach it. */
static bool is_reached(json_t *target, const json_t *forecasts) {
    for (size_t i = 0; i < json_array_size(forecasts); i++) {
        const json_t *forecast = json_array_get(forecasts, i);
        if (!same_text(forecast, target, "task") || !same_text(forecast, target, "condition") ||
            json_number_value(settings_in(forecast, "share", "value")) <
                json_number_value(json_object_get(target, "stop_at")))
            continue;
        for (const char *const *key = (const char *[]){"measure", "answers", "share", NULL}; *key; key++)
            json_object_set_new(target, *key, json_deep_copy(json_object_get(forecast, *key)));
        return true;
    }
    return false;
}

typedef struct {
    const Study *study;
    json_t *targets;
} Count;

static void count_kept(const Participant *participant, void *user) {
    const Count *count = user;
    if (participant->import || participant->outcome != OUTCOME_COMPLETE ||
        participant_excluded(count->study, participant))
        return;
    for (size_t i = 0; i < json_array_size(count->targets); i++) {
        json_t *target = json_array_get(count->targets, i);
        if (g_str_equal(json_text_at(target, "condition"), participant->condition))
            json_object_set_new(target, "kept", json_integer(json_integer_at(target, "kept") + 1));
    }
}

json_t *stopping_reason(const Study *study, Store *store, const json_t *forecasts) {
    g_autoptr(json_t) rule = stopping_rule(study);
    g_auto(Closing) closing = stopping_closing(study, store);
    if (!rule || closing.closed_at)
        return NULL;
    json_t *targets = json_object_get(rule, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++)
        if (!is_reached(json_array_get(targets, i), forecasts))
            return NULL;
    store_each_participant(store, (Cohort){study->id, POOL_REAL}, count_kept, &(Count){study, targets});
    for (size_t i = 0; i < json_array_size(targets); i++)
        if (json_integer_at(json_array_get(targets, i), "kept") < json_integer_at(rule, "minimum"))
            return NULL;
    return json_incref(targets);
}

void stopping_close(const Study *study, Store *store, const json_t *reason) {
    g_autofree char *rule = rule_text(study), *text = json_dumps(reason, JSON_COMPACT);
    store_close_study(store, study->id, rule, text);
}

void stopping_reopen(const Study *study, Store *store) {
    g_autofree char *rule = rule_text(study);
    if (rule)
        store_reopen_study(store, study->id, rule);
}
