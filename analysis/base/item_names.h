/* Putting items' names in order, and matching those from different files. */
#pragma once
#include "base/error.h"
#include "base/names.h"

/* The numbers of all the names, in natural order: 2.png before 10.png. Free with g_free. */
uint32_t *items_in_order(const Names *items);

/* The length of a name without its extension, if that is one of an image, a sound or a video. */
size_t item_stem_size(const char *name);
/* The name without its folder and such an extension. Free it with g_free. */
char *item_bare_name(const char *name);

/* For each of `wanted`, its number in `known`: the same name, or else the only one that is the same
 * without folder and extension. Fails, listing them, if some match nothing or several. Free with g_free. */
uint32_t *items_match(const Names *wanted, const Names *known, GError **error);
/* The same, but those get NAMES_NONE. */
uint32_t *items_match_some(const Names *wanted, const Names *known);
