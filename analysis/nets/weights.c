#include "base/half.h"
#include "base/simd.h"
#include "nets/weights_index.h"

#include <string.h>

/* Both formats are little-endian, and floats are used where they lie. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct {
    StoredTensor stored;
    float *converted;
} Entry;

struct Weights {
    char *path;
    GMappedFile *file;
    GHashTable *entries; /* by name */
    json_t *metadata;
};

static const ElementType element_types[] = {
    {"F32", "FloatStorage", 4, ELEMENT_F32},
    {"F16", "HalfStorage", 2, ELEMENT_F16},
    {"BF16", "BFloat16Storage", 2, ELEMENT_BF16},
    {"F64", "DoubleStorage", 8, ELEMENT_F64},
    {"I64", "LongStorage", 8, ELEMENT_OTHER},
    {"I32", "IntStorage", 4, ELEMENT_OTHER},
    {"I16", "ShortStorage", 2, ELEMENT_OTHER},
    {"I8", "CharStorage", 1, ELEMENT_OTHER},
    {"U8", "ByteStorage", 1, ELEMENT_OTHER},
    {"BOOL", "BoolStorage", 1, ELEMENT_OTHER},
    {"U64", NULL, 8, ELEMENT_OTHER},
    {"U32", NULL, 4, ELEMENT_OTHER},
    {"U16", NULL, 2, ELEMENT_OTHER},
};

const ElementType *element_type_named(const char *name) {
    for (const ElementType *type = element_types; name && type < element_types + G_N_ELEMENTS(element_types);
         type++)
        if (g_str_equal(name, type->safetensors_name) || g_strcmp0(name, type->torch_name) == 0)
            return type;
    return NULL;
}

void stored_tensor_pack(StoredTensor *tensor) {
    size_t stride = 1;
    for (size_t i = tensor->shape.rank; i-- > 0; stride *= tensor->shape.of[i])
        tensor->stride[i] = stride;
}

/* Elements may not outnumber the room either, or a small file could ask for any amount of memory. */
static bool fits_its_room(const StoredTensor *tensor) {
    size_t count = 1, last = 0, reach;
    for (size_t i = 0; i < tensor->shape.rank; i++)
        if (!g_size_checked_mul(&count, count, tensor->shape.of[i]))
            return false;
    for (size_t i = 0; count && i < tensor->shape.rank; i++)
        if (!g_size_checked_mul(&reach, tensor->shape.of[i] - 1, tensor->stride[i]) ||
            !g_size_checked_add(&last, last, reach))
            return false;
    return count == 0 || (count <= tensor->room && last < tensor->room);
}

bool weights_add(Weights *weights, const char *name, const StoredTensor *tensor, GError **error) {
    if (!fits_its_room(tensor))
        return tercet_fail(error, TERCET_ERROR_INPUT, "the tensor \"%s\" is larger than its data", name);
    Entry *entry = g_new0(Entry, 1);
    entry->stored = *tensor;
    return g_hash_table_insert(weights->entries, g_strdup(name), entry) ||
           tercet_fail(error, TERCET_ERROR_INPUT, "two tensors are called \"%s\"", name);
}

static void entry_free(void *entry) {
    g_free(((Entry *)entry)->converted);
    g_free(entry);
}

static bool read_index(Weights *weights, GError **error) {
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(weights->file);
    const size_t size = g_mapped_file_get_length(weights->file);
    if (size > 8 && bytes[8] == '{')
        return safetensors_read(weights, bytes, size, &weights->metadata, error);
    if (torch_file_recognise(bytes, size))
        return torch_file_read(weights, bytes, size, error);
    return tercet_fail(error, TERCET_ERROR_INPUT,
                       "this is not a file of weights (.safetensors or .pth); if you "
                       "downloaded it, you may have saved the page that links to it");
}

Weights *weights_open(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        tercet_fail(error, TERCET_ERROR_NOT_FOUND, "%s: %s", path,
                    g_file_test(path, G_FILE_TEST_EXISTS)
                        ? "this is not a file; name the .safetensors or .pth"
                        : "there is no such file");
        return NULL;
    }
    g_autoptr(Weights) weights = g_new0(Weights, 1);
    weights->path = g_strdup(path);
    weights->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
    g_autoptr(GError) cause = NULL;
    weights->file = g_mapped_file_new(path, false, &cause);
    if (weights->file && read_index(weights, &cause))
        return g_steal_pointer(&weights);
    tercet_fail(error, TERCET_ERROR_INPUT, "%s: %s", path, cause->message);
    return NULL;
}

void weights_free(Weights *weights) {
    if (!weights)
        return;
    g_hash_table_unref(weights->entries);
    g_clear_pointer(&weights->file, g_mapped_file_unref);
    json_decref(weights->metadata);
    g_free(weights->path);
    g_free(weights);
}

const char *weights_path(const Weights *weights) {
    return weights->path;
}

const TensorShape *weights_shape(const Weights *weights, const char *name) {
    const Entry *entry = g_hash_table_lookup(weights->entries, name);
    return entry ? &entry->stored.shape : NULL;
}

const char *weights_metadata(const Weights *weights, const char *key) {
    return json_text_at(weights->metadata, key);
}

SIMD_INLINE float element_at(ElementKind kind, const uint8_t *bytes, size_t index) {
    float single;
    double wide;
    uint16_t narrow;
    if (kind == ELEMENT_F32)
        return memcpy(&single, bytes + index * sizeof single, sizeof single), single;
    if (kind == ELEMENT_F64)
        return memcpy(&wide, bytes + index * sizeof wide, sizeof wide), (float)wide;
    memcpy(&narrow, bytes + index * sizeof narrow, sizeof narrow);
    return kind == ELEMENT_F16 ? half_to_float(narrow) : bits_float((int32_t)((uint32_t)narrow << 16));
}

/* Each loop has a constant kind, so that it becomes vector code. */
SIMD_DISPATCH static void convert_run(ElementKind kind, const uint8_t *bytes, size_t count, float *values) {
    if (kind == ELEMENT_F32) {
        memcpy(values, bytes, count * sizeof *values);
    } else if (kind == ELEMENT_F16) {
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            values[i] = element_at(ELEMENT_F16, bytes, i);
    } else {
        for (size_t i = 0; i < count; i++)
            values[i] = element_at(kind, bytes, i);
    }
}

/* How many elements in a row lie side by side in the file. */
static size_t run_length(const StoredTensor *tensor) {
    size_t run = 1;
    for (size_t i = tensor->shape.rank; i-- > 0 && (tensor->stride[i] == run || tensor->shape.of[i] == 1);)
        run *= tensor->shape.of[i];
    return run;
}

static void convert(const StoredTensor *tensor, float *values) {
    const size_t count = tensor_size(&tensor->shape), run = run_length(tensor);
    for (size_t first = 0; first < count; first += run) {
        size_t offset = 0;
        for (size_t i = tensor->shape.rank, rest = first; i-- > 0; rest /= tensor->shape.of[i])
            offset += rest % tensor->shape.of[i] * tensor->stride[i];
        convert_run(tensor->type->kind, tensor->bytes + offset * tensor->type->bytes, run, values + first);
    }
}

static char *shape_text(const TensorShape *shape) {
    GString *text = g_string_new("[");
    for (size_t i = 0; i < shape->rank; i++)
        g_string_append_printf(text, i ? ", %zu" : "%zu", shape->of[i]);
    return g_string_free(g_string_append_c(text, ']'), false);
}

static bool check_entry(const Entry *entry, const char *name, const TensorShape *shape, GError **error) {
    if (!entry)
        return tercet_fail(error, TERCET_ERROR_INPUT, "there is no tensor \"%s\"", name);
    const StoredTensor *tensor = &entry->stored;
    if (tensor->shape.rank != shape->rank ||
        memcmp(tensor->shape.of, shape->of, shape->rank * sizeof *shape->of) != 0) {
        g_autofree char *found = shape_text(&tensor->shape), *wanted = shape_text(shape);
        return tercet_fail(error, TERCET_ERROR_INPUT, "the tensor \"%s\" has the shape %s, not %s", name,
                           found, wanted);
    }
    return tensor->type->kind != ELEMENT_OTHER ||
           tercet_fail(error, TERCET_ERROR_INPUT,
                       "the tensor \"%s\" holds whole numbers (%s); quantised weights cannot be used", name,
                       tensor->type->safetensors_name);
}

const float *weights_values(Weights *weights, const char *name, const TensorShape *shape, GError **error) {
    Entry *entry = g_hash_table_lookup(weights->entries, name);
    if (!check_entry(entry, name, shape, error)) {
        g_prefix_error(error, "%s: ", weights->path);
        return NULL;
    }
    const StoredTensor *tensor = &entry->stored;
    const size_t count = tensor_size(shape);
    if (tensor->type->kind == ELEMENT_F32 && run_length(tensor) == count &&
        (uintptr_t)tensor->bytes % sizeof(float) == 0)
        return (const float *)tensor->bytes;
    if (!entry->converted && (entry->converted = g_try_new(float, MAX(count, 1))))
        convert(tensor, entry->converted);
    if (!entry->converted)
        tercet_fail(error, TERCET_ERROR_INPUT, "%s: the tensor \"%s\" does not fit in memory", weights->path,
                    name);
    return entry->converted;
}
