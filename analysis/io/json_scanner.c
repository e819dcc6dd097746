#include "io/json_scanner.h"

#include "base/json.h"

#define MAX_VALUE_BYTES (16 << 20)
#define MAX_DEPTH 64
#define CUT_SHORT "the JSON ends too early; was the download cut short?"

void json_scanner_init(JsonScanner *scanner, Source *input) {
    *scanner = (JsonScanner){.input = input};
    input->taken += g_str_has_prefix(source_bytes(input), BOM) ? 3 : 0;
}

void json_scanner_clear(JsonScanner *scanner) {
    source_free(scanner->input);
    g_free(scanner->nodes);
}

bool json_scanner_fail(const JsonScanner *scanner, GError **error, const char *cause) {
    return tercet_fail(error, TERCET_ERROR_INPUT, "%s: line %zu: %s", scanner->input->name,
                       scanner->line_breaks + 1, cause);
}

static inline const char *skip_spaces(JsonScanner *scanner, const char *at) {
    for (; *at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'; at++)
        scanner->line_breaks += *at == '\n';
    return at;
}

bool json_scanner_peek(JsonScanner *scanner, char *next, GError **error) {
    Source *input = scanner->input;
    do {
        if (!source_peek(input, 1, error))
            return false;
        input->taken = (size_t)(skip_spaces(scanner, source_bytes(input)) - input->pending->str);
    } while (source_size(input) == 0 && !input->ended);
    *next = *source_bytes(input);
    return *next || source_size(input) == 0 || json_scanner_fail(scanner, error, "the JSON holds a NUL byte");
}

char json_scanner_take(JsonScanner *scanner, const char *wanted, GError **error) {
    char next;
    if (!json_scanner_peek(scanner, &next, error))
        return 0;
    if (next && strchr(wanted, next)) {
        scanner->input->taken++;
        return next;
    }
    g_autofree char *cause = g_strdup_printf("this is not valid JSON: one of %s is expected", wanted);
    json_scanner_fail(scanner, error, next ? cause : CUT_SHORT);
    return 0;
}

/* The scan functions move *at past what they read, or to where they fail. The stream's NUL stops them. */
static bool reject(JsonScanner *scanner, const char *fault) {
    scanner->fault = fault;
    return false;
}

static inline bool scan_string(JsonScanner *scanner, const char **at, const char **text, uint32_t *size) {
    if (**at != '"')
        return reject(scanner, "this is not valid JSON: a name in double quotes is expected");
    const char *next = *text = *at + 1;
    for (; *next != '"' && (unsigned char)*next >= ' '; next++)
        next += *next == '\\' && next[1];
    *size = (uint32_t)(next - *text);
    *at = next + (*next == '"');
    return *next == '"' || reject(scanner, "this is not valid JSON: a quote is opened and never closed");
}

static bool scan_word(JsonScanner *scanner, const char **at, JsonNode *node) {
    const char *next = *at;
    while (g_ascii_isalnum(*next) || *next == '.' || *next == '-' || *next == '+')
        next++;
    *at = next;
    node->size = (uint32_t)(next - node->text);
    return *next && (g_ascii_isdigit(*node->text) || *node->text == '-' || json_node_is_null(node) ||
                     json_node_is(node, "true") || json_node_is(node, "false") ||
                     json_node_is(node, "Infinity"))
               ? true
               : reject(scanner, "this is not valid JSON: a value is expected");
}

static bool scan_value(JsonScanner *scanner, const char **at, const char *key, uint32_t key_size, int depth);

static bool scan_members(JsonScanner *scanner, const char **at, int depth) {
    const char close = **at == '{' ? '}' : ']';
    if (depth == MAX_DEPTH)
        return reject(scanner, "the JSON is nested more than 64 deep");
    *at = skip_spaces(scanner, *at + 1);
    for (bool more = **at != close; more;) {
        const char *key = "";
        uint32_t key_size = 0;
        if (close == '}') {
            if (!scan_string(scanner, at, &key, &key_size))
                return false;
            if (*(*at = skip_spaces(scanner, *at)) != ':')
                return reject(scanner, "this is not valid JSON: a colon is expected");
            *at = skip_spaces(scanner, *at + 1);
        }
        if (!scan_value(scanner, at, key, key_size, depth + 1))
            return false;
        more = *(*at = skip_spaces(scanner, *at)) == ',';
        if (more)
            *at = skip_spaces(scanner, *at + 1);
    }
    if (**at != close)
        return reject(scanner, "this is not valid JSON: a comma or a closing bracket is expected");
    ++*at;
    return true;
}

static bool scan_value(JsonScanner *scanner, const char **at, const char *key, uint32_t key_size, int depth) {
    if (scanner->count == scanner->capacity) {
        scanner->capacity = MAX(64, 2 * scanner->capacity);
        scanner->nodes = g_renew(JsonNode, scanner->nodes, scanner->capacity);
    }
    const size_t index = scanner->count++;
    JsonNode *node = &scanner->nodes[index];
    *node = (JsonNode){key, *at, key_size, .extent = 1};
    if (**at != '"' && **at != '{' && **at != '[')
        return scan_word(scanner, at, node);
    node->type = **at;
    if (node->type == '"')
        return scan_string(scanner, at, &node->text, &node->size);
    const bool ok = scan_members(scanner, at, depth);
    node = &scanner->nodes[index];
    node->size = (uint32_t)(*at - node->text);
    node->extent = (uint32_t)(scanner->count - index);
    return ok;
}

const JsonNode *json_scanner_value(JsonScanner *scanner, GError **error) {
    Source *input = scanner->input;
    char first;
    if (!json_scanner_peek(scanner, &first, error))
        return NULL;
    for (const size_t line_breaks = scanner->line_breaks;; scanner->line_breaks = line_breaks) {
        const char *at = source_bytes(input);
        scanner->count = 0;
        if (scan_value(scanner, &at, "", 0, 0)) {
            input->taken = (size_t)(at - input->pending->str);
            return scanner->nodes;
        }
        const size_t size = source_size(input);
        const char *fault = at < source_bytes(input) + size ? scanner->fault
                            : input->ended                  ? CUT_SHORT
                            : size >= MAX_VALUE_BYTES       ? "a record is longer than 16 MiB"
                                                            : NULL;
        if (fault)
            json_scanner_fail(scanner, error, fault);
        if (fault || !source_peek(input, MIN(2 * size + 1, MAX_VALUE_BYTES), error))
            return NULL;
    }
}

bool json_node_is(const JsonNode *node, const char *text) {
    return node && node->size == strlen(text) && memcmp(node->text, text, node->size) == 0;
}

bool json_node_is_null(const JsonNode *node) {
    return !node->type && (json_node_is(node, "null") || json_node_is(node, "NaN"));
}

const JsonNode *json_node_member(const JsonNode *object, const char *key) {
    if (!object || object->type != '{')
        return NULL;
    const size_t size = strlen(key);
    JSON_EACH(member, object) {
        if (member->key_size == size && memcmp(member->key, key, size) == 0)
            return json_node_is_null(member) ? NULL : member;
    }
    return NULL;
}

bool json_unescape(const char *escaped, size_t size, GString *text) {
    g_string_truncate(text, 0);
    if (!memchr(escaped, '\\', size)) {
        g_string_append_len(text, escaped, (gssize)size);
        return true;
    }
    g_autoptr(json_t) string = json_loadb(escaped - 1, size + 2, JSON_DECODE_ANY, NULL);
    if (string)
        g_string_append(text, json_string_value(string));
    return string != NULL;
}
