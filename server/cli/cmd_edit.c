#include "cli/shared/data_folder.h"
#include "rehearsal/example.h"
#include "store/folder.h"
#include "store/setup.h"
#include "study/edit.h"
#include "study/item_review.h"
#include "study/kept.h"
#include "study/study.h"
#include "study/upload.h"

typedef struct {
    char *folder, *study, *file, *tag, *zip, *into, *relation;
    gboolean add;
} Options;

static void options_clear(Options *options) {
    char *texts[] = {options->folder, options->study, options->file,    options->tag,
                     options->zip,    options->into,  options->relation};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static Draft *apply(Store *store, const Options *options, json_t *findings, GError **error) {
    g_auto(ScratchFolder) folder = g_dir_make_tmp("tercet-XXXXXX", error);
    g_autoptr(Draft) kept = options->study ? kept_find(store, options->study, NULL) : NULL;
    if (!folder || (options->zip && !upload_unpack(options->zip, folder, kept, findings, error)))
        return NULL;
    g_autofree char *own = g_build_filename(folder, EXAMPLE_STUDY_FILE, NULL), *source = NULL;
    const bool whole = g_file_test(own, G_FILE_TEST_EXISTS);
    if (options->relation && !example_write_relation(folder, options->relation, error))
        return NULL;
    const char *file = whole || (options->relation && !options->file) ? own : options->file;
    if (file && !(source = study_file_text(file, error)))
        return NULL;
    if (options->zip)
        upload_drop_unreadable(folder, findings);
    const Upload upload = {folder, whole ? NULL : options->into, options->add};
    return edit_apply(store_folder(store),
                      &(Edit){options->study, .source = source, .tag = options->tag,
                              .upload = options->zip || options->relation ? &upload : NULL},
                      error);
}

static bool keep_review(Store *store, const char *name, const json_t *findings, GError **error) {
    g_autofree char *text = json_dumps(findings, JSON_COMPACT);
    store_begin(store);
    store_set_item_review(store, store_find_study(store, name).id, text);
    if (!store_commit(store, error))
        return false;
    g_autoptr(json_t) unreadable = json_object();
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (g_str_equal(json_text_at(json_array_get(findings, i), "kind"), FINDING_UNREADABLE))
            json_object_set_new(unreadable, json_text_at(json_array_get(findings, i), "item"), json_true());
    if (json_object_size(unreadable))
        draft_free(edit_apply(store_folder(store), &(Edit){name, .withdrawn = unreadable}, error));
    return !*error;
}

static bool run(Cli *cli, GError **error) {
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"study", 0, 0, G_OPTION_ARG_FILENAME, &options.study, "Change this study, and make no new one",
         "NAME"},
        {"file", 0, 0, G_OPTION_ARG_FILENAME, &options.file,
         "Its study file, unless the ZIP has a study.yaml", "FILE"},
        {"tag", 0, 0, G_OPTION_ARG_FILENAME, &options.tag, "Only if the stored study file still has this tag",
         "TAG"},
        {"zip", 0, 0, G_OPTION_ARG_FILENAME, &options.zip, "The files that the study file names", "ZIP"},
        {"into", 0, 0, G_OPTION_ARG_FILENAME, &options.into, "The whole ZIP is the items that it calls this",
         "PATH"},
        {"add", 0, 0, G_OPTION_ARG_NONE, &options.add, "Keep the earlier items too", NULL},
        {"relation", 0, 0, G_OPTION_ARG_FILENAME, &options.relation,
         "In place of a ZIP, draw the images of that study of Baker et al.", "NAME"},
        {0},
    };
    data_folder_add_option(cli, &options.folder);
    if (!cli_parse(cli, entries, error))
        return false;
    const bool changes = options.file || options.zip || options.relation;
    if (!changes && !options.study)
        return tercet_fail(error, TERCET_ERROR_USAGE, "give a --zip for a new study, or name a --study");
    if (options.relation && (options.zip || options.into))
        return tercet_fail(error, TERCET_ERROR_USAGE, "--relation draws its own images, so it takes no ZIP");

    g_autoptr(Store) store = store_open(data_folder_or_default(options.folder), STORE_CREATE, error);
    g_autoptr(json_t) findings = json_array();
    g_autoptr(Draft) draft = !store    ? NULL
                             : changes ? apply(store, &options, findings, error)
                                       : kept_find(store, options.study, error);
    const char *name = draft ? json_text_at(draft->file->settings, "name") : NULL;
    if (!draft || !upload_review(store_folder(store), draft, findings, error) ||
        !keep_review(store, name, findings, error))
        return false;
    cli_say(cli, "The study \"%s\" has %u items.\n", name, draft->item_files->len);
    for (size_t i = 0; i < json_array_size(findings); i++)
        cli_say(cli, "Note: %s\n", json_text_at(json_array_get(findings, i), "message"));
    return cli_result(cli, json_pack("{s:s, s:I, s:o, s:O}", "study", name, "items",
                                     (json_int_t)draft->item_files->len, "notes", draft_list_notes(draft),
                                     "findings", findings));
}

const Command command_edit = {
    .name = "edit",
    .arguments = "",
    .summary = "Make or change a stored study from a ZIP, as the dashboard does",
    .details =
        "A new study is a draft until it is opened in the dashboard. The study file can name only what is\n"
        "in the ZIP or in the study already. Then the items are checked, and unreadable ones are left\n"
        "out or withdrawn; --study alone does only that.\n\n"
        "Example: tercet edit --study shapes --zip more.zip --into images/ --add\n",
    .group = GROUP_DATA,
    .temporary_files = true,
    .run = run,
};
