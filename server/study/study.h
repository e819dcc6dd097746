/* One stored version of a study. It never changes, so any thread may read it. */
#pragma once
#include "base/json.h"
#include "store/participants.h"
#include "store/studies.h"
#include "study/task.h"

typedef struct {
    char *file;      /* in media/; NULL for a word */
    char *id;        /* as trials have it */
    char *url;       /* NULL for a word */
    GString *member; /* the JSON that stands for it in a trial, made once since every reply has thirty */
} Item;

typedef struct {
    double min_mean_rt_ms;
    uint32_t max_failed_checks;
} ExclusionRules;

typedef struct {
    int64_t id, version;
    uint64_t seed;
    const char *name;
    json_t *settings;
    Names *item_names;   /* all that the study has had, by number */
    GArray *items;       /* of Item, by number */
    GArray *targets;     /* the item numbers, in the order of the indices in SALMON's routes and in exports */
    uint32_t *target_of; /* and for each of them, that index */
    Task *tasks;
    size_t task_count;
    ExclusionRules rules;
    bool asks_consent;
    Hex128 secret;
} Study;

static inline const Item *study_item(const Study *study, uint32_t number) {
    return &g_array_index(study->items, Item, number);
}

/* The task with that id that those of the condition do, or NULL. */
const Task *study_task(const Study *study, int64_t id, const char *condition);

/* Whether no task shows the item any more. Answers to it may be stored. */
bool study_has_retired(const Study *study, uint32_t item);

/* NULL if the store has failed or holds something unreadable. */
Study *study_load(Store *store, int64_t version, GError **error);
void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

/* Stores `settings` and `tasks` as the study's new version. */
void study_save(Store *store, int64_t study, json_t *settings, const Task *tasks, size_t task_count,
                const char *source, const char *fingerprint);

ExclusionRules study_rules(const json_t *settings);

/* Fails unless there is a visible study of that name. */
G_GNUC_WARN_UNUSED_RESULT bool study_find(Store *store, const char *name, StudyRow *row, GError **error);
/* Sets the error of study_find, and returns false. */
bool study_missing(const char *name, GError **error);
