#include "results/attendance.h"
#include "base/order.h"

static void add_to(json_t *row, const char *key, bool counts) {
    json_integer_set(json_object_get(row, key), json_integer_at(row, key) + counts);
}

static json_t *condition_row(json_t *rows, const char *condition) {
    if (!json_object_get(rows, condition))
        json_object_set_new(rows, condition,
                            json_pack("{s:s, s:i, s:i, s:i}", "condition", condition, "started", 0,
                                      "finished", 0, "kept", 0));
    return json_object_get(rows, condition);
}

Attendance attendance_start(const Study *study) {
    const Attendance attendance = {.failing = g_array_new(false, true, sizeof(size_t)),
                                   .durations = g_array_new(false, false, sizeof(double)),
                                   .conditions = json_object(),
                                   .departures = json_array()};
    const json_t *names = json_object_get(study->settings, "conditions");
    for (size_t i = 0; i < json_array_size(names); i++)
        condition_row(attendance.conditions, json_string_value(json_array_get(names, i)));
    return attendance;
}

void attendance_add(Attendance *attendance, const Participant *participant, Presence presence,
                    Ground ground) {
    const Progress *progress = &participant->progress;
    const bool kept = ground == GROUND_KEPT, finished = presence == PRESENCE_FINISHED;
    attendance->present[presence]++;
    attendance->grounds[ground]++;
    attendance->kept_by_hand += participant->ruling == RULING_KEPT;
    times_add(&attendance->mean_times, conduct_mean_rt(&progress->conduct), kept, 1);
    if (progress->checks) {
        g_array_set_size(attendance->failing, MAX(attendance->failing->len, progress->failed_checks + 1));
        g_array_index(attendance->failing, size_t, progress->failed_checks)++;
    }
    if (participant->import || participant->total == 0)
        return;
    json_t *row = condition_row(attendance->conditions, participant->condition);
    add_to(row, "started", true);
    add_to(row, "finished", finished);
    add_to(row, "kept", finished && kept);
    if (finished || presence == PRESENCE_GONE)
        attendance->ended_at_step[(size_t)MIN(progress->answered, participant->total) * RETENTION_STEPS /
                                  participant->total]++;
    const double duration = (double)(participant->ended_at - participant->started_at);
    if (finished)
        g_array_append_val(attendance->durations, duration);
}

void attendance_add_departure(Attendance *attendance, Whereabouts where) {
    for (size_t i = 0; i < json_array_size(attendance->departures); i++) {
        json_t *place = json_array_get(attendance->departures, i);
        if (g_strcmp0(json_text_at(place, "step"), where.step) == 0 &&
            g_strcmp0(json_text_at(place, "task"), where.task) == 0) {
            add_to(place, "participants", true);
            return;
        }
    }
    json_array_append_new(attendance->departures, json_pack("{s:s?, s:s?, s:i}", "step", where.step, "task",
                                                            where.task, "participants", 1));
}

static json_t *named_counts(const char *const *names, const size_t *counts, size_t size) {
    json_t *object = json_object();
    for (size_t i = 0; i < size; i++)
        json_object_set_new(object, names[i], json_integer((json_int_t)counts[i]));
    return object;
}

static json_t *list_counts(const size_t *counts, size_t size) {
    json_t *list = json_array();
    for (size_t i = 0; i < size; i++)
        json_array_append_new(list, json_integer((json_int_t)counts[i]));
    return list;
}

static double median(GArray *values) {
    g_array_sort(values, doubles_ascending);
    return values->len ? (g_array_index(values, double, (values->len - 1) / 2) +
                          g_array_index(values, double, values->len / 2)) /
                             2
                       : NAN;
}

json_t *attendance_finish(Attendance *attendance) {
    g_autoptr(GArray) failing = attendance->failing, durations = attendance->durations;
    g_autoptr(json_t) by_name = attendance->conditions;
    json_t *conditions = json_array();
    for (void *at = json_object_iter(by_name); at; at = json_object_iter_next(by_name, at))
        json_array_append(conditions, json_object_iter_value(at));
    size_t *reached = attendance->ended_at_step;
    for (size_t step = RETENTION_STEPS; step-- > 0;)
        reached[step] += reached[step + 1];
    return json_pack("{s:o, s:o, s:I, s:o, s:o, s:o, s:o, s:o, s:o}", "presence",
                     named_counts(presence_names, attendance->present, PRESENCE_COUNT), "grounds",
                     named_counts(ground_names, attendance->grounds, GROUND_COUNT), "kept_by_hand",
                     (json_int_t)attendance->kept_by_hand, "conditions", conditions, "departures",
                     attendance->departures, "reached", list_counts(reached, RETENTION_STEPS + 1),
                     "median_duration_ms", json_measure(median(durations)), "mean_times",
                     times_describe(&attendance->mean_times), "failed_checks",
                     list_counts((size_t *)failing->data, failing->len));
}
