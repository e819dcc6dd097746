/* Features on disk: a table, or a .npy with a list of its rows beside it. */
#pragma once
#include "features/features.h"

bool feature_file_is_npy(const char *path);
/* Where the rows of a .npy are listed: x.rows.csv for x.npy. Free with g_free. */
char *feature_file_rows_path(const char *path);
/* A table of numbers or categories, or a .npy. The rows of a .npy are named by x.rows.csv or else by rows.txt
 * in its folder, and a note says which; with neither it fails. What was saved with a kind gets it back. */
Features *feature_file_read(const FeatureRequest *request, GError **error);

/* Fails if a table cannot have that many columns. */
G_GNUC_WARN_UNUSED_RESULT bool feature_file_check_width(const char *path, size_t width, GError **error);

/* Saves features that have a kind. In a .npy, pixel maps and activations are float32, and all else float64.
 */
G_GNUC_WARN_UNUSED_RESULT bool feature_file_write(const char *path, const Features *features, GError **error);
