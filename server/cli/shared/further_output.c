#include "cli/shared/further_output.h"

#include <sys/stat.h>

void further_output_clear(FurtherOutput *further) {
    g_clear_pointer(&further->words, g_strfreev);
    g_clear_pointer(&further->path, g_free);
    g_clear_pointer(&further->output, output_free);
}

void further_output_add_option(Cli *cli, FurtherOutput *further, const char *option, const char *help) {
    further->option = option;
    further->words = g_strdupv(cli->words);
    const GOptionEntry entries[] = {{option, 0, 0, G_OPTION_ARG_FILENAME, &further->path, help, "FILE.csv"},
                                    {0}};
    cli_add_options(cli, entries);
}

char *file_identity(const char *path) {
    struct stat info;
    const bool exists = stat(path, &info) == 0;
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    if (!exists && stat(folder, &info) != 0)
        return g_strdup(path);
    return g_strdup_printf("%ju %ju %s", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino, exists ? "" : name);
}

bool same_file(const char *a, const char *b) {
    g_autofree char *first = file_identity(a), *second = file_identity(b);
    return g_str_equal(first, second);
}

static bool names_file(const char *word, const char *path) {
    for (const char *at = word; at; at = strpbrk(at, "=:")) {
        at += *at == '=' || *at == ':';
        g_autofree char *without_column = g_strndup(at, strcspn(at, "#"));
        if (same_file(at, path) || same_file(without_column, path))
            return true;
    }
    return false;
}

size_t count_mentions(char **words, const char *path) {
    size_t count = 0;
    for (char **word = words + 1; *word; word++)
        count += names_file(*word, path);
    return count;
}

bool further_output_open(FurtherOutput *further, GError **error) {
    if (!further->path)
        return true;
    if (count_mentions(further->words, further->path) > 1)
        return tercet_fail(error, TERCET_ERROR_USAGE, "--%s %s would replace a file that this command uses",
                           further->option, further->path);
    if (!(further->output = output_open(further->path, error)))
        return false;
    return output_file(further->output) != stdout ||
           tercet_fail(error, TERCET_ERROR_USAGE, "--%s needs a file, not standard output", further->option);
}
