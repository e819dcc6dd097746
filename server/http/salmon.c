/* SALMON's routes, under /salmon/{study}/ and, for one study, at the root. */
#include "http/routes.h"
#include "results/export_layouts.h"
#include "study/client.h"
#include "study/targets.h"

static bool api_is(const Study *study, const char *setting) {
    return g_strcmp0(json_text_at(study->settings, "salmon_api"), setting) == 0;
}

/* The one that asks for the root, or else the only one that has these routes at all. */
static const Study *root_study(const Request *request, GError **error) {
    g_autoptr(GArray) rows = store_list_studies(request->store);
    const Study *found[2] = {0};
    size_t counts[2] = {0};
    for (size_t i = 0; i < rows->len; i++) {
        const Study *study = catalog_version(request->service->catalog, request->store,
                                             g_array_index(rows, StudyRow, i).version, NULL);
        if (!study || api_is(study, "off"))
            continue;
        found[api_is(study, "root")] = study;
        counts[api_is(study, "root")]++;
    }
    const bool asked = counts[1] > 0;
    if (counts[asked] == 1)
        return found[asked];
    tercet_fail(
        error, TERCET_ERROR_NOT_FOUND, "%s",
        counts[asked]
            ? "several studies have SALMON's routes; use /salmon/NAME/, or give just one \"salmon_api: root\""
            : "no study has \"salmon_api: on\"");
    return NULL;
}

const char *salmon_root_name(const Request *request, GError **error) {
    const Study *study = root_study(request, error);
    return study ? study->name : NULL;
}

static const Study *salmon_study(const Request *request, GError **error) {
    const Study *study = request->captures[0] ? request_study(request, error) : root_study(request, error);
    if (!study || !api_is(study, "off"))
        return study;
    tercet_fail(error, TERCET_ERROR_NOT_FOUND, "this study does not have \"salmon_api: on\"");
    return NULL;
}

bool salmon_query_get(Request *request, GError **error) {
    const Study *study = salmon_study(request, error);
    const char *sampler = request_query(request, "sampler");
    return study && reply_json(request, client_query(live_board(request->service->live), request->store,
                                                     study, sampler && *sampler ? sampler : NULL,
                                                     request_query(request, "puid")));
}

bool salmon_answer_post(Request *request, GError **error) {
    const Study *study = salmon_study(request, error);
    if (!study)
        return false;
    g_autofree char *name = client_name(request->body);
    if (!store_find_participant(request->store, (Cohort){study->id, POOL_REAL}, name) &&
        !gate_enrol(request->service->gate, request->connection, error))
        return false;
    g_autoptr(GError) refusal = NULL;
    if (client_answer(request->store, study, request->body, &refusal))
        return reply_json(request, json_pack("{s:b}", "success", true));
    /* As SALMON's framework words it. */
    reply_json(request, json_pack("{s:s, s:s}", "detail", refusal->message, "error", refusal->message));
    request->status = 422;
    return true;
}

bool salmon_config_get(Request *request, GError **error) {
    const Study *study = salmon_study(request, error);
    return study && reply_json(request, client_config(study));
}

bool salmon_meta_get(Request *request, GError **error) {
    const Study *study = salmon_study(request, error);
    if (!study)
        return false;
    const Headcount count = store_headcount(request->store, (Cohort){study->id, POOL_REAL});
    return reply_json(request, json_pack("{s:I, s:I}", "responses", (json_int_t)count.answers, "participants",
                                         (json_int_t)count.participants));
}

static bool reply_table(Request *request, TableWriter *write, const char *name, GError **error) {
    const Study *study = salmon_study(request, error);
    if (!study)
        return false;
    g_autoptr(Results) live = live_results(request->service->live, (Cohort){study->id, POOL_REAL});
    const Export export = {request->store,
                           request->service->catalog,
                           study,
                           POOL_REAL,
                           {json_text_at(targets_task(study)->settings, "name"), ""},
                           .results = live};
    return reply_download(request, write, &export, name, error);
}

bool salmon_responses_get(Request *request, GError **error) {
    const char *as_json = request_query(request, "json"); /* SALMON's framework has six ways to say no */
    if (as_json && g_regex_match_simple("^(0|f|false|n|no|off)$", as_json, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return reply_table(request, export_salmon, "responses.csv", error);
    return reply_table(request, export_salmon_json, "responses.json", error);
}

bool salmon_embeddings_get(Request *request, GError **error) {
    return reply_table(request, export_salmon_embedding, "embeddings.csv", error);
}
