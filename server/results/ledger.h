/* A cohort as it stood at one moment: who took part, who is excluded, and which answers there were.
 * The answers themselves are read afterwards, a few at a time. */
#pragma once
#include "store/answers.h"
#include "study/catalog.h"

typedef struct {
    const char *name;
    uint32_t index; /* in order of enrolment; it holds until the study's revision changes */
    bool excluded, finished, reinstated;
} Person;

typedef struct {
    const char *name;
    const TaskType *type;
} TaskLabel;

/* Adds each task that the study has had to `labels` (id -> TaskLabel, for g_free), with its name in `texts`.
 */
void task_labels_read(Store *store, int64_t study, GHashTable *labels, GStringChunk *texts);

typedef struct {
    Cohort cohort;
    const Study *study;
    int64_t revision, last_answer, screening;
    size_t answers, finished, excluded;
    GArray *people;        /* of Person */
    GHashTable *positions; /* participant id -> index + 1 */
    GHashTable *tasks;     /* task id -> TaskLabel */
    GStringChunk *texts;
} Ledger;

Ledger *ledger_open(Store *store, Catalog *catalog, const char *study, Pool pool, GError **error);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

typedef void (*EntryVisitor)(const Answer *answer, const Person *person, const TaskLabel *task, void *user);

/* Visits the answers with ids above `after`. Fails with TERCET_ERROR_CONFLICT if an import or a removal
 * came in between, since what was visited is then neither the old state nor the new. */
G_GNUC_WARN_UNUSED_RESULT bool ledger_read(const Ledger *ledger, Store *store, int64_t after,
                                           EntryVisitor visit, void *user, GError **error);

/* What ?task= and ?condition= ask for. NULL takes any. */
typedef struct {
    const char *task, *condition;
} Narrowing;

/* Fails unless the study has the task and the condition that are asked for. */
G_GNUC_WARN_UNUSED_RESULT bool narrowing_check(Narrowing narrowing, Store *store, const Study *study,
                                               GError **error);
bool narrowing_takes(Narrowing narrowing, const char *task, const char *condition);
