/* A whole study in memory, through the sampler that the server uses: several people answer at once, each has
 * trials fixed as far ahead as there, and a new pool arrives only some answers after it was begun. */
#pragma once
#include "base/query.h"
#include "sample/person.h"

#include <stdatomic.h>

typedef struct {
    JudgmentKind kind;
    const Truth *truth;
    bool adaptive;
    size_t sampler_dims; /* as in adaptive_new */
    /* Makes person number `index`, as person_typical (for NULL) and person_sample do. */
    Person (*person)(const Truth *truth, uint64_t seed, uint64_t index);
    double acuity;    /* multiplies everybody's; 0 for 1 */
    double guessers;  /* a further share of people who guess */
    size_t trials;    /* train trials for each person; 0 for 100 */
    size_t in_flight; /* people who answer at once; 0 for 10 */
    uint64_t seed;
    const atomic_bool *stop; /* once set, all fails with TERCET_ERROR_CANCELLED; or NULL */
} Simulation;

/* Person number `index` of the study. */
Person simulation_person(const Simulation *simulation, uint64_t index);

/* Runs the study until it has so many train answers, and returns them in order of arrival, so a smaller study
 * is the first rows of a larger. Test trials are not simulated, but their questions are held out. Item i of
 * the truth is item i. Thread-safe; keeps to the calling thread. */
Judgments *simulation_run(const Simulation *simulation, size_t answers, GError **error);

typedef struct {
    double accuracy; /* expected of the fit, on these people's answers to random questions */
    double ceiling;  /* the same of the truth itself */
} ExamMark;

/* Many random questions, with the chances of each answer from a study's people. */
typedef struct Exam Exam;

Exam *exam_new(const Simulation *simulation);
void exam_free(Exam *exam);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exam, exam_free)

/* `fit` has a row for each item: its position, or for pairs its score. NaN counts as a guess. */
ExamMark exam_mark(const Exam *exam, const Matrix *fit);
