/* The thread of lowest priority. It forecasts each question from answers that it reads for itself, so that
 * the live fit never waits for it, and applies stopping rules. */
#pragma once
#include "worker/live.h"

typedef struct Forecaster Forecaster;

/* It follows `live`, and closes studies through `writer`. */
Forecaster *forecaster_start(const char *folder, Catalog *catalog, Live *live, Lane *writer, GError **error);
/* Interrupts any forecast and ends the thread. forecaster_list still works. Both accept NULL. */
void forecaster_halt(Forecaster *forecaster);
void forecaster_free(Forecaster *forecaster);

/* A new array with the latest forecast of each question, or a `note` on why it has none. A cohort without a
 * stopping rule is forecast only once this has been asked. Thread-safe. */
json_t *forecaster_list(Forecaster *forecaster, Cohort cohort);
