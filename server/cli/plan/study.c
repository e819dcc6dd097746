#include "cli/plan/plan.h"

#include "study/catalog.h"
#include "study/draft.h"
#include "study/sampler.h"
#include "study/settings.h"

size_t terms_task_length(const Terms *terms) {
    return terms->trials + terms->extra[LIST_VALIDATION] + terms->extra[LIST_PRACTICE] +
           terms->extra[LIST_CHECKS];
}

static bool is_plannable(const Task *task) {
    return task_type_takes(task->type, "stop_at") && task->trials > 0;
}

static const Task *find_task(const Task *tasks, size_t count, const char *name, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const Task *task = tasks; task < tasks + count; task++) {
        const char *own = json_text_at(task->settings, "name");
        if (is_plannable(task) && (!name || g_str_equal(name, own)))
            return task;
        if (is_plannable(task))
            g_string_append_printf(names, "%s\"%s\"", names->len ? ", " : "", own);
    }
    if (names->len)
        tercet_fail(error, TERCET_ERROR_INPUT, "there is no task \"%s\" to plan; choose from %s", name,
                    names->str);
    else
        tercet_fail(error, TERCET_ERROR_INPUT,
                    "the study has no triplet, odd-one-out or pair trials to plan");
    return NULL;
}

static bool read_tasks(const json_t *settings, const Task *tasks, size_t count, const char *name,
                       Terms *terms, Guess *guess, GError **error) {
    const Task *chosen = find_task(tasks, count, name, error);
    if (!chosen)
        return false;
    const json_t *conditions = json_object_get(settings, "conditions");
    terms->type = chosen->type;
    terms->task = g_strdup(json_text_at(chosen->settings, "name"));
    terms->trials = chosen->trials;
    for (QuestionList list = 0; list < LIST_COUNT; list++)
        terms->extra[list] = task_count(chosen, list);
    terms->conditions = MAX(json_array_size(conditions), 1);
    terms->adaptive = sampler_share(chosen->settings, SAMPLER_ADAPTIVE) > 0.5;
    terms->stop_at = json_number_value(json_object_get(chosen->settings, "stop_at"));
    for (size_t i = 0; i < terms->conditions; i++)
        for (const Task *task = tasks; task < tasks + count; task++)
            if (task_is_for(task->settings, json_string_value(json_array_get(conditions, i))))
                terms->other_trials += (double)task_length(task);
    terms->other_trials = terms->other_trials / terms->conditions - task_length(chosen);
    guess->items = chosen->items->len;
    guess->dims = json_integer_value(settings_in(settings, "fit", "dims"));
    return true;
}

bool plan_read_file(const char *path, const char *task, Terms *terms, Guess *guess, GError **error) {
    g_autoptr(Draft) draft = draft_read(path, NULL, NULL, error);
    return draft &&
           read_tasks(draft->file->settings, draft->tasks, draft->task_count, task, terms, guess, error);
}

bool plan_read_stored(const char *folder, const char *study, const char *task, Terms *terms, Guess *guess,
                      GError **error) {
    g_autoptr(Store) store = store_open(folder, STORE_READ, error);
    g_autoptr(Catalog) catalog = catalog_new();
    const Study *stored = store ? catalog_find(catalog, store, study, error) : NULL;
    return stored &&
           read_tasks(stored->settings, stored->tasks, stored->task_count, task, terms, guess, error);
}
