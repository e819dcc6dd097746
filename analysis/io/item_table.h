/* Tables with one row for each item: lists of words, embeddings. */
#pragma once
#include "base/error.h"
#include "base/item_names.h"
#include "base/matrix.h"

#include <stdio.h>

/* The `item` column of a table, in the file's order. A repeated item is an error. */
Names *item_list_read(const char *path, const char *encoding, GError **error);

/* A table of `item` and numeric columns. Row i of the result belongs to name i of the new *items. */
Matrix *item_matrix_read(const char *path, const char *encoding, Names **items, GError **error);

/* Writes item,dim1,dim2,... in natural name order, leaving out rows of NaN. */
void embedding_write(FILE *file, const Names *items, const Matrix *points);
