#include "../support/unit.h"

#include "media/stimuli.h"

#include <unistd.h>
#include <zip.h>

#define DRAWING(shape) "<svg xmlns='http://www.w3.org/2000/svg'><!-- Ann -->" shape "</svg>"

typedef struct {
    const char *name, *contents;
} File;

static char *folder_of(const char *name, const File *files) {
    for (; files->name; files++) {
        g_autofree char *within = g_build_filename(name, files->name, NULL);
        g_autofree char *path = scratch_path(within);
        g_autofree char *parent = g_path_get_dirname(path);
        assert_int_equal(g_mkdir_with_parents(parent, 0700), 0);
        assert_true(g_file_set_contents(path, files->contents, -1, NULL));
    }
    return scratch_path(name);
}

static char *zip_of(const char *name, const File *files) {
    char *path = scratch_path(name);
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (; files->name; files++)
        assert_true(zip_file_add(zip, files->name,
                                 zip_source_buffer(zip, files->contents, strlen(files->contents), 0),
                                 ZIP_FL_ENC_GUESS) >= 0);
    assert_int_equal(zip_close(zip), 0);
    return path;
}

static bool list(const Stimulus *stimulus, void *listing, G_GNUC_UNUSED GError **error) {
    g_string_append_printf(listing, "%s (%s); ", stimulus->name,
                           stimulus->extension ? stimulus->extension : "word");
    if (stimulus->extension) {
        assert_non_null(memmem(g_bytes_get_data(stimulus->original, NULL),
                               g_bytes_get_size(stimulus->original), "Ann", 3));
        assert_null(
            memmem(g_bytes_get_data(stimulus->clean, NULL), g_bytes_get_size(stimulus->clean), "Ann", 3));
    }
    return true;
}

/* The items and then the notes, in one line. Frees `path`. */
static char *describe(char *path, GError **error) {
    g_autoptr(GString) listing = g_string_new(NULL);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    const bool ok = stimuli_read(path, NULL, list, listing, notes, error);
    g_free(path);
    for (size_t i = 0; i < notes->len; i++)
        g_string_append(listing, notes->pdata[i]);
    return ok ? g_strdup(listing->str) : NULL;
}

static void assert_reads(char *path, const char *want) {
    g_autofree char *got = describe(path, NULL);
    assert_non_null(got);
    assert_string_equal(got, want);
}

static void assert_refused(char *path, const char *cause) {
    GError *error = NULL;
    assert_null(describe(path, &error));
    assert_error_says(error, cause);
}

TEST(a_folder_and_its_zip_from_a_mac_give_the_same_items) {
    const File files[] = {{"b/1.svg", DRAWING("<g/>")},
                          {"a/1.svg", DRAWING("<path/>")},
                          {"cafe\u0301 au lait.SVG", DRAWING("<rect/>")},
                          {"misnamed.png", DRAWING("<line/>")},
                          {"not__MACOSX", DRAWING("<g></g>")},
                          {"notes.txt", "hello"},
                          {"silicon.svg", DRAWING("<text/>")},
                          {".DS_Store", "x"},
                          {"a/._1.svg", "x"},
                          {".git/logo.svg", DRAWING("")},
                          {"__MACOSX/a/1.svg", "x"},
                          {0}};
    const char *want = "a/1.svg (svg); b/1.svg (svg); caf\u00e9 au lait.SVG (svg); misnamed.png (svg); "
                       "not__MACOSX (svg); silicon.svg (svg); not__MACOSX is the same as b/1.svg."
                       "Skipped notes.txt: it is not an image, sound or video."
                       "Skipped what is hidden: .DS_Store, .git, __MACOSX, a/._1.svg.";
    assert_reads(folder_of("mac", files), want);
    assert_reads(zip_of("mac.zip", files), want);
}

TEST(a_zip_from_windows_has_backslashes_and_code_page_437) {
    const File files[] = {
        {"set\\", ""}, {"set\\caf\x82.svg", DRAWING("")}, {".\\top.svg", DRAWING("<g/>")}, {0}};
    assert_reads(zip_of("WINDOWS.ZIP", files), "set/café.svg (svg); top.svg (svg); ");
}

TEST(names_that_leave_the_zip_or_clash_are_refused) {
    const char *outside[] = {"../a.svg", "a/../../a.svg", "/a.svg", "C:\\a.svg", "..\\a.svg"};
    for (size_t i = 0; i < G_N_ELEMENTS(outside); i++)
        assert_refused(zip_of("outside.zip", (File[]){{outside[i], DRAWING("")}, {0}}), "outside the ZIP");
    assert_refused(zip_of("clash.zip", (File[]){{"a/1.svg", DRAWING("")}, {"a\\1.svg", DRAWING("")}, {0}}),
                   "two files are called a/1.svg");
}

TEST(an_image_that_cannot_be_shown_is_never_skipped) {
    const File unusable[] = {
        {"scan.TIF", "II*"},   {"photo.heic", "ftypheic"},   {"empty.png", ""}, {"page.jpg", "<html/>"},
        {"cut.gif", "GIF89a"}, {"film.AVI", "RIFF....AVI "}, {"empty.wav", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(unusable); i++)
        assert_refused(zip_of("bad.zip", (File[]){{"a.svg", DRAWING("")}, unusable[i], {0}}),
                       unusable[i].name);
}

TEST(one_error_names_every_damaged_file) {
    const File files[] = {{"a.gif", "GIF89a"}, {"b.svg", DRAWING("")}, {"c.png", ""}, {0}};
    assert_refused(zip_of("two.zip", files),
                   "a.gif: is damaged (it ends too early); copy or export it again\n  c.png: is empty");
}

TEST(a_source_without_items_is_refused) {
    assert_refused(scratch_path("absent"), "absent: there is no such folder");
    assert_refused(folder_of("plain", (File[]){{"notes.txt", "hello"}, {0}}), "plain: holds no images");
    assert_refused(scratch_file("fake.zip", "hello", -1), "fake.zip: cannot be opened as a ZIP");
}

TEST(limits_stop_huge_files_and_endless_folders) {
    g_autofree char *huge = g_strnfill((STIMULUS_MAX_MB << 20) + 1, ' ');
    memcpy(huge, "GIF89a", 6); // NOLINT(bugprone-not-null-terminated-result): the rest follows
    assert_refused(zip_of("huge.zip", (File[]){{"huge.gif", huge}, {0}}), "huge.gif: is over 64 MB");

    char *folder = folder_of("loop", (File[]){{"a.svg", DRAWING("")}, {0}});
    g_autofree char *link = g_build_filename(folder, "again", NULL);
    assert_int_equal(symlink(".", link), 0);
    assert_refused(folder, "nested more than");
}

TEST(files_come_in_bytewise_order_however_they_were_stored) {
    const File files[] = {
        {"b.svg", DRAWING("<a/>")},    {"9.svg", DRAWING("<g/>")}, {"\u732b.svg", DRAWING("<line/>")},
        {"Z.svg", DRAWING("<rect/>")}, {"10.svg", DRAWING("")},    {0}};
    const char *want = "10.svg (svg); 9.svg (svg); Z.svg (svg); b.svg (svg); \u732b.svg (svg); ";
    assert_reads(folder_of("order", files), want);
    assert_reads(zip_of("order.zip", files), want);
}

TEST(words_keep_the_order_of_their_table) {
    assert_reads(scratch_file("words.csv", "Item;count\nzebra;1\n007;2\n", -1), "zebra (word); 007 (word); ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_and_its_zip_from_a_mac_give_the_same_items),
        cmocka_unit_test(a_zip_from_windows_has_backslashes_and_code_page_437),
        cmocka_unit_test(names_that_leave_the_zip_or_clash_are_refused),
        cmocka_unit_test(an_image_that_cannot_be_shown_is_never_skipped),
        cmocka_unit_test(one_error_names_every_damaged_file),
        cmocka_unit_test(a_source_without_items_is_refused),
        cmocka_unit_test(limits_stop_huge_files_and_endless_folders),
        cmocka_unit_test(files_come_in_bytewise_order_however_they_were_stored),
        cmocka_unit_test(words_keep_the_order_of_their_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
