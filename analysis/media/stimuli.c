#include "media/stimuli.h"

#include "base/digest.h"
#include "io/file_set.h"
#include "io/item_table.h"
#include "media/labels.h"
#include "media/media_format.h"

enum { MAX_NOTES_OF_A_KIND = 10, MAX_BYTES = STIMULUS_MAX_MB << 20 };

typedef struct {
    StimulusVisitor visit;
    void *user;
    GPtrArray *notes;
    GHashTable *names_by_digest;
    size_t items, skipped, repeated;
    uint64_t bytes;
} Reading;

const char *stimulus_media_type(const char *extension) {
    const MediaFormat *format = media_format_named(extension);
    return format ? format->media_type : NULL;
}

static bool has_extension(const char *name, const char *const *extensions) {
    const char *dot = strrchr(name, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return g_strv_contains(extensions, extension);
}

/* A file that was meant as an item must not go missing from the study unnoticed. */
static bool skip(Reading *reading, const char *name, size_t size, GError **error) {
    static const char *const pictures[] = {"png", "apng", "jpg", "jpeg", "jpe", "jfif", "gif",  "webp",
                                           "svg", "svgz", "tif", "tiff", "bmp", "heic", "heif", "avif",
                                           "jp2", "jxl",  "pbm", "pgm",  "ppm", "pict", "tga",  NULL};
    static const char *const clips[] = {"wav", "mp3", "mp2", "flac", "ogg",  "oga", "ogv",  "opus",
                                        "m4a", "aac", "aif", "aiff", "aifc", "au",  "caf",  "wma",
                                        "amr", "mid", "mp4", "m4v",  "mov",  "3gp", "webm", "weba",
                                        "mkv", "avi", "wmv", "mpg",  "mpeg", "mts", "flv",  NULL};
    if (size == 0 && (has_extension(name, pictures) || has_extension(name, clips)))
        return tercet_fail(error, TERCET_ERROR_INPUT, "is empty; copy or export it again");
    if (has_extension(name, pictures))
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "is damaged, or of a type that not every browser shows (such as TIFF or "
                           "HEIC); save it as PNG, JPEG, GIF, WebP or SVG");
    if (has_extension(name, clips))
        return tercet_fail(
            error, TERCET_ERROR_INPUT,
            "is damaged, or of a type that not every browser plays (such as AVI or AIFF); " CLIP_ADVICE);
    if (!labels_is_file(name) && reading->skipped++ < MAX_NOTES_OF_A_KIND)
        g_ptr_array_add(reading->notes,
                        g_strdup_printf("Skipped %s: it is not an image, sound or video.", name));
    return true;
}

/* The name of the earlier file, or NULL. */
static const char *note_if_repeated(Reading *reading, const char *name, const GString *clean) {
    g_autoptr(GBytes) digest = digest_quick(clean->str, clean->len, 0);
    const char *first = g_hash_table_lookup(reading->names_by_digest, digest);
    if (!first)
        g_hash_table_insert(reading->names_by_digest, g_steal_pointer(&digest), (void *)name);
    else if (reading->repeated++ < MAX_NOTES_OF_A_KIND)
        g_ptr_array_add(reading->notes, g_strdup_printf("%s " STIMULUS_REPEATS ".", name, first));
    return first;
}

/* Leaves the stimulus without an extension if the file is skipped. */
static bool clean_file(Reading *reading, Stimulus *stimulus, GError **error) {
    size_t size;
    const uint8_t *data = g_bytes_get_data(stimulus->original, &size);
    const MediaFormat *format = media_format_of(data, size);
    if (!format)
        return skip(reading, stimulus->name, size, error);
    if (size > MAX_BYTES)
        return tercet_fail(error, TERCET_ERROR_INPUT, "is over %d MB; save a smaller copy", STIMULUS_MAX_MB);

    g_autoptr(GString) cleaned = g_string_sized_new(size);
    if (!format->clean(data, size, cleaned, error))
        return false;
    stimulus->extension = format->extension;
    stimulus->repeats = note_if_repeated(reading, stimulus->name, cleaned);
    /* Without its spare room, since those who keep several go by their sizes. */
    const size_t kept = cleaned->len;
    stimulus->clean =
        g_bytes_new_take(g_realloc(g_string_free(g_steal_pointer(&cleaned), false), kept + 1), kept);
    return true;
}

static bool read_file(Reading *reading, FileSet *files, size_t index, GError **error) {
    g_autoptr(GError) fault = NULL;
    g_autoptr(GBytes) original = file_set_read(files, index, MAX_BYTES + 1, &fault);
    reading->bytes += original ? g_bytes_get_size(original) : 0;
    /* Past the limit on the total, every later file would fail too. */
    if (!original && reading->bytes + MAX_BYTES >= (uint64_t)FILE_SET_MAX_GB << 30) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    Stimulus stimulus = {.name = file_set_name(files, index), .original = original};
    if (!original || !clean_file(reading, &stimulus, &fault))
        stimulus = (Stimulus){.name = stimulus.name, .fault = fault->message};
    else if (!stimulus.extension)
        return true;
    reading->items++;
    const bool ok = reading->visit(&stimulus, reading->user, error);
    g_bytes_unref(stimulus.clean);
    return ok;
}

static void note_the_rest(GPtrArray *notes, size_t count, const char *what) {
    if (count > MAX_NOTES_OF_A_KIND)
        g_ptr_array_add(notes, g_strdup_printf("In all, %zu %s.", count, what));
}

static void note_hidden(GPtrArray *notes, const GPtrArray *hidden) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < hidden->len; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)hidden->pdata[i]);
    if (hidden->len > 0)
        g_ptr_array_add(notes,
                        g_strdup_printf("Skipped what is hidden%s %s.",
                                        hidden->len == FILE_SET_MAX_HIDDEN ? ", such as" : ":", list->str));
}

static bool read_files(const char *path, StimulusVisitor visit, void *user, GPtrArray *notes,
                       GError **error) {
    g_autoptr(FileSet) files = file_set_open(path, error);
    if (!files)
        return false;
    g_autoptr(GHashTable) names_by_digest =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Reading reading = {.visit = visit, .user = user, .notes = notes, .names_by_digest = names_by_digest};
    for (size_t i = 0; i < file_set_count(files); i++)
        if (!read_file(&reading, files, i, error)) {
            g_prefix_error(error, "%s: ", file_set_name(files, i));
            return false;
        }
    note_hidden(notes, file_set_hidden(files));
    note_the_rest(notes, reading.skipped, "files were skipped");
    note_the_rest(notes, reading.repeated, "files repeat another");
    return reading.items || tercet_fail(error, TERCET_ERROR_INPUT, "holds no images, sounds or videos");
}

static bool read_words(const char *path, const char *encoding, StimulusVisitor visit, void *user,
                       GPtrArray *notes, GError **error) {
    g_autoptr(Names) words = item_list_read(path, encoding, error);
    if (!words)
        return false;
    if (names_count(words) > FILE_SET_MAX_FILES)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s: has more than %d items", path, FILE_SET_MAX_FILES);
    if (names_find(words, "NA") != NAMES_NONE)
        g_ptr_array_add(
            notes, g_strdup_printf(
                       "%s: NA is shown as a word; if it stands for a missing value, delete its row.", path));
    for (uint32_t i = 0; i < names_count(words); i++)
        if (!visit(&(Stimulus){.name = names_get(words, i)}, user, error))
            return false;
    return true;
}

/* By name, because a spreadsheet is a ZIP too. */
bool stimuli_are_files(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) || has_extension(path, (const char *[]){"zip", NULL});
}

typedef struct {
    StimulusVisitor visit;
    void *user;
    GString *faults;
} Sorting;

/* After a fault the reading is bound to fail, and goes on only to name the others. */
static bool visit_until_fault(const Stimulus *stimulus, void *user, GError **error) {
    const Sorting *sorting = user;
    if (stimulus->fault)
        g_string_append_printf(sorting->faults, "%s%s: %s", sorting->faults->len ? "\n  " : "",
                               stimulus->name, stimulus->fault);
    return sorting->faults->len > 0 || sorting->visit(stimulus, sorting->user, error);
}

bool stimuli_read(const char *path, const char *encoding, StimulusVisitor visit, void *user, GPtrArray *notes,
                  GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s: there is no such folder or file", path);
    if (!stimuli_are_files(path))
        return read_words(path, encoding, visit, user, notes, error);
    g_autoptr(GString) faults = g_string_new(NULL);
    if (read_files(path, visit_until_fault, &(Sorting){visit, user, faults}, notes, error))
        return faults->len == 0 || tercet_fail(error, TERCET_ERROR_INPUT, "%s: %s", path, faults->str);
    g_prefix_error(error, "%s: ", path);
    return false;
}

bool stimuli_survey(const char *path, StimulusVisitor visit, void *user, GError **error) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    return !stimuli_are_files(path) || read_files(path, visit, user, notes, error);
}
