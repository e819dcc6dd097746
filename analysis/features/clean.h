/* Makes a scanned drawing comparable with others, as Jensen et al. (2023) describe. Thread-safe. */
#pragma once
#include "media/image_decode.h"

enum { SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM, SIDE_LEFT, SIDES };

typedef struct {
    double crop[SIDES]; /* the share of the page to cut from each side; opposite ones add to less than 1 */
    int threshold;      /* ink is darker than this; 0 to choose it for each page */
    bool trim;          /* scale the ink, and not the page, to the square */
    size_t size;        /* of the square */
} CleanOptions;

typedef struct {
    int threshold; /* the one used; 0 where the page has no contrast */
    size_t ink;    /* pixels of the cropped page */
    bool at_edge;  /* of the cropped page there is ink: a scanning mark, or a cut through the drawing */
} CleanFindings;

/* Crops a grey page, makes it black and white, centres the ink's bounding box in a white square and resizes
 * that by averaging areas. */
Image *clean_drawing(const Image *page, const CleanOptions *options, CleanFindings *findings);

/* The whole grey page in the middle of a white square. */
Image *clean_thumbnail(const Image *page, size_t size);
