#include "io/npy.h"

#include "base/half.h"

#include <math.h>

#define MAX_HEADER_BYTES 65535

typedef struct {
    char kind; /* b, i, u or f */
    unsigned size;
    bool big_endian, by_columns;
    size_t rows, cols;
} Layout;

/* The header is a Python dictionary, whose keys come in any order. The result is what the pattern caught. */
static char **header_entry(const char *header, const char *key, const char *pattern) {
    g_autofree char *whole = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

/* Returns what is wrong with the header, or NULL. */
static const char *parse_header(const char *header, Layout *layout) {
    g_auto(GStrv) type = header_entry(header, "descr", "['\"]([<>|])(b1|[iu][1248]|f[248])['\"]");
    g_auto(GStrv) order = header_entry(header, "fortran_order", "(True|False)");
    g_auto(GStrv) shape = header_entry(header, "shape", "\\(\\s*(\\d+)L?\\s*,\\s*(?:(\\d+)L?\\s*,?\\s*)?\\)");
    if (!order)
        return "has a damaged header";
    if (!type)
        return "does not hold plain numbers; save it with array.astype(float)";
    if (!shape)
        return "does not have one or two dimensions; reshape it to rows and columns";
    *layout = (Layout){
        type[2][0],         (unsigned)(type[2][1] - '0'), type[1][0] == '>',
        order[1][0] == 'T', strtoull(shape[1], NULL, 10), shape[2] ? strtoull(shape[2], NULL, 10) : 1};
    if (layout->rows == 0 || layout->cols == 0)
        return "is empty";
    return layout->rows > NPY_MAX_VALUES / layout->cols ? "has more than 500 million numbers" : NULL;
}

static uint64_t read_bits(const char *bytes, unsigned size, bool big_endian) {
    uint64_t bits = 0;
    for (unsigned i = 0; i < size; i++)
        bits = bits << 8 | (unsigned char)bytes[big_endian ? i : size - 1 - i];
    return bits;
}

static bool refuse(const Source *source, const char *fault, GError **error) {
    return tercet_fail(error, TERCET_ERROR_INPUT, "%s: the array %s", source->name, fault);
}

static bool read_layout(Source *source, Layout *layout, GError **error) {
    if (!source_peek(source, 12 + MAX_HEADER_BYTES, error))
        return false;
    const char *bytes = source_bytes(source);
    if (source_size(source) < 12 || !g_str_has_prefix(bytes, NPY_MAGIC) || bytes[6] < 1 || bytes[6] > 3)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s is not a .npy file; save it with numpy.save",
                           source->name);
    const unsigned length_size = bytes[6] == 1 ? 2 : 4;
    const size_t start = 8 + length_size, length = read_bits(bytes + 8, length_size, false);
    if (length > MAX_HEADER_BYTES || start + length > source_size(source))
        return refuse(source, "has a damaged header", error);
    g_autofree char *header = g_strndup(bytes + start, length);
    source->taken += start + length;
    const char *fault = parse_header(header, layout);
    return !fault || refuse(source, fault, error);
}

static inline double value_at(const char *bytes, unsigned size, const Layout *layout) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    const unsigned spare = 64 - 8 * size;
    bits = layout->big_endian ? GUINT64_FROM_BE(bits) >> spare : GUINT64_FROM_LE(bits);
    if (layout->kind != 'f')
        return layout->kind == 'i' ? (double)((int64_t)(bits << spare) >> spare) : (double)bits;
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    return size == 8 ? wide.value : size == 4 ? narrow.value : half_to_float((uint16_t)bits);
}

static void convert(const char *bytes, size_t count, const Layout *layout, double *values) {
    /* A size that is a constant makes each copy one load. */
    for (size_t i = 0; i < count; i++)
        values[i] = layout->size == 8   ? value_at(bytes + 8 * i, 8, layout)
                    : layout->size == 4 ? value_at(bytes + 4 * i, 4, layout)
                    : layout->size == 2 ? value_at(bytes + 2 * i, 2, layout)
                                        : value_at(bytes + i, 1, layout);
}

Matrix *npy_read_source(Source *source, GError **error) {
    Layout layout = {0};
    if (!read_layout(source, &layout, error))
        return NULL;
    /* Memory that is never written to is never taken, so a false shape costs nothing. */
    const size_t total = layout.rows * layout.cols;
    g_autofree double *data = g_try_new(double, total);
    const char *fault = data ? NULL : "does not fit in memory";
    enum { PIECE = 4096 };
    char bytes[PIECE * sizeof(double)];
    double values[PIECE];
    for (size_t done = 0; !fault && done < total; done += PIECE) {
        const size_t count = MIN(PIECE, total - done);
        size_t size = count * layout.size;
        if (!source_read(source, bytes, &size, error))
            return NULL;
        if (size < count * layout.size) {
            fault = "is cut short";
            break;
        }
        convert(bytes, count, &layout, layout.by_columns ? values : data + done);
        for (size_t i = 0; layout.by_columns && i < count; i++)
            data[(done + i) % layout.rows * layout.cols + (done + i) / layout.rows] = values[i];
    }
    if (!fault && !source_peek(source, 1, error))
        return NULL;
    if (fault || source_size(source) > 0) {
        refuse(source, fault ? fault : "is followed by more data; save each array in its own file", error);
        return NULL;
    }
    Matrix *matrix = g_new(Matrix, 1);
    *matrix = (Matrix){layout.rows, layout.cols, g_steal_pointer(&data)};
    return matrix;
}

Matrix *npy_read(const char *path, GError **error) {
    g_autoptr(Source) source = source_open(path, error);
    return source ? npy_read_source(source, error) : NULL;
}
