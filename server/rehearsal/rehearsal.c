#include "rehearsal/rehearsal.h"

#include "rehearsal/crowd.h"
#include "sample/simulation.h"
#include "stats/procrustes.h"
#include "stats/spearman.h"
#include "study/settings.h"

enum { POLL_MS = 50, PATIENCE_MINUTES = 10 };

static json_t *ask_study(const Api *api, const char *method, const char *study, const char *resource,
                         GError **error) {
    g_autofree char *route = g_strdup_printf("/api/studies/%s/%s", study, resource);
    return api_ask(api, method, route, error);
}

json_t *rehearsal_status(const Api *api, const char *study, GError **error) {
    return ask_study(api, "GET", study, "status?pool=simulated", error);
}

json_t *rehearsal_settled_status(const Api *api, const char *study, GError **error) {
    const gint64 deadline = g_get_monotonic_time() + PATIENCE_MINUTES * G_TIME_SPAN_MINUTE;
    for (gulong ms = 1; g_get_monotonic_time() < deadline;
         g_usleep(ms * G_TIME_SPAN_MILLISECOND), ms = MIN(2 * ms, POLL_MS)) {
        g_autoptr(json_t) status = rehearsal_status(api, study, error);
        if (!status ||
            json_integer_at(json_object_get(status, "fit"), "answers") == json_integer_at(status, "answers"))
            return g_steal_pointer(&status);
    }
    tercet_fail(error, TERCET_ERROR_BUSY, "the answers are stored, but the live fit took over %d minutes",
                PATIENCE_MINUTES);
    return NULL;
}

static bool list_items(const Api *api, const char *study, Names *items, json_t *rows_by_id, GError **error) {
    g_autoptr(json_t) reply = ask_study(api, "GET", study, "items", error);
    if (!reply)
        return false;
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(reply, "items"), i, item) {
        const char *name = json_text_at(item, "item"), *id = json_text_at(item, "id");
        if (name && id)
            json_object_set_new(rows_by_id, id, json_integer(names_add(items, name)));
    }
    return names_count(items) || tercet_fail(error, TERCET_ERROR_INPUT, "the study %s has no items", study);
}

/* Each entry's numbers under `key`, in the row of its item. Items that are not listed get NaN. */
static Matrix *gather(const json_t *entries, const char *key, size_t cols, const Names *items) {
    Matrix *values = matrix_new(names_count(items), cols);
    for (size_t i = 0; i < values->rows * cols; i++)
        values->data[i] = NAN;
    size_t i;
    json_t *entry;
    json_array_foreach(entries, i, entry) {
        const char *name = json_text_at(entry, "item");
        const uint32_t row = name ? names_find(items, name) : NAMES_NONE;
        const json_t *found = json_object_get(entry, key);
        for (size_t k = 0; row != NAMES_NONE && k < cols; k++) {
            const json_t *value = json_is_array(found) ? json_array_get(found, k) : found;
            if (json_is_number(value))
                matrix_row(values, row)[k] = json_number_value(value);
        }
    }
    return values;
}

static bool score(const Api *api, const char *study, json_t *question, const Names *items, const Truth *truth,
                  GError **error) {
    const bool is_pair = g_strcmp0(json_text_at(question, "type"), "pair") == 0;
    g_autofree char *task = g_uri_escape_string(json_text_at(question, "task"), NULL, FALSE);
    const char *condition = json_text_at(question, "condition");
    g_autofree char *resource =
        g_strdup_printf("%s?pool=simulated&task=%s%s%s", is_pair ? "quality" : "embedding", task,
                        *condition ? "&condition=" : "", condition);
    g_autoptr(json_t) reply = ask_study(api, "GET", study, resource, error);
    if (!reply)
        return false;
    const json_t *entries = json_object_get(reply, "items");
    if (is_pair) {
        g_autoptr(Matrix) ranks = gather(entries, "score", 1, items);
        json_object_set_new(question, "quality_correlation",
                            json_measure(spearman(ranks->data, truth->quality, ranks->rows)));
    } else {
        const size_t dims = json_array_size(json_object_get(json_array_get(entries, 0), "at"));
        g_autoptr(Matrix) points = gather(entries, "at", dims, items);
        json_object_set_new(question, "procrustes_r2",
                            json_measure(dims ? procrustes_r2(points, truth->points) : NAN));
        const bool odd = g_str_equal(json_text_at(question, "type"), kind_names[KIND_ODD_ONE_OUT]);
        g_autoptr(Exam) exam = exam_new(&(Simulation){odd ? KIND_ODD_ONE_OUT : KIND_TRIPLET, .truth = truth});
        const ExamMark mark = exam_mark(exam, dims ? points : truth->points);
        json_object_set_new(question, "expected_accuracy", json_measure(dims ? mark.accuracy : NAN));
        json_object_set_new(question, "true_accuracy", json_measure(mark.ceiling));
    }
    return true;
}

json_t *rehearsal_run(const Api *api, const Rehearsal *rehearsal, GError **error) {
    const char *study = rehearsal->study;
    g_autoptr(Names) items = names_new();
    g_autoptr(json_t) rows_by_id = json_object();
    if (!list_items(api, study, items, rows_by_id, error))
        return NULL;
    g_autoptr(Script) script = script_new(rehearsal->study_file, rehearsal->kept, items, rows_by_id, error);
    if (!script)
        return NULL;
    g_autoptr(Truth) truth =
        rehearsal->truth_file
            ? truth_read(rehearsal->truth_file, rehearsal->encoding, items, rehearsal->seed, error)
            : truth_random(names_count(items), rehearsal->dims, rehearsal->seed);
    if (!truth || (rehearsal->truth_output && !truth_write(rehearsal->truth_output, items, truth, error)))
        return NULL;

    g_autofree Person *people = g_new(Person, rehearsal->participants);
    json_int_t guessers = 0;
    for (size_t i = 0; i < rehearsal->participants; i++) {
        people[i] = person_sample(truth, rehearsal->seed, i);
        guessers += people[i].guesses;
    }
    g_autoptr(json_t) removed = ask_study(api, "DELETE", study, "simulated", error);
    g_autoptr(json_t) forgotten =
        removed ? rehearsal_settled_status(api, study, error) : NULL; /* by the sampler too */
    if (!forgotten || !crowd_take_study(api, study, script, people, rehearsal->participants,
                                        script_is_adaptive(script), error))
        return NULL;

    g_autoptr(json_t) status = rehearsal_settled_status(api, study, error);
    if (!status)
        return NULL;
    json_object_set_new(status, "guessers", json_integer(guessers));
    size_t i;
    json_t *question;
    json_array_foreach(json_object_get(status, "questions"), i, question) {
        if (!score(api, study, question, items, truth, error))
            return NULL;
    }
    if (settings_position(json_object_get(status, "tables"), "category") >= 0 &&
        json_object_set_new(status, "categories",
                            ask_study(api, "GET", study, "categories?pool=simulated", error)))
        return NULL;
    return g_steal_pointer(&status);
}
