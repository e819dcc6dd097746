#include "study/visit.h"

#include "study/category.h"
#include "study/design.h"
#include "study/exit.h"
#include "study/plan.h"
#include "study/platform.h"

#include <sodium.h>

void visit_clear(Visit *visit) {
    g_clear_pointer(&visit->participant, g_free);
}

static bool load_trials(Visit *visit, GError **error) {
    const Participant *participant = visit->participant;
    visit->study = catalog_version(visit->catalog, visit->store, participant->version, error);
    if (!visit->study)
        return false;
    visit->first = participant->progress.next_trial;
    const size_t wanted = MIN(G_N_ELEMENTS(visit->window), participant->total + 1 - visit->first);
    if (store_read_plan(visit->store, participant->id, visit->first, wanted, visit->window) != wanted)
        return tercet_fail(error, TERCET_ERROR_STORE, "the trials cannot be read from the database");
    return true;
}

/* Stores a changed copy of the participant, and reads it back so that it owns its texts again. */
static void save_standing(Visit *visit, const Participant *changed) {
    store_set_standing(visit->store, changed);
    Participant *saved = store_get_participant(visit->store, changed->id);
    if (saved) {
        g_free(visit->participant);
        visit->participant = saved;
    }
}

/* A code that the lab corrects must reach those who are under way. */
static const json_t *current_settings(const Visit *visit) {
    const Study *current = catalog_find(visit->catalog, visit->store, visit->study->name, NULL);
    return (current ? current : visit->study)->settings;
}

void visit_end(Visit *visit, Outcome outcome) {
    if (visit->participant->outcome != OUTCOME_NONE)
        return;
    Participant ended = *visit->participant;
    g_autofree char *code = exit_code(current_settings(visit), ended.cohort.pool, outcome);
    ended.outcome = outcome;
    ended.ended_at = store_now();
    ended.code = code;
    save_standing(visit, &ended);
}

json_t *visit_exit(const Visit *visit) {
    return exit_describe(current_settings(visit), visit->participant);
}

static bool admit(Visit *visit, const Study *study, const Entry *entry, const char *params, GError **error) {
    Rng rng;
    randombytes_buf(&rng, sizeof rng);
    const Cohort cohort = {study->id, entry->pool};
    const bool repeat =
        entry->pool == POOL_REAL && store_took_part_in_series(visit->store, cohort, entry->name);
    const Assignment place = repeat             ? (Assignment){.condition = ""}
                             : entry->condition ? (Assignment){.condition = entry->condition}
                                                : design_assign(study, visit->store, entry->pool, &rng);
    g_autoptr(GPtrArray) sequence =
        repeat || place.full ? g_ptr_array_new() : design_sequence(study, place.condition, place.order);
    const size_t turn =
        plan_needs_turn(sequence) ? store_count_planned(visit->store, cohort, place.condition) : 0;
    g_autoptr(GArray) trials = plan_participant(study, sequence, turn, &rng);
    category_deal(study, design_swaps_categories(study, place.condition, place.order), trials, &rng);

    const Hex128 secret = secret_new();
    const Participant participant = {
        .cohort = cohort,
        .name = entry->name,
        .version = study->version,
        .secret = secret.text,
        .params = params,
        .browser = entry->browser,
        .total = trials->len,
        .condition = place.condition,
        .task_order = place.order,
        .started_at = store_now(),
        .progress.next_trial = 1,
    };
    const int64_t id = store_add_participant(visit->store, &participant);
    if (trials->len > 0)
        store_put_plan(visit->store, id, (Trial *)trials->data, trials->len);
    visit->participant = store_get_participant(visit->store, id);
    if (!visit->participant)
        return tercet_fail(error, TERCET_ERROR_STORE, "the participant could not be stored");
    if (!load_trials(visit, error))
        return false;
    if (trials->len == 0)
        visit_end(visit, repeat ? OUTCOME_REPEAT : OUTCOME_FULL);
    return true;
}

static bool resume(Visit *visit, const Study *study, const Entry *entry, const char *params, GError **error) {
    Participant known = *visit->participant;
    const Platform *platform = platform_of(study->settings);
    const bool elsewhere = !entry->browser || g_strcmp0(entry->browser, known.browser) != 0;
    if (!known.version || (known.outcome != OUTCOME_NONE && elsewhere && platform->guessable_ids &&
                           known.cohort.pool == POOL_REAL))
        return tercet_fail(error, TERCET_ERROR_CONFLICT, "somebody with this id has already taken part");
    if (!load_trials(visit, error))
        return false;
    store_note_browser(visit->store, known.id, entry->browser);
    /* A worker who returns a HIT and accepts it again must hand in the new assignment. */
    if (platform->exit_form && g_strcmp0(params, known.params) != 0) {
        known.params = params;
        save_standing(visit, &known);
    }
    return true;
}

bool visit_enrol(Visit *visit, const Study *study, const Entry *entry, GError **error) {
    if (study->task_count == 0)
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "this study holds imported answers only, and has no trials");
    visit->participant = store_participant_named(visit->store, (Cohort){study->id, entry->pool}, entry->name);
    if (visit->participant && visit->participant->outcome == OUTCOME_FULL) { /* a place may have come free */
        store_remove_participant(visit->store, visit->participant->id);
        visit_clear(visit);
    }
    g_autofree char *params =
        json_object_size(entry->params) ? json_dumps(entry->params, JSON_COMPACT) : NULL;
    return (visit->participant ? resume : admit)(visit, study, entry, params, error);
}

bool visit_open(Visit *visit, const char *token, GError **error) {
    char *rest;
    const int64_t id = g_ascii_strtoll(token, &rest, 10);
    visit->participant = *rest == '.' ? store_get_participant(visit->store, id) : NULL;
    if (!visit->participant || !secret_equal(rest + 1, visit->participant->secret))
        return tercet_fail(error, TERCET_ERROR_DENIED,
                           "this token is not valid; open the study's link again");
    return load_trials(visit, error);
}

char *visit_token(const Visit *visit) {
    return g_strdup_printf("%ld.%s", visit->participant->id, visit->participant->secret);
}

bool visit_needs_consent(const Visit *visit) {
    return visit->study->asks_consent && !visit->participant->consented_at &&
           visit->participant->outcome == OUTCOME_NONE;
}

void visit_consent(Visit *visit, bool agree) {
    if (!visit_needs_consent(visit))
        return;
    if (!agree) {
        visit_end(visit, OUTCOME_NO_CONSENT);
        return;
    }
    Participant agreed = *visit->participant;
    agreed.consented_at = store_now();
    save_standing(visit, &agreed);
}

const Trial *visit_pending(const Visit *visit, int64_t n) {
    const Progress *progress = &visit->participant->progress;
    const int64_t ahead = n - progress->next_trial;
    if (ahead < 0 || ahead >= TRIALS_AHEAD || n > visit->participant->total ||
        (progress->answered_ahead >> ahead & 1) || visit->participant->outcome != OUTCOME_NONE ||
        visit_needs_consent(visit))
        return NULL;
    return &visit->window[n - visit->first];
}
