/* Putting files into a ZIP. */
#pragma once
#include <glib.h>
#include <zip.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)

/* Adds folder/name as `name`, to be read when the ZIP is closed. A `level` of 0 stores it as it is. Returns
 * its index, or -1. */
zip_int64_t packing_add(zip_t *zip, const char *folder, const char *name, unsigned level);
