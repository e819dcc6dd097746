#include "cli/shared/judgment_input.h"

#include "cli/shared/further_output.h"
#include "io/judgment_reader.h"
#include "io/table_files.h"

#include <stdio.h>

void judgment_input_clear(JudgmentInput *input) {
    g_clear_pointer(&input->columns, g_free);
    g_clear_pointer(&input->encoding, g_free);
}

void judgment_input_add_options(Cli *cli, JudgmentInput *input) {
    const GOptionEntry entries[] = {
        {"columns", 0, 0, G_OPTION_ARG_FILENAME, &input->columns,
         "The columns of a file with no header, in its order, such as winner,loser,head", "NAMES"},
        {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &input->encoding,
         "The encoding of files that are not UTF-8, such as windows-1252", "NAME"},
        {0},
    };
    cli_add_options(cli, entries);
}

static void append_count(GString *text, const char *before, size_t count, const char *noun) {
    if (count > 0)
        g_string_append_printf(text, "%s%zu %s%s", before, count, noun, count == 1 ? "" : "s");
}

/* Marks a name as seen, and returns 1 the first time. */
static size_t count_once(bool *seen, uint32_t number) {
    if (number == NAMES_NONE || seen[number])
        return 0;
    seen[number] = true;
    return 1;
}

/* Counts the rows from `first` on, in words. */
static char *describe(const Judgments *judgments, size_t first) {
    g_autofree bool *item_seen = g_new0(bool, names_count(judgments->items));
    g_autofree bool *person_seen = g_new0(bool, names_count(judgments->participants) + 1);
    size_t pairs = 0, odd = 0, items = 0, people = 0, roles[ROLE_COUNT] = {0};
    for (size_t i = first; i < judgments->count; i++) {
        const Judgment *row = &judgments->rows[i];
        pairs += row->head == NO_ITEM;
        odd += judgment_kind(judgments, row) == KIND_ODD_ONE_OUT;
        roles[row->role]++;
        items += count_once(item_seen, row->head);
        items += count_once(item_seen, row->winner);
        items += count_once(item_seen, row->loser);
        people += count_once(person_seen, row->participant);
    }
    const size_t count = judgments->count - first;
    GString *text = g_string_new(NULL);
    append_count(text, "", count - pairs - odd, "triplet");
    append_count(text, text->len ? " and " : "", odd, "odd-one-out judgment");
    append_count(text, text->len ? " and " : "", pairs, "pair");
    append_count(text, " of ", items, "item");
    append_count(text, " from ", people, judgments->simulated ? "simulated participant" : "participant");
    for (size_t role = 0, listed = 0; role < ROLE_COUNT && roles[ROLE_TRAIN] < count; role++)
        if (roles[role] > 0)
            g_string_append_printf(text, "%s%zu %s", listed++ ? ", " : "; ", roles[role], role_names[role]);
    return g_string_free(text, FALSE);
}

static bool append_file(Judgments *judgments, const char *path, const JudgmentInput *input, GError **error) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    const ReadOptions options = {input->columns, input->encoding, notes};
    const size_t first = judgments->count;
    const char *format;
    if (!judgments_read(judgments, path, &options, &format, error))
        return false;
    g_autofree char *counts = describe(judgments, first);
    fprintf(stderr, "%s: %s: %s\n", path, format, counts);
    for (size_t i = 0; i < notes->len; i++)
        fprintf(stderr, "  %s\n", (const char *)notes->pdata[i]);
    return true;
}

bool judgment_input_append(Judgments *judgments, const char *path, const JudgmentInput *input,
                           GError **error) {
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) files = table_files(path, others, error);
    for (size_t i = 0; files && i < files->len; i++)
        if (!append_file(judgments, files->pdata[i], input, error))
            return false;
    if (files && others->len > 0)
        fprintf(stderr, "%s: not read, being folders or no tables: %s%s\n", path,
                (const char *)others->pdata[0], others->len > 1 ? " and others" : "");
    return files != NULL;
}

/* The files that the arguments stand for. What is wrong with an argument is said when it is read. */
static GPtrArray *input_files(const Cli *cli) {
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < cli->count; i++) {
        GPtrArray *files = table_files(cli->args[i], NULL, NULL);
        if (files)
            g_ptr_array_extend_and_steal(all, files);
    }
    return all;
}

bool judgment_input_check_output(const Cli *cli, const char *path, GError **error) {
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autoptr(GPtrArray) files = input_files(cli);
    for (size_t i = 0; i < files->len; i++) {
        if (same_file(files->pdata[i], path))
            return tercet_fail(error, TERCET_ERROR_USAGE, "-o would replace the input %s",
                               (const char *)files->pdata[i]);
    }
    return true;
}

/* A file read twice would count each of its answers twice. */
static bool check_distinct_files(const Cli *cli, GError **error) {
    g_autoptr(Names) seen = names_new();
    g_autoptr(GPtrArray) files = input_files(cli);
    for (size_t i = 0; i < files->len; i++) {
        g_autofree char *identity = file_identity(files->pdata[i]);
        const size_t known = names_count(seen);
        if (g_file_test(files->pdata[i], G_FILE_TEST_IS_REGULAR) && names_add(seen, identity) < known)
            return tercet_fail(error, TERCET_ERROR_USAGE, "%s is given twice", (const char *)files->pdata[i]);
    }
    return true;
}

Judgments *judgment_input_read(Cli *cli, const JudgmentInput *input, GError **error) {
    if (!check_distinct_files(cli, error))
        return NULL;
    g_autoptr(Judgments) judgments = judgments_new();
    for (size_t i = 0; i < cli->count; i++)
        if (!judgment_input_append(judgments, cli->args[i], input, error))
            return NULL;
    return g_steal_pointer(&judgments);
}
