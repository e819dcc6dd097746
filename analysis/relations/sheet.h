/* RGB images of one size, side by side on grey. */
#pragma once
#include "media/image_decode.h"

/* Fills `columns` columns row by row. A wider gap comes before column number `aisle`, unless that is 0. A
 * cell that is NULL stays grey, but the first must be there. */
Image *sheet_new(Image *const *cells, size_t count, size_t columns, size_t aisle);
