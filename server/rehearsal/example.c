#include "rehearsal/example.h"

#include "base/json.h"
#include "io/output.h"
#include "media/image_encode.h"
#include "sample/creatures.h"
#include "sample/truth.h"
#include "store/folder.h"
#include "study/study_file.h"
#include "system/embedded.h"

#define IMAGES "images"

enum { MAX_NAME = 40 };

/* clang-format off */
#define STUDY_TEMPLATE \
    "# A Tercet study. After editing it, run `tercet check` on this file.\n" \
    "# Only `name`, `items` and each task's `type` and `trials` are required.\n" \
    "\n" \
    "name: %s # in the participants' link, /s/NAME; the answers are stored under it\n" \
    "title: Alike and unlike # what participants see\n" \
    "\n" \
    "# A folder or ZIP of images, sounds or videos, or a table whose `item` column lists words.\n" \
    "# Paths are relative to this file. Participants never see the files' names or metadata.\n" \
    "items: %s\n" \
    "# encoding: windows-1252 # for a table that is not UTF-8\n" \
    "\n" \
    "# Nobody sees a trial until they agree. Put the text that your ethics board approved here, in Markdown.\n" \
    "consent: |\n" \
    "  This study asks how people perceive similarity and quality. We record your choices and how long they take.\n" \
    "\n" \
    "  Taking part is voluntary, and you can stop at any time.\n" \
    "early_exit: true # a button to leave before the end\n" \
    "\n" \
    "# The first and last pages, in Markdown.\n" \
    "instructions: |\n" \
    "  Thank you for taking part. You will make a series of quick choices.\n" \
    "\n" \
    "  Answer with the **left and right arrow keys**, or by clicking or tapping.\n" \
    "  There are no wrong answers, but please look carefully each time.\n" \
    "debrief: |\n" \
    "  Thank you! Your choices help us to map which things people find alike.\n" \
    "\n" \
    "gap_ms: 250 # the blank between trials\n" \
    "\n" \
    "# Everyone does the tasks in this order. Delete one that you do not need.\n" \
    "tasks:\n" \
    "  # One item on top and two below. The answers become a map of the items.\n" \
    "  - type: triplet\n" \
    "    prompt: Which of the two is more similar to the one on top?\n" \
    "    instructions: Choose the one below that is **more similar** to the one on top, in any way you like.\n" \
    "    trials: %d # for each participant; a tenth are held out, to test the map\n" \
    "    validation: %d # extra trials that are the same for everyone, to measure agreement\n" \
    "    practice: %d # easy trials with feedback, which come first\n" \
    "    checks: %d # attention checks, in which one option is the item on top\n" \
    "    sampler: random # `balanced` shows all items equally often\n" \
    "    # break_every: 50\n" \
    "\n" \
    "  # Two items side by side. The answers become a ranking.\n" \
    "  - type: pair\n" \
    "    # name: quality # in the results; needed when two tasks have the same type\n" \
    "    # items: other-images/ # a task can have items of its own\n" \
    "    prompt: %s\n" \
    "    instructions: Now you will see two at a time. Choose the **better** one.\n" \
    "    trials: %d\n" \
    "\n" \
    "  # The other types are odd_one_out and checklist.\n" \
    "  - type: survey\n" \
    "    questions:\n" \
    "      - {name: age, prompt: How old are you?, type: number, min: 0, max: 120, required: false}\n" \
    "      - {name: comments, prompt: Is there anything that you would like to tell us?, required: false}\n" \
    "\n" \
    "exclude:\n" \
    "  # People who average less than this on the triplets are left out of the results; 0 keeps everyone.\n" \
    "  # Their answers are kept, so you can change it later.\n" \
    "  min_mean_rt_ms: 1500\n" \
    "  max_failed_checks: 1 # so are those who fail more checks than this\n" \
    "\n" \
    "fit:\n" \
    "  dims: 2 # of the live map\n" \
    "\n" \
    "# participants: {target: 50} # the study is full once this many have completed it\n" \
    "\n" \
    "# As it is, anybody with the link can take part, and is shown a code of their own at the end.\n" \
    "# To recruit in another way, uncomment one of these; docs/launching.md has the steps.\n" \
    "\n" \
    "# platform: prolific\n" \
    "# exits: {complete: {code: C1A2B3C4}, no_consent: {code: C5D6E7F8}}\n" \
    "\n" \
    "# platform: connect\n" \
    "# exits: {complete: {url: \"https://connect.cloudresearch.com/participant/project/ID/complete\"}}\n" \
    "\n" \
    "# platform: sona\n" \
    "# exits: {complete: {url: \"https://SCHOOL.sona-systems.com/webstudy_credit.aspx?experiment_id=1&credit_token=T\"}}\n" \
    "\n" \
    "# platform: qualtrics\n" \
    "# exits: {complete: {url: \"https://SCHOOL.qualtrics.com/jfe/form/SV_ID\"}}\n" \
    "\n" \
    "# platform: mturk\n" \
    "\n" \
    "# platform: lab # single-use links, from `tercet links`\n"
/* clang-format on */

static char *name_after(const char *folder) {
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *base = g_path_get_basename(whole);
    g_autofree char *ascii = g_str_to_ascii(base, "C");
    GString *name = g_string_new(NULL);
    for (const char *at = ascii; *at && name->len < MAX_NAME; at++) {
        if (!g_ascii_isalnum(*at))
            continue;
        if (name->len && !g_ascii_isalnum(at[-1]))
            g_string_append_c(name, '-');
        g_string_append_c(name, g_ascii_tolower(*at));
    }
    return g_string_free(name->len ? name : g_string_assign(name, "study"), FALSE);
}

/* As the study file gives it: relative if it lies within the folder, so that the two can move together. */
static char *path_from(const char *folder, const char *path) {
    g_autofree char *base = g_canonicalize_filename(folder, NULL);
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    const size_t length = strlen(base);
    if (g_str_equal(whole, base))
        return g_strdup(".");
    return g_strdup(g_str_has_prefix(whole, base) && whole[length] == '/' ? whole + length + 1 : whole);
}

static bool is_vacant(const char *folder, const char *name, const char *advice, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           tercet_fail(error, TERCET_ERROR_CONFLICT, "%s is already there; %s", path, advice);
}

static bool write_creatures(const char *folder, GError **error) {
    g_autofree char *images = g_build_filename(folder, IMAGES, NULL);
    if (!output_make_folder(images, error))
        return false;
    g_autoptr(Names) names = names_new();
    g_autoptr(Truth) truth = truth_new(CREATURE_COUNT, 2);
    for (size_t i = 0; i < CREATURE_COUNT; i++) {
        const Creature creature = creature_example(i);
        g_autofree char *name = g_strdup_printf("creature-%02zu.png", i + 1);
        g_autofree char *path = g_build_filename(images, name, NULL);
        g_autoptr(GBytes) png = creature_draw(&creature, error);
        if (!png || !image_write_encoded(png, path, error))
            return false;
        names_add(names, name);
        matrix_row(truth->points, i)[0] = creature.girth;
        matrix_row(truth->points, i)[1] = creature.ears;
        truth->quality[i] = creature.quality;
    }
    g_autofree char *path = g_build_filename(folder, EXAMPLE_TRUTH_FILE, NULL);
    return truth_write(path, names, truth, error);
}

bool example_write(const char *folder, const Example *example, GError **error) {
    if (!is_vacant(folder, EXAMPLE_STUDY_FILE, "edit it, or choose another folder", error))
        return false;
    if (example->items && !g_file_test(example->items, G_FILE_TEST_EXISTS))
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s: there is no such folder or file", example->items);
    if (!example->items &&
        !(is_vacant(folder, IMAGES, "name it with --items to use it, or choose another folder", error) &&
          is_vacant(folder, EXAMPLE_TRUTH_FILE, "choose another folder", error)))
        return false;

    g_autofree char *items = example->items ? path_from(folder, example->items) : g_strdup(IMAGES "/");
    g_autoptr(json_t) items_text = json_string(items);
    if (!items_text)
        return tercet_fail(error, TERCET_ERROR_INPUT, "the full path of %s is not UTF-8", example->items);
    g_autofree char *quoted = json_dumps(items_text, JSON_ENCODE_ANY); /* a JSON string is a YAML one too */
    g_autofree char *name = example->name ? g_strdup(example->name) : name_after(folder);
    g_autofree char *text =
        g_strdup_printf(STUDY_TEMPLATE, name, quoted, example->triplets, example->validation,
                        example->practice, example->checks,
                        example->items ? "Which is better?" : "Which is the better drawing?", example->pairs);
    g_autofree char *path = g_build_filename(folder, EXAMPLE_STUDY_FILE, NULL);
    return output_make_folder(folder, error) && (example->items || write_creatures(folder, error)) &&
           g_file_set_contents(path, text, -1, error);
}

static bool draw_set(const char *folder, const char *relation, const json_t *task, GError **error) {
    g_autofree char *set = g_path_get_basename(json_text_at(task, "items")), *log = NULL,
                    *count = g_strdup_printf("%lld", json_integer_at(task, "trials")),
                    *output = g_build_filename(folder, json_text_at(task, "items"), NULL);
    char *words[] = {"/proc/self/exe", "relations", "generate", (char *)relation, "--set", set,
                     "--count",        count,       "-o",       output,           NULL};
    int status;
    return g_spawn_sync(NULL, words, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &log, &status,
                        error) &&
           (status == 0 ||
            tercet_fail(error, TERCET_ERROR_STORE, "%s was not drawn: %s", output, g_strchomp(log)));
}

bool example_write_relation(const char *folder, const char *relation, GError **error) {
    g_autofree char *name = g_strconcat("config/relations-", relation, ".yaml", NULL);
    const EmbeddedFile *file = embedded_find(name);
    if (!file)
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "--relation must be same-different, enclosure or sides");
    g_autofree char *path = g_build_filename(folder, EXAMPLE_STUDY_FILE, NULL),
                    *images = g_build_filename(folder, IMAGES, NULL);
    if (!is_vacant(folder, EXAMPLE_STUDY_FILE, "edit it, or choose another folder", error) ||
        !is_vacant(folder, IMAGES, "choose another folder", error) || !output_make_folder(folder, error) ||
        !g_file_set_contents(path, file->start, -1, error))
        return false;
    g_autoptr(json_t) settings = study_file_read(path, error);
    const json_t *tasks = json_object_get(settings, "tasks");
    bool ok = settings;
    for (size_t i = 0; ok && i < json_array_size(tasks); i++)
        ok = draw_set(folder, relation, json_array_get(tasks, i), error);
    if (!ok) {
        folder_remove(images);
        remove(path);
    }
    return ok;
}
