#include "study/yaml_text.h"

enum { MAX_NESTING = 32, MAX_ANCHORS = 1000, MAX_KEY = 200, LINED_DEPTH = 5 };
/* With aliases expanded. Text counts as one more value for each so many bytes. */
enum { MAX_VALUES = 1000000, BYTES_PER_VALUE = 16 };

const char *yaml_text_of(const yaml_node_t *node) {
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

bool yaml_text_is_blank(const yaml_node_t *node) {
    static const char *const spellings[] = {"", "~", "null", NULL};
    return yaml_text_of(node) && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           g_strv_contains(spellings, yaml_text_of(node));
}

static bool fail_syntax(const yaml_parser_t *parser, const char *yaml, GError **error) {
    if (parser->error == YAML_READER_ERROR) {
        size_t line = 1;
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += yaml[i] == '\n';
        return tercet_fail(error, TERCET_ERROR_INPUT, "line %zu: %s; save the file as plain text in UTF-8",
                           line, parser->problem);
    }
    /* An unclosed quote or bracket shows only further down, so name the line where it opened too. */
    g_autofree char *context =
        parser->context && parser->context_mark.line != parser->problem_mark.line
            ? g_strdup_printf(" %s from line %zu", parser->context, parser->context_mark.line + 1)
            : g_strdup("");
    return tercet_fail(error, TERCET_ERROR_INPUT,
                       "line %zu: %s%s; indent with spaces, and put text that holds \": \" in quotes",
                       parser->problem_mark.line + 1, parser->problem, context);
}

static void open_parser(yaml_parser_t *parser, const char *yaml, size_t size) {
    yaml_parser_initialize(parser);
    yaml_parser_set_input_string(parser, (const unsigned char *)yaml, size);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)

/* How many values a file comes to once its aliases are expanded, which can be endless. */
typedef struct {
    size_t values;
    GHashTable *anchors; /* name -> the values under it, or too many while it is open */
    struct {
        size_t values_before, *anchor;
    } open[MAX_NESTING + 1];
} Tally;

static size_t *add_anchor(Tally *tally, const yaml_char_t *name) {
    if (!name)
        return NULL;
    size_t *values = g_hash_table_lookup(tally->anchors, name); /* the loader refuses a second one */
    if (!values)
        g_hash_table_insert(tally->anchors, g_strdup((const char *)name), values = g_new(size_t, 1));
    *values = MAX_VALUES + 1;
    return values;
}

/* `depth` is that before the event. */
static void tally_event(Tally *tally, const yaml_event_t *event, int depth) {
    const yaml_event_type_t type = event->type;
    if (type == YAML_ALIAS_EVENT) {
        const size_t *values = g_hash_table_lookup(tally->anchors, event->data.alias.anchor);
        tally->values += values ? *values : 0;
    } else if (type == YAML_SCALAR_EVENT) {
        const size_t values = 1 + event->data.scalar.length / BYTES_PER_VALUE;
        size_t *anchor = add_anchor(tally, event->data.scalar.anchor);
        tally->values += values;
        if (anchor)
            *anchor = values;
    } else if (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) {
        tally->open[depth].values_before = tally->values++;
        tally->open[depth].anchor =
            add_anchor(tally, type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor
                                                               : event->data.sequence_start.anchor);
    } else if ((type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT) &&
               tally->open[depth - 1].anchor) {
        *tally->open[depth - 1].anchor = tally->values - tally->open[depth - 1].values_before;
    }
}

/* libyaml takes quadratic time over deep nesting and many anchors, and its loader ignores a second document.
 */
static bool check_syntax(const char *yaml, size_t size, GError **error) {
    g_auto(yaml_parser_t) parser;
    open_parser(&parser, yaml, size);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Tally tally = {.anchors = anchors};
    int depth = 0, documents = 0;
    for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event))
            return fail_syntax(&parser, yaml, error);
        type = event.type;
        const size_t line = event.start_mark.line + 1;
        tally_event(&tally, &event, depth);
        yaml_event_delete(&event);
        depth += (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) -
                 (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
        documents += depth == 1 && type == YAML_MAPPING_START_EVENT;
        if (depth > MAX_NESTING)
            return tercet_fail(error, TERCET_ERROR_INPUT, "line %zu: nested more than %d deep", line,
                               MAX_NESTING);
        if (tally.values > MAX_VALUES)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "line %zu: an alias refers to itself, or is repeated too often", line);
        if (g_hash_table_size(anchors) > MAX_ANCHORS)
            return tercet_fail(error, TERCET_ERROR_INPUT, "line %zu: more than %d anchors (&name)", line,
                               MAX_ANCHORS);
        if (documents > 1)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "line %zu: a file holds one study; remove the \"---\"", line);
    }
    return true;
}

bool yaml_text_load(const char *yaml, size_t size, yaml_document_t *document, GError **error) {
    if (!check_syntax(yaml, size, error))
        return false;
    g_auto(yaml_parser_t) parser;
    open_parser(&parser, yaml, size);
    return yaml_parser_load(&parser, document) || fail_syntax(&parser, yaml, error);
}

static json_t *typed_scalar(const yaml_node_t *node) {
    const char *text = yaml_text_of(node);
    if (yaml_text_is_blank(node))
        return json_null();
    if (node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return json_string(text);
    g_autofree char *lower = g_ascii_strdown(text, -1);
    json_t *value = json_loads(lower, JSON_DECODE_ANY, NULL);
    /* Only a number that would be written the same, so that the targets 007 and 1e5 stay as they are. */
    g_autofree char *written =
        json_is_number(value) ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) : NULL;
    if (g_strcmp0(written, text) == 0 || json_is_boolean(value))
        return value;
    json_decref(value);
    return json_string(text);
}

typedef struct {
    yaml_document_t *document;
    json_t *lines;
    GError **error;
} Conversion;

static json_t *convert(Conversion *conversion, int id, const char *path, int depth) {
    const yaml_node_t *node = yaml_document_get_node(conversion->document, id);
    if (!node)
        return json_null();
    const size_t line = node->start_mark.line + 1;
    if (depth > MAX_NESTING) {
        tercet_fail(conversion->error, TERCET_ERROR_INPUT,
                    "line %zu: with its aliases, nested more than %d deep", line, MAX_NESTING);
        return NULL;
    }
    if (depth <= LINED_DEPTH)
        json_object_set_new(conversion->lines, path, json_integer((json_int_t)line));
    if (node->type == YAML_SCALAR_NODE)
        return typed_scalar(node);
    const bool list = node->type == YAML_SEQUENCE_NODE;
    g_autoptr(json_t) result = list ? json_array() : json_object();
    const yaml_node_pair_t *pairs = node->data.mapping.pairs.start;
    const size_t count = list ? node->data.sequence.items.top - node->data.sequence.items.start
                              : node->data.mapping.pairs.top - pairs;
    for (size_t i = 0; i < count; i++) {
        const yaml_node_t *name = list ? NULL : yaml_document_get_node(conversion->document, pairs[i].key);
        g_autofree char *key = list ? g_strdup_printf("%zu", i)
                                    : g_strndup(yaml_text_of(name) ? yaml_text_of(name) : "", MAX_KEY);
        if (!list && json_object_get(result, key)) {
            tercet_fail(conversion->error, TERCET_ERROR_INPUT, "line %zu: \"%s\" is given twice",
                        name->start_mark.line + 1, key);
            return NULL;
        }
        g_autofree char *inner = g_strconcat(path, *path ? "." : "", key, NULL);
        json_t *value =
            convert(conversion, list ? node->data.sequence.items.start[i] : pairs[i].value, inner, depth + 1);
        if (!value)
            return NULL;
        if (list)
            json_array_append_new(result, value);
        else
            json_object_set_new(result, key, value);
    }
    return g_steal_pointer(&result);
}

json_t *yaml_text_to_json(yaml_document_t *document, json_t *lines, GError **error) {
    return convert(&(Conversion){document, lines, error}, 1, "", 0);
}
