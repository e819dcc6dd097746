#include "cli/shared/data_folder.h"

#include "http/server.h"
#include "store/folder.h"
#include "study/apply.h"
#include "study/study.h"

void data_folder_add_option(Cli *cli, char **folder) {
    const GOptionEntry entries[] = {
        {"data", 0, 0, G_OPTION_ARG_FILENAME, folder,
         "The data folder (default: $TERCET_DATA, or else " DEFAULT_DATA_FOLDER ")", "DIR"},
        {0},
    };
    cli_add_options(cli, entries);
}

const char *data_folder_or_default(const char *folder) {
    const char *set = g_getenv("TERCET_DATA");
    return folder ? folder : set && *set ? set : DEFAULT_DATA_FOLDER;
}

void data_folder_add_study_option(Cli *cli, char **given) {
    const GOptionEntry entries[] = {
        {"study", 0, 0, G_OPTION_ARG_FILENAME, given, "The study's name, or its file", "STUDY"},
        {0},
    };
    cli_add_options(cli, entries);
}

bool data_folder_take_study(const Cli *cli, size_t others, char **given, GError **error) {
    if (cli->count <= others)
        return true;
    if (*given)
        return tercet_fail(error, TERCET_ERROR_USAGE, "give STUDY or --study, not both");
    *given = g_strdup(cli->args[0]);
    return true;
}

static bool is_path(const char *given) {
    return strpbrk(given, "./"); /* no study's name has either */
}

bool data_folder_is_meant(const Cli *cli, const char *folder, const char *given) {
    /* As an argument, a bare word can be the folder that `tercet init` made. */
    return !is_path(given) &&
           (!cli->count || (!g_file_test(given, G_FILE_TEST_EXISTS) &&
                            g_file_test(data_folder_or_default(folder), G_FILE_TEST_IS_DIR)));
}

static char *only_study(Store *store, GError **error) {
    g_autoptr(GArray) rows = store_list_studies(store);
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < rows->len; i++) {
        g_autoptr(Study) study = study_load(store, g_array_index(rows, StudyRow, i).version, error);
        if (!study)
            return NULL;
        g_string_append_printf(names, "%s%s", i ? ", " : "", study->name);
    }
    if (rows->len == 1)
        return g_strdup(names->str);
    tercet_fail(error, TERCET_ERROR_USAGE, "name a study with --study; %s has %s", store_folder(store),
                rows->len ? names->str : "none yet");
    return NULL;
}

static char *sync_study_file(Store *store, const char *path, bool create, GError **error) {
    const char *folder = store_folder(store);
    g_autoptr(Draft) draft = draft_read(path, NULL, folder, error);
    if (!draft)
        return NULL;
    const char *name = json_text_at(draft->file->settings, "name");
    const StudyRow row = store_find_study(store, name);
    if ((!row.version && !create) || store_has_fingerprint(store, row.id, draft->fingerprint.text))
        return g_strdup(name);

    g_autoptr(Study) stored = row.version ? study_load(store, row.version, NULL) : NULL;
    g_autofree char *url = NULL, *token = NULL;
    if (stored && stored->task_count > 0 && server_find(folder, &url, &token)) {
        tercet_fail(
            error, TERCET_ERROR_CONFLICT,
            "%s has changed since the server applied it; restart the server, or give the name \"%s\" to use "
            "the stored version",
            draft->file->path, name);
        return NULL;
    }
    g_autoptr(Store) writer = store_open(folder, STORE_WRITE, error);
    if (!writer || !study_apply(writer, draft, error))
        return NULL;
    g_printerr("%s: applied to the study \"%s\"\n", draft->file->path, name);
    return g_strdup(name);
}

char *data_folder_study(Store *store, const char *given, bool create, GError **error) {
    if (!given)
        return only_study(store, error);
    return is_path(given) ? sync_study_file(store, given, create, error) : g_strdup(given);
}
