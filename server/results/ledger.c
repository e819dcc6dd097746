#include "results/ledger.h"

#include "base/spelling.h"
#include "study/exclusion.h"
#include "study/settings.h"

static void add_person(const Participant *participant, void *user) {
    Ledger *ledger = user;
    const Person person = {g_string_chunk_insert(ledger->texts, participant->name), ledger->people->len,
                           participant_excluded(ledger->study, participant),
                           participant->outcome == OUTCOME_COMPLETE, participant_reinstated(participant)};
    g_array_append_val(ledger->people, person);
    g_hash_table_insert(ledger->positions, GSIZE_TO_POINTER(participant->id),
                        GUINT_TO_POINTER(person.index + 1));
    ledger->answers += participant->progress.answered;
    ledger->finished += person.finished;
    ledger->excluded += person.excluded;
}

typedef struct {
    GHashTable *labels;
    GStringChunk *texts;
} Labelling;

static void add_task(const TaskRow *row, void *user) {
    const Labelling *labelling = user;
    const TaskLabel label = {g_string_chunk_insert(labelling->texts, row->name), task_type_find(row->type)};
    g_hash_table_insert(labelling->labels, GSIZE_TO_POINTER(row->id), g_memdup2(&label, sizeof label));
}

void task_labels_read(Store *store, int64_t study, GHashTable *labels, GStringChunk *texts) {
    store_each_task(store, study, add_task, &(Labelling){labels, texts});
}

Ledger *ledger_open(Store *store, Catalog *catalog, const char *study, Pool pool, GError **error) {
    g_autoptr(Ledger) ledger = g_new(Ledger, 1);
    *ledger = (Ledger){
        .people = g_array_new(false, false, sizeof(Person)),
        .positions = g_hash_table_new(NULL, NULL),
        .tasks = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .texts = g_string_chunk_new(4096),
    };
    store_begin(store);
    StudyRow row;
    if (study_find(store, study, &row, error) &&
        (ledger->study = catalog_version(catalog, store, row.version, error))) {
        ledger->cohort = (Cohort){row.id, pool};
        ledger->revision = row.revision;
        ledger->last_answer = store_last_answer(store, ledger->cohort);
        ledger->screening = screening_tag(store, ledger->study, pool);
        store_each_participant(store, ledger->cohort, add_person, ledger);
        task_labels_read(store, row.id, ledger->tasks, ledger->texts);
    }
    return store_commit(store, error) && ledger->study ? g_steal_pointer(&ledger) : NULL;
}

void ledger_free(Ledger *ledger) {
    if (!ledger)
        return;
    g_array_unref(ledger->people);
    g_hash_table_unref(ledger->positions);
    g_hash_table_unref(ledger->tasks);
    g_string_chunk_free(ledger->texts);
    g_free(ledger);
}

typedef struct {
    const Ledger *ledger;
    EntryVisitor visit;
    void *user;
    bool foreign; /* an answer speaks of something that the ledger lacks */
} Reading;

static bool knows_item(const Ledger *ledger, uint32_t item) {
    return item == NO_ITEM || item < ledger->study->items->len;
}

static void read_entry(const Answer *answer, void *user) {
    Reading *reading = user;
    const Ledger *ledger = reading->ledger;
    const size_t position =
        GPOINTER_TO_UINT(g_hash_table_lookup(ledger->positions, GSIZE_TO_POINTER(answer->participant)));
    const TaskLabel *task = g_hash_table_lookup(ledger->tasks, GSIZE_TO_POINTER(answer->task));
    if (!position || !task || !knows_item(ledger, answer->head) || !knows_item(ledger, answer->left) ||
        !knows_item(ledger, answer->right)) {
        reading->foreign = true;
        return;
    }
    const Person *person = &g_array_index(ledger->people, Person, position - 1);
    Answer entry = *answer;
    entry.file_excluded &= !person->reinstated;
    reading->visit(&entry, person, task, reading->user);
}

bool ledger_read(const Ledger *ledger, Store *store, int64_t after, EntryVisitor visit, void *user,
                 GError **error) {
    Reading reading = {ledger, visit, user, false};
    store_each_answer(store, ledger->cohort, after, ledger->last_answer, read_entry, &reading);
    const int64_t revision = store_find_study(store, ledger->study->name).revision;
    if (!store_check(store, error))
        return false;
    if (reading.foreign || revision != ledger->revision)
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "answers were imported or removed meanwhile; try again");
    return true;
}

static void list_task(const TaskRow *row, void *names) {
    g_ptr_array_add(names, g_strdup(row->name));
}

bool narrowing_check(Narrowing narrowing, Store *store, const Study *study, GError **error) {
    if (narrowing.condition && *narrowing.condition &&
        settings_position(json_object_get(study->settings, "conditions"), narrowing.condition) < 0 &&
        !store_has_condition(store, study->id, narrowing.condition))
        return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "no answer has the condition \"%s\"",
                           narrowing.condition);
    if (!narrowing.task)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    store_each_task(store, study->id, list_task, names);
    if (g_ptr_array_find_with_equal_func(names, narrowing.task, g_str_equal, NULL))
        return true;
    g_autofree char *advice = spelling_advice(narrowing.task, names);
    return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "there is no task called \"%s\"; %s", narrowing.task,
                       advice);
}

bool narrowing_takes(Narrowing narrowing, const char *task, const char *condition) {
    return (!narrowing.task || g_str_equal(narrowing.task, task)) &&
           (!narrowing.condition || g_str_equal(narrowing.condition, condition));
}
