#include "results/bundle_parts.h"

#include "store/folder.h"
#include "study/category.h"
#include "study/sampler.h"
#include "study/settings.h"
#include "study/study_keys.h"

/* Only what is listed leaves the lab, or is taken from a stranger's bundle. */
static const char *const shared_keys[] = {
    "name",      "title",         "seed",         "conditions", "consent", "instructions",
    "debrief",   "early_exit",    "language",     "direction",  "text",    "gap_ms",
    "min_rt_ms", "stimulus_size", "min_viewport", "exclude",    "fit",     NULL};
static const char *const file_keys[] = {"items", "validation", "fixed", "practice", "checks", "labels", NULL};

static void copy_member(json_t *to, const json_t *from, const char *key) {
    if (json_object_get(from, key))
        json_object_set_new(to, key, json_deep_copy(json_object_get(from, key)));
}

static json_t *shared_settings(const json_t *settings) {
    json_t *shared = json_object(), *tasks = json_array();
    for (const char *const *key = shared_keys; *key; key++)
        copy_member(shared, settings, *key);
    size_t i;
    const json_t *task;
    json_array_foreach(json_object_get(settings, "tasks"), i, task) {
        const TaskType *type = json_text_at(task, "type") ? task_type_find(json_text_at(task, "type")) : NULL;
        json_t *copy = json_object();
        for (const Setting *setting = task_keys; setting->key; setting++)
            if (!type || task_type_takes(type, setting->key))
                copy_member(copy, task, setting->key);
        if (json_object_get(copy, "fixed"))
            json_object_del(copy, "sampler");
        json_array_append_new(tasks, copy);
    }
    json_object_set_new(shared, "tasks", tasks);
    return shared;
}

static void redact_member(const char *pattern, json_t *object, const char *key) {
    if (json_text_at(object, key))
        json_object_set_new(object, key, redact(pattern, json_text_at(object, key)));
}

/* A debrief may well repeat the completion code or the way back to the platform. */
static void redact_pages(json_t *shared, const json_t *settings) {
    g_autoptr(GString) pattern = g_string_new(NULL);
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(settings, "exits"), key, value) {
        redaction_add(pattern, json_text_at(value, "url"));
        redaction_add(pattern, json_text_at(value, "code"));
    }
    for (const char *const *page = (const char *[]){"consent", "instructions", "debrief", NULL}; *page;
         page++)
        redact_member(pattern->str, shared, *page);
    json_object_foreach(json_object_get(shared, "text"), key, value) {
        redact_member(pattern->str, json_object_get(shared, "text"), key);
    }
    size_t i;
    json_array_foreach(json_object_get(shared, "tasks"), i, value) {
        redact_member(pattern->str, value, "instructions");
    }
}

static bool put_stimulus(const char *folder, const Roster *roster, const char *set, uint32_t item,
                         GError **error) {
    g_autofree char *stored =
        folder_media_path(store_folder(roster->store), study_item(roster->study, item)->file);
    g_autofree char *name = g_build_filename(set, names_get(roster->items, item), NULL), *bytes = NULL;
    size_t size;
    return g_file_get_contents(stored, &bytes, &size, error) &&
           bundle_put_file(folder, name, bytes, size, error);
}

/* `items` is NULL for all of them. */
static bool put_names(const char *folder, const Roster *roster, const char *name, const GArray *items,
                      GError **error) {
    g_autoptr(Output) output = bundle_open_file(folder, name, error);
    if (!output)
        return false;
    CsvWriter csv = {.file = output_file(output)};
    export_put_header(&csv, (const char *[]){"item", NULL});
    for (uint32_t i = 0; i < (items ? items->len : names_count(roster->items)); i++) {
        csv_put_text(&csv, names_get(roster->items, items ? g_array_index(items, uint32_t, i) : i));
        csv_end_row(&csv);
    }
    return output_commit(output, error);
}

static bool same_items(const GArray *a, const GArray *b) {
    return a->len == b->len && memcmp(a->data, b->data, a->len * sizeof(uint32_t)) == 0;
}

/* Sets the task's `items` to a folder or a table, which tasks with the same items share. */
static bool put_items(const char *folder, const Roster *roster, const Task *task, bool stimuli,
                      json_t *shared, GError **error) {
    const Task *first = roster->study->tasks;
    while (!same_items(first->items, task->items))
        first++;
    const bool files = stimuli && study_item(roster->study, g_array_index(task->items, uint32_t, 0))->file;
    const size_t number = first - roster->study->tasks + 1;
    g_autofree char *name =
        files ? g_strdup_printf("stimuli/%zu", number) : g_strdup_printf("tasks/%zu-items.csv", number);
    json_object_set_new(shared, "items", json_string(name));
    bool ok = first < task || files || put_names(folder, roster, name, task->items, error);
    for (size_t i = 0; ok && files && first == task && i < task->items->len; i++)
        ok = put_stimulus(folder, roster, name, g_array_index(task->items, uint32_t, i), error);
    return ok;
}

static bool put_questions(const char *folder, const Roster *roster, const Task *task, QuestionList list,
                          json_t *shared, GError **error) {
    const GArray *questions = task->lists[list];
    if (!questions || questions->len == 0) {
        if (questions)
            json_object_del(shared, list_keys[list]);
        return true;
    }
    g_autofree char *name =
        g_strdup_printf("tasks/%td-%s.csv", task - roster->study->tasks + 1, list_keys[list]);
    json_object_set_new(shared, list_keys[list], json_string(name));
    g_autoptr(Output) output = bundle_open_file(folder, name, error);
    if (!output)
        return false;
    CsvWriter csv = {.file = output_file(output)};
    const char *const *places = task->type->places;
    for (size_t k = 0; k < 3; k++)
        if (places[k])
            csv_put_text(&csv, places[k]);
    const bool answered = list == LIST_PRACTICE || list == LIST_CHECKS;
    export_put_header(
        &csv, (const char *[]){answered ? "answer" : NULL, list == LIST_PRACTICE ? "feedback" : NULL, NULL});
    for (size_t i = 0; i < questions->len; i++) {
        const Fixed *question = &g_array_index(questions, Fixed, i);
        const uint32_t items[] = {question->trial.head, question->trial.left, question->trial.right};
        for (size_t k = 0; k < 3; k++)
            if (places[k])
                csv_put_text(&csv, names_get(roster->items, items[k]));
        if (answered)
            csv_put_text(&csv, choice_names[question->trial.expected]);
        if (list == LIST_PRACTICE)
            csv_put_text(&csv, question->feedback);
        csv_end_row(&csv);
    }
    return output_commit(output, error);
}

static bool put_labels(const char *folder, const Roster *roster, const Task *task, json_t *shared,
                       GError **error) {
    g_autofree char *name = g_strdup_printf("tasks/%td-labels.csv", task - roster->study->tasks + 1);
    json_object_set_new(shared, "labels", json_string(name));
    g_autoptr(Output) output = bundle_open_file(folder, name, error);
    if (output)
        category_write_labels(output_file(output), task, roster->items);
    return output && output_commit(output, error);
}

static bool put_withdrawn(const char *folder, const Roster *roster, GError **error) {
    const Study *study = roster->study;
    for (uint32_t item = 0; item < study->items->len; item++)
        if (study_has_retired(study, item) && study_item(study, item)->file &&
            !put_stimulus(folder, roster, BUNDLE_WITHDRAWN, item, error))
            return false;
    return true;
}

bool bundle_put_study(const char *folder, const Roster *roster, bool stimuli, GError **error) {
    const Study *study = roster->study;
    g_autoptr(json_t) seeded = json_copy(study->settings);
    json_object_set_new(seeded, "seed", json_integer((json_int_t)study->seed));
    /* Where trials are dealt in turn, the seed would show in which order people came. */
    for (size_t i = 0; i < study->task_count; i++)
        if (sampler_takes_turns(&study->tasks[i]))
            json_object_del(seeded, "seed");
    g_autoptr(json_t) shared = shared_settings(seeded);
    redact_pages(shared, study->settings);
    for (size_t i = 0; i < study->task_count; i++) {
        const Task *task = &study->tasks[i];
        json_t *settings = json_array_get(json_object_get(shared, "tasks"), i);
        if (task->items->len && !put_items(folder, roster, task, stimuli, settings, error))
            return false;
        if (task->labels && !put_labels(folder, roster, task, settings, error))
            return false;
        for (QuestionList list = 0; list < LIST_COUNT; list++)
            if (!put_questions(folder, roster, task, list, settings, error))
                return false;
    }
    return put_names(folder, roster, "items.csv", NULL, error) &&
           (!stimuli || put_withdrawn(folder, roster, error)) &&
           bundle_put_json(folder, BUNDLE_STUDY, shared, error); /* JSON is YAML */
}

static bool check_paths(const json_t *settings, GError **error) {
    size_t i;
    const json_t *task;
    json_array_foreach(json_object_get(settings, "tasks"), i, task) {
        for (const char *const *key = file_keys; *key; key++) {
            const char *path = json_text_at(task, *key);
            if (path && !g_regex_match_simple("^(stimuli/\\d+|tasks/\\d+-[a-z]+\\.csv)$", path, 0, 0))
                return tercet_fail(error, TERCET_ERROR_INPUT,
                                   BUNDLE_STUDY ": \"%s\" is no part of the bundle", path);
        }
    }
    return true;
}

json_t *bundle_get_study(const char *folder, const char *name, const char *data, Draft **draft,
                         GError **error) {
    g_autoptr(json_t) given = bundle_get_json(folder, BUNDLE_STUDY, error);
    if (!given)
        return NULL;
    g_autoptr(json_t) shared = shared_settings(given);
    name = name ? name : json_text_at(given, "name");
    g_autoptr(json_t) blank = study_file_blank(name ? name : "", error);
    if (!blank)
        return NULL;
    if (json_array_size(json_object_get(shared, "tasks")) == 0) {
        json_t *threshold = settings_in(shared, "exclude", "min_mean_rt_ms");
        if (json_is_number(threshold))
            json_object_set(json_object_get(blank, "exclude"), "min_mean_rt_ms", threshold);
        return g_steal_pointer(&blank);
    }
    json_object_set_new(shared, "name", json_string(name));
    if (!check_paths(shared, error) || !bundle_put_json(folder, BUNDLE_STUDY, shared, error))
        return NULL;
    *draft = draft_read(folder, NULL, data, error);
    return *draft ? json_incref((*draft)->file->settings) : NULL;
}
