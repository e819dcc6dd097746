#include "results/results.h"

#include "rank/quality.h"
#include "store/fits.h"

static void clear_finding(void *element) {
    Finding *finding = element;
    g_free(finding->task);
    g_free(finding->condition);
    g_free(finding->note);
    g_clear_pointer(&finding->quality, g_array_unref);
    live_fit_clear(&finding->fit);
}

Results *results_new(const Ledger *ledger) {
    Results *results = g_atomic_rc_box_new(Results);
    *results =
        (Results){ledger->study,     ledger->answers, ledger->finished,
                  ledger->excluded,  store_now(),     .findings = g_array_new(false, true, sizeof(Finding)),
                  ledger->screening, ledger->revision};
    g_array_set_clear_func(results->findings, clear_finding);
    return results;
}

Results *results_ref(Results *results) {
    return results ? g_atomic_rc_box_acquire(results) : NULL;
}

static void clear_results(void *results) {
    g_array_unref(((Results *)results)->findings);
}

void results_unref(Results *results) {
    if (results)
        g_atomic_rc_box_release_full(results, clear_results);
}

static bool find_embedding(Finding *finding, const Ledger *ledger, const Judgments *judgments, int question,
                           Store *store, const atomic_bool *stop, GError **error) {
    finding->test.accuracy = finding->validation.accuracy = NAN;
    if (finding->used[ROLE_TRAIN] == 0) {
        finding->note =
            g_strdup(ledger->excluded ? "There are no training answers yet from participants who pass "
                                        "the screening."
                                      : "There are no training answers yet.");
        return true;
    }
    g_autofree char *earlier = store_get_fit(store, ledger->cohort, finding->task_id, finding->condition);
    g_autoptr(GError) cause = NULL;
    if (!live_fit(&finding->fit, judgments, question, json_object_get(ledger->study->settings, "fit"),
                  earlier, stop, &cause)) {
        finding->note = g_strdup(cause->message);
        return cause->code != TERCET_ERROR_CANCELLED || tercet_fail(error, cause->code, "%s", cause->message);
    }
    finding->test = accuracy_under(finding->fit.model, finding->fit.points, judgments,
                                   (RowFilter){question, ROLE_BIT(ROLE_TEST)});
    finding->validation = accuracy_under(finding->fit.model, finding->fit.points, judgments,
                                         (RowFilter){question, ROLE_BIT(ROLE_VALIDATION)});
    return true;
}

static int compare_findings(const void *first, const void *second) {
    const Finding *a = first, *b = second;
    return a->task_id != b->task_id ? (a->task_id < b->task_id ? -1 : 1) : strcmp(a->condition, b->condition);
}

Results *results_compute(const Ledger *ledger, Snapshot *snapshot, Store *store, unsigned kinds,
                         const atomic_bool *stop, GError **error) {
    if (!snapshot_update(snapshot, ledger, store, error))
        return NULL;
    const Judgments *judgments = snapshot->judgments;
    g_autoptr(Results) results = results_new(ledger);
    for (int i = 0; i < (int)judgments->question_count; i++) {
        const Question *question = &judgments->questions[i];
        if (!(kinds & 1U << question->kind))
            continue;
        g_array_set_size(results->findings, results->findings->len + 1);
        Finding *finding = &g_array_index(results->findings, Finding, results->findings->len - 1);
        *finding =
            (Finding){question->kind, g_array_index(snapshot->task_ids, int64_t, i), g_strdup(question->task),
                      g_strdup(question->condition), .agreement = agreement_measure(judgments, i)};
        for (const Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++) {
            const bool used = row->question == i && !row->excluded;
            finding->used[row->role] += used;
            finding->adaptive += used && row->sampler == SAMPLER_ADAPTIVE;
        }
        if (question->kind == KIND_PAIR)
            finding->quality = quality_tally(judgments, i);
        else if (!find_embedding(finding, ledger, judgments, i, store, stop, error))
            return NULL;
    }
    g_array_sort(results->findings, compare_findings);
    results->made_at = store_now();
    return store_check(store, error) ? g_steal_pointer(&results) : NULL;
}

bool results_choose(const Results *results, unsigned kinds, Narrowing narrowing, const Finding **finding,
                    GError **error) {
    *finding = NULL;
    for (size_t i = 0; results && i < results->findings->len; i++) {
        const Finding *candidate = &g_array_index(results->findings, Finding, i), *first = *finding;
        if (!(kinds & 1U << candidate->kind) ||
            !narrowing_takes(narrowing, candidate->task, candidate->condition))
            continue;
        if (first && first->task_id != candidate->task_id)
            return tercet_fail(error, TERCET_ERROR_INPUT, "choose one task, such as \"%s\" or \"%s\"",
                               first->task, candidate->task);
        if (first)
            return tercet_fail(error, TERCET_ERROR_INPUT, "choose one condition, such as \"%s\" or \"%s\"",
                               first->condition, candidate->condition);
        *finding = candidate;
    }
    return true;
}
