/* A study file together with its items, checked and ready to be applied. */
#pragma once
#include "base/names.h"
#include "study/study_file.h"
#include "study/task.h"
#include "system/secret.h"

typedef struct {
    StudyFile *file;
    Names *item_names;
    GPtrArray *item_files; /* for each name, its file in media/, or NULL for a word */
    Task *tasks;           /* with items as indices into those two, and validation lists only from files */
    size_t task_count;
    GPtrArray *notes;   /* the file's, with more about the items */
    int media_hold;     /* see store/unused_media.h */
    Hex128 fingerprint; /* changes with the file or with any item */
} Draft;

/* Copies the items' files into the data folder `folder`, unless that is NULL. `zip` is as for
 * study_file_load. */
Draft *draft_read(const char *path, const char *zip, const char *folder, GError **error);
/* Takes the file over. What its paths do not reach comes from `kept`, the draft behind the study's version in
 * force, or NULL. */
Draft *draft_revise(StudyFile *file, const Draft *kept, const char *folder, GError **error);
/* With no items or tasks yet. Takes the file over, and is NULL if that is. */
Draft *draft_new(StudyFile *file);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

json_t *draft_list_notes(const Draft *draft);

/* In trials, over the conditions. */
size_t draft_longest_visit(const Draft *draft);
