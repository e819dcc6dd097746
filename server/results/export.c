#include "results/export.h"

#include "base/spelling.h"

#include "io/item_table.h"
#include "rank/quality.h"
#include "results/categories.h"
#include "results/export_forms.h"
#include "results/export_layouts.h"
#include "results/participant_row.h"
#include "system/time_text.h"

void export_put_header(CsvWriter *csv, const char *const *columns) {
    for (; *columns; columns++)
        csv_put_text(csv, *columns);
    csv_end_row(csv);
}

Ledger *export_ledger(const Export *export, GError **error) {
    return ledger_open(export->store, export->catalog, export->study->name, export->pool, error);
}

bool export_read(const Export *export, const Ledger *ledger, EntryVisitor visit, void *user, GError **error) {
    return export->roster ? roster_read(export->roster, visit, user, error)
                          : ledger_read(ledger, export->store, 0, visit, user, error);
}

const Names *export_items(const Export *export, const Ledger *ledger) {
    return export->roster ? export->roster->items : ledger->study->item_names;
}

typedef struct {
    const Export *export;
    const Names *items;
    CsvWriter csv;
} Writing;

static void put_item(Writing *writing, uint32_t item) {
    csv_put_text(&writing->csv, item == NO_ITEM ? NULL : names_get(writing->items, item));
}

static const char *const response_columns[] = {
    "participant", "n",         "task",    "head",        "left",           "right",
    "winner",      "loser",     "rt_ms",   "role",        "excluded",       "task_name",
    "condition",   "sampler",   "choice",  "answered_at", "pool",           "middle",
    "correct",     "hidden_ms", "ignored", "input",       "viewport_width", "viewport_height",
    NULL,
};

static void put_circumstances(CsvWriter *csv, const Circumstances *how) {
    csv_put_number(csv, how->known ? how->hidden_ms : NAN);
    csv_put_number(csv, how->known ? (double)how->ignored : NAN);
    csv_put_text(csv, how->input);
    csv_put_number(csv, how->width ? (double)how->width : NAN);
    csv_put_number(csv, how->height ? (double)how->height : NAN);
}

static void put_response(const Answer *answer, const Person *person, const TaskLabel *task, void *user) {
    Writing *writing = user;
    CsvWriter *csv = &writing->csv;
    if (!narrowing_takes(writing->export->narrowing, task->name, answer->condition))
        return;
    csv_put_text(csv, person->name);
    csv_put_integer(csv, answer->n);
    csv_put_text(csv, task->type->name);
    const bool has_middle = task->type->options == 3;
    const Judgment row = answer_judges(answer)
                             ? answer_judgment(task->type, answer)
                             : (Judgment){has_middle ? NO_ITEM : answer->head, NO_ITEM, .loser = NO_ITEM};
    put_item(writing, row.head);
    put_item(writing, answer->sides_known ? answer->left : NO_ITEM);
    put_item(writing, answer->sides_known ? answer->right : NO_ITEM);
    put_item(writing, row.winner);
    put_item(writing, row.loser);
    csv_put_number(csv, answer->rt_ms);
    csv_put_text(csv, role_names[answer->role]);
    csv_put_flag(csv, person->excluded || answer->file_excluded);
    csv_put_text(csv, task->name);
    csv_put_text(csv, answer->condition);
    csv_put_text(csv, sampler_names[answer->sampler]);
    csv_put_text(csv, answer->sides_known ? choice_names[answer->choice] : NULL);
    if (!writing->export->roster)
        csv_put_text(csv, time_text(answer->answered_at).text);
    csv_put_text(csv, pool_names[writing->export->pool]);
    put_item(writing, has_middle && answer->sides_known ? answer->head : NO_ITEM);
    csv_put_json(csv, answer->scored ? json_boolean(answer->correct) : NULL);
    put_circumstances(csv, &answer->how);
    if (writing->export->roster)
        csv_put_text(csv, answer->form);
    csv_end_row(csv);
}

static bool write_responses(const Export *export, FILE *file, GError **error) {
    g_autoptr(Ledger) ledger = export_ledger(export, error);
    if (!ledger)
        return false;
    Writing writing = {export, export_items(export, ledger), {.file = file}};
    for (const char *const *column = response_columns; *column; column++)
        if (!export->roster || !g_str_equal(*column, "answered_at"))
            csv_put_text(&writing.csv, *column);
    if (export->roster)
        csv_put_text(&writing.csv, "form");
    csv_end_row(&writing.csv);
    return export_read(export, ledger, put_response, &writing, error);
}

static void put_participant(const Participant *participant, void *user) {
    Writing *writing = user;
    g_autoptr(json_t) cells = participant_cells(writing->export->study, participant);
    for (size_t i = 0; i < json_array_size(cells); i++)
        csv_put_json(&writing->csv, json_array_get(cells, i));
    csv_end_row(&writing->csv);
}

static bool write_participants(const Export *export, FILE *file, GError **error) {
    Writing writing = {export, .csv.file = file};
    export_put_header(&writing.csv, participant_columns);
    store_each_participant(export->store, (Cohort){export->study->id, export->pool}, put_participant,
                           &writing);
    return store_check(export->store, error);
}

Results *export_results(const Export *export, unsigned kinds, GError **error) {
    if (export->results)
        return results_ref(export->results);
    g_autoptr(Ledger) ledger = export_ledger(export, error);
    g_auto(Snapshot) snapshot = {0};
    return ledger ? results_compute(ledger, &snapshot, export->store, kinds, NULL, error) : NULL;
}

static bool write_embedding(const Export *export, FILE *file, GError **error) {
    g_autoptr(Results) results = export_results(export, EMBEDDED_KINDS, error);
    const Finding *finding;
    if (!results || !results_choose(results, EMBEDDED_KINDS, export->narrowing, &finding, error))
        return false;
    if (results->note)
        return tercet_fail(error, TERCET_ERROR_CONFLICT, "%s", results->note);
    if (finding && finding->fit.points) {
        embedding_write(file, results->study->item_names, finding->fit.points);
        return true;
    }
    g_autoptr(Names) none = names_new();
    embedding_write(
        file, none,
        &(Matrix){.cols = MAX(1, json_integer_at(json_object_get(results->study->settings, "fit"), "dims"))});
    return true;
}

static bool write_quality(const Export *export, FILE *file, GError **error) {
    g_autoptr(Results) results = export_results(export, RANKED_KINDS, error);
    const Finding *finding;
    if (!results || !results_choose(results, RANKED_KINDS, export->narrowing, &finding, error))
        return false;
    quality_write(file, results->study->item_names, finding ? finding->quality : &(GArray){0});
    return true;
}

const ExportTable export_tables[] = {
    {"responses", "csv", "participant,n,task,", .write = write_responses},
    {"participants", "csv", "participant,status,", .write = write_participants},
    {"embedding", "csv", "item,dim1", write_embedding, .kinds = EMBEDDED_KINDS},
    {"quality", "csv", "item,shown,", write_quality, .kinds = RANKED_KINDS},
    {"survey", "csv", "participant,task_name,", export_survey, .applies = has_survey},
    {"checklist", "csv", "participant,task_name,", export_checklist, .applies = has_checklist},
    {"category", "csv", "participant,task_name,", export_category, .applies = has_category},
    {"consent", "csv", "participant,agreed,", export_consent, .applies = has_consent},
    {"salmon", "csv", .write = export_salmon},
    {"salmon", "json", .write = export_salmon_json},
    {"next", "csv", .write = export_next},
    {"triplettools", "csv", .write = export_triplettools},
    {"cblearn", "npy", .write = export_array},
    {"cblearn-items", "csv", .write = export_array_items},
    {0},
};

const ExportTable *export_find(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const ExportTable *table = export_tables; table->name; table++) {
        g_autofree char *file = g_strconcat(table->name, ".", table->extension, NULL);
        if (g_ascii_strcasecmp(name, table->name) == 0 || g_ascii_strcasecmp(name, file) == 0)
            return table;
        g_ptr_array_add(names, (void *)table->name);
    }
    g_autofree char *advice = spelling_advice(name, names);
    tercet_fail(error, TERCET_ERROR_NOT_FOUND, "there is no table called \"%s\"; %s", name, advice);
    return NULL;
}
