#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct Output {
    FILE *file;
    char *name;   /* for messages */
    char *target; /* the name with links followed */
    char *draft;  /* NULL when writing straight to a device or pipe, and once committed */
    char buffer[1 << 16];
};

static bool fail_to_write(const Output *output, GError **error) {
    return tercet_fail(error, TERCET_ERROR_STORE, "cannot write %s: %s", output->name,
                       g_strerror(errno ? errno : EIO));
}

/* The standard stream that already leads to this file, as with /dev/stdout; or NULL. */
static FILE *standard_stream(const struct stat *file) {
    FILE *const streams[] = {stdout, stderr};
    struct stat info;
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++)
        if (fstat(fileno(streams[i]), &info) == 0 && info.st_dev == file->st_dev &&
            info.st_ino == file->st_ino)
            return streams[i];
    return NULL;
}

/* A new file beside the target, with the permissions of the one that it replaces, if any. */
static FILE *open_draft(Output *output, const struct stat *replaced) {
    if (replaced && access(output->name, W_OK) != 0)
        return NULL;
    g_autofree char *resolved = realpath(output->name, NULL);
    output->target = g_strdup(resolved ? resolved : output->name);
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *draft = g_build_filename(folder, ".tercet-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, replaced ? 0600 : 0666);
    if (descriptor < 0)
        return NULL;
    output->draft = g_steal_pointer(&draft);
    if (replaced)
        fchmod(descriptor, replaced->st_mode & 0777);
    return fdopen(descriptor, "w");
}

bool output_check_name(const char *path, GError **error) {
    return !g_regex_match_simple("\\.(xlsx?|ods|rds|rdata|sav|dta|mat)$", path, G_REGEX_CASELESS, 0) ||
           tercet_fail(error, TERCET_ERROR_USAGE,
                       "cannot write %s: tables are written as CSV, so end its name with .csv", path);
}

Output *output_open(const char *path, GError **error) {
    if (!output_check_name(path, error))
        return NULL;
    g_autoptr(Output) output = g_new0(Output, 1);
    const bool dash = g_str_equal(path, "-");
    output->name = g_strdup(dash ? "standard output" : path);
    struct stat info;
    const bool exists = !dash && stat(path, &info) == 0;
    output->file = dash ? stdout : exists && !S_ISCHR(info.st_mode) ? standard_stream(&info) : NULL;
    if (output->file)
        return g_steal_pointer(&output);

    output->file =
        exists && !S_ISREG(info.st_mode) ? fopen(path, "we") : open_draft(output, exists ? &info : NULL);
    if (!output->file) {
        fail_to_write(output, error);
        return NULL;
    }
    setvbuf(output->file, output->buffer, _IOFBF, sizeof output->buffer);
    return g_steal_pointer(&output);
}

FILE *output_file(const Output *output) {
    return output->file;
}

bool output_commit(Output *output, GError **error) {
    if (fflush(output->file) != 0 || ferror(output->file))
        return fail_to_write(output, error);
    if (output->draft && (fsync(fileno(output->file)) != 0 || rename(output->draft, output->target) != 0))
        return fail_to_write(output, error);
    g_clear_pointer(&output->draft, g_free);
    return true;
}

void output_free(Output *output) {
    if (!output)
        return;
    if (output->file && output->file != stdout && output->file != stderr)
        fclose(output->file);
    if (output->draft)
        unlink(output->draft);
    g_free(output->draft);
    g_free(output->target);
    g_free(output->name);
    g_free(output);
}

bool output_make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           tercet_fail(error, TERCET_ERROR_STORE, "cannot make the folder %s: %s", path, g_strerror(errno));
}
