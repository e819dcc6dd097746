/* One job, and what it has in its folder. For the runner alone. */
#pragma once
#include "worker/runner.h"

#include <sys/types.h>

typedef enum { QUEUED, RUNNING, DONE, FAILED, CANCELLED } State;

typedef struct {
    Hex128 id;
    char *folder, **words, **inputs, *product;
    json_t *about; /* NULL unless it is an analysis */
    int64_t maker;
    char *study;
    State state;
    pid_t child;
    bool unwanted;
    char *failure; /* where the command itself could not say */
} Run;

/* Removes its folder too, unless it is an analysis. */
void run_free(Run *run);

/* Writes an analysis's record, from which a later server can load it. Does nothing for other jobs. */
void run_save(const Run *run);
/* NULL if the folder has no record. */
Run *run_load(const char *folder);

void run_mark_interrupted(Run *run);
/* Of a job that has ended but is not done, leaves only the record and the log. Nothing else can be fetched.
 */
void run_discard_unfinished(const Run *run);

json_t *run_summarise(const Run *run);
json_t *run_describe(const Run *run);
/* The path of one of the files that an analysis's description lists, or NULL. Free it with g_free. */
char *run_file(const Run *run, const char *name);
/* Whether a file of this name can be given to an analysis. */
bool run_takes_name(const char *name);
