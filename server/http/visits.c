/* The participants' routes. */
#include "http/access.h"
#include "http/routes.h"
#include "store/setup.h"
#include "study/captcha.h"
#include "study/page.h"
#include "study/responses.h"
#include "study/settings.h"
#include "study/steering.h"

static void append_number(GString *text, const char *before, uint32_t number) {
    char digits[11] = "", *first = digits + 10;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    g_string_append(text, before);
    g_string_append(text, first);
}

static void append_item(GString *text, const char *before, const Study *study, uint32_t item) {
    if (item == NO_ITEM)
        return;
    const GString *member = study_item(study, item)->member;
    g_string_append(text, before);
    g_string_append_len(text, member->str, (gssize)member->len);
}

static void append_trial(GString *text, const Study *study, const Trial *trial) {
    const TaskType *type = study->tasks[trial->task].type;
    g_string_append(text, ",\"task\":\"");
    g_string_append(text, type->name);
    g_string_append_c(text, '"');
    append_item(text, type->options == 3 ? ",\"middle\":" : ",\"head\":", study, trial->head);
    append_item(text, ",\"left\":", study, trial->left);
    append_item(text, ",\"right\":", study, trial->right);
    if (trial->instructed)
        g_string_append_printf(text, ",\"instruct\":\"%s\"", choice_names[trial->expected]);
    g_string_append_c(text, '}');
}

/* Takes the object over. */
static void append_members(GString *text, json_t *object) {
    g_autofree char *members = json_dumps(object, JSON_COMPACT | JSON_EMBED);
    g_string_append(g_string_append_c(text, ','), members);
    json_decref(object);
}

/* Written by hand from parts that Jansson has escaped: as a tree it would cost more than storing the answer.
 * `more` holds further members, or is NULL. */
static bool reply_visit(Request *request, Visit *visit, json_t *more, GError **error) {
    if (!steering_settle(live_board(request->service->live), visit, error)) {
        json_decref(more);
        return false;
    }
    const Progress *progress = &visit->participant->progress;
    const bool done = visit->participant->outcome != OUTCOME_NONE;
    GString *text = g_string_sized_new(4000);
    append_number(text, "{\"answered\":", progress->answered);
    g_string_append(text, done ? ",\"done\":true,\"trials\":[" : ",\"done\":false,\"trials\":[");
    for (uint32_t n = progress->next_trial; n < progress->next_trial + TRIALS_AHEAD; n++) {
        const Trial *trial = visit_pending(visit, n);
        if (!trial)
            continue;
        append_number(text, n == progress->next_trial ? "{\"n\":" : ",{\"n\":", n);
        append_trial(text, visit->study, trial);
    }
    g_string_append_c(text, ']');
    if (done)
        append_members(text, json_pack("{s:o}", "exit", visit_exit(visit)));
    if (visit_needs_consent(visit))
        append_members(text, json_pack("{s:o}", "consent", page_html(visit->study->settings, "consent")));
    if (more)
        append_members(text, more);
    return reply_generated(request, MHD_HTTP_OK, "application/json", g_string_append_c(text, '}'));
}

static Visit visit_for(const Request *request) {
    return (Visit){.catalog = request->service->catalog, .store = request->store};
}

/* Whoever has a place can finish in any state. A closed study turns the others away as a full one does. */
static bool is_shut_to(Store *store, const Study *study, const Entry *entry, StudyState state) {
    if (entry->pool != POOL_REAL || state == STUDY_OPEN || state == STUDY_CLOSED)
        return false;
    if (entry->state != ENTRY_READY)
        return state == STUDY_DRAFT;
    g_autofree Participant *known =
        store_participant_named(store, (Cohort){study->id, POOL_REAL}, entry->name);
    return !known || known->outcome == OUTCOME_FULL;
}

/* What must happen before this visitor can be enrolled, or NULL. */
static json_t *obstacle(const Request *request, const Study *study, const Entry *entry) {
    const StudyState state = store_study_state(request->store, study->id);
    if (is_shut_to(request->store, study, entry, state))
        return json_pack("{s:s, s:s}", "needs", "opening", "state", study_state_names[state]);
    if (entry->state == ENTRY_NEEDS_ID)
        return json_pack("{s:s}", "needs", "id");
    if (entry->state == ENTRY_ONLY_LOOKING)
        return json_pack("{s:s, s:{s:o}}", "needs", "acceptance", "study", "instructions",
                         page_html(study->settings, "instructions"));
    const CaptchaProvider *captcha = entry->pool == POOL_REAL ? captcha_provider(study->settings) : NULL;
    if (!captcha || store_find_participant(request->store, (Cohort){study->id, POOL_REAL}, entry->name) ||
        secret_equal(json_text_at(request->body, "pass"), captcha_pass(study, entry->name).text))
        return NULL;
    return json_pack("{s:s, s:{s:s, s:O, s:s}}", "needs", "captcha", "captcha", "provider", captcha->name,
                     "site_key", settings_in(study->settings, "captcha", "site_key"), "script",
                     captcha->script_url);
}

bool enrol_post(Request *request, GError **error) {
    const Study *study = request_study(request, error);
    const bool simulated = json_is_true(json_object_get(request->body, "simulated"));
    g_auto(Entry) entry = {0};
    if (!study || (simulated && !access_require(request, ACCESS_OWNER, error)) ||
        !entry_read(&entry, study, request->body, simulated, error))
        return false;
    json_t *needed = obstacle(request, study, &entry);
    if (needed)
        return reply_json(request, needed);
    const Cohort cohort = {study->id, entry.pool};
    if (entry.pool == POOL_REAL && !store_find_participant(request->store, cohort, entry.name) &&
        !gate_enrol(request->service->gate, request->connection, error))
        return false;

    g_auto(Visit) visit = visit_for(request);
    if (!visit_enrol(&visit, study, &entry, error))
        return false;
    g_autofree char *token = visit_token(&visit);
    return reply_visit(request, &visit,
                       json_pack("{s:s, s:s, s:I, s:b, s:o}", "token", token, "participant", entry.name,
                                 "total", (json_int_t)visit.participant->total, "preview",
                                 entry.pool == POOL_PREVIEW, "study",
                                 page_describe(visit.study, visit.participant)),
                       error);
}

bool captcha_post(Request *request, GError **error) {
    const Study *study = request_study(request, error);
    g_auto(Entry) entry = {0};
    if (!study || !entry_read(&entry, study, request->body, false, error))
        return false;
    const char *response = json_text_at(request->body, "response");
    if (!response || !*response || entry.state != ENTRY_READY)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "send the link's \"params\" and the widget's \"response\"");
    return captcha_verify(study->settings, response, error) &&
           reply_json(request, json_pack("{s:s}", "pass", captcha_pass(study, entry.name).text));
}

bool consent_post(Request *request, GError **error) {
    g_auto(Visit) visit = visit_for(request);
    if (!visit_open(&visit, request_bearer(request), error))
        return false;
    const json_t *agree = json_object_get(request->body, "agree");
    if (!json_is_boolean(agree))
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"agree\" must be true or false");
    visit_consent(&visit, json_is_true(agree));
    return reply_visit(request, &visit, NULL, error);
}

bool answers_post(Request *request, GError **error) {
    g_auto(Visit) visit = visit_for(request);
    g_autoptr(json_t) feedback = NULL;
    return visit_open(&visit, request_bearer(request), error) &&
           responses_take(&visit, json_object_get(request->body, "answers"), &feedback, error) &&
           reply_visit(request, &visit, feedback ? json_pack("{s:O}", "feedback", feedback) : NULL, error);
}

bool exit_post(Request *request, GError **error) {
    g_auto(Visit) visit = visit_for(request);
    if (!visit_open(&visit, request_bearer(request), error))
        return false;
    if (!json_is_true(json_object_get(visit.study->settings, "early_exit")))
        return tercet_fail(error, TERCET_ERROR_CONFLICT, "this study has no early exit; just close the page");
    visit_end(&visit, OUTCOME_LEFT_EARLY);
    return reply_visit(request, &visit, NULL, error);
}
