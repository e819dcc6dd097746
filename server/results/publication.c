#include "results/publication.h"

#include "store/folder.h"
#include "study/settings.h"

#include <sys/wait.h>

enum { MAX_STEM_BYTES = 120 };

typedef struct {
    const Roster *roster;
    Judgments *questions;
} Asked;

static void note_question(int64_t id, const char *condition, void *user) {
    const Asked *asked = user;
    const TaskLabel *task = g_hash_table_lookup(asked->roster->tasks, GSIZE_TO_POINTER(id));
    if (task) /* or else it came with an import since */
        judgments_question(asked->questions, task->type->kind, task->name, condition);
}

static int compare_questions(const void *a, const void *b) {
    const Question *x = a, *y = b;
    if (x->kind != y->kind)
        return x->kind < y->kind ? -1 : 1;
    const int tasks = strcmp(x->task, y->task);
    return tasks ? tasks : strcmp(x->condition, y->condition);
}

/* A file name, without its extension, that is safe on any system and differs from those `taken`. */
static char *stem_for(const Question *question, Names *taken) {
    GString *stem = g_string_new(question->kind == KIND_PAIR ? "quality" : "embedding");
    g_string_append_printf(stem, "-%s%s%s", question->task, *question->condition ? "-" : "",
                           question->condition);
    g_strcanon(g_string_ascii_down(g_string_truncate(stem, MAX_STEM_BYTES))->str,
               G_CSET_a_2_z G_CSET_DIGITS "-", '_');
    while (names_find(taken, stem->str) != NAMES_NONE)
        g_string_append_printf(stem, "-%zu", names_count(taken) + 1);
    names_add(taken, stem->str);
    return g_string_free(g_string_prepend(stem, "results/"), false);
}

static char **command_for(const Study *study, const char *name, const Question *question, const char *stem) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "tercet", name, question ? "responses.csv" : "category.csv", NULL);
    if (question)
        g_strv_builder_add_many(words, "--task", question->task, "--condition", question->condition, NULL);
    const json_int_t dims = json_integer_value(settings_in(study->settings, "fit", "dims"));
    g_autofree char *number = g_strdup_printf("%lld", dims), *table = g_strconcat(stem, ".csv", NULL);
    if (g_str_equal(name, "fit"))
        g_strv_builder_add_many(words, "--dims", dims ? number : "auto", "--model",
                                json_string_value(settings_in(study->settings, "fit", "model")), "--seed",
                                "1", NULL);
    if (stem)
        g_strv_builder_add_many(words, "-o", table, NULL);
    g_strv_builder_add(words, "--json");
    return g_strv_builder_end(words);
}

char *command_line(char *const *words) {
    GString *line = g_string_new(NULL);
    for (; *words; words++) {
        g_autofree char *quoted = g_shell_quote(*words);
        g_string_append_printf(line, "%s%s", line->len ? " " : "",
                               g_regex_match_simple("^[-./A-Za-z0-9_=:,@]+\\z", *words, 0, 0) ? *words
                                                                                              : quoted);
    }
    return g_string_free(line, false);
}

typedef struct {
    const char *folder;
    const Study *study;
    PublicationVisitor visit;
    void *user;
} Publishing;

static bool publish(const Publishing *publishing, const char *name, const Question *question,
                    const char *stem, GError **error) {
    g_auto(GStrv) words = command_for(publishing->study, name, question, stem);
    g_autofree char *line = command_line(words), *output = NULL, *log = NULL;
    g_free(words[0]);
    words[0] = g_strdup("/proc/self/exe");
    int status;
    if (!g_spawn_sync(publishing->folder, words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, &log, &status,
                      error))
        return false;
    g_autofree char *prefix = g_strdup_printf("tercet %s: ", name);
    const char *complaint = g_strrstr(g_strchomp(log), prefix);
    const bool refused = WIFEXITED(status) && WEXITSTATUS(status) == 1 && complaint;
    if (status != 0 && !refused)
        return tercet_fail(error, TERCET_ERROR_STORE,
                           "`tercet %s` did not finish, perhaps for lack of memory: %s", name, log);
    const Published result = {
        name, question, stem, line, refused ? NULL : output, complaint ? complaint + strlen(prefix) : NULL};
    return publishing->visit(&result, publishing->user, error);
}

bool publication_run(const char *folder, const Roster *roster, bool screening, PublicationVisitor visit,
                     void *user, GError **error) {
    g_autoptr(Judgments) asked = judgments_new();
    g_autofree char *results = g_build_filename(folder, "results", NULL);
    store_each_question(roster->store, roster->cohort, roster->last_answer, note_question,
                        &(Asked){roster, asked});
    if (!store_check(roster->store, error) || !folder_make(results, error))
        return false;
    if (asked->question_count)
        qsort(asked->questions, asked->question_count, sizeof(Question), compare_questions);
    const Publishing publishing = {folder, roster->study, visit, user};
    g_autoptr(Names) stems = names_new();
    for (size_t i = 0; i < asked->question_count; i++) {
        const Question *question = &asked->questions[i];
        g_autofree char *stem = stem_for(question, stems);
        if ((screening && !publish(&publishing, "screen", question, NULL, error)) ||
            !publish(&publishing, question->kind == KIND_PAIR ? "rank" : "fit", question, stem, error))
            return false;
    }
    return !store_has_task_type(roster->store, roster->study->id, "category") ||
           publish(&publishing, "categories", NULL, "results/categories", error);
}
