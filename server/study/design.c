#include "study/design.h"

#include "study/exclusion.h"
#include "study/settings.h"
#include "study/stopping.h"

/* Williams (1949): each task comes equally often in each position, and after each other task.
 * An odd number of tasks needs each row reversed as well. */
static size_t williams_rows(size_t tasks) {
    return tasks < 2 ? 1 : tasks * (1 + tasks % 2);
}

static size_t williams_entry(size_t tasks, size_t row, size_t position) {
    const size_t column = row < tasks ? position : tasks - 1 - position;
    return (row + (column % 2 ? (column + 1) / 2 : tasks - column / 2)) % tasks;
}

static GPtrArray *movable_tasks(const Study *study, const char *condition) {
    GPtrArray *tasks = g_ptr_array_new();
    for (Task *task = study->tasks; task < study->tasks + study->task_count; task++)
        if (task_is_for(task->settings, condition) && task_is_counterbalanced(task))
            g_ptr_array_add(tasks, task);
    return tasks;
}

GPtrArray *design_sequence(const Study *study, const char *condition, uint32_t order) {
    g_autoptr(GPtrArray) movable = movable_tasks(study, condition);
    GPtrArray *sequence = g_ptr_array_new();
    size_t moved = 0;
    order %= williams_rows(movable->len);
    for (Task *task = study->tasks; task < study->tasks + study->task_count; task++)
        if (task_is_for(task->settings, condition))
            g_ptr_array_add(sequence, task_is_counterbalanced(task)
                                          ? movable->pdata[williams_entry(movable->len, order, moved++)]
                                          : task);
    return sequence;
}

bool design_reorders(const Study *study, const char *condition, uint32_t order) {
    g_autoptr(GPtrArray) movable = movable_tasks(study, condition);
    return order % williams_rows(movable->len) > 0;
}

bool design_swaps_categories(const Study *study, const char *condition, uint32_t order) {
    g_autoptr(GPtrArray) movable = movable_tasks(study, condition);
    return order >= williams_rows(movable->len);
}

int64_t design_last_seen(const Participant *participant) {
    return MAX(participant->started_at, MAX(participant->consented_at, participant->progress.last_answer_at));
}

int64_t design_patience_ms(const Study *study) {
    return (int64_t)(60000 * json_number_value(settings_in(study->settings, "participants", "idle_minutes")));
}

typedef struct {
    const Study *study;
    const json_t *conditions;
    int64_t active_since;
    size_t held;
    size_t *by_condition;
    size_t *by_order; /* conditions x orders */
    size_t orders;
} Census;

static void count_place(const Participant *participant, void *user) {
    Census *census = user;
    const bool holds =
        participant->outcome == OUTCOME_NONE
            ? design_last_seen(participant) >= census->active_since
            : participant->outcome == OUTCOME_COMPLETE && !participant_excluded(census->study, participant);
    if (!holds)
        return;
    census->held++;
    const int condition =
        census->conditions ? settings_position(census->conditions, participant->condition) : 0;
    if (condition < 0)
        return;
    census->by_condition[condition]++;
    census->by_order[condition * census->orders + participant->task_order % census->orders]++;
}

static size_t least(const size_t *counts, size_t size, Rng *rng) {
    size_t best = 0, ties = 1;
    for (size_t i = 1; i < size; i++) {
        ties = counts[i] < counts[best] ? 1 : ties + (counts[i] == counts[best]);
        if (counts[i] <= counts[best] && rng_below(rng, ties) == 0)
            best = i;
    }
    return best;
}

/* `held` has the rows one way and then the other. The two ways are kept level first, then the rows within a
 * way, then the rows overall. */
static size_t least_of_two_ways(const size_t *held, size_t rows, Rng *rng) {
    size_t totals[2] = {0};
    for (size_t i = 0; i < 2 * rows; i++)
        totals[i >= rows] += held[i];
    const size_t way = least(totals, 2, rng);
    g_autofree size_t *loads = g_new(size_t, rows);
    for (size_t row = 0; row < rows; row++)
        loads[row] = held[way * rows + row] * (totals[!way] + 1) + held[!way * rows + row];
    return way * rows + least(loads, rows, rng);
}

Assignment design_assign(const Study *study, Store *store, Pool pool, Rng *rng) {
    if (pool == POOL_REAL && stopping_state(study, store) == STUDY_CLOSED)
        return (Assignment){.full = true, .condition = ""};
    const json_t *conditions = json_object_get(study->settings, "conditions");
    const size_t target =
        pool == POOL_REAL ? json_integer_value(settings_in(study->settings, "participants", "target")) : 0;
    g_autoptr(GPtrArray) movable = movable_tasks(study, "");
    bool two_ways = false;
    for (size_t i = 0; i < study->task_count; i++)
        two_ways |= study->tasks[i].type->labelled;
    if (!conditions && !target && movable->len < 2 && !two_ways)
        return (Assignment){.condition = ""};

    const size_t count = MAX(1, json_array_size(conditions)), orders = 4 * study->task_count;
    g_autofree size_t *by_condition = g_new0(size_t, count), *by_order = g_new0(size_t, count * orders);
    Census census = {study,    conditions, store_now() - design_patience_ms(study), 0, by_condition,
                     by_order, orders};
    store_each_participant(store, (Cohort){study->id, pool}, count_place, &census);
    if (target && census.held >= target)
        return (Assignment){.full = true, .condition = ""};

    const size_t chosen = least(by_condition, count, rng);
    const char *condition = conditions ? json_string_value(json_array_get(conditions, chosen)) : "";
    g_autoptr(GPtrArray) theirs = movable_tasks(study, condition);
    return (Assignment){
        false, condition,
        (two_ways ? least_of_two_ways : least)(by_order + chosen * orders, williams_rows(theirs->len), rng)};
}
