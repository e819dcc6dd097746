#include "report/facts.h"

#include "study/design.h"
#include "study/exclusion.h"
#include "study/platform.h"
#include "study/settings.h"
#include "system/time_text.h"

enum { DAY_BYTES = 10 };

typedef struct {
    json_t *people;
    int64_t first, last;
} Attendance;

void list_once(json_t *list, const char *text) {
    if (text && settings_position(list, text) < 0)
        json_array_append_new(list, json_string(text));
}

/* What the roster leaves out. */
static void attend(const Participant *participant, void *user) {
    Attendance *attendance = user;
    const int64_t last = participant->progress.last_answer_at;
    const bool answered = participant->progress.answered;
    count_in(attendance->people, "declined", participant->outcome == OUTCOME_NO_CONSENT);
    count_in(attendance->people, "consented", answered && participant->consented_at);
    if (!answered || participant->import || !last)
        return;
    attendance->first = MIN(attendance->first, participant->started_at ? participant->started_at : last);
    attendance->last = MAX(attendance->last, last);
}

static json_t *day_json(int64_t ms) {
    return json_stringn(time_text(ms).text, DAY_BYTES);
}

/* Whether the rule had anything to go by, so that it is worth saying that it excluded nobody. */
static bool was_tested(const Study *study, const Participant *row, Ground ground) {
    if (row->file_verdict != FILE_SILENT || row->ruling == RULING_EXCLUDED)
        return false;
    if (ground == GROUND_FAILED_CHECKS)
        return row->progress.checks > study->rules.max_failed_checks;
    return ground == GROUND_TOO_FAST && study->rules.min_mean_rt_ms > 0 &&
           !isnan(conduct_mean_rt(&row->progress.conduct));
}

static json_t *list_rules(const Roster *roster) {
    json_t *rules = json_array();
    size_t in_use = 0; /* those that excluded somebody come first */
    for (Ground ground = GROUND_KEPT + 1; ground < GROUND_COUNT; ground++) {
        json_int_t excluded = 0;
        bool tested = false;
        for (size_t i = 0; i < roster->members->len; i++) {
            const Participant *row = &g_array_index(roster->members, Member, i).row;
            excluded += row->progress.answered && exclusion_ground(roster->study, row) == ground;
            tested |= was_tested(roster->study, row, ground);
        }
        g_autofree char *rule = exclusion_rule(roster->study, ground);
        if (excluded || tested)
            json_array_insert_new(rules, excluded ? in_use++ : json_array_size(rules),
                                  json_pack("{s:s, s:I}", "rule", rule, "excluded", excluded));
    }
    return rules;
}

static void count_member(json_t *people, const Study *study, const Participant *row) {
    g_autofree char *reason = participant_exclusion_reason(study, row);
    const bool finished = row->outcome == OUTCOME_COMPLETE;
    count_in(people, "participants", true);
    count_in(people, "imported", row->import);
    count_in(people, "enrolled", row->version);
    count_in(people, "finished", row->version && finished);
    count_in(people, "unfinished_kept", row->version && !finished && !reason);
    Participant unruled = *row;
    unruled.ruling = RULING_NONE;
    count_in(people, "kept_by_hand", !reason && participant_excluded(study, &unruled));
    count_in(people, "excluded", reason);
    count_in(people, "kept", !reason);
    if (reason)
        json_array_append_new(json_object_get(people, "exclusions"),
                              json_pack("{s:s, s:I, s:s}", "alias", row->name, "answers",
                                        (json_int_t)row->progress.answered, "reason", reason));
    if (row->ruling == RULING_EXCLUDED)
        list_once(json_object_get(people, "typed_reasons"), row->ruling_reason);
    if (*row->condition)
        count_in(json_object_get(people, "conditions"), row->condition, !reason);
}

json_t *facts_of_people(const Roster *roster, Pool pool, GError **error) {
    g_autoptr(json_t) people = json_pack("{s:[], s:[], s:{}, s:[], s:o}", "typed_reasons", "exclusions",
                                         "conditions", "platforms", "rules", list_rules(roster));
    for (size_t i = 0; i < roster->members->len; i++) {
        const Participant *row = &g_array_index(roster->members, Member, i).row;
        count_in(people, "silent", !row->progress.answered);
        if (!row->progress.answered)
            continue;
        count_member(people, roster->study, row);
        const Study *taken = row->version
                                 ? catalog_version(roster->catalog, roster->store, row->version, error)
                                 : roster->study;
        if (!taken)
            return NULL;
        count_in(people, "reordered", design_reorders(taken, row->condition, row->task_order));
        if (row->version)
            list_once(json_object_get(people, "platforms"), platform_of(taken->settings)->title);
    }
    Attendance attendance = {people, .first = INT64_MAX};
    store_each_participant(roster->store, (Cohort){roster->study->id, pool}, attend, &attendance);
    if (attendance.last)
        json_object_update_new(people, json_pack("{s:o, s:o}", "first_day", day_json(attendance.first),
                                                 "last_day", day_json(attendance.last)));
    return store_check(roster->store, error) ? g_steal_pointer(&people) : NULL;
}
