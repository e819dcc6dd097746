/* Files compiled into the binary: the schema, web/, the studies in config/ and the browser libraries. */
#pragma once

typedef struct {
    const char *path;        /* as in the source tree, such as "web/dashboard/index.html" */
    const char *start, *end; /* *end is a NUL */
} EmbeddedFile;

/* Written by scripts/embed-files; ends with a NULL path. */
extern const EmbeddedFile embedded_files[];

/* NULL if there is no such file. */
const EmbeddedFile *embedded_find(const char *path);
