#include "results/summary.h"

#include "results/attendance.h"
#include "study/design.h"

void attendee_fill(const Attendee *attendee, Participant *participant) {
    participant->file_verdict = attendee->file_verdict;
    participant->outcome = attendee->outcome;
    participant->ruling = attendee->ruling;
    participant->progress.conduct = attendee->conduct;
    participant->progress.failed_checks = attendee->failed_checks;
}

Summary *summary_ref(Summary *summary) {
    return summary ? g_atomic_rc_box_acquire(summary) : NULL;
}

static void clear_summary(void *data) {
    Summary *summary = data;
    g_array_unref(summary->attendees);
    g_free(summary->by_speed);
    g_string_chunk_free(summary->names);
    tallies_free(summary->tallies);
    json_decref(summary->progress);
}

void summary_unref(Summary *summary) {
    if (summary)
        g_atomic_rc_box_release_full(summary, clear_summary);
}

bool summary_matches(const Summary *summary, CohortMark mark) {
    return summary && store_now() <= summary->expires_at && cohort_marks_equal(summary->mark, mark);
}

bool summary_is_current(const Summary *summary, Store *store, const Study *study, Pool pool) {
    const Cohort cohort = {study->id, pool};
    return summary_matches(summary,
                           (CohortMark){cohort, study->version, store_find_study(store, study->name).revision,
                                        store_headcount(store, cohort).changes});
}

typedef struct {
    Summary *summary;
    Attendance attendance;
    Store *store;
    Catalog *catalog;
    int64_t now, patience_ms;
} Roll;

static void add_attendee(const Participant *participant, void *user) {
    Roll *roll = user;
    Summary *summary = roll->summary;
    const Progress *progress = &participant->progress;
    const Presence presence = participant_presence(participant, roll->patience_ms, roll->now);
    const Ground ground = exclusion_ground(summary->study, participant);
    const Attendee attendee = {participant->id,
                               g_string_chunk_insert(summary->names, participant->name),
                               progress->conduct,
                               progress->answered,
                               participant->total,
                               progress->failed_checks,
                               presence,
                               participant->outcome,
                               participant->file_verdict,
                               participant->ruling,
                               ground != GROUND_KEPT,
                               participant_reinstated(participant)};
    g_array_append_val(summary->attendees, attendee);
    if (presence == PRESENCE_ACTIVE)
        summary->expires_at = MIN(summary->expires_at, design_last_seen(participant) + roll->patience_ms);
    attendance_add(&roll->attendance, participant, presence, ground);
    if (presence == PRESENCE_GONE)
        attendance_add_departure(&roll->attendance,
                                 participant_whereabouts(participant, roll->catalog, roll->store));
}

static int compare_ids(const void *id, const void *attendee) {
    const int64_t a = *(const int64_t *)id, b = ((const Attendee *)attendee)->id;
    return (a > b) - (a < b);
}

static const Attendee *find_attendee(const Summary *summary, int64_t id) {
    const GArray *all = summary->attendees;
    return all->len ? bsearch(&id, all->data, all->len, sizeof(Attendee), compare_ids) : NULL;
}

static int compare_speeds(const void *first, const void *second, void *attendees) {
    const Attendee *all = attendees;
    const double a = fmin(conduct_mean_rt(&all[*(const uint32_t *)first].conduct), INFINITY),
                 b = fmin(conduct_mean_rt(&all[*(const uint32_t *)second].conduct), INFINITY);
    return (a > b) - (a < b);
}

static void sort_by_speed(Summary *summary) {
    const GArray *all = summary->attendees;
    summary->by_speed = g_new(uint32_t, all->len + 1);
    for (uint32_t i = 0; i < all->len; i++)
        summary->by_speed[i] = i;
    qsort_r(summary->by_speed, all->len, sizeof(uint32_t), compare_speeds, all->data);
}

static void count_as(Summary *summary, const Answer *answer, const Attendee *attendee, int weight) {
    tallies_count(summary->tallies, answer,
                  !attendee->excluded && (!answer->file_excluded || attendee->reinstated), weight);
}

static void count_answer(const Answer *answer, void *summary) {
    const Attendee *attendee = find_attendee(summary, answer->participant);
    if (attendee)
        count_as(summary, answer, attendee, 1);
}

typedef struct {
    Summary *summary;
    const Attendee *before, *after;
} Move;

static void move_answer(const Answer *answer, void *user) {
    const Move *move = user;
    count_as(move->summary, answer, move->before, -1);
    count_as(move->summary, answer, move->after, 1);
}

/* False if somebody's answers are gone, and so cannot be taken back. */
static bool carry_over(Summary *summary, const Summary *earlier, Store *store) {
    summary->tallies = tallies_copy(earlier->tallies);
    for (size_t i = 0; i < earlier->attendees->len; i++) {
        const Attendee *before = &g_array_index(earlier->attendees, Attendee, i),
                       *after = find_attendee(summary, before->id);
        if (!after && before->answered)
            return false;
        if (after && after->excluded != before->excluded)
            store_each_answer_of(store, before->id, MAX(before->total, before->answered),
                                 earlier->last_answer, move_answer, &(Move){summary, before, after});
    }
    return true;
}

static void count_answers(Summary *summary, const Summary *earlier, Store *store, Cohort cohort) {
    const bool goes_on = earlier && earlier->study == summary->study &&
                         earlier->mark.revision == summary->mark.revision &&
                         carry_over(summary, earlier, store);
    if (!goes_on) {
        tallies_free(summary->tallies);
        summary->tallies = tallies_new(summary->study->items->len);
    }
    store_each_answer(store, cohort, goes_on ? earlier->last_answer : 0, summary->last_answer, count_answer,
                      summary);
}

static void describe_task(const TaskRow *task, void *user) {
    const Summary *summary = user;
    for (size_t i = 0; i < summary->tallies->questions->len; i++) {
        const Tally *tally = &g_array_index(summary->tallies->questions, Tally, i);
        if (tally->task == task->id)
            json_array_append_new(json_object_get(summary->progress, "questions"),
                                  json_pack("{s:I, s:s, s:s, s:s, s:o}", "number", (json_int_t)i, "task",
                                            task->name, "type", task->type, "condition", tally->condition,
                                            "times", times_describe(&tally->times)));
    }
}

Summary *summary_next(const Summary *earlier, Store *store, Catalog *catalog, const char *study, Pool pool,
                      GError **error) {
    g_autoptr(Summary) summary = g_atomic_rc_box_new(Summary);
    *summary = (Summary){.serial = earlier ? earlier->serial + 1 : store_now(),
                         .expires_at = INT64_MAX,
                         .attendees = g_array_new(false, false, sizeof(Attendee)),
                         .names = g_string_chunk_new(4096)};
    store_begin(store);
    StudyRow row;
    if (!study_find(store, study, &row, error) ||
        !(summary->study = catalog_version(catalog, store, row.version, error)))
        return store_abandon(store, error), NULL;
    const Cohort cohort = {row.id, pool};
    summary->mark = (CohortMark){cohort, row.version, row.revision, store_headcount(store, cohort).changes};
    summary->last_answer = store_last_answer(store, cohort);
    Roll roll = {summary,     attendance_start(summary->study),  store, catalog,
                 store_now(), design_patience_ms(summary->study)};
    store_each_participant(store, cohort, add_attendee, &roll);
    summary->progress = attendance_finish(&roll.attendance);
    if (!store_commit(store, error))
        return NULL;

    sort_by_speed(summary);
    count_answers(summary, earlier, store, cohort);
    json_object_set_new(summary->progress, "questions", json_array());
    store_each_task(store, row.id, describe_task, summary);
    return store_check(store, error) ? g_steal_pointer(&summary) : NULL;
}
