/* The rule that closes a study to new participants once every task with `stop_at` has reached it. */
#pragma once
#include "store/closings.h"
#include "store/setup.h"
#include "study/study.h"

#define STOPPING_DEFAULT_MINIMUM 20

/* {minimum, targets: [{task, condition, stop_at}]}, or NULL if the study has no rule. */
json_t *stopping_rule(const Study *study);

/* What the rule in force has done. */
Closing stopping_closing(const Study *study, Store *store);
/* The state in force: an open study that its rule has closed counts as closed. */
StudyState stopping_state(const Study *study, Store *store);

/* If the rule has yet to close the study, and the forecasts and the number of participants kept now meet it,
 * returns how each target stands. Otherwise NULL. `forecasts` are the real participants', as the status lists
 * them. */
json_t *stopping_reason(const Study *study, Store *store, const json_t *forecasts);

/* Both are for the writer. */
void stopping_close(const Study *study, Store *store, const json_t *reason);
void stopping_reopen(const Study *study, Store *store);
