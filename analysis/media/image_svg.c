/* Cleans an SVG by writing out again only what a browser draws. Comments, the DOCTYPE and processing
 * instructions have no handlers, so they go. */
#include "media/image_codecs.h"
#include "media/media_format.h"

#include <expat.h>

#define SVG_NAMESPACE "http://www.w3.org/2000/svg"
#define SEPARATOR '\x01' /* cannot occur in XML */

typedef struct {
    XML_Parser parser;
    GString *out;
    GString *declarations; /* of namespaces, for the element that comes next */
    GHashTable *id_uses;   /* by the id's first word; see svg_clean */
    size_t depth;
    size_t dropped_depth; /* within an element that is left out */
    GError *error;
} Cleaner;

/* Expat gives "local", "uri|local" or "uri|local|prefix". */
typedef struct {
    char **parts;
    const char *uri, *local, *prefix;
} Name;

static Name name_split(const char *joined) {
    char **parts = g_strsplit(joined, (char[]){SEPARATOR, 0}, 3);
    return parts[1] ? (Name){parts, parts[0], parts[1], parts[2]} : (Name){parts, NULL, parts[0], NULL};
}

static void name_clear(Name *name) {
    g_strfreev(name->parts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Name, name_clear)

static void put_name(GString *out, const char *before, const Name *name) {
    g_string_append_printf(out, "%s%s%s%s", before, name->prefix ? name->prefix : "", name->prefix ? ":" : "",
                           name->local);
}

static void put_escaped(GString *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (strchr("<>&\"\t\n\r", text[i]))
            g_string_append_printf(out, "&#%d;", text[i]);
        else
            g_string_append_c(out, text[i]);
}

static void put_value(GString *out, const char *value) {
    g_string_append(out, "=\"");
    put_escaped(out, value, strlen(value));
    g_string_append_c(out, '"');
}

static bool browsers_know(const char *uri) {
    static const char *const known[] = {SVG_NAMESPACE,
                                        "http://www.w3.org/1999/xlink",
                                        "http://www.w3.org/XML/1998/namespace",
                                        "http://www.w3.org/1999/xhtml",
                                        "http://www.w3.org/1998/Math/MathML",
                                        NULL};
    return uri && g_strv_contains(known, uri);
}

static bool element_is_drawn(const Name *name) {
    static const char *const unseen[] = {"title", "desc", "metadata", "script", NULL};
    return browsers_know(name->uri) && !g_strv_contains(unseen, name->local);
}

static bool attribute_is_drawn(const Name *name) {
    if (name->uri)
        return browsers_know(name->uri) && !g_str_equal(name->local, "title");
    /* draw.io keeps the whole source document in `content`. */
    return !g_str_has_prefix(name->local, "data-") && !g_str_has_prefix(name->local, "aria-") &&
           !g_str_has_prefix(name->local, "on") && !g_str_equal(name->local, "content");
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '-')
        length++;
    return length;
}

/* An id that has not been counted yet is listed, with no uses. Later words may be escaped in a reference. */
static bool id_is_unused(GHashTable *id_uses, const char *id) {
    g_autofree char *word = g_strndup(id, word_length(id));
    if (g_hash_table_lookup(id_uses, word))
        return GPOINTER_TO_SIZE(g_hash_table_lookup(id_uses, word)) == 1;
    g_hash_table_insert(id_uses, g_steal_pointer(&word), NULL);
    return false;
}

static void count_id_uses(GHashTable *id_uses, const char *svg) {
    g_autoptr(GString) word = g_string_new(NULL);
    for (const char *at = svg; *at; at += MAX(word->len, 1)) {
        g_string_append_len(g_string_truncate(word, 0), at, word_length(at));
        void *uses;
        if (word->len && g_hash_table_lookup_extended(id_uses, word->str, NULL, &uses))
            g_hash_table_insert(id_uses, g_strdup(word->str), GSIZE_TO_POINTER(GPOINTER_TO_SIZE(uses) + 1));
    }
}

static void on_namespace(void *user, const char *prefix, const char *uri) {
    Cleaner *cleaner = user;
    if (!browsers_know(uri))
        return;
    g_string_append_printf(cleaner->declarations, " xmlns%s%s", prefix ? ":" : "", prefix ? prefix : "");
    put_value(cleaner->declarations, uri);
}

/* A photograph or scan set in the drawing has metadata of its own. */
static bool put_picture(GString *out, const char *address, GError **error) {
    if (g_ascii_strncasecmp(address, "data:", 5) != 0)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "links to the picture \"%.200s\", which browsers will not load; embed it",
                           address);
    const char *coded = strstr(address, ";base64,");
    size_t size = 0;
    g_autofree uint8_t *data = coded ? g_base64_decode(coded + strlen(";base64,"), &size) : NULL;
    const MediaFormat *format = media_format_of(data, size);
    if (!format || format == &image_svg) { /* drawings could nest without limit */
        put_value(out, address);
        return true;
    }
    g_autoptr(GString) clean = g_string_new(NULL);
    if (!format->clean(data, size, clean, error))
        return false;
    g_autofree char *recoded = g_base64_encode((uint8_t *)clean->str, clean->len);
    g_string_append_printf(out, "=\"data:%s;base64,%s\"", format->media_type, recoded);
    return true;
}

static bool put_element(Cleaner *cleaner, const Name *name, const char **attributes, GError **error) {
    put_name(cleaner->out, "<", name);
    g_string_append(cleaner->out, cleaner->declarations->str);
    for (; *attributes; attributes += 2) {
        g_auto(Name) attribute = name_split(attributes[0]);
        if (!attribute_is_drawn(&attribute) ||
            (g_str_equal(attributes[0], "id") && id_is_unused(cleaner->id_uses, attributes[1])))
            continue;
        put_name(cleaner->out, " ", &attribute);
        if (!g_str_equal(name->local, "image") || !g_str_equal(attribute.local, "href"))
            put_value(cleaner->out, attributes[1]);
        else if (!put_picture(cleaner->out, attributes[1], error))
            return false;
    }
    g_string_append_c(cleaner->out, '>');
    return true;
}

static void on_start(void *user, const char *joined, const char **attributes) {
    Cleaner *cleaner = user;
    g_auto(Name) name = name_split(joined);
    if (cleaner->depth++ == 0 && g_strcmp0(name.uri, SVG_NAMESPACE) != 0)
        tercet_fail(&cleaner->error, TERCET_ERROR_INPUT,
                    "will not show in a browser until its <svg> tag has xmlns=\"" SVG_NAMESPACE "\"");
    else if (cleaner->dropped_depth || !element_is_drawn(&name))
        cleaner->dropped_depth++;
    else
        put_element(cleaner, &name, attributes, &cleaner->error);
    g_string_truncate(cleaner->declarations, 0);
    if (cleaner->error)
        XML_StopParser(cleaner->parser, XML_FALSE);
}

static void on_end(void *user, const char *joined) {
    Cleaner *cleaner = user;
    cleaner->depth--;
    if (cleaner->dropped_depth) {
        cleaner->dropped_depth--;
        return;
    }
    g_auto(Name) name = name_split(joined);
    put_name(cleaner->out, "</", &name);
    g_string_append_c(cleaner->out, '>');
}

static void on_text(void *user, const char *text, int length) {
    Cleaner *cleaner = user;
    if (!cleaner->dropped_depth)
        put_escaped(cleaner->out, text, length);
}

static bool rewrite(const void *data, size_t size, GHashTable *id_uses, GString *out, GError **error) {
    XML_Parser parser = XML_ParserCreateNS(NULL, SEPARATOR);
    g_autoptr(GString) declarations = g_string_new(NULL);
    Cleaner cleaner = {.parser = parser, .out = out, .declarations = declarations, .id_uses = id_uses};
    XML_SetUserData(parser, &cleaner);
    XML_SetReturnNSTriplet(parser, XML_TRUE);
    XML_SetStartNamespaceDeclHandler(parser, on_namespace);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    const bool ok = XML_Parse(parser, data, (int)size, XML_TRUE) == XML_STATUS_OK;
    if (cleaner.error)
        g_propagate_error(error, cleaner.error);
    else if (!ok)
        tercet_fail(error, TERCET_ERROR_INPUT, "is damaged (line %lu: %s); copy or export it again",
                    XML_GetCurrentLineNumber(parser), XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    return ok;
}

/* Drawing programs write the names of layers and artboards as ids. So a second pass drops each id that the
 * clean file spells only once, unless a style sheet picks elements by parts of their ids. */
static bool svg_clean(const uint8_t *data, size_t size, GString *out, GError **error) {
    g_autoptr(GHashTable) id_uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!rewrite(data, size, id_uses, out, error))
        return false;
    if (strstr(out->str, "[id"))
        return true;
    count_id_uses(id_uses, out->str);
    g_autofree char *first_pass = g_strdup(out->str);
    return rewrite(first_pass, strlen(first_pass), id_uses, g_string_truncate(out, 0), error);
}

static void note_if_svg(void *parser, const char *name, G_GNUC_UNUSED const char **attributes) {
    *(bool *)XML_GetUserData((XML_Parser)parser) = g_str_equal(name, "svg") || g_str_has_suffix(name, ":svg");
    XML_StopParser(parser, XML_FALSE);
}

void svg_read_root(const uint8_t *data, size_t size, XML_StartElementHandler on_root, void *user) {
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, user);
    XML_UseParserAsHandlerArg(parser);
    XML_SetStartElementHandler(parser, on_root);
    XML_Parse(parser, (const char *)data, (int)size, XML_TRUE);
    XML_ParserFree(parser);
}

static bool svg_recognises(const uint8_t *data, size_t size) {
    bool is_svg = false;
    svg_read_root(data, size, note_if_svg, &is_svg);
    return is_svg;
}

const MediaFormat image_svg = {"svg", "image/svg+xml", svg_recognises, svg_clean};
