#include "relations/outline.h"

#include "base/simd.h"

#include <cairo.h>
#include <string.h>

/* The paper states none of these. A narrower line would leak at diagonals once it is made black and white. */
#define LINE_WIDTH 2.0
#define DOT_REACH 2.0
#define LEAST_RADIUS 0.4 /* of a control point, as a share of the greatest */

#define CLEARANCE 2.0 /* pixels, so that one whole pixel stays black between two edges */
#define SPLINE_SWEEPS 24

double line_width(size_t frame) {
    return MAX(LINE_WIDTH, frame_scaled(frame, LINE_WIDTH));
}

size_t dot_reach(size_t frame) {
    return MAX(1, (size_t)lround(frame_scaled(frame, DOT_REACH)));
}

/* The spline gives the radius at each angle, so the outline cannot cross itself. Its second derivatives solve
 *     bend[i - 1] + 4 bend[i] + bend[i + 1] = 6 (radius[i - 1] - 2 radius[i] + radius[i + 1]) */
Outline outline_spline(size_t controls, Rng *rng) {
    double radius[SPLINE_MAX_CONTROLS], bend[SPLINE_MAX_CONTROLS] = {0};
    for (size_t i = 0; i < controls; i++)
        radius[i] = rng_between(rng, LEAST_RADIUS, 1);
    for (size_t sweep = 0; sweep < SPLINE_SWEEPS; sweep++)
        for (size_t i = 0; i < controls; i++) {
            const size_t before = (i + controls - 1) % controls, after = (i + 1) % controls;
            bend[i] = (6 * (radius[before] - 2 * radius[i] + radius[after]) - bend[before] - bend[after]) / 4;
        }
    Outline outline = {.count = OUTLINE_POINTS};
    const double turn = rng_uniform(rng);
    for (size_t k = 0; k < OUTLINE_POINTS; k++) {
        const size_t i = k * controls / OUTLINE_POINTS, next = (i + 1) % controls;
        const double t = (double)(k * controls % OUTLINE_POINTS) / OUTLINE_POINTS, s = 1 - t;
        const double r =
            s * radius[i] + t * radius[next] + ((s * s * s - s) * bend[i] + (t * t * t - t) * bend[next]) / 6;
        const double angle = 2 * M_PI * (turn + (double)k / OUTLINE_POINTS);
        outline.points[k] = (Point){r * cos(angle), r * sin(angle)};
    }
    return outline;
}

Outline outline_rectangle(double width, double height) {
    return (Outline){.points = {{0, 0}, {width, 0}, {width, height}, {0, height}}, .count = 4};
}

Outline outline_polygon(size_t sides, double length, double degrees) {
    Outline outline = {.count = sides, .style = OUTLINE_FILLED};
    const double radius = length / 2 / (sides % 2 ? cos(M_PI / 2 / (double)sides) : 1);
    for (size_t i = 0; i < sides; i++) {
        const double angle = 2 * M_PI * (degrees / 360 + (double)i / (double)sides);
        outline.points[i] = (Point){radius * cos(angle), radius * sin(angle)};
    }
    return outline;
}

static Point corner(const Outline *outline, size_t index) {
    return outline->points[index % outline->count];
}

static double edge_length(const Outline *outline, size_t index) {
    const Point a = corner(outline, index), b = corner(outline, index + 1);
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

static Point along_edge(const Outline *outline, size_t index, double share) {
    const Point a = corner(outline, index), b = corner(outline, index + 1);
    return (Point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

Outline outline_part(const Outline *whole, double start, double share) {
    double perimeter = 0;
    for (size_t i = 0; i < whole->count; i++)
        perimeter += edge_length(whole, i);
    const double from = start * perimeter, to = from + share * perimeter;
    Outline part = {.style = OUTLINE_OPEN};
    double walked = 0;
    for (size_t i = 0; walked < to && part.count < OUTLINE_POINTS; i++) {
        const double length = edge_length(whole, i);
        if (walked + length > from) {
            if (part.count == 0)
                part.points[part.count++] = along_edge(whole, i, (from - walked) / length);
            part.points[part.count++] = along_edge(whole, i, MIN(1, (to - walked) / length));
        }
        walked += length;
    }
    return part;
}

Box outline_box(const Outline *outline) {
    Box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const Point *p = outline->points; p < outline->points + outline->count; p++)
        box = (Box){MIN(box.left, p->x), MIN(box.top, p->y), MAX(box.right, p->x), MAX(box.bottom, p->y)};
    return box;
}

Point outline_middle(const Outline *outline) {
    const Box box = outline_box(outline);
    return (Point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

bool outline_contains(const Outline *outline, Point point) {
    bool inside = false;
    for (size_t i = 0; i < outline->count; i++) {
        const Point a = corner(outline, i), b = corner(outline, i + 1);
        if ((a.y > point.y) != (b.y > point.y) &&
            point.x < along_edge(outline, i, (point.y - a.y) / (b.y - a.y)).x)
            inside = !inside;
    }
    return inside;
}

void outline_resize(Outline *outline, double size, size_t frame) {
    const Box box = outline_box(outline);
    const double scale = (size - line_width(frame)) / MAX(box.right - box.left, box.bottom - box.top);
    for (size_t i = 0; i < outline->count; i++)
        outline->points[i] = (Point){outline->points[i].x * scale, outline->points[i].y * scale};
}

static double random_shift(double low, double high, size_t frame, Rng *rng) {
    const double margin = line_width(frame) / 2 + CLEARANCE / 2;
    const double least = ceil(margin - low), most = floor((double)frame - margin - high);
    return least + (double)rng_below(rng, (size_t)(most - least) + 1);
}

void outline_move(Outline *outline, Point by) {
    for (size_t i = 0; i < outline->count; i++)
        outline->points[i] = (Point){outline->points[i].x + by.x, outline->points[i].y + by.y};
}

void outline_place(Outline *outline, size_t frame, Rng *rng) {
    const Box box = outline_box(outline);
    const double x = random_shift(box.left, box.right, frame, rng);
    outline_move(outline, (Point){x, random_shift(box.top, box.bottom, frame, rng)});
}

void outline_place_pair(Outline pair[2], size_t frame, Rng *rng) {
    double gap = 0;
    while (gap < line_width(frame) + CLEARANCE) {
        outline_place(&pair[0], frame, rng);
        outline_place(&pair[1], frame, rng);
        const Box a = outline_box(&pair[0]), b = outline_box(&pair[1]);
        gap = fmax(fmax(a.left - b.right, b.left - a.right), fmax(a.top - b.bottom, b.top - a.bottom));
    }
}

SIMD_DISPATCH static void grey_to_rgb(const uint8_t *restrict grey, size_t count, uint8_t *restrict rgb) {
#pragma omp simd
    for (size_t x = 0; x < count; x++)
        rgb[3 * x] = rgb[3 * x + 1] = rgb[3 * x + 2] = grey[x];
}

Image *outlines_draw(const Outline *outlines, size_t count, size_t frame) {
    const size_t stride = (size_t)cairo_format_stride_for_width(CAIRO_FORMAT_A8, (int)frame);
    g_autofree uint8_t *cover = g_malloc0(stride * frame);
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(cover, CAIRO_FORMAT_A8, (int)frame, (int)frame, (int)stride);
    cairo_t *pen = cairo_create(surface);
    cairo_set_line_width(pen, line_width(frame));
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
    for (const Outline *outline = outlines; outline < outlines + count; outline++) {
        for (size_t i = 0; i < outline->count; i++)
            cairo_line_to(pen, outline->points[i].x, outline->points[i].y);
        if (outline->style != OUTLINE_OPEN)
            cairo_close_path(pen);
        (outline->style == OUTLINE_FILLED ? cairo_fill : cairo_stroke)(pen);
    }
    if (cairo_status(pen) != CAIRO_STATUS_SUCCESS) /* only for want of memory, on which g_malloc ends too */
        g_error("%s", cairo_status_to_string(cairo_status(pen)));
    cairo_destroy(pen);
    cairo_surface_destroy(surface);

    Image *image = g_new(Image, 1);
    *image = (Image){frame, frame, IMAGE_RGB, g_malloc(frame * frame * IMAGE_RGB), false};
    for (size_t y = 0; y < frame; y++)
        grey_to_rgb(cover + y * stride, frame, image->pixels + y * frame * IMAGE_RGB);
    return image;
}

void dot_draw(Image *image, size_t x, size_t y) {
    static const uint8_t red[IMAGE_RGB] = {255, 0, 0};
    const size_t reach = dot_reach(image->width);
    for (size_t row = y - MIN(y, reach); row <= y + reach && row < image->height; row++)
        for (size_t column = x - MIN(x, reach); column <= x + reach && column < image->width; column++)
            memcpy(image->pixels + (row * image->width + column) * IMAGE_RGB, red, IMAGE_RGB);
}

bool dot_is_clear(const Image *image, size_t x, size_t y, size_t gap) {
    const size_t reach = dot_reach(image->width) + gap;
    for (size_t row = y - MIN(y, reach); row <= y + reach && row < image->height; row++)
        for (size_t column = x - MIN(x, reach); column <= x + reach && column < image->width; column++)
            if (image->pixels[(row * image->width + column) * IMAGE_RGB])
                return false;
    return true;
}
