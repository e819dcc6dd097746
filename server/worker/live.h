/* The low-priority thread that keeps every study's results and adaptive pools up to date while answers
 * arrive. */
#pragma once
#include "results/results.h"
#include "store/lane.h"
#include "study/board.h"

typedef struct Live Live;

/* It stores its fits through `writer`. */
Live *live_start(const char *folder, Catalog *catalog, Lane *writer, GError **error);
/* Interrupts any fit and ends the thread. live_results still works. */
void live_halt(Live *live);
bool live_is_halted(const Live *live);
void live_free(Live *live);

/* Cuts short the thread's rest between two rounds, for somebody who waits on it. Thread-safe. */
void live_hurry(Live *live);

Board *live_board(Live *live);

/* A new reference to the latest results, or NULL before the first. Thread-safe. */
Results *live_results(Live *live, Cohort cohort);
