/* How collection stands in a cohort. Each summary goes on from the one before, and reads only the answers
 * that are new or whose participant's exclusion has changed. Once made it never changes, so any thread may
 * read it. */
#pragma once
#include "results/presence.h"
#include "results/tallies.h"
#include "study/exclusion.h"

/* As much of a participant as it takes to find, sort and screen them. */
typedef struct {
    int64_t id;
    const char *name;
    Conduct conduct;
    uint32_t answered, total, failed_checks;
    uint8_t presence, outcome, file_verdict, ruling;
    bool excluded, reinstated;
} Attendee;

/* Sets all that the rules look at. */
void attendee_fill(const Attendee *attendee, Participant *participant);

typedef struct {
    const Study *study;
    int64_t serial; /* grows with each summary of the cohort */
    CohortMark mark;
    int64_t last_answer;
    int64_t expires_at; /* when the first who is active would count as gone */
    GArray *attendees;  /* of Attendee, in order of enrolment */
    uint32_t *by_speed; /* their positions, the quickest first and those with no time last */
    GStringChunk *names;
    Tallies *tallies;
    json_t *progress; /* the reply of the route of that name */
} Summary;

/* `earlier` may be NULL. */
Summary *summary_next(const Summary *earlier, Store *store, Catalog *catalog, const char *study, Pool pool,
                      GError **error);
Summary *summary_ref(Summary *summary);
void summary_unref(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_unref)

/* Whether a new one would say the same. False for NULL. It is quick at any size. */
bool summary_matches(const Summary *summary, CohortMark mark);
bool summary_is_current(const Summary *summary, Store *store, const Study *study, Pool pool);
