#include "rehearsal/crowd.h"

#include "rehearsal/rehearsal.h"

enum { MAX_AT_ONCE = 256, PAUSE_MS = 250, MAX_REFUSALS = 120 };
enum { PACED_AT_ONCE = 10, PACED_WAVES = 10, PACED_GROWTH_ONE_IN = 20, PACED_REPLIES = 50 };

/* One connection, on which people take the study one after another. */
typedef struct {
    ApiCall call;
    Person *person;
    char *token;
    json_t *tasks, *trial; /* the first of those that were answered last */
    int refusals;          /* in a row */
    gint64 send_at;        /* on the monotonic clock; 0 while there is nothing to send */
} Seat;

typedef struct {
    const char *study;
    const Script *script;
    Person *people;
    size_t count, enrolled, finished, replies;
} Crowd;

static void seat_clear(void *data) {
    Seat *seat = data;
    api_call_clear(&seat->call);
    g_free(seat->token);
    json_decref(seat->tasks);
    json_decref(seat->trial);
}

static void enrol_next(Crowd *crowd, Seat *seat) {
    if (crowd->enrolled == crowd->count)
        return;
    seat->person = &crowd->people[crowd->enrolled++];
    g_clear_pointer(&seat->token, g_free);
    g_autofree char *route = g_strdup_printf("/api/studies/%s/participants", crowd->study);
    g_autoptr(json_t) body = json_pack("{s:{s:o}, s:b}", "params", "participant",
                                       json_sprintf("simulated-%zu", crowd->enrolled), "simulated", true);
    api_call_prepare(&seat->call, "POST", route, seat->call.api->admin_token, body);
    seat->send_at = g_get_monotonic_time();
}

/* The first trial, and as many more as can go in the same request. */
static json_t *answer_some(const Script *script, Seat *seat, const json_t *trials, GError **error) {
    g_autoptr(json_t) answers = json_array();
    size_t count = 1;
    if (script_can_bundle(script, seat->trial))
        while (script_can_bundle(script, json_array_get(trials, count)))
            count++;
    for (size_t i = 0; i < count; i++)
        if (json_array_append_new(
                answers, script_answer(script, seat->person, seat->tasks, json_array_get(trials, i), error)))
            return NULL;
    return json_pack("{s:O}", "answers", answers);
}

static bool send_next(const Crowd *crowd, Seat *seat, const json_t *progress, GError **error) {
    const bool asks_consent = json_text_at(progress, "consent");
    const json_t *trials = json_object_get(progress, "trials");
    script_take_feedback(crowd->script, seat->person, seat->trial, progress);
    json_decref(seat->trial);
    seat->trial = json_incref(json_array_get(trials, 0));
    g_autoptr(json_t) body =
        asks_consent ? json_pack("{s:b}", "agree", true) : answer_some(crowd->script, seat, trials, error);
    if (!body)
        return false;
    api_call_prepare(&seat->call, "POST", asks_consent ? "/api/consent" : "/api/answers", seat->token, body);
    seat->send_at = g_get_monotonic_time();
    return true;
}

static bool take_reply(Crowd *crowd, Seat *seat, CURLcode code, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) reply = api_call_reply(&seat->call, code, &cause);
    if (g_error_matches(cause, TERCET_ERROR, TERCET_ERROR_BUSY) && seat->refusals++ < MAX_REFUSALS) {
        seat->send_at = g_get_monotonic_time() + PAUSE_MS * G_TIME_SPAN_MILLISECOND;
        return true;
    }
    if (!reply) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    seat->refusals = 0;
    crowd->replies++;
    if (!seat->token) {
        seat->token = g_strdup(json_text_at(reply, "token"));
        json_decref(seat->tasks);
        seat->tasks = json_incref(json_object_get(json_object_get(reply, "study"), "tasks"));
    }
    if (!json_is_true(json_object_get(reply, "done")))
        return send_next(crowd, seat, reply, error);
    crowd->finished++;
    enrol_next(crowd, seat);
    return true;
}

static bool take_turn(Crowd *crowd, CURLM *multi, GArray *seats, GError **error) {
    const gint64 now = g_get_monotonic_time();
    CURLMcode code = CURLM_OK;
    for (size_t i = 0; code == CURLM_OK && i < seats->len; i++) {
        Seat *seat = &g_array_index(seats, Seat, i);
        if (seat->send_at && seat->send_at <= now) {
            seat->send_at = 0;
            code = curl_multi_add_handle(multi, seat->call.curl);
        }
    }
    int left;
    if (code == CURLM_OK)
        code = curl_multi_poll(multi, NULL, 0, PAUSE_MS, NULL);
    if (code == CURLM_OK)
        code = curl_multi_perform(multi, &left);
    if (code != CURLM_OK)
        return tercet_fail(error, TERCET_ERROR_INPUT, "libcurl: %s", curl_multi_strerror(code));
    for (const CURLMsg *done; (done = curl_multi_info_read(multi, &left));) {
        const CURLcode result = done->data.result;
        char *seat;
        curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &seat);
        curl_multi_remove_handle(multi, done->easy_handle);
        if (!take_reply(crowd, (Seat *)seat, result, error))
            return false;
    }
    return true;
}

bool crowd_take_study(const Api *api, const char *study, const Script *script, Person *people, size_t count,
                      bool paced, GError **error) {
    Crowd crowd = {.study = study, .script = script, .people = people, .count = count};
    g_autoptr(GArray) seats = g_array_new(FALSE, TRUE, sizeof(Seat));
    g_array_set_clear_func(seats, seat_clear);
    g_array_set_size(
        seats, MIN(count, paced ? CLAMP(count / PACED_WAVES, PACED_AT_ONCE, MAX_AT_ONCE) : MAX_AT_ONCE));
    for (size_t i = 0; i < seats->len; i++) {
        Seat *seat = &g_array_index(seats, Seat, i);
        seat->call = api_call_new(api);
        curl_easy_setopt(seat->call.curl, CURLOPT_PRIVATE, seat);
        enrol_next(&crowd, seat);
    }
    CURLM *multi = curl_multi_init();
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)MAX_AT_ONCE);
    bool ok = true;
    for (size_t waited_at = 0; ok && crowd.finished < count;) {
        ok = take_turn(&crowd, multi, seats, error);
        if (ok && paced && crowd.replies >= waited_at + MAX(waited_at / PACED_GROWTH_ONE_IN, PACED_REPLIES)) {
            g_autoptr(json_t) status = rehearsal_settled_status(api, study, error);
            ok = status;
            waited_at = crowd.replies;
        }
    }
    for (size_t i = 0; i < seats->len; i++)
        curl_multi_remove_handle(multi, g_array_index(seats, Seat, i).call.curl);
    curl_multi_cleanup(multi);
    return ok;
}
