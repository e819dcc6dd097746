/* Labelled images, which are read or drawn whenever they are needed, so that none has to be kept. */
#pragma once
#include "features/image_set.h"
#include "media/labels.h"
#include "relations/relation.h"

typedef struct {
    size_t count;
    Names *items;
    Labels *labels;
    Series series;   /* where they are drawn */
    ImageSet *files; /* or else NULL */
    bool *copies;    /* which files repeat an earlier one's pixels; NULL until examples_survey */
} Examples;

Examples *examples_drawn(const Series *series, size_t count);
/* A folder or ZIP, with a labels.csv or a subfolder for each label. Adds sentences (g_free) to `notes`. */
Examples *examples_open(const char *path, const char *encoding, GPtrArray *notes, GError **error);
void examples_free(Examples *examples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Examples, examples_free)

/* Thread-safe. */
Image *examples_image(const Examples *examples, size_t index, GError **error);

/* Decodes every file, and so finds a damaged one before any time is spent on training. Marks copies, and
 * fails if one has another label. Gives text (g_free) that changes whenever an image or a label does. */
char *examples_survey(Examples *examples, GError **error);

/* Numbers of examples, in ascending order. */
typedef struct {
    size_t *training, *validation;
    size_t training_count, validation_count;
} Split;

/* Draws about `count` of the examples, and holds out `share` of those, in the same proportions for each
 * label. Copies are left out, so that no image is on both sides. Fails unless there are two labels or more,
 * each with an example for either part. */
G_GNUC_WARN_UNUSED_RESULT bool examples_split(const Examples *examples, size_t count, double share, Rng rng,
                                              Split *split, GError **error);
void split_clear(Split *split);
