/* What the figures of web/results need in a command's JSON. */
#pragma once
#include "base/json.h"
#include "base/matrix.h"
#include "base/names.h"

/* The first `most` values of one row, as a list. */
json_t *point_json(const Matrix *points, size_t row, size_t most);

/* [{item, at}] in natural name order, without the rows of NaN. */
json_t *map_json(const Names *items, const Matrix *points);
