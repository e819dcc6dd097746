#include "study/study.h"

#include "study/settings.h"
#include "study/targets.h"

static void clear_item(void *element) {
    Item *item = element;
    g_free(item->file);
    g_free(item->id);
    g_free(item->url);
    g_string_free(item->member, true);
}

static void add_item(const ItemRow *row, void *user) {
    Study *study = user;
    Item item = {
        .file = g_strdup(row->file),
        .id = g_strdup(row->file ? row->public_id : row->name),
        .url = row->file ? g_strconcat("/media/", row->file, NULL) : NULL,
    };
    g_autoptr(json_t) member =
        json_pack("{s:s, s:s}", "id", item.id, row->file ? "url" : "text", row->file ? item.url : row->name);
    g_autofree char *text = json_dumps(member, JSON_COMPACT);
    item.member = g_string_new(text);
    g_array_append_val(study->items, item);
    names_add(study->item_names, row->name);
}

ExclusionRules study_rules(const json_t *settings) {
    return (ExclusionRules){json_number_value(settings_in(settings, "exclude", "min_mean_rt_ms")),
                            json_integer_value(settings_in(settings, "exclude", "max_failed_checks"))};
}

void study_save(Store *store, int64_t study, json_t *settings, const Task *tasks, size_t task_count,
                const char *source, const char *fingerprint) {
    json_t *stored = json_array();
    for (size_t i = 0; i < task_count; i++)
        json_array_append_new(stored, task_to_json(&tasks[i]));
    g_autoptr(json_t) definition = json_pack("{s:O, s:o}", "settings", settings, "tasks", stored);
    g_autofree char *text = json_dumps(definition, JSON_COMPACT);
    store_add_version(store, study, source, text, fingerprint);
}

Study *study_load(Store *store, int64_t version, GError **error) {
    const StudyRow row = store_study_of_version(store, version);
    g_autofree char *text = store_version_definition(store, version);
    g_autoptr(json_t) definition = text ? json_loads(text, 0, NULL) : NULL;
    json_t *settings = json_object_get(definition, "settings");
    const json_t *tasks = json_object_get(settings, "tasks");

    g_autoptr(Study) study = g_new(Study, 1);
    *study = (Study){
        .id = row.id,
        .version = version,
        .seed = row.seed,
        .name = json_text_at(settings, "name"),
        .settings = json_incref(settings),
        .item_names = names_new(),
        .items = g_array_new(false, false, sizeof(Item)),
        .tasks = g_new(Task, json_array_size(tasks)),
        .task_count = json_array_size(tasks),
        .rules = study_rules(settings),
        .asks_consent = json_object_get(settings, "consent"),
        .secret = row.secret,
    };
    g_array_set_clear_func(study->items, clear_item);
    for (size_t i = 0; i < study->task_count; i++)
        study->tasks[i] =
            task_from_json(json_array_get(tasks, i), json_array_get(json_object_get(definition, "tasks"), i));
    store_each_item(store, row.id, add_item, study);
    if (!study->name || store_has_failed(store)) {
        tercet_fail(error, TERCET_ERROR_STORE, "version %ld of a study cannot be read from the database",
                    version);
        return NULL;
    }
    study->targets = targets_in_order(study);
    study->target_of = targets_invert((uint32_t *)study->targets->data, study->targets->len);
    return g_steal_pointer(&study);
}

void study_free(Study *study) {
    if (!study)
        return;
    for (size_t i = 0; i < study->task_count; i++)
        task_clear(&study->tasks[i]);
    g_free(study->tasks);
    g_free(study->target_of);
    g_clear_pointer(&study->targets, g_array_unref);
    g_array_unref(study->items);
    names_free(study->item_names);
    json_decref(study->settings);
    g_free(study);
}

bool study_missing(const char *name, GError **error) {
    return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "there is no study called \"%s\"", name);
}

bool study_find(Store *store, const char *name, StudyRow *row, GError **error) {
    *row = store_find_study(store, name);
    return row->version || study_missing(name, error);
}

bool study_has_retired(const Study *study, uint32_t item) {
    for (const Task *task = study->tasks; task < study->tasks + study->task_count; task++)
        if (g_hash_table_contains(task->shown, GUINT_TO_POINTER(item)))
            return false;
    return study->task_count > 0;
}

const Task *study_task(const Study *study, int64_t id, const char *condition) {
    for (const Task *task = study->tasks; task < study->tasks + study->task_count; task++)
        if (task->id == id && task_is_for(task->settings, condition))
            return task;
    return NULL;
}
