/* Adds items' files to a data folder. They wait for the disk together, and get their names only then, so a
 * file that has its name is whole. */
#pragma once
#include "base/error.h"
#include "system/secret.h"

/* Ends the name of a file that is still waiting. */
#define INTAKE_ENDING ".part"

/* Set the folder alone. Files that are not committed by the end of the scope are removed. */
typedef struct {
    const char *folder;
    GPtrArray *waiting; /* their names */
    Hex128 tag;
} Intake;

void intake_clear(Intake *intake);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Intake, intake_clear)

/* Does nothing if the file is there already. */
G_GNUC_WARN_UNUSED_RESULT bool intake_add(Intake *intake, const char *file, GBytes *contents, GError **error);
/* After it the database may name them. */
G_GNUC_WARN_UNUSED_RESULT bool intake_commit(Intake *intake, GError **error);
