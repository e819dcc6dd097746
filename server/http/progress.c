/* How collection stands. All of it comes from the monitor's summaries, so none of it reads an answer. */
#include "http/routes.h"
#include "http/scope.h"

bool progress_get(Request *request, GError **error) {
    g_auto(Scope) scope = {0};
    return read_summary(request, &scope, error) && reply_json(request, json_incref(scope.summary->progress));
}

/* Whether new participants can still be shown the item. With imports alone there is no telling. */
static bool is_asked(const Study *study, const Tally *tally, uint32_t item) {
    const Task *task = study_task(study, tally->task, tally->condition);
    return task ? g_hash_table_contains(task->shown, GUINT_TO_POINTER(item)) : tally->shown[item] > 0;
}

bool coverage_get(Request *request, GError **error) {
    g_auto(Scope) scope = {0};
    guint64 number = 0;
    if (!read_summary(request, &scope, error) || !read_count(request, "question", UINT32_MAX, &number, error))
        return false;
    const Study *study = scope.summary->study;
    const GArray *questions = scope.summary->tallies->questions;
    const Tally *tally = number < questions->len ? &g_array_index(questions, Tally, number) : NULL;
    json_t *items = json_array();
    for (uint32_t i = 0; tally && i < study->items->len; i++)
        if (is_asked(study, tally, i))
            json_array_append_new(items, json_pack("{s:s, s:I}", "item", names_get(study->item_names, i),
                                                   "shown", (json_int_t)tally->shown[i]));
    return reply_json(request, json_pack("{s:o}", "items", items));
}

static Loading loading_in(const Summary *summary, uint32_t item) {
    return summary && item < summary->tallies->items ? summary->tallies->loading[item] : (Loading){0};
}

bool broken_get(Request *request, G_GNUC_UNUSED GError **error) {
    const Study *study = request->study;
    /* A file that fails in a preview will fail for participants too. */
    g_autoptr(Summary) real = monitor_summary(request->service->monitor, (Cohort){study->id, POOL_REAL}),
                       previews =
                           monitor_summary(request->service->monitor, (Cohort){study->id, POOL_PREVIEW});
    json_t *items = json_array();
    for (uint32_t i = 0; i < study->items->len; i++) {
        const Loading a = loading_in(real, i), b = loading_in(previews, i);
        if (a.reports || b.reports)
            json_array_append_new(items, json_pack("{s:s, s:I, s:I}", "item", names_get(study->item_names, i),
                                                   "reports", (json_int_t)a.reports + b.reports, "loaded",
                                                   (json_int_t)a.loaded + b.loaded));
    }
    return reply_json(request, json_pack("{s:o}", "items", items));
}
