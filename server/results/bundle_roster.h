/* A cohort at one moment, as a bundle shows it: renamed, in an order that only the study's secret explains,
 * and without what could say who anybody is. */
#pragma once
#include "results/ledger.h"

typedef struct {
    Participant row; /* with the new name, and no texts but that and the condition */
    Hex128 place;
    const char *identifiers; /* a regular expression for their id, code and link parameters */
} Member;

typedef struct {
    Store *store;
    Catalog *catalog;
    const Study *study;
    Cohort cohort;
    bool free_text;
    Names *items; /* by the study's numbers */
    GArray *members;
    int64_t last_answer;
    GHashTable *tasks; /* task id -> TaskLabel */
    GStringChunk *texts;
} Roster;

Roster *roster_open(Store *store, Catalog *catalog, const char *study, Pool pool, bool free_text,
                    GError **error);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

/* One member after another, since the order of arrival would say who came when. */
G_GNUC_WARN_UNUSED_RESULT bool roster_read(const Roster *roster, EntryVisitor visit, void *user,
                                           GError **error);

/* The question of that name in a survey called `task` (NULL for any), or NULL. */
const json_t *roster_question(const Study *study, const char *task, const char *name);

#define REDACTED "[removed]"
/* Adds a text that must not be shown to a pattern for redact, unless it is too short to tell from others. */
void redaction_add(GString *pattern, const char *secret);
json_t *redact(const char *pattern, const char *text);
