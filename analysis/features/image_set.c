#include "features/image_set.h"

#include "base/item_names.h"
#include "io/file_set.h"
#include "media/labels.h"
#include "media/stimuli.h"

struct ImageSet {
    char *path;
    FileSet *files;
    GArray *chosen; /* size_t: places in `files` */
};

/* Whatever is named like a stimulus counts, so that one that cannot be decoded does not go missing. */
static bool is_picture(FileSet *files, size_t index) {
    const char *name = file_set_name(files, index);
    if (name[item_stem_size(name)])
        return true;
    g_autoptr(GBytes) start = file_set_read(files, index, 1 << 16, NULL);
    ImageSize size;
    return !start || image_size(g_bytes_get_data(start, NULL), g_bytes_get_size(start), &size, NULL);
}

static bool choose(ImageSet *images, const Names *items, GPtrArray *notes, GError **error) {
    const char *other = NULL;
    size_t others = 0;
    for (size_t i = 0; i < file_set_count(images->files); i++)
        if (is_picture(images->files, i))
            g_array_append_val(images->chosen, i);
        else if (!labels_is_file(file_set_name(images->files, i)) && others++ == 0)
            other = file_set_name(images->files, i);
    if (images->chosen->len == 0)
        return tercet_fail(error, TERCET_ERROR_INPUT, "holds no images");
    if (!items) {
        if (other)
            g_ptr_array_add(notes, others == 1
                                       ? g_strdup_printf("Skipped %s: it is not an image.", other)
                                       : g_strdup_printf("Skipped %zu files that are not images, such as %s.",
                                                         others, other));
        return true;
    }
    g_autoptr(Names) names = image_set_names(images);
    g_autofree uint32_t *numbers = items_match(items, names, error);
    if (!numbers)
        return false;
    g_autoptr(GArray) all = g_array_copy(images->chosen);
    g_array_set_size(images->chosen, 0);
    for (size_t i = 0; i < names_count(items); i++)
        g_array_append_val(images->chosen, g_array_index(all, size_t, numbers[i]));
    return true;
}

ImageSet *image_set_open(const char *path, const Names *items, GPtrArray *notes, GError **error) {
    g_autoptr(ImageSet) images = g_new(ImageSet, 1);
    *images =
        (ImageSet){g_strdup(path), file_set_open(path, error), g_array_new(FALSE, FALSE, sizeof(size_t))};
    if (images->files && choose(images, items, notes, error))
        return g_steal_pointer(&images);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

void image_set_free(ImageSet *images) {
    if (!images)
        return;
    g_array_unref(images->chosen);
    file_set_free(images->files);
    g_free(images->path);
    g_free(images);
}

size_t image_set_count(const ImageSet *images) {
    return images->chosen->len;
}

const char *image_set_name(const ImageSet *images, size_t index) {
    return file_set_name(images->files, g_array_index(images->chosen, size_t, index));
}

Names *image_set_names(const ImageSet *images) {
    Names *names = names_new();
    for (size_t i = 0; i < image_set_count(images); i++)
        names_add(names, image_set_name(images, i));
    return names;
}

GBytes *image_set_read(ImageSet *images, size_t index, GError **error) {
    const size_t max = (size_t)STIMULUS_MAX_MB << 20;
    g_autoptr(GBytes) file = NULL;
#pragma omp critical(image_set_read)
    file = file_set_read(images->files, g_array_index(images->chosen, size_t, index), max + 1, error);
    if (!file || g_bytes_get_size(file) <= max)
        return g_steal_pointer(&file);
    tercet_fail(error, TERCET_ERROR_INPUT, "is over %d MB; save a smaller copy", STIMULUS_MAX_MB);
    return NULL;
}

void image_failure_add(ImageFailure *failure, size_t index, GError *cause) {
#pragma omp critical(image_failure)
    if (!failure->cause || index < failure->index) {
        g_clear_error(&failure->cause);
        *failure = (ImageFailure){g_steal_pointer(&cause), index};
    }
    g_clear_error(&cause);
}

bool image_failure_reached(const ImageFailure *failure, size_t index) {
    bool reached = false;
#pragma omp critical(image_failure)
    reached = failure->cause && failure->index <= index;
    return reached;
}

bool image_set_check(const ImageSet *images, ImageFailure *failure, GError **error) {
    if (!failure->cause)
        return true;
    g_propagate_prefixed_error(error, g_steal_pointer(&failure->cause), "%s: %s ", images->path,
                               image_set_name(images, failure->index));
    return false;
}

static void visit_one(ImageSet *images, size_t index, ImageChannels channels, ImageVisitor visit, void *user,
                      ImageFailure *failure) {
    if (image_failure_reached(failure, index))
        return;
    GError *cause = NULL;
    g_autoptr(GBytes) file = image_set_read(images, index, &cause);
    g_autoptr(Image) image =
        file ? image_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file), channels, &cause) : NULL;
    if (!image || !visit(image, index, user, &cause))
        image_failure_add(failure, index, cause);
}

static bool visit_range(ImageSet *images, size_t from, size_t to, ImageChannels channels, ImageVisitor visit,
                        void *user, GError **error) {
    ImageFailure failure = {0};
#pragma omp parallel for schedule(dynamic) if (to > from + 1)
    for (size_t i = from; i < to; i++)
        visit_one(images, i, channels, visit, user, &failure);
    return image_set_check(images, &failure, error);
}

bool image_set_visit(ImageSet *images, ImageChannels channels, ImageVisitor visit, void *user,
                     GError **error) {
    return visit_range(images, 0, image_set_count(images), channels, visit, user, error);
}

bool image_set_visit_after_first(ImageSet *images, ImageChannels channels, ImageVisitor visit, void *user,
                                 GError **error) {
    return visit_range(images, 0, 1, channels, visit, user, error) &&
           visit_range(images, 1, image_set_count(images), channels, visit, user, error);
}

void image_set_note(const ImageSet *images, const bool *flags, const char *lead, GPtrArray *notes) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < image_set_count(images); i++)
        if (flags[i])
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", image_set_name(images, i));
    if (list->len)
        g_ptr_array_add(notes, g_strdup_printf("%s: %s.", lead, list->str));
}
