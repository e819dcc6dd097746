/* Who does what: conditions, the order of tasks, and the number of places. */
#pragma once
#include "study/study.h"

/* The Tasks of one condition, in that order's row of a balanced Latin square. */
GPtrArray *design_sequence(const Study *study, const char *condition, uint32_t order);

/* Whether that row differs from the order in the study file. */
bool design_reorders(const Study *study, const char *condition, uint32_t order);

/* Whether Category 1 is the second label. A study with a category task has each row twice, once each way. */
bool design_swaps_categories(const Study *study, const char *condition, uint32_t order);

typedef struct {
    bool full;
    const char *condition; /* borrowed from the study */
    uint32_t order;
} Assignment;

/* The condition with the fewest places held, and within it the order. Ties are broken at random. */
Assignment design_assign(const Study *study, Store *store, Pool pool, Rng *rng);

/* Somebody who has not finished holds their place for so long after they were last seen. */
int64_t design_patience_ms(const Study *study);
int64_t design_last_seen(const Participant *participant);
