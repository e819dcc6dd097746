#include "base/spelling.h"
#include "cli/commands.h"
#include "cli/shared/janitor.h"
#include "worker/child.h"

#include <locale.h>
#include <malloc.h>
#include <sodium.h>
#include <stdio.h>

static void print_usage(FILE *file) {
    static const char *const headings[] = {"Run a study", "Work on a data folder", "Analyse judgments"};
    fputs("Usage: tercet COMMAND [OPTION...]\n", file);
    for (size_t group = 0; group < G_N_ELEMENTS(headings); group++) {
        fprintf(file, "\n%s\n", headings[group]);
        for (size_t i = 0; commands[i]; i++)
            if (commands[i]->group == group)
                fprintf(file, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\n`tercet COMMAND --help` lists a command's options.\n", file);
}

static int run(const Command *command, char **words) {
    g_autofree char *name = g_strconcat("tercet ", command->name, NULL);
    g_set_prgname(name);
    /* glibc rises to these only once it has freed so large a block. Until then it hands back the memory of
     * each image or refit, and the kernel has to clear it for the next. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    g_autoptr(GError) error = NULL;
    /* A job's temporary files go with its folder. */
    g_autoptr(Janitor) janitor = command->temporary_files && !child_is_this() ? janitor_start() : NULL;
    bool ok = command_run(command, words, &error);
    if (ok && (fflush(stdout) != 0 || ferror(stdout)))
        ok = tercet_fail(&error, TERCET_ERROR_STORE, "cannot write to standard output");
    if (ok)
        return 0;

    fprintf(stderr, "%s: %s\n", name, error->message);
    if (!g_error_matches(error, TERCET_ERROR, TERCET_ERROR_USAGE))
        return 1;
    fprintf(stderr, "See `%s --help`.\n", name);
    return 2;
}

static int refuse_command(const char *word) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; commands[i]; i++)
        g_ptr_array_add(names, (char *)commands[i]->name);
    g_autofree char *advice = spelling_advice(word, names);
    fprintf(stderr, "tercet: there is no command \"%s\"; %s\nSee `tercet --help`.\n", word, advice);
    return 2;
}

int main(int argc, char **argv) {
    child_end_with_parent();
    setlocale(LC_CTYPE, "C.UTF-8"); /* for --help; LC_NUMERIC stays "C", so decimals keep their point */
    if (argc < 2) {
        print_usage(stderr);
        return 2;
    }
    if (argc > 2 && g_str_equal(argv[1], "help")) { /* as `tercet COMMAND --help` */
        memmove(argv + 1, argv + 2, (argc - 2) * sizeof *argv);
        argv[argc - 1] = "--help";
    }
    const char *word = argv[1];
    if (g_str_equal(word, "--help") || g_str_equal(word, "-h") || g_str_equal(word, "help")) {
        print_usage(stdout);
        return 0;
    }
    if (g_str_equal(word, "--version")) {
        puts("tercet " TERCET_VERSION);
        return 0;
    }
    if (sodium_init() < 0) {
        fputs("tercet: libsodium could not start\n", stderr);
        return 1;
    }
    return command_find(word) ? run(command_find(word), argv + 1) : refuse_command(word);
}
