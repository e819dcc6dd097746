/* One participant: what they did, and decisions by hand about them. */
#include "http/routes.h"
#include "http/scope.h"
#include "results/participant_row.h"
#include "results/presence.h"
#include "store/rulings.h"

enum { MAX_REASON = 500, MAX_TRIALS_SHOWN = 2000 };

static Participant *find_participant(Request *request, const char *name, GError **error) {
    g_auto(Scope) scope = {0};
    if (!read_scope(request, &scope, error))
        return NULL;
    if (!name)
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"participant\" must be a participant's id"), NULL;
    Participant *participant = store_participant_named(request->store, scope.cohort, name);
    if (!participant)
        tercet_fail(error, TERCET_ERROR_NOT_FOUND,
                    "none of the %s participants has that id; choose one from the list",
                    pool_names[scope.cohort.pool]);
    return participant;
}

typedef struct {
    GHashTable *task_names; /* by id */
    json_t *answers;
} History;

static void name_task(const TaskRow *task, void *names) {
    g_hash_table_insert(names, GSIZE_TO_POINTER(task->id), g_strdup(task->name));
}

static void add_answer(const Answer *answer, void *user) {
    const History *history = user;
    json_array_append_new(history->answers,
                          json_pack("{s:I, s:s?, s:s, s:s?, s:o, s:o, s:o}", "n", (json_int_t)answer->n,
                                    "task",
                                    g_hash_table_lookup(history->task_names, GSIZE_TO_POINTER(answer->task)),
                                    "role", role_names[answer->role], "choice",
                                    answer->sides_known ? choice_names[answer->choice] : NULL, "correct",
                                    answer->scored ? json_boolean(answer->correct) : json_null(), "rt_ms",
                                    json_measure(answer->rt_ms), "hidden_ms",
                                    json_measure(answer->how.known ? answer->how.hidden_ms : NAN)));
}

static json_t *list_answers(Store *store, const Participant *participant) {
    g_autoptr(GHashTable) task_names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    store_each_task(store, participant->cohort.study, name_task, task_names);
    History history = {task_names, json_array()};
    const uint32_t trials = MAX(participant->total, participant->progress.answered);
    store_each_answer_of(store, participant->id, MIN(trials, MAX_TRIALS_SHOWN - 1), INT64_MAX, add_answer,
                         &history);
    return history.answers;
}

bool participant_get(Request *request, GError **error) {
    g_autofree Participant *participant =
        find_participant(request, request_query(request, "participant"), error);
    if (!participant)
        return false;
    const Study *study = request->study;
    Participant unruled = *participant;
    unruled.ruling = RULING_NONE;
    g_autofree char *by_rule = participant_exclusion_reason(study, &unruled);
    json_t *reply = participant_describe_now(study, participant, request->service->catalog, request->store);
    json_object_update_new(reply, json_pack("{s:s?, s:o, s:o}", "reason_by_rule", by_rule, "rulings",
                                            store_list_rulings(request->store, participant->id), "answers",
                                            list_answers(request->store, participant)));
    return reply_json(request, reply);
}

static bool read_ruling(const json_t *body, Ruling *ruling, GError **error) {
    const json_t *given = json_object_get(body, "by_hand");
    *ruling = RULING_COUNT - 1;
    while (*ruling > RULING_NONE && g_strcmp0(json_string_value(given), ruling_names[*ruling]) != 0)
        --*ruling;
    return *ruling != RULING_NONE || json_is_null(given) ||
           tercet_fail(error, TERCET_ERROR_INPUT,
                       "\"by_hand\" must be \"excluded\", \"kept\", or null to let the rules decide");
}

bool ruling_post(Request *request, GError **error) {
    Ruling ruling;
    g_autofree Participant *participant =
        find_participant(request, json_text_at(request->body, "participant"), error);
    if (!participant || !read_ruling(request->body, &ruling, error))
        return false;
    const char *given = json_text_at(request->body, "reason");
    g_autofree char *reason = g_strstrip(g_strdup(given ? given : ""));
    if ((ruling != RULING_NONE && !*reason) || g_utf8_strlen(reason, -1) > MAX_REASON)
        return tercet_fail(error, TERCET_ERROR_INPUT, "give a reason, of at most %d characters", MAX_REASON);
    participant->ruling = ruling;
    participant->ruling_reason = *reason ? reason : NULL;
    participant_rule(request->store, participant, ruling, participant->ruling_reason);
    /* The participant's own history has the reason. This log is kept for good, so it has neither that nor
     * their id. */
    request_detail(request, "%s a %s participant%s", ruling ? ruling_names[ruling] : "left",
                   pool_names[participant->cohort.pool], ruling ? "" : " to the rules");
    return reply_json(request, participant_describe(request->study, participant));
}
