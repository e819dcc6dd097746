#include "results/export_forms.h"

#include "system/time_text.h"

/* A table with a column for each question or feature that any answer has. */
typedef struct {
    const Export *export;
    const Ledger *ledger;
    const TaskType *type;
    Names *columns;
    CsvWriter csv;
} FormTable;

static json_t *form_of(const FormTable *table, const Answer *answer, const TaskLabel *task) {
    const bool wanted = task->type == table->type && answer->form &&
                        narrowing_takes(table->export->narrowing, task->name, answer->condition);
    return wanted ? json_loads(answer->form, 0, NULL) : NULL;
}

static void gather_columns(const Answer *answer, G_GNUC_UNUSED const Person *person, const TaskLabel *task,
                           void *user) {
    const FormTable *table = user;
    g_autoptr(json_t) form = form_of(table, answer, task);
    for (void *at = json_object_iter(form); at; at = json_object_iter_next(form, at))
        names_add(table->columns, json_object_iter_key(at));
}

static void put_form(const Answer *answer, const Person *person, const TaskLabel *task, void *user) {
    FormTable *table = user;
    g_autoptr(json_t) form = form_of(table, answer, task);
    if (!form)
        return;
    CsvWriter *csv = &table->csv;
    csv_put_text(csv, person->name);
    csv_put_text(csv, task->name);
    csv_put_text(csv, answer->condition);
    csv_put_flag(csv, person->excluded);
    const bool of_item = answer->head != NO_ITEM;
    if (of_item)
        csv_put_text(csv, names_get(export_items(table->export, table->ledger), answer->head));
    json_int_t total = 0;
    for (uint32_t i = 0; i < names_count(table->columns); i++) {
        const json_t *value = json_object_get(form, names_get(table->columns, i));
        csv_put_json(csv, value);
        total += of_item ? json_integer_value(value) : 0;
    }
    if (of_item)
        csv_put_integer(csv, total);
    csv_end_row(csv);
}

static bool write_forms(const Export *export, const char *type, FILE *file, GError **error) {
    g_autoptr(Ledger) ledger = export_ledger(export, error);
    g_autoptr(Names) columns = names_new();
    FormTable table = {export, ledger, task_type_find(type), columns, {.file = file}};
    if (!ledger || !export_read(export, ledger, gather_columns, &table, error))
        return false;
    const bool of_item = task_type_items(table.type) > 0;
    for (const char *const *name = (const char *[]){"participant", "task_name", "condition", "excluded",
                                                    of_item ? "item" : NULL, NULL};
         *name; name++)
        csv_put_text(&table.csv, *name);
    for (uint32_t i = 0; i < names_count(columns); i++)
        csv_put_text(&table.csv, names_get(columns, i));
    if (of_item)
        csv_put_text(&table.csv, "total");
    csv_end_row(&table.csv);
    return export_read(export, ledger, put_form, &table, error);
}

bool export_survey(const Export *export, FILE *file, GError **error) {
    return write_forms(export, "survey", file, error);
}

bool export_checklist(const Export *export, FILE *file, GError **error) {
    return write_forms(export, "checklist", file, error);
}

bool has_survey(const Export *export) {
    return store_has_task_type(export->store, export->study->id, "survey");
}

bool has_checklist(const Export *export) {
    return store_has_task_type(export->store, export->study->id, "checklist");
}

typedef struct {
    const Export *export;
    CsvWriter csv;
} ConsentTable;

static void put_consent(const Participant *participant, void *user) {
    ConsentTable *table = user;
    if (!participant->consented_at && participant->outcome != OUTCOME_NO_CONSENT)
        return;
    const Study *version =
        catalog_version(table->export->catalog, table->export->store, participant->version, NULL);
    csv_put_text(&table->csv, participant->name);
    csv_put_flag(&table->csv, participant->consented_at);
    csv_put_text(
        &table->csv,
        time_text(participant->consented_at ? participant->consented_at : participant->ended_at).text);
    csv_put_text(&table->csv, version ? json_text_at(version->settings, "consent") : NULL);
    csv_end_row(&table->csv);
}

bool export_consent(const Export *export, FILE *file, GError **error) {
    ConsentTable table = {export, {.file = file}};
    export_put_header(&table.csv, (const char *[]){"participant", "agreed", "at", "text", NULL});
    store_each_participant(export->store, (Cohort){export->study->id, export->pool}, put_consent, &table);
    return store_check(export->store, error);
}

bool has_consent(const Export *export) {
    return export->study->asks_consent ||
           store_has_consents(export->store, (Cohort){export->study->id, export->pool});
}
