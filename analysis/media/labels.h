/* The label of each item of a folder, a ZIP or a table of words. */
#pragma once
#include "base/error.h"
#include "base/names.h"

#define LABELS_FILE "labels.csv"

typedef struct {
    Names *names; /* the different labels, in bytewise order */
    uint32_t *of; /* for each item, the number of its label */
} Labels;

/* Whether that file of a folder is its labels.csv. */
bool labels_is_file(const char *name);

/* `items` are those of `source`, at least one. The labels come from the `item` and `label` columns of
 * `table`. Where that is NULL they come from the source's labels.csv, or else its subfolders, or from a table
 * of words itself. Every item needs a label; rows for other items are ignored. */
Labels *labels_read(const char *source, const char *table, const char *encoding, const Names *items,
                    GError **error);
void labels_free(Labels *labels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Labels, labels_free)
