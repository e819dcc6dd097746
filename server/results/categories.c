#include "results/categories.h"

#include "people/learning.h"
#include "study/category.h"

typedef struct {
    const Export *export;
    const Ledger *ledger;
    CsvWriter csv;
    Learning *learning;
    GError *failure;
} Reading;

static size_t block_size(const Study *study, const char *name, const char *condition) {
    for (const Task *task = study->tasks; task < study->tasks + study->task_count; task++)
        if (task->type->labelled && g_str_equal(name, json_text_at(task->settings, "name")) &&
            task_is_for(task->settings, condition))
            return json_integer_at(task->settings, "block");
    return LEARNING_BLOCK;
}

/* Returns the form that `read` borrows from, or NULL unless this is a category answer that is asked for. */
static json_t *read_answer(const Export *export, const Answer *answer, const Person *person,
                           const TaskLabel *task, LearningAnswer *read) {
    if (!task->type->labelled || !answer->form ||
        !narrowing_takes(export->narrowing, task->name, answer->condition))
        return NULL;
    g_autoptr(json_t) form = json_loads(answer->form, 0, NULL);
    const json_t *exposure = json_object_get(form, "exposure_ms");
    const size_t trial = json_integer_at(form, "trial");
    *read = (LearningAnswer){
        person->name,
        answer->condition,
        task->name,
        {json_text_at(form, "category_1"), json_text_at(form, "category_2")},
        answer->n,
        trial,
        (trial - 1) / block_size(export->study, task->name, answer->condition) + 1,
        answer->role == ROLE_TRAIN,
        answer->correct,
        json_is_number(exposure) ? json_number_value(exposure) : NAN,
    };
    /* A form that came in a bundle could hold anything. */
    return read->labels[0] && read->labels[1] && trial > 0 && trial <= LEARNING_MAX_TRIAL
               ? g_steal_pointer(&form)
               : NULL;
}

static const char *const columns[] = {
    "participant", "task_name", "condition",   "excluded", "finished", "n",       "trial",
    "block",       "feedback",  "item",        "label",    "response", "correct", "category_1",
    "category_2",  "rt_ms",     "exposure_ms", "frames",   "showings", "pool",    NULL};

static void put_row(const Answer *answer, const Person *person, const TaskLabel *task, void *user) {
    Reading *reading = user;
    LearningAnswer row;
    g_autoptr(json_t) form = read_answer(reading->export, answer, person, task, &row);
    if (!form)
        return;
    CsvWriter *csv = &reading->csv;
    csv_put_text(csv, row.participant);
    csv_put_text(csv, row.phase);
    csv_put_text(csv, row.condition);
    csv_put_flag(csv, person->excluded || answer->file_excluded);
    csv_put_flag(csv, person->finished);
    csv_put_integer(csv, answer->n);
    csv_put_integer(csv, (int64_t)row.trial);
    csv_put_integer(csv, (int64_t)row.block);
    csv_put_flag(csv, row.feedback);
    csv_put_text(csv, names_get(export_items(reading->export, reading->ledger), answer->head));
    csv_put_text(csv, json_text_at(form, "label"));
    csv_put_text(csv, json_text_at(form, "response"));
    csv_put_flag(csv, row.correct);
    csv_put_text(csv, row.labels[0]);
    csv_put_text(csv, row.labels[1]);
    csv_put_number(csv, answer->rt_ms);
    csv_put_number(csv, row.exposure_ms);
    csv_put_json(csv, json_object_get(form, "frames"));
    csv_put_json(csv, json_object_get(form, "showings"));
    csv_put_text(csv, pool_names[reading->export->pool]);
    csv_end_row(csv);
}

bool export_category(const Export *export, FILE *file, GError **error) {
    g_autoptr(Ledger) ledger = export_ledger(export, error);
    Reading reading = {export, ledger, .csv.file = file};
    export_put_header(&reading.csv, columns);
    return ledger && export_read(export, ledger, put_row, &reading, error);
}

bool has_category(const Export *export) {
    return store_has_task_type(export->store, export->study->id, "category");
}

static void learn(const Answer *answer, const Person *person, const TaskLabel *task, void *user) {
    Reading *reading = user;
    if (!person->finished || person->excluded || answer->file_excluded || reading->failure)
        return;
    LearningAnswer row;
    g_autoptr(json_t) form = read_answer(reading->export, answer, person, task, &row);
    if (form && !learning_add(reading->learning, &row, &reading->failure))
        g_prefix_error(&reading->failure, "the stored answers cannot be analysed together: ");
}

static json_t *list_phases(const Study *study) {
    json_t *phases = json_array();
    for (const Task *task = study->tasks; task < study->tasks + study->task_count; task++)
        if (task->labels)
            json_array_append_new(
                phases,
                json_pack("{s:s, s:I, s:b, s:[ss], s:O?}", "phase", json_text_at(task->settings, "name"),
                          "items", (json_int_t)task->items->len, "feedback", category_gives_feedback(task),
                          "labels", category_name(task, 0), category_name(task, 1), "conditions",
                          json_object_get(task->settings, "conditions")));
    return phases;
}

json_t *categories_report(const Export *export, GError **error) {
    g_autoptr(Ledger) ledger = export_ledger(export, error);
    g_autoptr(Learning) learning = learning_new();
    Reading reading = {export, ledger, .learning = learning};
    const bool read =
        ledger && (!has_category(export) || export_read(export, ledger, learn, &reading, error));
    if (reading.failure)
        g_propagate_error(read ? error : NULL, reading.failure);
    if (!read || reading.failure)
        return NULL;
    return json_pack("{s:f, s:o, s:o}", "criterion", LEARNING_CRITERION, "phases", list_phases(export->study),
                     "rules", learning_report(learning, LEARNING_CRITERION));
}
