/* What is reported about a participant. */
#pragma once
#include "study/exclusion.h"

/* finished, unfinished, imported, client, or the name of another outcome. */
const char *participant_status(const Participant *participant);

/* The columns of participants.csv, ending with NULL. */
extern const char *const participant_columns[];
/* An array with a value for each. */
json_t *participant_cells(const Study *study, const Participant *participant);
/* An object with those columns. */
json_t *participant_describe(const Study *study, const Participant *participant);
