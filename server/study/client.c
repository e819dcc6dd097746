#include "study/client.h"

#include "io/judgment_formats.h"
#include "study/entry.h"
#include "study/exclusion.h"
#include "study/page.h"
#include "study/plan.h"
#include "study/sampler.h"
#include "study/settings.h"
#include "study/steering.h"
#include "study/stopping.h"
#include "study/study_keys.h"
#include "study/targets.h"

#include <sodium.h>

enum { DRAWS_FOR_A_ROLE = 1000, MAX_SAMPLER_BYTES = 200, RANDOM_SCORE = -9999 };

const char *client_sampler_name(Role role) {
    return role == ROLE_VALIDATION ? "Validation" : role == ROLE_TEST ? "testing" : "Random";
}

static json_t *declared_samplers(const Study *study) {
    return settings_in(study->settings, "salmon_config", "samplers");
}

static const char *class_of(const Study *study, const char *sampler) {
    const char *class = json_string_value(settings_in(declared_samplers(study), sampler, "class"));
    return class ? class : sampler;
}

static Role role_asked_for(const Study *study, const char *sampler) {
    if (g_str_equal(class_of(study, sampler), "Validation"))
        return ROLE_VALIDATION;
    return g_ascii_strncasecmp(sampler, "test", 4) == 0 ? ROLE_TEST : ROLE_TRAIN;
}

static bool is_active(const Study *study, const char *sampler) {
    return sampler_meaning(class_of(study, sampler)).sampler == SAMPLER_ADAPTIVE;
}

static const char *first_active(const Study *study) {
    const char *name;
    const json_t *sampler;
    json_object_foreach(declared_samplers(study), name, sampler) {
        if (is_active(study, name))
            return name;
    }
    return sampler_names[SAMPLER_ADAPTIVE];
}

typedef struct {
    uint8_t task;
    GArray *trials;
} History;

static void add_to_history(const Answer *answer, void *user) {
    const History *history = user;
    const Trial trial = {answer->head, answer->left, answer->right, .task = history->task};
    g_array_append_val(history->trials, trial);
}

/* A script that gives more answers under one id than any person could is not kept from repeats. */
static bool draw_adaptive(Board *board, Store *store, const Study *study, const char *puid, Rng *rng,
                          Trial *trial) {
    const Cohort cohort = {study->id, POOL_REAL};
    const Task *task = targets_task(study);
    g_autofree Participant *known = puid ? store_participant_named(store, cohort, puid) : NULL;
    g_autoptr(GArray) had = g_array_new(false, false, sizeof(Trial));
    if (known && known->progress.answered <= MAX_TRIALS)
        store_each_answer_of(store, known->id, known->progress.answered, INT64_MAX, add_to_history,
                             &(History){task - study->tasks, had});
    return steering_draw(board, &(Asked){study, task, cohort, "", (Trial *)had->data, had->len}, had->len,
                         rng, trial);
}

json_t *client_query(Board *board, Store *store, const Study *study, const char *sampler, const char *puid) {
    Rng rng;
    randombytes_buf(&rng, sizeof rng);
    const Task *task = targets_task(study);
    const GArray *validation = task->lists[LIST_VALIDATION];
    const Role asked = sampler ? role_asked_for(study, sampler) : ROLE_TRAIN;
    const bool fixed =
        validation->len && (sampler ? asked == ROLE_VALIDATION
                                    : rng_below(&rng, task->trials + validation->len) < validation->len);
    Trial trial = fixed ? g_array_index(validation, Fixed, rng_below(&rng, validation->len)).trial
                        : sampler_draw(task, &rng);
    Role role = plan_role(study, task, &trial);
    for (size_t i = 0;
         !fixed && i < DRAWS_FOR_A_ROLE && (role == ROLE_VALIDATION || (sampler && role != asked)); i++) {
        trial = sampler_draw(task, &rng);
        role = plan_role(study, task, &trial);
    }
    const bool steered = role == ROLE_TRAIN &&
                         (sampler ? is_active(study, sampler)
                                  : rng_uniform(&rng) < sampler_share(task->settings, SAMPLER_ADAPTIVE)) &&
                         draw_adaptive(board, store, study, puid, &rng, &trial);
    const bool mirrored = rng_below(&rng, 2),
               known = sampler && json_object_get(declared_samplers(study), sampler);
    return json_pack("{s:s, s:i, s:i, s:i, s:i}", "sampler",
                     known     ? sampler
                     : steered ? first_active(study)
                               : client_sampler_name(role),
                     "score", steered ? 0 : RANDOM_SCORE, "head", study->target_of[trial.head], "left",
                     study->target_of[mirrored ? trial.right : trial.left], "right",
                     study->target_of[mirrored ? trial.left : trial.right]);
}

/* SALMON takes "3" and 3.0 for 3. */
static double loose_number(const json_t *value) {
    char *end = NULL;
    const double parsed = json_is_string(value) ? g_ascii_strtod(json_string_value(value), &end) : NAN;
    return json_is_number(value)                             ? json_number_value(value)
           : end && end != json_string_value(value) && !*end ? parsed
                                                             : NAN;
}

static bool read_target(const Study *study, const json_t *body, const char *key, uint32_t *item,
                        GError **error) {
    const double index = loose_number(json_object_get(body, key));
    const size_t count = targets_task(study)->items->len;
    if (!(index >= 0 && index < (double)count && index == floor(index)))
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"%s\" must be the index of a target, from 0 to %zu",
                           key, count - 1);
    *item = g_array_index(study->targets, uint32_t, (size_t)index);
    return true;
}

static bool read_answer(const Study *study, const json_t *body, Answer *answer, GError **error) {
    const Task *task = targets_task(study);
    Trial trial = {0};
    uint32_t winner = NO_ITEM;
    if (!read_target(study, body, "head", &trial.head, error) ||
        !read_target(study, body, "left", &trial.left, error) ||
        !read_target(study, body, "right", &trial.right, error) ||
        !read_target(study, body, "winner", &winner, error))
        return false;
    if (trial.left == trial.right || (winner != trial.left && winner != trial.right))
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "\"left\" and \"right\" must differ, and \"winner\" must be one of them");
    const json_t *time = json_object_get(body, "response_time");
    const double seconds = time && !json_is_null(time) ? loose_number(time) : -1;
    if (!(seconds < 1e8))
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"response_time\" must be a time in seconds");
    const bool check = trial.head == trial.left || trial.head == trial.right;
    *answer = (Answer){
        .task = task->id,
        .condition = "",
        .role = check ? ROLE_CHECK : plan_role(study, task, &trial),
        .sampler = SAMPLER_CLIENT,
        .head = trial.head,
        .left = trial.left,
        .right = trial.right,
        .sides_known = true,
        .choice = winner == trial.left ? CHOICE_LEFT : CHOICE_RIGHT,
        .scored = check,
        .correct = winner == trial.head,
        .rt_ms = seconds >= 0 ? round(seconds * 1e6) / 1000 : NAN,
        .answered_at = store_now(),
    };
    return true;
}

char *client_name(const json_t *body) {
    const json_t *puid = json_object_get(body, "puid");
    return json_is_integer(puid) ? g_strdup_printf("%lld", json_integer_value(puid))
                                 : g_strdup(json_string_length(puid) ? json_string_value(puid) : "unknown");
}

bool client_answer(Store *store, const Study *study, const json_t *body, GError **error) {
    Answer answer;
    const json_t *sampler = json_object_get(body, "sampler");
    if (!read_answer(study, body, &answer, error))
        return false;
    if (!json_is_string(sampler) || json_string_length(sampler) > MAX_SAMPLER_BYTES)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "\"sampler\" must be the name that came with the query");
    /* As in SALMON, an active sampler marks its random questions by their score. */
    const double score = loose_number(json_object_get(body, "score"));
    if (answer.role == ROLE_TRAIN && is_active(study, json_string_value(sampler)) && score != RANDOM_SCORE)
        answer.sampler = SAMPLER_ADAPTIVE;
    g_autofree char *name = client_name(body);
    if (!entry_check_id(name, error))
        return false;

    const Cohort cohort = {study->id, POOL_REAL};
    g_autofree Participant *known = store_participant_named(store, cohort, name);
    answer.participant = known ? known->id : 0;
    if (known && (known->version || known->import))
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "this puid belongs to somebody who took part in another way");
    if (!known && stopping_state(study, store) != STUDY_OPEN)
        return tercet_fail(error, TERCET_ERROR_CONFLICT, "this study is not open to new participants");
    Progress progress = known ? known->progress : (Progress){0};
    answer.n = progress.answered;
    if (known && store_has_answer(store, &answer))
        return true;

    if (!known)
        answer.participant = store_add_participant(
            store, &(Participant){.cohort = cohort, .name = name, .started_at = answer.answered_at});
    g_autoptr(json_t) said =
        json_pack("{s:O, s:o, s:o}", "sampler", sampler, "score", json_measure(score), "network_latency",
                  json_measure(loose_number(json_object_get(body, "network_latency"))));
    g_autofree char *form = json_dumps(said, JSON_COMPACT);
    answer.form = form;
    answer.n++;
    store_add_answer(store, cohort, 0, &answer);
    progress_count(&progress, targets_task(study)->type, &answer);
    progress.last_answer_at = answer.answered_at;
    store_set_progress(store, answer.participant, &progress);
    return true;
}

/* Front ends put a target into their page as HTML. In SALMON's own file it was written as such. */
static json_t *target_html(const Study *study, uint32_t number) {
    const Item *item = study_item(study, number);
    const char *name = names_get(study->item_names, number);
    if (item->url)
        return targets_element(item->file, item->url);
    g_autofree char *escaped = g_markup_escape_text(name, -1);
    return json_string(json_object_get(study->settings, "salmon_config") ? name : escaped);
}

/* A class is the sampler's name unless given, and shares are equal, with the remainder to the first. */
static void fill_in_samplers(json_t *config) {
    json_t *samplers = json_object_get(config, "samplers"), *probs = json_object(), *sampler;
    const json_int_t count = (json_int_t)json_object_size(samplers);
    const char *name;
    json_object_foreach(samplers, name, sampler) {
        json_object_update_missing_new(sampler, json_pack("{s:s}", "class", name));
        json_object_set_new(probs, name,
                            json_integer(100 / count + (json_object_size(probs) ? 0 : 100 % count)));
    }
    json_object_update_missing_new(json_object_get(config, "sampling"), json_pack("{s:o}", "probs", probs));
}

json_t *client_config(const Study *study) {
    const Task *task = targets_task(study);
    json_t *targets = json_array();
    for (size_t i = 0; i < task->items->len; i++)
        json_array_append_new(targets, target_html(study, g_array_index(study->targets, uint32_t, i)));
    const json_int_t dims = json_integer_value(settings_in(study->settings, "fit", "dims"));
    g_autofree char *prompt = g_markup_escape_text(json_text_at(task->settings, "prompt"), -1);
    json_t *config = json_pack(
        "{s:{s:s, s:s, s:o, s:I, s:O, s:b, s:s, s:s, s:[s]}, s:{s:{s:I}, s:i, s:{}}}", "html", "title",
        json_text_at(study->settings, "title"), "instructions", prompt, "debrief",
        page_html(study->settings, "debrief"), "max_queries", (json_int_t)task_length(task), "skip_button",
        json_object_get(task->settings, "skip"), "arrow_keys", true, "css", "", "js", "", "query_params",
        "puid", "sampling", "common", "d", dims ? dims : 2, "samplers_per_user", 0, "details");
    g_autoptr(json_t) original = json_deep_copy(json_object_get(study->settings, "salmon_config"));
    json_object_update_recursive(config, original);
    json_object_update_missing_new(config,
                                   json_pack("{s:{s:{s:s}}}", "samplers", "Random", "class", "Random"));
    fill_in_samplers(config);
    json_object_set_new(config, "targets", targets);
    return config;
}
