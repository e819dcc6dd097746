/* The admin's routes: what has been collected, and what it shows. */
#include "http/memo.h"
#include "http/routes.h"
#include "rank/quality.h"
#include "results/categories.h"
#include "system/time_text.h"

#include "study/links.h"
#include "study/platform.h"
#include "study/settings.h"
#include "study/stopping.h"
#include "uncertainty/sampler_gain.h"

static json_t *describe_study(Store *store, const Study *study, Membership membership) {
    json_t *pools = json_object();
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        const Headcount count = store_headcount(store, (Cohort){study->id, pool});
        json_object_set_new(pools, pool_names[pool],
                            json_pack("{s:I, s:I, s:I}", "broken", (json_int_t)count.broken, "answers",
                                      (json_int_t)count.answers, "participants",
                                      (json_int_t)count.participants));
    }
    json_t *description =
        json_pack("{s:s, s:s, s:s, s:O?, s:O?, s:o}", "name", study->name, "title",
                  json_text_at(study->settings, "title"), "platform", platform_of(study->settings)->name,
                  "conditions", json_object_get(study->settings, "conditions"), "target",
                  settings_in(study->settings, "participants", "target"), "pools", pools);
    json_object_set_new(description, "role", json_string(membership_names[membership]));
    json_object_set_new(description, "state", json_string(study_state_names[stopping_state(study, store)]));
    json_object_update_new(description, links_describe(study, ""));
    return description;
}

bool studies_get(Request *request, GError **error) {
    g_autoptr(GArray) rows = store_list_studies(request->store);
    g_autoptr(json_t) studies = json_array();
    for (size_t i = 0; i < rows->len; i++) {
        const StudyRow *row = &g_array_index(rows, StudyRow, i);
        const Membership membership =
            store_membership(request->store, row->id, request->caller.actor.account);
        if (membership == MEMBER_NONE)
            continue;
        const Study *study = catalog_version(request->service->catalog, request->store, row->version, error);
        if (!study)
            return false;
        json_array_append_new(studies, describe_study(request->store, study, membership));
    }
    return reply_json(request, json_pack("{s:O}", "studies", studies));
}

static json_t *describe_finding(const Finding *finding) {
    json_t *entry =
        json_pack("{s:s, s:s, s:s, s:o}", "task", finding->task, "type", kind_names[finding->kind],
                  "condition", finding->condition, "agreement", json_measure(finding->agreement.majority));
    size_t used = 0;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        json_object_set_new(entry, role_names[role], json_integer((json_int_t)finding->used[role]));
        used += finding->used[role];
    }
    json_object_set_new(entry, "used", json_integer((json_int_t)used));
    json_object_set_new(entry, "adaptive", json_integer((json_int_t)finding->adaptive));
    if (finding->kind == KIND_PAIR)
        return entry;
    const Matrix *points = finding->fit.points;
    json_object_update_new(entry, json_pack("{s:o, s:o, s:o, s:o, s:b, s:s?}", "test_accuracy",
                                            json_measure(finding->test.accuracy), "validation_accuracy",
                                            json_measure(finding->validation.accuracy), "dims",
                                            points ? json_integer((json_int_t)points->cols) : json_null(),
                                            "loss", json_measure(points ? finding->fit.loss : NAN),
                                            "converged", finding->fit.converged, "note", finding->note));
    json_object_set_new(entry, "model", points ? json_string(finding->fit.model->name) : json_null());
    return entry;
}

static json_t *count_people(const Summary *summary) {
    const json_int_t kept =
        json_integer_value(settings_in(summary->progress, "grounds", ground_names[GROUND_KEPT]));
    return json_pack("{s:O, s:I}", "finished",
                     settings_in(summary->progress, "presence", presence_names[PRESENCE_FINISHED]),
                     "excluded", summary->attendees->len - kept);
}

static json_t *count_retired(const Study *study) {
    json_int_t retired = 0;
    for (uint32_t i = 0; i < study->items->len; i++)
        retired += study_has_retired(study, i);
    return json_integer(retired);
}

bool status_get(Request *request, GError **error) {
    g_auto(Scope) scope = {0};
    if (!read_scope(request, &scope, error))
        return false;
    if (scope.cohort.pool == POOL_SIMULATED) /* a rehearsal waits for the worker */
        live_hurry(request->service->live);
    const Results *live = scope.live ? scope.live : &(Results){.findings = &(GArray){0}};
    json_t *questions = json_array();
    for (size_t i = 0; i < live->findings->len; i++)
        json_array_append_new(questions, describe_finding(&g_array_index(live->findings, Finding, i)));

    const char *pool = pool_names[scope.cohort.pool];
    json_t *status = describe_study(request->store, scope.study, request->membership);
    json_object_update(status, json_object_get(json_object_get(status, "pools"), pool));
    json_object_update_new(
        status, json_pack("{s:s, s:I, s:f, s:I, s:I, s:{s:I, s:s?, s:s?}, s:o}", "pool", pool, "items",
                          (json_int_t)scope.study->items->len, "min_mean_rt_ms",
                          scope.study->rules.min_mean_rt_ms, "finished", (json_int_t)live->finished,
                          "excluded", (json_int_t)live->excluded, "fit", "answers", (json_int_t)live->answers,
                          "updated_at", scope.live ? time_text(live->made_at).text : NULL, "note", live->note,
                          "questions", questions));
    json_object_set_new(status, "withdrawn", count_retired(scope.study));
    json_object_set(status, "idle_minutes",
                    settings_in(scope.study->settings, "participants", "idle_minutes"));
    json_object_set_new(status, "max_failed_checks", json_integer(scope.study->rules.max_failed_checks));
    json_object_set_new(status, "screening",
                        json_integer(screening_tag(request->store, scope.study, scope.cohort.pool)));
    json_object_set_new(json_object_get(status, "fit"), "screening", json_integer(live->screening));
    const bool current = summary_is_current(scope.summary, request->store, scope.study, scope.cohort.pool);
    if (!current)
        monitor_hurry(request->service->monitor);
    /* A long fit must not hold back the counts of people. */
    if (current || (scope.summary && (json_int_t)live->answers != json_integer_at(status, "answers")))
        json_object_update_new(status, count_people(scope.summary));
    json_object_set_new(status, "summary",
                        json_pack("{s:I, s:b}", "serial",
                                  (json_int_t)(scope.summary ? scope.summary->serial : 0), "current",
                                  current));
    json_object_set_new(status, "forecasts", forecaster_list(request->service->forecaster, scope.cohort));
    json_object_set_new(status, "stopping", closing_describe(scope.study, request->store));
    json_t *tables = json_array();
    const Export export = {request->store, .study = scope.study, .pool = scope.cohort.pool};
    for (const ExportTable *table = export_tables; table->name; table++)
        if (table->starts_with && (!table->applies || table->applies(&export)))
            json_array_append_new(tables, json_string(table->name));
    json_object_set_new(status, "tables", tables);
    return reply_json(request, status);
}

static json_t *describe_item(const Study *study, uint32_t number) {
    const Item *item = study_item(study, number);
    return json_pack("{s:s, s:s, s:s?, s:o*}", "item", names_get(study->item_names, number), "id", item->id,
                     "url", item->url, "withdrawn", study_has_retired(study, number) ? json_true() : NULL);
}

bool items_get(Request *request, G_GNUC_UNUSED GError **error) {
    const Study *study = request->study;
    json_t *items = json_array();
    for (uint32_t i = 0; i < study->items->len; i++)
        json_array_append_new(items, describe_item(study, i));
    return reply_json(request, json_pack("{s:o}", "items", items));
}

bool links_get(Request *request, GError **error) {
    const Study *study = request->study;
    guint64 first = 1, count = 20;
    if (!read_count(request, "first", LINKS_MAX_FIRST, &first, error) ||
        !read_count(request, "count", LINKS_MAX_COUNT, &count, error))
        return false;
    json_t *links = links_single_use(study, "", first, count, error);
    return links && reply_json(request, json_pack("{s:o}", "links", links));
}

bool embedding_get(Request *request, GError **error) {
    g_auto(Scope) scope = {0};
    const Finding *finding;
    if (!read_scope(request, &scope, error) ||
        !results_choose(scope.live, EMBEDDED_KINDS, scope.narrowing, &finding, error))
        return false;
    const Matrix *points = finding && finding->fit.points ? finding->fit.points : &(Matrix){0};
    json_t *items = json_array();
    for (uint32_t i = 0; i < points->rows; i++) {
        if (isnan(matrix_row(points, i)[0]))
            continue;
        json_t *item = describe_item(scope.live->study, i), *at = json_array();
        for (size_t k = 0; k < points->cols; k++)
            json_array_append_new(at, json_measure(matrix_row(points, i)[k]));
        json_object_set_new(item, "at", at);
        json_array_append_new(items, item);
    }
    return reply_json(request, json_pack("{s:I, s:o}", "dims", (json_int_t)points->cols, "items", items));
}

bool quality_get(Request *request, GError **error) {
    g_auto(Scope) scope = {0};
    const Finding *finding;
    if (!read_scope(request, &scope, error) ||
        !results_choose(scope.live, RANKED_KINDS, scope.narrowing, &finding, error))
        return false;
    json_t *items = json_array();
    for (size_t i = 0; finding && i < finding->quality->len; i++) {
        const Quality *quality = &g_array_index(finding->quality, Quality, i);
        json_t *item = describe_item(scope.live->study, quality->item);
        json_object_update_new(item, quality_json(quality));
        json_array_append_new(items, item);
    }
    return reply_json(request, json_pack("{s:o}", "items", items));
}

static json_t *report_categories(const Scope *scope, Store *store, Catalog *catalog, GError **error) {
    return categories_report(
        &(Export){store, catalog, scope->study, scope->cohort.pool, .narrowing = scope->narrowing}, error);
}

bool categories_get(Request *request, GError **error) {
    return reply_memo(request, report_categories, error);
}

/* Made on request, since the worker has pools to keep fresh. */
static json_t *compare_samplers(const Scope *scope, Store *store, Catalog *catalog, GError **error) {
    const Finding *finding;
    if (!results_choose(scope->live, ALL_KINDS, scope->narrowing, &finding, error))
        return NULL;
    if (!finding)
        return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "there are no judgments yet"), NULL;
    g_autoptr(Ledger) ledger = ledger_open(store, catalog, scope->study->name, scope->cohort.pool, error);
    g_auto(Snapshot) snapshot = {0};
    if (!ledger || !snapshot_update(&snapshot, ledger, store, error))
        return NULL;
    const int question =
        judgments_question(snapshot.judgments, finding->kind, finding->task, finding->condition);
    const size_t dims = finding->fit.points ? finding->fit.points->cols : 1;
    SamplerGain gain;
    if (!sampler_gain_measure(snapshot.judgments, question, dims, &gain, error))
        return NULL;
    json_t *reply = sampler_gain_json(&gain);
    json_object_set_new(reply, "dims", json_integer((json_int_t)dims));
    return reply;
}

bool samplers_get(Request *request, GError **error) {
    return reply_memo(request, compare_samplers, error);
}

enum { MOST_ANSWERS_AFRESH = 100000, LIVE_PATIENCE_MINUTES = 10, LIVE_POLL_US = 10000 };

/* A small ranking is made afresh, so that it has the very latest answers. */
static bool live_will_do(Store *store, const Scope *scope, unsigned kinds) {
    const Results *live = scope->live;
    if (!live || live->screening != screening_tag(store, scope->study, scope->cohort.pool) ||
        live->revision != store_find_study(store, scope->study->name).revision)
        return false;
    return kinds == EMBEDDED_KINDS || (!live->note && live->answers > MOST_ANSWERS_AFRESH);
}

/* Making results afresh holds all the answers in memory, so a large study waits for the live ones, which are
 * being made from the same answers. */
static bool await_live(Request *request, Scope *scope, unsigned kinds, GError **error) {
    const int64_t deadline = g_get_monotonic_time() + LIVE_PATIENCE_MINUTES * G_TIME_SPAN_MINUTE;
    while (!live_will_do(request->store, scope, kinds) && !(scope->live && scope->live->note) &&
           store_headcount(request->store, scope->cohort).answers > MOST_ANSWERS_AFRESH) {
        if (live_is_halted(request->service->live) || g_get_monotonic_time() > deadline)
            return tercet_fail(error, TERCET_ERROR_CONFLICT, "the live results are catching up; try again");
        g_usleep(LIVE_POLL_US);
        results_unref(scope->live);
        scope->live = live_results(request->service->live, scope->cohort);
        /* The rules may have been edited meanwhile. */
        if (!(scope->study =
                  catalog_find(request->service->catalog, request->store, scope->study->name, error)))
            return false;
    }
    return true;
}

bool export_get(Request *request, GError **error) {
    g_auto(Scope) scope = {0};
    const ExportTable *table = export_find(request->captures[1], error);
    if (!table || !read_scope(request, &scope, error) ||
        (table->kinds && !await_live(request, &scope, table->kinds, error)))
        return false;
    const Export export = {
        request->store,  request->service->catalog,
        scope.study,     scope.cohort.pool,
        scope.narrowing, .results = live_will_do(request->store, &scope, table->kinds) ? scope.live : NULL};
    const bool real = scope.cohort.pool == POOL_REAL;
    g_autofree char *name = g_strconcat(scope.study->name, "-", real ? "" : pool_names[scope.cohort.pool],
                                        real ? "" : "-", table->name, ".", table->extension, NULL);
    return reply_download(request, table->write, &export, name, error);
}

typedef struct {
    int64_t study;
    bool more;
} Removal;

static void remove_some(Store *store, void *user) {
    Removal *removal = user;
    removal->more = store_remove_some(store, (Cohort){removal->study, POOL_SIMULATED});
}

bool simulated_delete(Request *request, GError **error) {
    const Study *study = request->study;
    for (Removal removal = {study->id, true}; removal.more;)
        if (!lane_call(request->service->lanes[LANE_WRITE], remove_some, &removal, error))
            return false;
    return reply_json(request, json_pack("{s:b}", "removed", true));
}
