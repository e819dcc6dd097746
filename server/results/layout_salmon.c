/* SALMON's responses, as CSV and as JSON, and its embeddings. */
#include "results/export_layouts.h"
#include "results/layout.h"
#include "study/client.h"
#include "study/targets.h"

static const char *const columns[] = {
    "head",
    "left",
    "right",
    "winner",
    "sampler",
    "score",
    "puid",
    "response_time",
    "network_latency",
    "time_received",
    "loser",
    "left_html",
    "right_html",
    "head_html",
    "winner_html",
    "loser_html",
    "left_filename",
    "right_filename",
    "head_filename",
    "winner_filename",
    "loser_filename",
    "time_received_since_start",
    "datetime_received",
    "start_time",
    "puid_num_responses",
    "num_responses",
    NULL,
};

typedef struct {
    bool as_json;
    CsvWriter *csv;
    const char *const *column; /* the next to be written */
    uint32_t *counts;          /* for each participant */
    GPtrArray *html, *names;   /* for each item, as spell gives them */
} Salmon;

static json_t *html_of(const Study *study, uint32_t item) {
    const char *name = names_get(study->item_names, item);
    g_autofree char *address = g_strconcat("/static/targets/", name, NULL);
    return study_item(study, item)->file ? targets_element(study_item(study, item)->file, address)
                                         : json_string(name);
}

/* Takes the string over. */
static char *spell(const Salmon *salmon, json_t *given) {
    g_autoptr(json_t) string = given;
    return salmon->as_json ? json_dumps(string, JSON_ENCODE_ANY) : g_strdup(json_string_value(string));
}

static void start(Layout *layout) {
    Salmon *salmon = layout->user;
    salmon->csv = &layout->csv;
    salmon->counts = g_new0(uint32_t, layout->people);
    for (uint32_t item = 0; item < layout->study->items->len; item++) {
        g_ptr_array_add(salmon->html, spell(salmon, html_of(layout->study, item)));
        g_ptr_array_add(salmon->names,
                        spell(salmon, json_string(names_get(layout->study->item_names, item))));
    }
    if (salmon->as_json)
        fputc('[', layout->csv.file);
    else
        export_put_header(&layout->csv, columns);
}

/* A row of JSON is written piece by piece, since building an object for each takes several times as long. */
static void put_key(Salmon *salmon) {
    FILE *file = salmon->csv->file;
    putc_unlocked(salmon->column == columns ? '{' : ',', file);
    putc_unlocked('"', file);
    fputs_unlocked(*salmon->column++, file);
    fputs_unlocked("\":", file);
    salmon->csv->mid_row = false;
}

static void put_spelt(Salmon *salmon, const char *spelt) {
    if (!salmon->as_json) {
        csv_put_text(salmon->csv, spelt);
        return;
    }
    put_key(salmon);
    fputs_unlocked(spelt ? spelt : "null", salmon->csv->file);
}

static void put_text(Salmon *salmon, const char *text) {
    g_autofree char *spelt = salmon->as_json && text ? spell(salmon, json_string(text)) : NULL;
    put_spelt(salmon, salmon->as_json ? spelt : text);
}

static void put_number(Salmon *salmon, double number) {
    if (!isfinite(number)) {
        put_spelt(salmon, NULL);
        return;
    }
    if (salmon->as_json)
        put_key(salmon);
    csv_put_number(salmon->csv, number);
}

static double said_or(const json_t *said, const char *key, double fallback) {
    const json_t *value = json_object_get(said, key);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

static double seconds(int64_t at, int64_t since) {
    return at ? (double)(at - since) / 1000 : NAN;
}

static void put(Layout *layout, const LayoutRow *row) {
    Salmon *salmon = layout->user;
    const Answer *answer = row->answer;
    g_autoptr(json_t) said = answer->form ? json_loads(answer->form, 0, NULL) : NULL; /* by a client */
    if (salmon->as_json)
        fputs(layout->written ? ",\n" : "\n", layout->csv.file);
    salmon->column = columns;
    put_number(salmon, layout->index[answer->head]);
    put_number(salmon, layout->index[row->left]);
    put_number(salmon, layout->index[row->right]);
    put_number(salmon, layout->index[row->judgment.winner]);
    put_text(salmon, said                                  ? json_text_at(said, "sampler")
                     : answer->sampler == SAMPLER_ADAPTIVE ? "adaptive"
                                                           : client_sampler_name(answer->role));
    put_number(salmon, said_or(said, "score", said ? 0 : -9999));
    put_text(salmon, row->person->name);
    put_number(salmon, isnan(answer->rt_ms) ? -1 : round(answer->rt_ms * 1000) / 1e6);
    put_number(salmon, said_or(said, "network_latency", -1));
    put_number(salmon, seconds(answer->answered_at, 0));
    put_number(salmon, layout->index[row->judgment.loser]);
    const uint32_t shown[] = {row->left, row->right, answer->head, row->judgment.winner, row->judgment.loser};
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        put_spelt(salmon, salmon->html->pdata[shown[i]]);
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        put_spelt(salmon, salmon->names->pdata[shown[i]]);
    put_number(salmon, seconds(answer->answered_at, layout->first_answer_at));
    put_text(salmon, layout_time(answer->answered_at, 'T').text);
    put_number(salmon, seconds(layout->first_answer_at, 0));
    put_number(salmon, ++salmon->counts[row->person->index]);
    put_number(salmon, (double)layout->written + 1);
    if (salmon->as_json)
        fputc('}', layout->csv.file);
    else
        csv_end_row(&layout->csv);
}

static bool write_responses(const Export *export, bool as_json, FILE *file, GError **error) {
    g_autoptr(GPtrArray) html = g_ptr_array_new_with_free_func(g_free),
                         names = g_ptr_array_new_with_free_func(g_free);
    Salmon salmon = {as_json, .html = html, .names = names};
    const bool ok = layout_write(&(Layout){"SALMON", 1U << KIND_TRIPLET, start, put, .user = &salmon}, export,
                                 file, error);
    if (ok && as_json)
        fputs("\n]\n", file);
    g_free(salmon.counts);
    return ok;
}

bool export_salmon(const Export *export, FILE *file, GError **error) {
    return write_responses(export, false, file, error);
}

bool export_salmon_json(const Export *export, FILE *file, GError **error) {
    return write_responses(export, true, file, error);
}

bool export_salmon_embedding(const Export *export, FILE *file, GError **error) {
    g_autoptr(Results) results = export_results(export, EMBEDDED_KINDS, error);
    const Finding *finding;
    if (!results || !results_choose(results, 1U << KIND_TRIPLET, export->narrowing, &finding, error))
        return false;
    if (!finding || !finding->fit.points)
        return tercet_fail(error, TERCET_ERROR_CONFLICT, "there is no embedding yet");
    const Matrix *points = finding->fit.points;
    CsvWriter csv = {.file = file};
    csv_put_text(&csv, "target_html");
    csv_put_text(&csv, "target_id");
    csv_put_text(&csv, "alg");
    for (size_t k = 0; k < points->cols; k++)
        csv_put_integer(&csv, (int64_t)k);
    csv_end_row(&csv);
    g_autoptr(GArray) order = layout_order(results->study);
    for (size_t i = 0; i < order->len; i++) {
        const uint32_t item = g_array_index(order, uint32_t, i);
        g_autoptr(json_t) html = html_of(results->study, item);
        csv_put_json(&csv, html);
        csv_put_integer(&csv, (int64_t)i);
        csv_put_text(&csv, finding->fit.model->name);
        for (size_t k = 0; k < points->cols; k++)
            csv_put_number(&csv, item < points->rows ? matrix_row(points, item)[k] : NAN);
        csv_end_row(&csv);
    }
    return true;
}
