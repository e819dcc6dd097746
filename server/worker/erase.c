#include "worker/erase.h"

#include "store/erasure.h"
#include "study/study.h"

/* Any file that an analysis was given may have been an export. Bundles and reports have no `about`. */
static bool may_hold_answers(const json_t *about) {
    return !about || json_array_size(json_object_get(about, "inputs")) > 0 ||
           (json_is_true(json_object_get(about, "from_answers")) &&
            g_strcmp0(json_text_at(about, "pool"), pool_names[POOL_REAL]) == 0);
}

json_t *erase_participant(Store *store, Runner *runner, const char *study, const char *name, GError **error) {
    StudyRow row;
    if (!study_find(store, study, &row, error))
        return NULL;
    g_autofree Participant *known = store_participant_named(store, (Cohort){row.id, POOL_REAL}, name);
    if (!known) {
        if (store_scrub(store, error))
            tercet_fail(error, TERCET_ERROR_NOT_FOUND, "the study has no real participant with that id");
        return NULL;
    }
    /* Before, so that a crash cannot leave results that nothing leads to; and after, for any begun meanwhile.
     */
    size_t jobs = runner_purge(runner, study, may_hold_answers);
    store_begin(store);
    g_autofree Participant *participant = store_participant_named(store, (Cohort){row.id, POOL_REAL}, name);
    if (participant)
        store_erase_participant(store, participant);
    if (!store_commit(store, error))
        return NULL;
    jobs += runner_purge(runner, study, may_hold_answers);
    return store_scrub(store, error)
               ? json_pack("{s:i, s:I}", "answers", participant ? (int)participant->progress.answered : 0,
                           "jobs", (json_int_t)jobs)
               : NULL;
}
