#include "http/scope.h"

static bool has_condition(const Summary *summary, const char *condition) {
    for (size_t i = 0; summary && i < summary->tallies->questions->len; i++)
        if (g_strcmp0(condition, g_array_index(summary->tallies->questions, Tally, i).condition) == 0)
            return true;
    return false;
}

bool read_scope(Request *request, Scope *scope, GError **error) {
    scope->study = request->study;
    const char *pool = request_query(request, "pool"), *task = request_query(request, "task");
    scope->cohort = (Cohort){scope->study->id, POOL_REAL};
    while (pool && !g_str_equal(pool, pool_names[scope->cohort.pool]))
        if (++scope->cohort.pool == POOL_COUNT)
            return tercet_fail(error, TERCET_ERROR_INPUT, "pool must be real, simulated or preview");
    scope->narrowing = (Narrowing){task && *task ? task : NULL, request_query(request, "condition")};
    scope->live = live_results(request->service->live, scope->cohort);
    scope->summary = monitor_summary(request->service->monitor, scope->cohort);
    /* Only a search through the answers finds an imported condition, unless the summary knows it. */
    const Narrowing unknown = {
        scope->narrowing.task,
        has_condition(scope->summary, scope->narrowing.condition) ? NULL : scope->narrowing.condition};
    return narrowing_check(unknown, request->store, scope->study, error);
}

bool read_summary(Request *request, Scope *scope, GError **error) {
    return read_scope(request, scope, error) &&
           (scope->summary || tercet_fail(error, TERCET_ERROR_CONFLICT,
                                          "the participants are still being counted; try again in a moment"));
}

bool read_count(const Request *request, const char *name, guint64 max, guint64 *count, GError **error) {
    const char *text = request_query(request, name);
    return !text || g_ascii_string_to_unsigned(text, 10, 0, max, count, NULL) ||
           tercet_fail(error, TERCET_ERROR_INPUT, "%s must be a whole number from 0 to %lu", name, max);
}
