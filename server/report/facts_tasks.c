#include "report/facts.h"

#include "study/category.h"

/* One task, in one condition or in all. */
typedef struct {
    int64_t task;
    char *condition; /* NULL for all */
    const TaskLabel *label;
    size_t participants, answers, imported, dropped, roles[ROLE_COUNT], samplers[SAMPLER_COUNT],
        choices[CHOICE_COUNT];
    uint32_t person, kept_person; /* the last that was counted, plus 1 */
    GArray *lengths, *times;      /* of float: each kept person's count of answers; each kept answer's time */
    bool *shown;                  /* for each item */
    json_t *wording;
} Tally;

typedef struct {
    const Roster *roster;
    GPtrArray *tallies;
    GHashTable *by_task; /* task id -> list of its tallies */
} Counting;

static void tally_free(Tally *tally) {
    g_free(tally->condition);
    g_array_unref(tally->lengths);
    g_array_unref(tally->times);
    g_free(tally->shown);
    json_decref(tally->wording);
    g_free(tally);
}

static Tally *find_tally(Counting *counting, int64_t task, const TaskLabel *label, const char *condition) {
    GPtrArray *own = g_hash_table_lookup(counting->by_task, GSIZE_TO_POINTER(task));
    if (!own)
        g_hash_table_insert(counting->by_task, GSIZE_TO_POINTER(task), own = g_ptr_array_new());
    for (size_t i = 0; i < own->len; i++)
        if (g_strcmp0(((Tally *)own->pdata[i])->condition, condition) == 0)
            return own->pdata[i];
    Tally *tally = g_new(Tally, 1);
    *tally = (Tally){task,
                     g_strdup(condition),
                     label,
                     .lengths = g_array_new(false, true, sizeof(float)),
                     .times = g_array_new(false, false, sizeof(float)),
                     .shown = g_new0(bool, names_count(counting->roster->items)),
                     .wording = json_pack("{s:[], s:[], s:[]}", "prompts", "labels", "exposures")};
    g_ptr_array_add(own, tally);
    g_ptr_array_add(counting->tallies, tally);
    return tally;
}

/* The wording may have changed while the study ran, so it is read from the version that a person took. */
static void note_wording(Tally *tally, const Roster *roster, const Participant *row) {
    const Study *taken = catalog_version(roster->catalog, roster->store, row->version, NULL);
    const Task *task = study_task(taken, tally->task, row->condition);
    if (!task)
        return;
    const char *prompt = json_text_at(task->settings, "prompt");
    list_once(json_object_get(tally->wording, "prompts"), prompt && *prompt ? prompt : NULL);
    const size_t entries = json_array_size(json_object_get(task->settings, "features")) +
                           json_array_size(json_object_get(task->settings, "questions"));
    json_object_set_new(tally->wording, "entries", json_integer((json_int_t)entries));
    if (!task->labels)
        return;
    const json_int_t ms = json_integer_at(task->settings, "exposure_ms");
    g_autofree char *exposure = ms ? g_strdup_printf("for %lld ms", ms) : g_strdup("until the response");
    list_once(json_object_get(tally->wording, "exposures"), exposure);
    for (size_t label = 0; label < 2; label++)
        list_once(json_object_get(tally->wording, "labels"), category_name(task, label));
}

static void count_answer(Tally *tally, const Roster *roster, const Answer *answer, const Person *person) {
    const Participant *row = &g_array_index(roster->members, Member, person->index).row;
    if (tally->person != person->index + 1) {
        tally->person = person->index + 1;
        tally->participants++;
        if (row->version)
            note_wording(tally, roster, row);
    }
    tally->answers++;
    tally->imported += !row->version;
    tally->dropped += !person->excluded && answer->file_excluded;
    if (person->excluded || answer->file_excluded)
        return;
    if (tally->kept_person != tally->person)
        g_array_set_size(tally->lengths, tally->lengths->len + 1);
    tally->kept_person = tally->person;
    g_array_index(tally->lengths, float, tally->lengths->len - 1)++;
    tally->choices[answer->choice]++;
    if (answer->choice == CHOICE_SKIP || answer->choice == CHOICE_BROKEN)
        return;
    tally->roles[answer->role]++;
    if (answer->role == ROLE_CHECK || answer->role == ROLE_PRACTICE)
        return;
    tally->samplers[answer->sampler] += answer->role != ROLE_VALIDATION;
    if (answer->rt_ms >= 0)
        g_array_append_vals(tally->times, &(float){(float)answer->rt_ms}, 1);
    const uint32_t items[] = {answer->head, answer->left, answer->right};
    for (size_t i = 0; i < G_N_ELEMENTS(items); i++)
        if (items[i] < names_count(roster->items))
            tally->shown[items[i]] = true;
}

static void visit(const Answer *answer, const Person *person, const TaskLabel *task, void *user) {
    Counting *counting = user;
    count_answer(find_tally(counting, answer->task, task, NULL), counting->roster, answer, person);
    if (*answer->condition)
        count_answer(find_tally(counting, answer->task, task, answer->condition), counting->roster, answer,
                     person);
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* {least, median, most}, or null. */
static json_t *spread_json(GArray *values) {
    if (!values->len)
        return json_null();
    g_array_sort(values, compare_floats);
    const float *sorted = (float *)values->data;
    return json_pack("{s:f, s:f, s:f}", "least", sorted[0], "median",
                     ((double)sorted[(values->len - 1) / 2] + sorted[values->len / 2]) / 2, "most",
                     sorted[values->len - 1]);
}

static json_t *counts_json(const char *const *names, const size_t *counts, size_t size) {
    json_t *object = json_object();
    for (size_t i = 0; i < size; i++)
        json_object_set_new(object, names[i], json_integer((json_int_t)counts[i]));
    return object;
}

static json_t *tally_json(const Tally *tally, const Roster *roster) {
    size_t items = 0, withdrawn = 0;
    for (uint32_t i = 0; i < names_count(roster->items); i++) {
        items += tally->shown[i];
        withdrawn += tally->shown[i] && study_has_retired(roster->study, i);
    }
    static const char *const names[] = {"items",    "participants", "kept",    "answers",
                                        "imported", "dropped",      "skipped", "broken"};
    const size_t counts[] = {
        items,           tally->participants, tally->lengths->len,         tally->answers,
        tally->imported, tally->dropped,      tally->choices[CHOICE_SKIP], tally->choices[CHOICE_BROKEN]};
    json_t *row = json_pack("{s:s, s:s, s:s?, s:o, s:o, s:o, s:o}", "task", tally->label->name, "type",
                            tally->label->type->name, "condition", tally->condition, "roles",
                            counts_json(role_names, tally->roles, ROLE_COUNT), "samplers",
                            counts_json(sampler_names, tally->samplers, SAMPLER_COUNT), "trials",
                            spread_json(tally->lengths), "rt_ms", spread_json(tally->times));
    json_object_update_new(row, counts_json(names, counts, G_N_ELEMENTS(names)));
    json_object_set_new(row, "withdrawn", json_integer((json_int_t)withdrawn));
    json_object_update(row, tally->wording);
    return row;
}

static int compare_tallies(const void *a, const void *b) {
    const Tally *x = *(Tally *const *)a, *y = *(Tally *const *)b;
    return x->task != y->task ? (x->task > y->task) - (x->task < y->task)
                              : g_strcmp0(x->condition, y->condition);
}

json_t *facts_of_tasks(const Roster *roster, GError **error) {
    g_autoptr(GPtrArray) tallies = g_ptr_array_new_with_free_func((GDestroyNotify)tally_free);
    g_autoptr(GHashTable) by_task =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    if (!roster_read(roster, visit, &(Counting){roster, tallies, by_task}, error))
        return NULL;
    g_ptr_array_sort(tallies, compare_tallies);
    json_t *rows = json_array();
    for (size_t i = 0; i < tallies->len; i++)
        json_array_append_new(rows, tally_json(tallies->pdata[i], roster));
    return rows;
}
