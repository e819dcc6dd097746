#include "unit.h"

#include <ftw.h>
#include <sodium.h>
#include <stdio.h>

/* As the program's main does. */
__attribute__((constructor)) static void start_libsodium(void) {
    g_assert_true(sodium_init() >= 0);
}

void assert_near_at(double got, double want, double tolerance, const char *file, int line) {
    if (fabs(got - want) <= tolerance)
        return;
    print_error("%.12g is not within %g of %.12g\n", got, tolerance, want);
    _fail(file, line);
}

void assert_error_says_at(GError **error, const char *part, const char *file, int line) {
    if (!*error || !strstr((*error)->message, part)) {
        print_error("expected an error with \"%s\", got: %s\n", part, *error ? (*error)->message : "none");
        _fail(file, line);
    }
    g_clear_error(error);
}

static char *scratch;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info, G_GNUC_UNUSED int type,
                        G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char *scratch_path(const char *name) {
    if (!scratch) {
        scratch = g_dir_make_tmp("tercet-test-XXXXXX", NULL);
        assert_non_null(scratch);
        atexit(remove_scratch);
    }
    return g_build_filename(scratch, name, NULL);
}

char *scratch_file(const char *name, const void *contents, gssize size) {
    char *path = scratch_path(name);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    remove(path);
    assert_true(g_file_set_contents_full(path, contents, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

const char *reference_file(const char *name) {
    const char *root = g_getenv("TERCET_REFERENCE");
    char *built = g_build_filename(root ? root : "../shared", name, NULL);
    const char *path = g_intern_string(built);
    g_free(built);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        skip();
    return path;
}
