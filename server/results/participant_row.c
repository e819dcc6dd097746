#include "results/participant_row.h"

#include "store/rulings.h"
#include "system/time_text.h"

#include <stdio.h>

const char *const participant_columns[] = {
    "participant",  "status",           "answered", "total",          "mean_rt_ms",
    "excluded",     "exclusion_reason", "code",     "condition",      "task_order",
    "checks",       "failed_checks",    "skipped",  "broken",         "started_at",
    "consented_at", "last_answer_at",   "ended_at", "other_browsers", "params",
    "pool",         "by_hand",          NULL,
};

const char *participant_status(const Participant *participant) {
    if (participant->outcome == OUTCOME_NONE)
        return participant->import ? "imported" : participant->version ? "unfinished" : "client";
    return participant->outcome == OUTCOME_COMPLETE ? "finished" : outcome_names[participant->outcome];
}

static json_t *time_json(int64_t ms) {
    return ms ? json_string(time_text(ms).text) : json_null();
}

json_t *participant_cells(const Study *study, const Participant *participant) {
    const Progress *progress = &participant->progress;
    g_autofree char *reason = participant_exclusion_reason(study, participant);
    json_t *const values[] = {
        json_string(participant->name),
        json_string(participant_status(participant)),
        json_integer(progress->answered),
        participant->version ? json_integer(participant->total) : json_null(),
        json_measure(round(10 * conduct_mean_rt(&progress->conduct)) / 10),
        json_boolean(reason),
        json_pack("s?", reason),
        json_pack("s?", participant->code),
        json_string(participant->condition),
        json_integer(participant->task_order + 1),
        json_integer(progress->checks),
        json_integer(progress->failed_checks),
        json_integer(progress->skipped),
        json_integer(progress->broken),
        time_json(participant->started_at),
        time_json(participant->consented_at),
        time_json(progress->last_answer_at),
        time_json(participant->ended_at),
        json_integer(participant->other_browsers),
        json_pack("s?", participant->params),
        json_string(pool_names[participant->cohort.pool]),
        json_pack("s?", ruling_names[participant->ruling]),
    };
    _Static_assert(G_N_ELEMENTS(values) + 1 == G_N_ELEMENTS(participant_columns), "one for each column");
    json_t *cells = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        json_array_append_new(cells, values[i]);
    return cells;
}

json_t *participant_describe(const Study *study, const Participant *participant) {
    g_autoptr(json_t) cells = participant_cells(study, participant);
    json_t *row = json_object();
    for (size_t i = 0; participant_columns[i]; i++)
        json_object_set(row, participant_columns[i], json_array_get(cells, i));
    return row;
}
