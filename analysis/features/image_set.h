/* The images of a folder or ZIP, decoded on all cores, one for each core at a time. */
#pragma once
#include "base/names.h"
#include "media/image_decode.h"

typedef struct ImageSet ImageSet;

/* All the images, in bytewise order of name, with a sentence (g_free) in `notes` on any other files; or, if
 * `items` is not NULL, the image of each of them (see items_match). */
ImageSet *image_set_open(const char *path, const Names *items, GPtrArray *notes, GError **error);
void image_set_free(ImageSet *images);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImageSet, image_set_free)

size_t image_set_count(const ImageSet *images);
const char *image_set_name(const ImageSet *images, size_t index);
/* A new list of those names. */
Names *image_set_names(const ImageSet *images);

/* An image's file. Thread-safe. An error reads on from the file's name. */
GBytes *image_set_read(ImageSet *images, size_t index, GError **error);

/* Of the errors that several threads meet, that of the earliest image. Start with zeros. */
typedef struct {
    GError *cause;
    size_t index;
} ImageFailure;

/* Takes over `cause`. */
void image_failure_add(ImageFailure *failure, size_t index, GError *cause);
/* Whether this image has failed, or an earlier one. */
bool image_failure_reached(const ImageFailure *failure, size_t index);
/* Hands on the failure, if there is one, with the names of the folder and the file. */
G_GNUC_WARN_UNUSED_RESULT bool image_set_check(const ImageSet *images, ImageFailure *failure, GError **error);

/* May change the image, or take its pixels. An error reads on from the file's name. */
typedef bool (*ImageVisitor)(Image *image, size_t index, void *user, GError **error);

/* Visits them from several threads. Of several errors, gives that of the earliest image. */
G_GNUC_WARN_UNUSED_RESULT bool image_set_visit(ImageSet *images, ImageChannels channels, ImageVisitor visit,
                                               void *user, GError **error);

/* The same, but the first is visited alone, so that it can prepare for the rest. */
G_GNUC_WARN_UNUSED_RESULT bool image_set_visit_after_first(ImageSet *images, ImageChannels channels,
                                                           ImageVisitor visit, void *user, GError **error);

/* Adds the note "LEAD: a.png, b.png." for the images that are flagged, if any. */
void image_set_note(const ImageSet *images, const bool *flags, const char *lead, GPtrArray *notes);
