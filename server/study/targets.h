/* A study's items under the indices that another tool would give them. */
#pragma once
#include "study/study.h"

/* SALMON's order of files: by number where the names are numbers, otherwise by name without folder. */
int targets_compare_files(const char *a, const char *b);

/* Sorts the study's item numbers so, by their names. */
void targets_sort(GArray *items, const Study *study);

/* The study's first triplet task, or NULL. */
const Task *targets_task(const Study *study);

/* Item numbers in SALMON's order: that task's words as they are listed or its files sorted, then any others.
 */
GArray *targets_in_order(const Study *study);

/* For each item number, its position in a list of them all. Free it with g_free. */
uint32_t *targets_invert(const uint32_t *order, size_t count);

/* The HTML in which SALMON shows a stored file at that address. */
json_t *targets_element(const char *file, const char *address);
