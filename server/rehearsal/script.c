#include "rehearsal/script.h"

#include "study/category.h"
#include "study/sampler.h"
#include "study/settings.h"

struct Script {
    json_t *settings;
    const json_t *rows_by_id;
    GHashTable *right_rows; /* a check's key -> row + 1 */
    GHashTable *labels;     /* an item's row -> twice its rule, plus its label */
};

/* A trial's items, as rows of the truth. */
typedef struct {
    uint32_t head, options[3];
    const char *places[3];
    size_t count;
} Shown;

/* The same in any order of the options. */
static void *key_of(const Shown *shown) {
    uint64_t key = rng_mix(rng_mix(shown->head + UINT64_C(1)));
    for (size_t i = 0; i < shown->count; i++)
        key += rng_mix(shown->options[i] + UINT64_C(1));
    return GSIZE_TO_POINTER(key);
}

static void learn_checks(Script *script, const Draft *draft, const Task *task, const Names *items) {
    const GArray *checks = task->lists[LIST_CHECKS];
    for (size_t i = 0; checks && i < checks->len; i++) {
        Trial trial = g_array_index(checks, Fixed, i).trial;
        Shown shown = {.head = NO_ITEM, .count = task->type->options};
        if (task->type->kind == KIND_TRIPLET)
            shown.head = names_find(items, names_get(draft->item_names, trial.head));
        for (size_t k = 0; k < shown.count; k++)
            shown.options[k] =
                names_find(items, names_get(draft->item_names, *trial_item(&trial, CHOICE_LEFT + k)));
        g_hash_table_insert(script->right_rows, key_of(&shown),
                            GUINT_TO_POINTER(shown.options[trial.expected - CHOICE_LEFT] + 1));
    }
}

static void learn_labels(Script *script, const Draft *draft, const Task *task, const Names *items) {
    const Task *first = draft->tasks;
    while (task->labels && !category_same_rule(first, task))
        first++;
    for (size_t i = 0; task->labels && i < task->items->len; i++) {
        const char *name = names_get(draft->item_names, g_array_index(task->items, uint32_t, i));
        g_hash_table_insert(script->labels, GUINT_TO_POINTER(names_find(items, name)),
                            GSIZE_TO_POINTER(2 * (first - draft->tasks + 1) + category_of(task, i)));
    }
}

static bool is_category(const json_t *object, const char *key) {
    return g_strcmp0(json_text_at(object, key), "category") == 0;
}

static bool needs_items(const json_t *settings) {
    const json_t *tasks = json_object_get(settings, "tasks");
    for (size_t i = 0; i < json_array_size(tasks); i++)
        if (json_text_at(json_array_get(tasks, i), "checks") || is_category(json_array_get(tasks, i), "type"))
            return true;
    return false;
}

Script *script_new(const char *study_file, const Draft *kept, const Names *items, const json_t *rows_by_id,
                   GError **error) {
    g_autoptr(Script) script = g_new(Script, 1);
    *script = (Script){kept ? json_incref(kept->file->settings) : study_file_read(study_file, error),
                       rows_by_id, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    if (!script->settings)
        return NULL;
    if (!needs_items(script->settings)) /* then they need not be on this machine */
        return g_steal_pointer(&script);
    g_autoptr(Draft) from_file = kept ? NULL : draft_read(study_file, NULL, NULL, error);
    const Draft *draft = kept ? kept : from_file;
    for (size_t i = 0; draft && i < draft->task_count; i++) {
        learn_checks(script, draft, &draft->tasks[i], items);
        learn_labels(script, draft, &draft->tasks[i], items);
    }
    return draft ? g_steal_pointer(&script) : NULL;
}

bool script_is_adaptive(const Script *script) {
    const json_t *tasks = json_object_get(script->settings, "tasks");
    for (size_t i = 0; i < json_array_size(tasks); i++)
        if (sampler_share(json_array_get(tasks, i), SAMPLER_ADAPTIVE) > 0)
            return true;
    return false;
}

bool script_can_bundle(const Script *script, const json_t *trial) {
    return json_object_get(trial, "left") && !script_is_adaptive(script) &&
           !json_integer_value(settings_in(script->settings, "exclude", "stop_after_failed_checks"));
}

void script_free(Script *script) {
    json_decref(script->settings);
    g_hash_table_unref(script->right_rows);
    g_hash_table_unref(script->labels);
    g_free(script);
}

/* False if the trial has an item that is not in the truth. */
static bool read_shown(const Script *script, const json_t *trial, Shown *shown) {
    static const char *const places[] = {"head", "left", "middle", "right"};
    *shown = (Shown){.head = NO_ITEM};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const char *id = json_text_at(json_object_get(trial, places[i]), "id");
        if (!id)
            continue;
        if (!json_object_get(script->rows_by_id, id))
            return false;
        if (i > 0)
            shown->places[shown->count] = places[i];
        *(i > 0 ? &shown->options[shown->count++] : &shown->head) =
            (uint32_t)json_integer_at(script->rows_by_id, id);
    }
    return true;
}

/* The option that is plainly right, or shown->count. */
static size_t plain_option(const Script *script, const Shown *shown, const char *instructed) {
    const uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(script->right_rows, key_of(shown))) - 1;
    size_t i = 0;
    for (; i < shown->count; i++) {
        const bool alone = shown->count == 3 && shown->options[(i + 1) % 3] == shown->options[(i + 2) % 3];
        if (instructed         ? g_str_equal(instructed, shown->places[i])
            : known != NO_ITEM ? shown->options[i] == known
                               : shown->options[i] == shown->head || alone)
            break;
    }
    return i;
}

static Pick pick_option(const Script *script, Person *person, const Shown *shown, const char *instructed) {
    const size_t plain = plain_option(script, shown, instructed);
    if (plain < shown->count)
        return person_pick_plain(person, plain, shown->count);
    if (shown->count == 3)
        return person_pick_odd(person, shown->options);
    const Response response =
        shown->head == NO_ITEM
            ? person_judge_pair(person, shown->options[0], shown->options[1])
            : person_judge_triplet(person, shown->head, shown->options[0], shown->options[1]);
    return (Pick){!response.chose_left, response.rt_ms};
}

static json_t *tick_features(Person *person, uint32_t item, const json_t *features) {
    json_t *ticked = json_array();
    const size_t count = json_array_size(features);
    for (size_t i = 0; i < count; i++)
        if (person_sees_feature(person, item, ((double)i + 0.5) / (double)count))
            json_array_append(ticked, json_array_get(features, i));
    return ticked;
}

/* The question with its rules for screening out, or as it was sent if the file has no such question. */
static const json_t *with_rules(const Script *script, const json_t *sent) {
    size_t i, k;
    const json_t *task, *question;
    json_array_foreach(json_object_get(script->settings, "tasks"), i, task) {
        json_array_foreach(json_object_get(task, "questions"), k, question) {
            g_autoptr(json_t) merged = json_deep_copy(question);
            json_object_update(merged, (json_t *)sent);
            if (json_equal(merged, question))
                return question;
        }
    }
    return sent;
}

static double number_at(const json_t *question, const char *key) {
    return json_object_get(question, key) ? json_number_value(json_object_get(question, key)) : NAN;
}

static json_t *fill_in(Person *person, const json_t *question) {
    const char *type = json_text_at(question, "type");
    if (g_str_equal(type, "text"))
        return json_string("A simulated answer");
    if (g_str_equal(type, "number")) { /* fmin and fmax pass over a NaN */
        const double min = number_at(question, "min"), max = number_at(question, "max");
        const double low = fmax(min, number_at(question, "screen_out_below")),
                     high = fmin(max, number_at(question, "screen_out_above"));
        const double from = isnan(low) ? fmin(0, high - 100) : low, to = isnan(high) ? from + 100 : high;
        const double drawn = round(from + rng_uniform(&person->rng) * (to - from));
        return json_real(fmax(min, fmin(max, fmax(from, fmin(to, drawn)))));
    }
    const json_t *options = json_object_get(question, "options");
    const size_t count = json_array_size(options), first = rng_below(&person->rng, count);
    json_t *option = NULL;
    for (size_t i = 0; i < count; i++) {
        option = json_array_get(options, (first + i) % count);
        if (settings_position(json_object_get(question, "screen_out"), json_string_value(option)) < 0)
            break;
    }
    return json_pack(g_str_equal(type, "multiple") ? "[O]" : "O", option);
}

static json_t *fill_in_all(const Script *script, Person *person, const json_t *questions) {
    json_t *values = json_object();
    size_t i;
    const json_t *question;
    json_array_foreach(questions, i, question) {
        json_object_set_new(values, json_text_at(question, "name"),
                            fill_in(person, with_rules(script, question)));
    }
    return values;
}

static size_t rule_and_label(const Script *script, const Shown *shown) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(script->labels, GUINT_TO_POINTER(shown->head)));
}

void script_take_feedback(const Script *script, Person *person, const json_t *trial, const json_t *reply) {
    const char *answer = json_text_at(json_array_get(json_object_get(reply, "feedback"), 0), "answer");
    Shown shown;
    if (!answer || !is_category(trial, "task") || !read_shown(script, trial, &shown))
        return;
    const size_t known = rule_and_label(script, &shown);
    person_take_feedback(person, known / 2, known % 2, g_str_equal(answer, "right"));
}

json_t *script_answer(const Script *script, Person *person, const json_t *tasks, const json_t *trial,
                      GError **error) {
    Shown shown;
    if (!trial || !read_shown(script, trial, &shown)) {
        tercet_fail(error, TERCET_ERROR_CONFLICT,
                    "a trial does not have the items that the study listed; was it changed just now?");
        return NULL;
    }
    const json_int_t n = json_integer_at(trial, "n");
    if (is_category(trial, "task")) {
        const size_t known = rule_and_label(script, &shown);
        const Pick pick = person_sort(person, known / 2, known % 2);
        return json_pack("{s:I, s:s, s:i}", "n", n, "choice", choice_names[CHOICE_LEFT + pick.option],
                         "rt_ms", (int)pick.rt_ms);
    }
    if (shown.count > 0) {
        const Pick pick = pick_option(script, person, &shown, json_text_at(trial, "instruct"));
        return json_pack("{s:I, s:s, s:i}", "n", n, "choice", shown.places[pick.option], "rt_ms",
                         (int)pick.rt_ms);
    }
    size_t position = 0;
    while (position + 1 < json_array_size(tasks) &&
           json_integer_at(json_array_get(tasks, position + 1), "first") <= n)
        position++;
    const json_t *task = json_array_get(tasks, position);
    const bool is_survey = shown.head == NO_ITEM;
    json_t *form = is_survey ? fill_in_all(script, person, json_object_get(task, "questions"))
                             : tick_features(person, shown.head, json_object_get(task, "features"));
    return json_pack("{s:I, s:o, s:i}", "n", n, is_survey ? "values" : "ticked", form, "rt_ms",
                     (int)(4 * person_time_ms(person, 1)));
}
