/* One task of a study. */
#pragma once
#include "study/task_type.h"

/* The lists of questions that a task can have, by their keys in the study file. */
typedef enum { LIST_VALIDATION, LIST_FIXED, LIST_PRACTICE, LIST_CHECKS, LIST_COUNT } QuestionList;
extern const char *const list_keys[LIST_COUNT];

typedef struct {
    Trial trial;          /* its items, and `expected` */
    const char *feedback; /* interned; or NULL */
} Fixed;

typedef struct {
    int64_t id;
    const TaskType *type;
    json_t *settings;
    size_t trials; /* ordinary ones for each participant */
    GArray *items; /* of uint32_t item numbers */
    /* Of Fixed; NULL where the study file has a number or nothing, unless that is the validation set. */
    GArray *lists[LIST_COUNT];
    GArray *drawn;     /* the whole validation set, of which the list has those that show no withdrawn item */
    GHashTable *shown; /* `items` as a set, and NO_ITEM */
    json_t *labels;    /* of a category task: their two `names`, and `of` with a 0 or 1 for each item */
    json_t *columns;   /* of its table of words, as item_columns.h has them; or NULL */
} Task;

void task_clear(Task *task);

/* Whether those of that condition do the task with these settings. */
bool task_is_for(const json_t *settings, const char *condition);

bool task_is_counterbalanced(const Task *task);

/* How many validation, practice or check trials each participant gets. */
size_t task_count(const Task *task, QuestionList list);
/* How many trials of all roles. */
size_t task_length(const Task *task);

/* Sets `shown` and the validation list from `items` and `drawn`. */
void task_filter_validation(Task *task);
/* Whether all of the trial's items are the task's. */
bool task_shows(const Task *task, const Trial *trial);

/* A copy of a draft's task without the items that are true in `dropped`, and without the questions that show
 * one, but for those of validation. */
Task task_without(const Task *task, const bool *dropped);

/* All but the settings. */
json_t *task_to_json(const Task *task);
Task task_from_json(json_t *settings, const json_t *stored);
