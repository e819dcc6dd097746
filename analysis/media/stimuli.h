/* A study's items, from a folder, a ZIP or a table of words. */
#pragma once
#include "base/error.h"

/* For one file. The limits on their number and total size are in file_set.h. */
#define STIMULUS_MAX_MB 64

typedef struct {
    const char *name;      /* a word, or the path within the folder or ZIP, with forward slashes */
    const char *extension; /* by content, not by name: such as png or mp3; NULL for a word */
    GBytes *original;      /* NULL for a word */
    GBytes *clean;         /* looks or sounds the same in a browser, but has no metadata; NULL for a word */
    const char *repeats;   /* the name of an earlier file whose clean copy is the same, or NULL */
    const char *fault;     /* only in a survey: why the file cannot be used. Then only the name is set too */
} Stimulus;

/* What is said of such a file, after its name. */
#define STIMULUS_REPEATS "is the same as %s"

/* The stimulus is borrowed for the call. */
typedef bool (*StimulusVisitor)(const Stimulus *stimulus, void *user, GError **error);

/* Visits the items one at a time, so memory does not grow with their number: files in bytewise order of
 * name, words in the table's order. Adds a sentence (g_free) to `notes` for whatever it skips or doubts.
 * The error names every file that is damaged in its structure; pixels are not decoded. */
G_GNUC_WARN_UNUSED_RESULT bool stimuli_read(const char *path, const char *encoding, StimulusVisitor visit,
                                            void *user, GPtrArray *notes, GError **error);

/* Whether the path stands for a folder or a ZIP, and not for a table of words. */
bool stimuli_are_files(const char *path);

/* Visits the same files, and those that cannot be used too. A table of words has none. */
bool stimuli_survey(const char *path, StimulusVisitor visit, void *user, GError **error);

/* The Content-Type for one of the extensions above, or NULL. */
const char *stimulus_media_type(const char *extension);
