#include "study/foreign/foreign.h"

#include "io/file_set.h"
#include "io/item_table.h"
#include "io/judgment_formats.h"
#include "media/stimuli.h"

#include <cmark.h>

#define ONLY_LISTED "only the listed validation queries are asked, and no random ones beside them."

enum { MAX_LIST_BYTES = 8 << 20, MAX_NAME = 64 };

static json_t *member(const json_t *value, const char *key) {
    return json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10)) : json_object_get(value, key);
}

static json_t *value_at(const Foreign *foreign, const char *path) {
    json_t *value = foreign->config;
    /* A key may hold a dot itself, so the longest one that fits is tried too. */
    for (const char *rest = path; value && *rest;) {
        size_t length = strcspn(rest, ".");
        while (json_is_object(value) && rest[length] && !json_object_getn(value, rest, length))
            length += 1 + strcspn(rest + length + 1, ".");
        g_autofree char *key = g_strndup(rest, length);
        value = member(value, key);
        rest += length + (rest[length] == '.');
    }
    return json_is_null(value) ? NULL : value;
}

json_t *foreign_take(Foreign *foreign, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *path = g_strdup_vprintf(format, args);
    va_end(args);
    json_object_set_new(foreign->taken, path, json_true());
    return value_at(foreign, path);
}

void foreign_take_if(Foreign *foreign, const char *path, json_t *usual) {
    if (json_equal(value_at(foreign, path), usual))
        foreign_take(foreign, "%s", path);
    json_decref(usual);
}

bool foreign_fail(const Foreign *foreign, const char *path, GError **error, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *cause = g_strdup_vprintf(format, args);
    va_end(args);
    return tercet_fail(error, TERCET_ERROR_INPUT, "line %lld: %s",
                       MAX(1, json_integer_at(foreign->lines, path)), cause);
}

void foreign_note(Foreign *foreign, const char *path, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_ptr_array_add(foreign->notes, g_strdup_printf("%s: line %lld: %s", foreign->path,
                                                    MAX(1, json_integer_at(foreign->lines, path)), text));
}

/* As Python writes it, and so as both tools' exports name it. */
static json_t *as_text(json_t *value) {
    if (json_is_boolean(value))
        return json_string(json_is_true(value) ? "True" : "False");
    g_autofree char *text =
        json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return text ? json_string(text) : json_incref(value);
}

json_int_t foreign_integer(const json_t *value, json_int_t otherwise) {
    gint64 number = json_is_integer(value) ? json_integer_value(value) : otherwise;
    if (json_is_string(value))
        g_ascii_string_to_signed(json_string_value(value), 10, G_MININT32, G_MAXINT32, &number, NULL);
    return number;
}

/* CommonMark has all of HTML's entities. */
static gboolean decode_entity(const GMatchInfo *match, GString *text, G_GNUC_UNUSED void *user) {
    g_autofree char *entity = g_match_info_fetch(match, 0);
    cmark_node *document = cmark_parse_document(entity, strlen(entity), CMARK_OPT_DEFAULT);
    const char *decoded = cmark_node_get_literal(cmark_node_first_child(cmark_node_first_child(document)));
    g_string_append(text, decoded ? decoded : entity);
    cmark_node_free(document);
    return false;
}

void foreign_set_text(json_t *object, const char *key, json_t *html) {
    const bool markdown = g_str_equal(key, "debrief") || g_str_equal(key, "instructions");
    const char *const rules[][2] = {
        {"<(script|style)\\b.*?</\\1>", ""},
        {"<a\\s[^<>]*?href\\s*=\\s*([\"']?)([^\"'<>\\s]+)\\1[^<>]*>(.*?)</a>",
         markdown ? "[\\3](\\2)" : "\\3 (\\2)"},
        {"</?(p|br|div|li|h\\d)\\b[^<>]*>", " "},
        {"</?[a-z!][^<>]*>", ""},
        {"(\\s|&nbsp;)+", " "},
    };
    g_autoptr(json_t) given = as_text(html);
    g_autofree char *text = g_strdup(given ? json_string_value(given) : "");
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(rules[i][0], G_REGEX_CASELESS | G_REGEX_DOTALL, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace(pattern, before, -1, 0, rules[i][1], 0, NULL);
    }
    if (text && !markdown) {
        g_autoptr(GRegex) entity = g_regex_new("&#?[A-Za-z0-9]+;", 0, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace_eval(entity, before, -1, 0, 0, decode_entity, NULL, NULL);
    }
    if (text && *g_strstrip(text))
        json_object_set_new(object, key, json_string(text));
}

/* targets.zip beside the file, or else the only ZIP there. */
static char *find_zip(const Foreign *foreign) {
    g_autofree char *folder = g_path_get_dirname(foreign->path), *only = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    size_t count = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (g_ascii_strcasecmp(name, "targets.zip") == 0)
            return g_build_filename(folder, name, NULL);
        if (g_regex_match_simple("\\.zip$", name, G_REGEX_CASELESS, 0) && count++ == 0)
            only = g_build_filename(folder, name, NULL);
    }
    return count == 1 ? g_steal_pointer(&only) : NULL;
}

static json_t *read_target_set(const char *name, const char *text, GError **error) {
    g_autoptr(json_t) targets = json_loads(text, 0, NULL), words = json_array();
    for (size_t i = 0; i < json_array_size(targets); i++)
        json_array_append_new(words,
                              as_text(json_object_get(json_array_get(targets, i), "primary_description")));
    if (json_is_array(targets) && json_array_size(words) == json_array_size(targets))
        return g_steal_pointer(&words);
    tercet_fail(error, TERCET_ERROR_INPUT,
                "%s must be a JSON list of targets, each with a primary_description", name);
    return NULL;
}

/* The quote that closes the one at `cell`, if it ends a line; or NULL. */
static const char *closing_quote(const char *cell) {
    const char *quote = strchr(cell + 1, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote && strchr("\r\n", quote[1 + strspn(quote + 1, " \t")]) ? quote : NULL;
}

/* A ZIP's one file of text: a target to a line, quoted or not, or NEXT's list of them as JSON. */
static json_t *read_word_list(FileSet *files, GError **error) {
    g_autoptr(GBytes) bytes = file_set_read(files, 0, MAX_LIST_BYTES + 1, error);
    if (!bytes)
        return NULL;
    const char *name = file_set_name(files, 0);
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size > MAX_LIST_BYTES || !g_utf8_validate_len(data, size, NULL)) {
        tercet_fail(error, TERCET_ERROR_INPUT, "%s must be UTF-8 text of at most 8 MB", name);
        return NULL;
    }
    g_autofree char *whole = g_strndup(size ? data : "", size);
    const char *text = whole + (g_str_has_prefix(whole, "\xef\xbb\xbf") ? 3 : 0);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (g_str_has_suffix(lower, ".json"))
        return read_target_set(name, text, error);
    json_t *words = json_array();
    for (const char *at = text; *(at += strspn(at, " \t\r\n"));) {
        const char *quote = g_str_has_suffix(lower, ".csv") && *at == '"' ? closing_quote(at) : NULL;
        const char *end = quote ? quote + 1 : at + strcspn(at, "\r\n");
        g_autoptr(GString) word =
            quote ? g_string_new_len(at + 1, quote - at - 1) : g_string_new_len(at, end - at);
        if (quote)
            g_string_replace(word, "\"\"", "\"", 0);
        if (*g_strstrip(g_strdelimit(word->str, "\r\n", ' ')))
            json_array_append_new(words, json_string(word->str));
        at = end;
    }
    return words;
}

static bool list_stimulus(const Stimulus *stimulus, void *names, G_GNUC_UNUSED GError **error) {
    g_ptr_array_add(names, g_strdup(stimulus->name));
    return true;
}

static int compare_entries(const void *a, const void *b, void *compare) {
    return (*(GCompareFunc *)compare)(*(char *const *)a, *(char *const *)b);
}

static bool read_zip(Foreign *foreign, const char *zip, GCompareFunc compare, GError **error) {
    g_autoptr(FileSet) files = file_set_open(zip, error);
    if (files && file_set_count(files) == 1 &&
        g_regex_match_simple("\\.(csv|txt|json)$", file_set_name(files, 0), G_REGEX_CASELESS, 0) &&
        (foreign->targets = read_word_list(files, error)))
        return json_object_set(foreign->study, "items", foreign->targets) == 0;
    if (*error) {
        g_prefix_error(error, "%s: ", zip);
        return false;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free),
                         notes = g_ptr_array_new_with_free_func(g_free);
    if (!stimuli_read(zip, NULL, list_stimulus, names, notes, error))
        return false;
    g_ptr_array_sort_with_data(names, compare_entries, &compare);
    foreign->targets = json_array();
    for (size_t i = 0; i < names->len; i++)
        json_array_append_new(foreign->targets, json_string(names->pdata[i]));
    g_autofree char *absolute = g_canonicalize_filename(zip, NULL);
    return json_object_set_new(foreign->study, "items", json_string(absolute)) == 0 ||
           tercet_fail(error, TERCET_ERROR_INPUT, "the path of the ZIP is not UTF-8");
}

bool foreign_set_items(Foreign *foreign, const char *path, json_t *words, GCompareFunc compare,
                       GError **error) {
    if (words && !foreign->zip) {
        foreign->targets = json_array();
        for (size_t i = 0; i < json_array_size(words); i++)
            json_array_append_new(foreign->targets, as_text(json_array_get(words, i)));
        json_object_set(foreign->study, "items", foreign->targets);
        g_autofree char *zip = find_zip(foreign);
        if (zip)
            foreign_note(foreign, path,
                         "these targets are shown, not those in %s; to use the ZIP, name it after this file.",
                         zip);
    } else {
        g_autofree char *zip = foreign->zip ? g_strdup(foreign->zip) : find_zip(foreign);
        if (!zip)
            return foreign_fail(foreign, path, error,
                                "the targets are not in this file; name their ZIP after it, or put it beside "
                                "it as targets.zip");
        if (!read_zip(foreign, zip, compare, error))
            return false;
    }
    const json_t *listed = json_object_get(foreign->study, "items");
    for (size_t i = 0; i < json_array_size(listed); i++)
        if (g_regex_match_simple("<[a-z][^<>]*>", json_string_value(json_array_get(listed, i)),
                                 G_REGEX_CASELESS, 0)) {
            foreign_note(foreign, path,
                         "targets with HTML in them are shown as plain text; give images in a ZIP.");
            break;
        }
    return true;
}

/* An entry of a query is a target's name, or its index. NULL if it is neither. */
static json_t *target_meant(const Foreign *foreign, json_t *entry) {
    if (json_is_integer(entry))
        return json_array_get(foreign->targets, json_integer_value(entry));
    return json_is_string(entry) ? entry : NULL;
}

/* The same for both orders of the two options, which come last. */
static char *question_key(const json_t *question) {
    const size_t size = json_array_size(question);
    const char *a = json_string_value(json_array_get(question, size - 2)),
               *b = json_string_value(json_array_get(question, size - 1));
    return g_strjoin("\n", strcmp(a, b) < 0 ? a : b, strcmp(a, b) < 0 ? b : a,
                     size > 2 ? json_string_value(json_array_get(question, 0)) : NULL, NULL);
}

bool foreign_set_validation(Foreign *foreign, const char *path, size_t size, size_t head, GError **error) {
    const json_t *queries = foreign_take(foreign, "%s", path);
    if (!json_array_size(queries))
        return foreign_fail(foreign, path, error, "the queries must be a list of lists of %zu targets", size);
    json_t *questions = json_object_get(foreign->task, "validation");
    if (json_is_integer(questions))
        foreign_note(foreign, path, ONLY_LISTED);
    if (!json_is_array(questions))
        json_object_set_new(foreign->task, "validation", questions = json_array());
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(questions); i++)
        g_hash_table_add(seen, question_key(json_array_get(questions, i)));
    size_t repeats = 0;
    for (size_t i = 0; i < json_array_size(queries); i++) {
        const json_t *query = json_array_get(queries, i);
        g_autoptr(json_t) question = json_array();
        for (size_t k = 0; k < size; k++) {
            json_t *name = target_meant(foreign, json_array_get(query, (head + k) % size));
            if (json_array_size(query) != size || !name)
                return foreign_fail(foreign, path, error,
                                    "query %zu must be %zu targets, numbered from 0 to %zu", i + 1, size,
                                    json_array_size(foreign->targets) - 1);
            for (size_t before = 0; before < k; before++)
                if (json_equal(name, json_array_get(question, before)))
                    return foreign_fail(foreign, path, error,
                                        "query %zu has a target twice; for attention checks, remove it and "
                                        "add \"checks\" to a Tercet study file",
                                        i + 1);
            json_array_append(question, name);
        }
        if (g_hash_table_add(seen, question_key(question)))
            json_array_append(questions, question);
        else
            repeats++;
    }
    if (repeats)
        foreign_note(foreign, path, "repeated queries (%zu) are left out, since sides are random.", repeats);
    return true;
}

void foreign_count_validation(Foreign *foreign, const char *path, json_int_t count) {
    const json_t *earlier = json_object_get(foreign->task, "validation");
    if (json_is_array(earlier))
        foreign_note(foreign, path, ONLY_LISTED);
    else
        json_object_set_new(foreign->task, "validation",
                            json_integer(MAX(count, json_integer_value(earlier))));
}

void foreign_set_trials(Foreign *foreign, json_int_t total) {
    const json_t *validation = json_object_get(foreign->task, "validation");
    const json_int_t fixed =
        json_is_array(validation) ? (json_int_t)json_array_size(validation) : json_integer_value(validation);
    json_object_set_new(foreign->task, "trials", json_integer(fixed < total ? total - fixed : total));
    if (fixed >= total)
        foreign_note(foreign, "",
                     "everybody sees all %lld validation questions, so these come on top of the %lld trials.",
                     fixed, total);
}

static void note_unused(Foreign *foreign, const char *path, json_t *value) {
    if (json_object_get(foreign->taken, path) || json_is_null(value) ||
        (json_is_string(value) && !json_string_length(value)))
        return;
    if (!json_is_object(value) && !json_is_object(json_array_get(value, 0))) {
        foreign_note(foreign, path, "%s has no equivalent in Tercet, and is left out.", path);
        return;
    }
    const char *key;
    json_t *inner;
    json_object_foreach(value, key, inner) {
        g_autofree char *inner_path = g_strconcat(path, *path ? "." : "", key, NULL);
        note_unused(foreign, inner_path, inner);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_autofree char *inner_path = g_strdup_printf("%s.%zu", path, i);
        note_unused(foreign, inner_path, json_array_get(value, i));
    }
}

void foreign_add_share(Foreign *foreign, const char *path, const char *class, double share) {
    const int meant = sampler_meaning(class).sampler;
    const bool known = meant == SAMPLER_ADAPTIVE || meant == SAMPLER_BALANCED || meant == SAMPLER_RANDOM;
    foreign->shares[known ? meant : SAMPLER_RANDOM] += fmax(share, 0);
    if (!known)
        foreign_note(foreign, path, "%s has no equivalent in Tercet, so its share is drawn at random.",
                     class);
    else if (meant == SAMPLER_ADAPTIVE)
        foreign_note(foreign, path, "Tercet's adaptive sampler takes the place of %s and its settings.",
                     class);
    if (!known || meant == SAMPLER_ADAPTIVE)
        foreign_take(foreign, "%s", path);
}

static void set_shares(Foreign *foreign) {
    double total = 0;
    for (Sampler sampler = 0; sampler < SAMPLER_COUNT; sampler++)
        total += foreign->shares[sampler];
    g_autoptr(json_t) shares = json_object();
    for (Sampler sampler = 0; sampler < SAMPLER_COUNT; sampler++)
        if (foreign->shares[sampler] > 0)
            json_object_set_new(shares, sampler_names[sampler],
                                json_real(round(1000 * foreign->shares[sampler] / total) / 10));
    if (json_object_size(shares) == 1)
        json_object_set_new(foreign->task, "sampler",
                            json_string(json_object_iter_key(json_object_iter(shares))));
    else if (total > 0)
        json_object_set(foreign->task, "sampler", shares);
}

/* The file's name, or its folder's where that is just init.yaml. */
static json_t *study_name(const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL), *folder = g_path_get_dirname(absolute);
    g_autofree char *name = g_path_get_basename(absolute);
    name[strcspn(name, ".")] = '\0';
    if (!*name || g_str_equal(name, "init")) {
        g_free(name);
        name = g_path_get_basename(folder);
    }
    g_autofree char *ascii = g_str_to_ascii(name, "C");
    return json_stringn(g_strcanon(ascii, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '-'),
                        MIN(strlen(ascii), MAX_NAME));
}

bool foreign_translate(const char *path, const char *zip, json_t *config, json_t *lines, json_t **study,
                       GPtrArray *notes, GError **error) {
    *study = NULL;
    const bool next = json_object_get(config, "app_id");
    const bool salmon = json_object_get(config, "targets") || json_object_get(config, "samplers") ||
                        json_object_get(config, "sampling") || json_object_get(config, "html") ||
                        json_object_get(config, "max_queries");
    if (json_object_get(config, "tasks") || !(next || salmon))
        return true;

    g_autoptr(json_t) taken = json_object(), task = json_object();
    g_autoptr(json_t) translated = json_pack("{s:o, s:[O]}", "name", study_name(path), "tasks", task);
    Foreign foreign = {path, zip, config, lines, taken, NULL, translated, task, .notes = notes};
    const bool ok = (next ? next_translate : salmon_translate)(&foreign, error);
    json_decref(foreign.targets);
    if (!ok)
        return false;
    set_shares(&foreign);
    json_object_update_recursive(translated, foreign_take(&foreign, "tercet"));
    note_unused(&foreign, "", config);
    *study = g_steal_pointer(&translated);
    return true;
}
