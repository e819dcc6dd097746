/* Participants, their progress and their planned trials. */
#pragma once
#include "screen/exclusion.h"
#include "store/store.h"

/* The sum of a participant's answers. */
typedef struct {
    uint32_t answered;
    uint32_t next_trial;     /* the first one without an answer */
    uint32_t answered_ahead; /* bit k: trial next_trial + k has an answer */
    Conduct conduct;
    uint32_t checks, failed_checks, skipped, broken;
    int64_t last_answer_at;
} Progress;

/* What the `excluded` column of an imported file said of a participant. */
typedef enum { FILE_SILENT, FILE_KEEPS, FILE_EXCLUDES } FileVerdict;

/* What an experimenter has decided by hand. It overrides the rules and the imported file. */
typedef enum { RULING_NONE, RULING_KEPT, RULING_EXCLUDED, RULING_COUNT } Ruling;

/* How a visit ended. */
typedef enum {
    OUTCOME_NONE,
    OUTCOME_COMPLETE,
    OUTCOME_NO_CONSENT,
    OUTCOME_SCREENED_OUT,
    OUTCOME_FULL,
    OUTCOME_REPEAT, /* they have taken part in another study of the series */
    OUTCOME_LEFT_EARLY,
    OUTCOME_COUNT,
} Outcome;
extern const char *const outcome_names[OUTCOME_COUNT];

/* Ids and times are 0, and texts NULL, where there is none. */
typedef struct {
    int64_t id;
    Cohort cohort;
    const char *name;
    int64_t version, import;
    const char *secret, *code, *params, *browser;
    uint32_t other_browsers;
    FileVerdict file_verdict;
    uint32_t total;
    const char *condition; /* "" for none */
    uint32_t task_order;
    int64_t started_at, consented_at, ended_at;
    Outcome outcome;
    Progress progress;
    Ruling ruling;
    const char *ruling_reason;
} Participant;

/* The participant and its texts are borrowed for the call. */
typedef void (*ParticipantVisitor)(const Participant *participant, void *user);

/* Returns the new id. */
int64_t store_add_participant(Store *store, const Participant *participant);
/* The id, or 0. It finds those of an unfinished import too. */
int64_t store_find_participant(Store *store, Cohort cohort, const char *name);
/* Free it, texts and all, with g_free. NULL if absent. */
Participant *store_get_participant(Store *store, int64_t id);
Participant *store_participant_named(Store *store, Cohort cohort, const char *name);
void store_set_progress(Store *store, int64_t participant, const Progress *progress);
void store_set_file_verdict(Store *store, int64_t participant, FileVerdict verdict);
/* Stores `params`, `consented_at`, `outcome`, `ended_at` and `code`. */
void store_set_standing(Store *store, const Participant *participant);
void store_remove_participant(Store *store, int64_t participant);
/* Whether somebody of that name has been let into another study of this one's series. */
bool store_took_part_in_series(Store *store, Cohort cohort, const char *name);
/* How many of that condition have been given trials. */
size_t store_count_planned(Store *store, Cohort cohort, const char *condition);
/* Counts a resume, unless it comes from the browser that was used last. */
void store_note_browser(Store *store, int64_t participant, const char *browser);

/* In order of enrolment. */
void store_each_participant(Store *store, Cohort cohort, ParticipantVisitor visit, void *user);
/* Newest first. */
void store_page_participants(Store *store, Cohort cohort, size_t offset, size_t limit,
                             ParticipantVisitor visit, void *user);

typedef struct {
    size_t participants, answers, broken;
    int64_t changes; /* grows whenever anything about one of the participants changes */
} Headcount;

/* It reads running totals, so it is quick at any size. */
Headcount store_headcount(Store *store, Cohort cohort);

/* While this stays the same, so does all that is stored about a cohort. */
typedef struct {
    Cohort cohort;
    int64_t version, revision; /* the study's */
    int64_t changes;           /* as in its headcount */
} CohortMark;

bool cohort_marks_equal(CohortMark a, CohortMark b);
/* A CohortMark for each pool of each visible study, by name. It is one query, for those who follow them all.
 */
GArray *store_list_cohorts(Store *store);

/* Whether anybody has been given trials here, as opposed to being imported. */
bool store_has_enrolled(Store *store, Cohort cohort);

bool store_has_consents(Store *store, Cohort cohort);

/* Removes a few participants, who must not be real ones, with their answers. True while there may be more. */
bool store_remove_some(Store *store, Cohort cohort);
