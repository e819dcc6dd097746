/* What a cohort's answers say so far. Once made it never changes, so any thread may read it. */
#pragma once
#include "embed/accuracy.h"
#include "results/live_fit.h"
#include "results/snapshot.h"
#include "screen/agreement.h"

typedef struct {
    JudgmentKind kind;
    int64_t task_id;
    char *task, *condition;
    size_t used[ROLE_COUNT]; /* answers of participants who are not excluded */
    size_t adaptive;         /* those of them that were chosen adaptively */
    Agreement agreement;
    GArray *quality; /* pairs only */
    LiveFit fit;     /* all but pairs; without points if there is a note */
    char *note;
    Accuracy test, validation;
} Finding;

typedef struct {
    const Study *study;
    size_t answers, finished, excluded;
    int64_t made_at;
    const char *note;  /* why there are no findings, if there should be */
    GArray *findings;  /* of Finding: one for each task and condition with answers */
    int64_t screening; /* see screening_tag */
    int64_t revision;  /* of the study, which an erasure or import raises */
} Results;

/* Just the counts. */
Results *results_new(const Ledger *ledger);
/* `kinds` is a sum of 1 << JudgmentKind; other questions get no finding. Fits go on from the stored ones. */
Results *results_compute(const Ledger *ledger, Snapshot *snapshot, Store *store, unsigned kinds,
                         const atomic_bool *stop, GError **error);
#define ALL_KINDS (~0U)
#define RANKED_KINDS (1U << KIND_PAIR)
#define EMBEDDED_KINDS (~RANKED_KINDS)

Results *results_ref(Results *results);
void results_unref(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_unref)

/* Sets *finding to the only one of those kinds that is asked for, or NULL if there is none (or no results).
 * Fails if there are several, since different questions are never pooled. */
G_GNUC_WARN_UNUSED_RESULT bool results_choose(const Results *results, unsigned kinds, Narrowing narrowing,
                                              const Finding **finding, GError **error);
