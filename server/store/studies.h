/* Studies, their versions, items and tasks. */
#pragma once
#include "store/store.h"
#include "system/secret.h"

typedef struct {
    int64_t id;      /* 0 if there is no such study */
    int64_t version; /* 0 while it is invisible */
    int64_t revision;
    uint64_t seed;
    Hex128 secret;
} StudyRow;

StudyRow store_find_study(Store *store, const char *name);
StudyRow store_study_of_version(Store *store, int64_t version);
/* Finds the study in order to change it, or adds it, with the connection's actor as its owner. Fails if it is
 * somebody else's. */
G_GNUC_WARN_UNUSED_RESULT bool store_claim_study(Store *store, const char *name, StudyRow *row,
                                                 GError **error);
void store_set_seed(Store *store, int64_t study, uint64_t seed);
/* NULL for none. */
void store_set_series(Store *store, int64_t study, const char *series);
/* A StudyRow for each visible study, by name. */
GArray *store_list_studies(Store *store);
/* Tells those who follow the study's answers to read them all again. */
void store_revise_study(Store *store, int64_t study);

bool store_has_fingerprint(Store *store, int64_t study, const char *fingerprint);
/* Puts a new version in force. A NULL fingerprint leaves the study's as it is. */
void store_add_version(Store *store, int64_t study, const char *source, const char *definition,
                       const char *fingerprint);
/* Free it with g_free. */
char *store_version_definition(Store *store, int64_t version);

typedef struct {
    const char *name, *file, *public_id;
} ItemRow;

/* Visits a study's items in order of number. */
void store_each_item(Store *store, int64_t study, void (*visit)(const ItemRow *item, void *user), void *user);
/* Adds the item, or sets the file of the one with that name. Returns its number. */
uint32_t store_put_item(Store *store, int64_t study, const char *name, const char *file);

void store_rename_item(Store *store, int64_t study, uint32_t number, const char *name);

/* The id of the task with that name and type, which is added if it is new. */
int64_t store_put_task(Store *store, int64_t study, const char *name, const char *type);

bool store_has_task_type(Store *store, int64_t study, const char *type);

typedef struct {
    int64_t id;
    const char *name, *type;
} TaskRow;

void store_each_task(Store *store, int64_t study, void (*visit)(const TaskRow *task, void *user), void *user);
