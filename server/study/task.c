#include "study/task.h"

#include "study/settings.h"

const char *const list_keys[LIST_COUNT] = {"validation", "fixed", "practice", "checks"};

void task_clear(Task *task) {
    g_clear_pointer(&task->labels, json_decref);
    g_clear_pointer(&task->columns, json_decref);
    g_clear_pointer(&task->items, g_array_unref);
    g_clear_pointer(&task->drawn, g_array_unref);
    g_clear_pointer(&task->shown, g_hash_table_unref);
    for (QuestionList list = 0; list < LIST_COUNT; list++)
        g_clear_pointer(&task->lists[list], g_array_unref);
}

bool task_is_for(const json_t *settings, const char *condition) {
    const json_t *conditions = json_object_get(settings, "conditions");
    return !conditions || settings_position(conditions, condition) >= 0;
}

bool task_is_counterbalanced(const Task *task) {
    return json_is_true(json_object_get(task->settings, "counterbalance"));
}

size_t task_count(const Task *task, QuestionList list) {
    return task->lists[list] ? task->lists[list]->len : json_integer_at(task->settings, list_keys[list]);
}

size_t task_length(const Task *task) {
    return task->trials + task_count(task, LIST_VALIDATION) + task_count(task, LIST_PRACTICE) +
           task_count(task, LIST_CHECKS);
}

bool task_shows(const Task *task, const Trial *trial) {
    return g_hash_table_contains(task->shown, GUINT_TO_POINTER(trial->head)) &&
           g_hash_table_contains(task->shown, GUINT_TO_POINTER(trial->left)) &&
           g_hash_table_contains(task->shown, GUINT_TO_POINTER(trial->right));
}

void task_filter_validation(Task *task) {
    g_clear_pointer(&task->shown, g_hash_table_unref);
    GHashTable *shown = task->shown = g_hash_table_new(NULL, NULL);
    g_hash_table_add(shown, GUINT_TO_POINTER(NO_ITEM));
    for (size_t i = 0; i < task->items->len; i++)
        g_hash_table_add(shown, GUINT_TO_POINTER(g_array_index(task->items, uint32_t, i)));
    g_clear_pointer(&task->lists[LIST_VALIDATION], g_array_unref);
    task->lists[LIST_VALIDATION] = g_array_new(false, false, sizeof(Fixed));
    for (size_t i = 0; i < task->drawn->len; i++) {
        const Fixed *question = &g_array_index(task->drawn, Fixed, i);
        if (task_shows(task, &question->trial))
            g_array_append_val(task->lists[LIST_VALIDATION], *question);
    }
}

static bool is_dropped(const bool *dropped, uint32_t item) {
    return item != NO_ITEM && dropped[item];
}

Task task_without(const Task *task, const bool *dropped) {
    Task copy = {task->id,
                 task->type,
                 task->settings,
                 task->trials,
                 g_array_new(false, false, sizeof(uint32_t)),
                 .labels = json_deep_copy(task->labels),
                 .columns = json_incref(task->columns)};
    const char *labels = json_text_at(task->labels, "of");
    g_autoptr(GString) left = g_string_new(NULL);
    for (size_t i = 0; i < task->items->len; i++) {
        const uint32_t item = g_array_index(task->items, uint32_t, i);
        if (!dropped[item])
            g_array_append_val(copy.items, item);
        if (!dropped[item] && labels)
            g_string_append_c(left, labels[i]);
    }
    if (labels)
        json_object_set_new(copy.labels, "of", json_string(left->str));
    for (QuestionList list = 0; list < LIST_COUNT; list++) {
        const GArray *questions = task->lists[list];
        copy.lists[list] = questions ? g_array_new(false, false, sizeof(Fixed)) : NULL;
        for (size_t i = 0; questions && i < questions->len; i++) {
            const Fixed *question = &g_array_index(questions, Fixed, i);
            const Trial *trial = &question->trial;
            if (list == LIST_VALIDATION ||
                !(is_dropped(dropped, trial->head) || is_dropped(dropped, trial->left) ||
                  is_dropped(dropped, trial->right)))
                g_array_append_val(copy.lists[list], *question);
        }
    }
    return copy;
}

static json_t *item_to_json(uint32_t item) {
    return item == NO_ITEM ? json_null() : json_integer(item);
}

static uint32_t item_from_json(const json_t *item) {
    return json_is_integer(item) ? json_integer_value(item) : NO_ITEM;
}

/* Each question is [head, left, right, right answer, feedback]. */
static json_t *list_to_json(const GArray *list) {
    json_t *questions = json_array();
    for (size_t i = 0; i < list->len; i++) {
        const Fixed *question = &g_array_index(list, Fixed, i);
        const Trial *trial = &question->trial;
        json_array_append_new(questions,
                              json_pack("[ooois?]", item_to_json(trial->head), item_to_json(trial->left),
                                        item_to_json(trial->right), trial->expected, question->feedback));
    }
    return questions;
}

static GArray *list_from_json(const json_t *questions) {
    if (!questions)
        return NULL;
    GArray *list = g_array_new(false, false, sizeof(Fixed));
    size_t i;
    const json_t *row;
    json_array_foreach(questions, i, row) {
        const Fixed question = {
            {item_from_json(json_array_get(row, 0)), item_from_json(json_array_get(row, 1)),
             item_from_json(json_array_get(row, 2)), .expected = json_integer_value(json_array_get(row, 3))},
            g_intern_string(json_string_value(json_array_get(row, 4)))};
        g_array_append_val(list, question);
    }
    return list;
}

json_t *task_to_json(const Task *task) {
    json_t *items = json_array();
    for (size_t i = 0; i < task->items->len; i++)
        json_array_append_new(items, item_to_json(g_array_index(task->items, uint32_t, i)));
    json_t *stored = json_pack("{s:I, s:o, s:O*, s:O*}", "id", (json_int_t)task->id, "items", items, "labels",
                               task->labels, "columns", task->columns);
    for (QuestionList list = 0; list < LIST_COUNT; list++) {
        const GArray *questions = list == LIST_VALIDATION && task->drawn ? task->drawn : task->lists[list];
        if (questions)
            json_object_set_new(stored, list_keys[list], list_to_json(questions));
    }
    return stored;
}

Task task_from_json(json_t *settings, const json_t *stored) {
    Task task = {
        .id = json_integer_at(stored, "id"),
        .type = task_type_find(json_text_at(settings, "type")),
        .settings = settings,
        .trials = json_integer_at(settings, "trials"),
        .items = g_array_new(false, false, sizeof(uint32_t)),
        .labels = json_incref(json_object_get(stored, "labels")),
        .columns = json_incref(json_object_get(stored, "columns")),
    };
    size_t i;
    const json_t *value;
    json_array_foreach(json_object_get(stored, "items"), i, value) {
        const uint32_t item = item_from_json(value);
        g_array_append_val(task.items, item);
    }
    for (QuestionList list = 0; list < LIST_COUNT; list++)
        task.lists[list] = list_from_json(json_object_get(stored, list_keys[list]));
    task.drawn = g_steal_pointer(&task.lists[LIST_VALIDATION]);
    if (task.drawn) /* a draft's task may have none yet */
        task_filter_validation(&task);
    return task;
}
