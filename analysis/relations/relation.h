/* The three visual relations of Baker, Garrigan, Phillips and Kellman (2023), and their stimuli. */
#pragma once
#include "base/rng.h"
#include "media/image_decode.h"

/* Sizes of the square frame, in pixels. Lengths are given for the paper's, and scale with it. */
enum { FRAME_OF_PAPER = 227, FRAME_MIN = 128, FRAME_MAX = 2048 };
enum { RELATION_LABELS = 2, RELATION_MAX_SETS = 4, RELATION_MAX_PARAMETERS = 12 };

typedef struct {
    const char *name;
    size_t count; /* of images in the paper */
    int variant;  /* for the relation's own use */
} StimulusSet;

typedef struct Relation Relation;

/* An endless row of images, with the two labels in turn. */
typedef struct {
    const Relation *relation;
    const StimulusSet *set;
    size_t frame;
    uint64_t seed;
} Series;

struct Relation {
    const char *name;
    const char *labels[RELATION_LABELS];
    const char *parameters[RELATION_MAX_PARAMETERS + 1]; /* their names, and then NULL */
    StimulusSet sets[RELATION_MAX_SETS + 1];             /* `train`, the generalisation sets, and zeros */
    double validation;                                   /* the share of `train` that the paper held out */
    Image *(*draw)(const Series *series, size_t label, Rng *rng, double *parameters);
};

extern const Relation relation_same_different, relation_enclosure, relation_sides;

/* NULL if there is none. */
const Relation *relation_named(const char *name);
/* The error lists the relation's sets. */
const StimulusSet *relation_set(const Relation *relation, const char *name, GError **error);

static inline size_t series_label(size_t index) {
    return index % RELATION_LABELS;
}

/* The image's file name (g_free). */
char *series_item(const Series *series, size_t index);

/* The random numbers that it is drawn from. */
Rng series_stream(const Series *series, size_t index);

/* An RGB image that depends on the series and the index alone. `parameters` may be NULL; one that does not
 * apply is NaN. Thread-safe. */
Image *series_draw(const Series *series, size_t index, double *parameters);

/* The first of `count` images side by side: those of the first label on the left, the others on the right. */
Image *series_sheet(const Series *series, size_t count);
