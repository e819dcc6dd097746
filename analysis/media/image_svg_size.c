#include "media/image_codecs.h"

#include <expat.h>
#include <math.h>

static double positive_or_0(double value) {
    return isfinite(value) && value > 0 ? value : 0;
}

/* 0 for a length that depends on the page, such as 100%. */
static double css_pixels(const char *length) {
    static const struct {
        const char *name;
        double per_inch;
    } units[] = {{"", 96}, {"px", 96}, {"pt", 72}, {"pc", 6}, {"in", 1}, {"cm", 2.54}, {"mm", 25.4}};
    g_autofree char *text = g_strstrip(g_strdup(length));
    char *unit;
    const double number = g_ascii_strtod(text, &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_ascii_strcasecmp(unit, units[i].name) == 0)
            return positive_or_0(number * 96 / units[i].per_inch);
    return 0;
}

static ImageSize view_box_size(const char *text) {
    double numbers[4];
    for (int i = 0; i < 4; i++)
        numbers[i] = positive_or_0(g_ascii_strtod(text + strspn(text, " ,"), (char **)&text));
    return numbers[2] > 0 && numbers[3] > 0 ? (ImageSize){numbers[2], numbers[3]} : (ImageSize){0};
}

static void on_root(void *parser, G_GNUC_UNUSED const char *name, const char **attributes) {
    double width = 0, height = 0;
    ImageSize box = {0}, *size = XML_GetUserData((XML_Parser)parser);
    for (; *attributes; attributes += 2)
        if (g_str_equal(attributes[0], "width"))
            width = css_pixels(attributes[1]);
        else if (g_str_equal(attributes[0], "height"))
            height = css_pixels(attributes[1]);
        else if (g_str_equal(attributes[0], "viewBox"))
            box = view_box_size(attributes[1]);
    if (width > 0 && height > 0) {
        *size = (ImageSize){width, height};
    } else if (box.width > 0) {
        const double scale = width > 0 ? width / box.width : height > 0 ? height / box.height : 1;
        *size = (ImageSize){scale * box.width, scale * box.height};
    }
    XML_StopParser(parser, XML_FALSE);
}

ImageSize svg_size(const uint8_t *data, size_t size) {
    ImageSize found = {0};
    svg_read_root(data, size, on_root, &found);
    return found;
}
