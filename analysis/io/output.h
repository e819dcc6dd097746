/* An output file that appears whole or not at all. */
#pragma once
#include "base/error.h"

#include <stdio.h>

typedef struct Output Output;

/* Fails for the name of a workbook or a statistics package's file, which its program could not open. */
G_GNUC_WARN_UNUSED_RESULT bool output_check_name(const char *path, GError **error);

/* "-" is standard output. Checks the name. */
Output *output_open(const char *path, GError **error);
FILE *output_file(const Output *output);
/* Reports any write error so far, and otherwise moves the finished file into place. */
G_GNUC_WARN_UNUSED_RESULT bool output_commit(Output *output, GError **error);
/* Discards what was not committed. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

/* Makes a folder for outputs, with its parents, unless it is there. */
G_GNUC_WARN_UNUSED_RESULT bool output_make_folder(const char *path, GError **error);
