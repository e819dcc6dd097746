/* What the fuzz targets share. Each fuzz_NAME.c defines fuzz_one, and ends the process if it finds a fault.
 */
#pragma once
#include "base/error.h"

#include <stdint.h>

void fuzz_one(const uint8_t *data, size_t size);

/* Ends the process unless there is an error, with a message, exactly when the call has failed. Clears the
 * error and returns `ok`. */
bool outcome(bool ok, GError **error);

/* A path in a folder that is empty at the start of each input. It lasts until the next. */
const char *scratch(const char *name);
/* Writes that file, and returns its path. */
const char *scratch_file(const char *name, const void *data, size_t size);

/* An input can hold several files or requests. Each starts with a line "==> NAME". */
typedef struct {
    char *name;
    const uint8_t *data;
    size_t size;
} Part;

/* Of Part; empty unless the input starts with such a line. */
GArray *parts_split(const uint8_t *data, size_t size);
/* NULL if there is none. */
const Part *parts_find(const GArray *parts, const char *name);
/* Packs them into a scratch file, so that a changed file still has the right checksum. `comment` may be NULL.
 */
const char *parts_zip(const GArray *parts, const char *name, const char *comment);
