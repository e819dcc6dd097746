#include "cli/shared/plot.h"

#include "cli/shared/further_output.h"
#include "io/file_set.h"
#include "io/item_table.h"
#include "media/stimuli.h"
#include "report/aliases.h"
#include "report/gallery.h"
#include "report/page.h"
#include "results/publication.h"
#include "system/time_text.h"

struct Plot {
    char **words; /* the command line, which parsing uses up */
    char *path, *items;
    json_t *result;
};

Plot *plot_new(Cli *cli) {
    Plot *plot = g_new(Plot, 1);
    *plot = (Plot){.words = g_strdupv(cli->words)};
    const GOptionEntry entries[] = {
        {"plot", 0, 0, G_OPTION_ARG_FILENAME, &plot->path, "Draw the tables and figures in a web page",
         "FILE.html"},
        {cli->command->figures == FIGURES_OF_ITEMS ? "items" : NULL, 0, 0, G_OPTION_ARG_FILENAME,
         &plot->items, "The items' images, for --plot", "DIR|ZIP"},
        {0},
    };
    cli_add_options(cli, entries);
    return plot;
}

void plot_free(Plot *plot) {
    if (!plot)
        return;
    g_strfreev(plot->words);
    g_free(plot->path);
    g_free(plot->items);
    json_decref(plot->result);
    g_free(plot);
}

bool plot_wanted(const Plot *plot) {
    return plot && plot->path;
}

bool plot_check(const Plot *plot, GError **error) {
    if (!plot_wanted(plot))
        return !plot || !plot->items ||
               tercet_fail(error, TERCET_ERROR_USAGE, "--items gives the pictures for --plot FILE.html");
    if (count_mentions(plot->words, plot->path) > 1)
        return tercet_fail(error, TERCET_ERROR_USAGE, "--plot %s would replace a file that this command uses",
                           plot->path);
    g_autoptr(FileSet) files = plot->items ? file_set_open(plot->items, error) : NULL;
    if (plot->items && !files) {
        g_prefix_error(error, "--items %s: ", plot->items);
        return false;
    }
    return page_check_path(plot->path, error);
}

void plot_keep(Plot *plot, json_t *result) {
    if (plot_wanted(plot))
        plot->result = json_incref(result);
}

static void collect_texts(json_t *value, Names *texts) {
    if (json_is_string(value))
        names_add(texts, json_string_value(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        collect_texts(json_array_get(value, i), texts);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        collect_texts(json_object_iter_value(at), texts);
}

/* Notes a name under its bare name. One that several share leads to null. */
static void index_bare(json_t *index, const char *name) {
    g_autofree char *bare = item_bare_name(name);
    json_object_set_new(index, bare, json_object_get(index, bare) ? json_null() : json_string(name));
}

/* For each file, the text of the result that stands for it: its name, or else the only one that is the same
 * without folder and extension. */
static json_t *match_files(const FileSet *files, json_t *result) {
    g_autoptr(Names) texts = names_new();
    collect_texts(result, texts);
    g_autoptr(json_t) bare_texts = json_object(), bare_files = json_object();
    for (uint32_t i = 0; i < names_count(texts); i++)
        index_bare(bare_texts, names_get(texts, i));
    for (size_t i = 0; i < file_set_count(files); i++)
        index_bare(bare_files, file_set_name(files, i));
    json_t *matches = json_object();
    for (size_t i = 0; i < file_set_count(files); i++) {
        const char *name = file_set_name(files, i);
        g_autofree char *bare = item_bare_name(name);
        if (names_find(texts, name) != NAMES_NONE)
            json_object_set_new(matches, name, json_string(name));
        else if (json_text_at(bare_files, bare) && json_text_at(bare_texts, bare))
            json_object_set(matches, name, json_object_get(bare_texts, bare));
    }
    return matches;
}

typedef struct {
    const json_t *matches;
    Gallery *gallery;
} Hanging;

static bool hang(const Stimulus *stimulus, void *user, G_GNUC_UNUSED GError **error) {
    const Hanging *hanging = user;
    const char *item = json_text_at(hanging->matches, stimulus->name);
    if (item && stimulus->clean)
        gallery_add(hanging->gallery, item, stimulus->clean);
    return true;
}

static json_t *pictures_of(const Plot *plot, GError **error) {
    g_autoptr(FileSet) files = file_set_open(plot->items, error);
    if (!files)
        return NULL;
    g_autoptr(json_t) matches = match_files(files, plot->result);
    g_autoptr(Gallery) gallery = gallery_new(json_object_size(matches));
    if (!stimuli_survey(plot->items, hang, &(Hanging){matches, gallery}, error))
        return NULL;
    if (!json_object_size(gallery_pictures(gallery)))
        g_printerr("%s: no image in %s has an item's name, so the plot shows names\n", g_get_prgname(),
                   plot->items);
    return json_incref(gallery_pictures(gallery));
}

bool plot_write(Plot *plot, const Cli *cli, GError **error) {
    if (!plot_wanted(plot))
        return true;
    if (!plot->result)
        return tercet_fail(error, TERCET_ERROR_USAGE, "--plot needs -o with a file for the table");
    json_t *pictures = plot->items ? pictures_of(plot, error) : json_object();
    if (!pictures)
        return false;
    const char *pool = json_text_at(plot->result, "pool");
    const bool simulated =
        json_is_true(json_object_get(plot->result, "simulated")) || (pool && !g_str_equal(pool, "real"));
    g_autoptr(Aliases) aliases = aliases_new();
    g_autofree char *line = command_line(plot->words);
    g_autoptr(json_t) contents = json_pack(
        "{s:s++, s:b, s:s, s:s, s:o, s:[{s:s, s:s+, s:o}]}", "title", "tercet ", cli->command->name,
        simulated ? " (simulated data)" : "", "simulated", simulated, "version", TERCET_VERSION, "made_at",
        time_text(store_now()).text, "pictures", pictures, "results", "command", cli->command->name, "line",
        "tercet ", line, "result", aliases_apply(aliases, plot->result));
    if (!page_write(plot->path, contents, error))
        return false;
    cli_say(cli, "Wrote the figures to %s\n", plot->path);
    return true;
}
