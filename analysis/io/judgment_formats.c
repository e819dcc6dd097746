#include "io/judgment_formats.h"

#include "base/item_names.h"
#include "base/json.h"

/* SALMON wraps a file in an HTML tag. Its own *_filename columns cut a name at the first space. */
static char *file_in_tag(const char *html) {
    const char *tag = strstr(html, "<img");
    tag = tag ? tag : strstr(html, "<video");
    const char *source = tag ? strstr(tag, "src=") : NULL;
    if (!source || (source[4] != '\'' && source[4] != '"'))
        return NULL;
    const char *start = source + 5, *end = strchr(start, source[4]);
    while (end && end[1] && !strchr(" \t\r\n/>", end[1])) /* it does not escape an apostrophe in a name */
        end = strchr(end + 1, source[4]);
    if (g_str_has_prefix(start, "/static/targets/"))
        start += strlen("/static/targets/");
    return end && end > start ? g_strndup(start, (size_t)(end - start)) : NULL;
}

/* NEXT gives the address to which it uploaded a file. */
static char *file_in_address(const char *address) {
    if (!g_str_has_prefix(address, "http://") && !g_str_has_prefix(address, "https://"))
        return NULL;
    const char *end = address + strcspn(address, "?#");
    const char *start = g_strrstr_len(address, end - address, "/") + 1;
    g_autofree char *decoded = g_uri_unescape_segment(start, end, NULL);
    if (decoded && g_utf8_validate(decoded, -1, NULL))
        return *decoded ? g_steal_pointer(&decoded) : NULL;
    return g_strndup(start, (size_t)(end - start));
}

/* NEXT puts its experiment's 30 hexadecimal digits before a participant's id. */
static char *without_experiment(const char *id) {
    return strspn(id, "0123456789abcdef") == 30 && id[30] == '_' && id[31] ? g_strdup(id + 31) : NULL;
}

/* As tripletTools names the items of a jsPsych file. */
static char *stimulus_name(const char *path) {
    static const char *const folders[] = {"assets/stimuli/", "resources/"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        const char *folder = strstr(path, folders[i]);
        path = folder ? folder + strlen(folders[i]) : path;
    }
    const size_t size = item_stem_size(path);
    return size > 0 ? g_strndup(path, size) : NULL;
}

/* jsPsych has a row for every screen, and a null response where the time ran out. */
static bool is_jspsych_trial(const Table *table, const size_t *columns) {
    static const char *const categories[] = {"random", "check", "validation", "adaptive", "uncertainty"};
    const Cell category = table_cell(table, columns[FIELD_SAMPLER]);
    const Cell response = table_cell(table, columns[FIELD_LEFT_WON]);
    for (size_t i = 0; i < G_N_ELEMENTS(categories); i++)
        if (cell_is(category, categories[i]))
            return response.size > 0 && !cell_is(response, "null");
    return false;
}

static bool split_choices(const Table *table, const size_t *columns, GString *options[2], GError **error) {
    const Cell cell = table_cell(table, columns[FIELD_LEFT]);
    g_autoptr(json_t) choices = json_loadb(cell.text, cell.size, 0, NULL);
    const char *left, *right;
    if (json_unpack(choices, "[ss!]", &left, &right) != 0)
        return row_fail(&table->row, error,
                        "choices is %.*s, but must list two items, as in [\"a.png\",\"b.png\"]",
                        CELL_SHOWN(cell));
    for (size_t i = 0; i < 2; i++) {
        g_autofree char *name = g_strdup(i ? right : left);
        g_string_append(options[i], g_strstrip(name)); /* as the stimulus beside them is */
    }
    return true;
}

static bool join_type_and_level(const Table *table, const size_t *columns, GString *options[2],
                                GError **error) {
    static const Field parts[] = {FIELD_LEFT, FIELD_LEFT_LEVEL, FIELD_RIGHT, FIELD_RIGHT_LEVEL};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const Cell cell = table_cell(table, columns[parts[i]]);
        if (cell.size == 0)
            return row_fail(&table->row, error, "%s is missing", table->names[columns[parts[i]]]);
        g_string_append_len(g_string_append(options[i / 2], i % 2 ? "_" : ""), cell.text, cell.size);
    }
    return true;
}

#define PARTICIPANT "participant|participant_id|subject|subject_id|worker_id|puid|p_id|observer"

// clang-format off
#define SALMON(telltales, suffix) \
    {"SALMON responses", telltales, \
     {[FIELD_HEAD] = "head" suffix, [FIELD_WINNER] = "winner" suffix, [FIELD_LOSER] = "loser" suffix, \
      [FIELD_LEFT] = "left" suffix, [FIELD_RIGHT] = "right" suffix, [FIELD_PARTICIPANT] = "puid", \
      [FIELD_TIME] = "response_time", [FIELD_SAMPLER] = "sampler|alg_ident", ADDED_BY_USERS}, \
     .ms_per_unit = 1000, .shorten_item = file_in_tag, .unmarked_checks = true}

#define NEXT(name, telltales, prefix, suffix) \
    {name, telltales, \
     {[FIELD_HEAD] = prefix "center" suffix, [FIELD_WINNER] = prefix "winner" suffix, \
      [FIELD_LEFT] = prefix "left" suffix, [FIELD_RIGHT] = prefix "right" suffix, \
      [FIELD_PARTICIPANT] = "participant_uid", [FIELD_TIME] = "response_time", [FIELD_SAMPLER] = "alg_id", \
      [FIELD_SPLIT] = "alg_label", ADDED_BY_USERS}, \
     .ms_per_unit = 1000, .shorten_item = file_in_address, .shorten_participant = without_experiment, \
     .unmarked_checks = true}

#define ADDED_BY_USERS \
    [FIELD_CONDITION] = "condition", [FIELD_ROLE] = "role", [FIELD_EXCLUDED] = "excluded"

#define PLAIN_ITEMS \
    [FIELD_HEAD] = "head|center|centre|target|anchor|reference", [FIELD_WINNER] = "winner|answer", \
    [FIELD_LOSER] = "loser", [FIELD_LEFT] = "left|option1", [FIELD_RIGHT] = "right|option2"

#define PLAIN_TIME "rt_ms|response_time_ms"

#define PLAIN_DETAILS(time) \
    [FIELD_PARTICIPANT] = PARTICIPANT, [FIELD_TIME] = (time), [FIELD_TASK] = "task", \
    [FIELD_SAMPLER] = "sampler|alg_label", [FIELD_POOL] = "pool", ADDED_BY_USERS

#define NEXT_SECONDS "response_time_s|response_time"

#define NEXT_SCRIPT(telltales, time) \
    "NEXT table from a lab script", "participant_id,alg_label,answer" telltales, {PLAIN_ITEMS, PLAIN_DETAILS(time)}, \
    .shorten_item = file_in_address, .shorten_participant = without_experiment, .unmarked_checks = true, \
    .hand_made = true

#define PWCMP(flag, coding) \
    {"pwcmp pairs", "", \
     {[FIELD_LEFT] = "condition_A|condition_1", [FIELD_RIGHT] = "condition_B|condition_2", PWCMP_DETAILS(flag)}, \
     .side_coding = (coding)}, \
    {"pwcmp pairs", "dist_level1,dist_level2", \
     {[FIELD_LEFT] = "dist_type1", [FIELD_LEFT_LEVEL] = "dist_level1", [FIELD_RIGHT] = "dist_type2", \
      [FIELD_RIGHT_LEVEL] = "dist_level2", PWCMP_DETAILS(flag)}, \
     .side_coding = (coding), .spell_options = join_type_and_level}

#define PWCMP_DETAILS(flag) \
    [FIELD_LEFT_WON] = (flag), [FIELD_PARTICIPANT] = PARTICIPANT, [FIELD_CONDITION] = "scene", \
    [FIELD_EXCLUDED] = "excluded"

#define TRIPLET_TOOLS \
    [FIELD_PARTICIPANT] = PARTICIPANT, [FIELD_TIME] = "rt|rt_ms", [FIELD_SAMPLER] = "sampleAlg|alg_label", \
    [FIELD_SPLIT] = "sampleSet", ADDED_BY_USERS

/* Order matters: several tools have head, winner and loser columns of mere numbers beside the names. */
// NOLINTBEGIN(bugprone-suspicious-missing-comma): the macros join a prefix or suffix to each name
static const JudgmentFormat formats[] = {
    {"Tercet responses", "task_name",
     {PLAIN_ITEMS, [FIELD_PARTICIPANT] = "participant", [FIELD_TIME] = "rt_ms", [FIELD_KIND] = "task",
      [FIELD_TASK] = "task_name", [FIELD_SAMPLER] = "sampler", [FIELD_POOL] = "pool", [FIELD_CHOICE] = "choice",
      ADDED_BY_USERS},
     .ms_per_unit = 1},
    SALMON("head_html", "_html"),
    SALMON("head_object", "_object"),
    SALMON("head_filename", "_filename"),
    SALMON("puid,head,response_time|sampler|alg_ident", ""),
    NEXT("NEXT triplets", "target_center", "target_", ""),
    NEXT("NEXT triplets", "center_id", "", "_id"),
    NEXT("NEXT pairs", "", "target_", ""),
    {"tripletTools triplets", "center,rt|sampleAlg|sampleSet|head",
     {[FIELD_HEAD] = "center", [FIELD_WINNER] = "answer", [FIELD_LEFT] = "left", [FIELD_RIGHT] = "right",
      TRIPLET_TOOLS},
     .ms_per_unit = 1, .unmarked_checks = true},
    {"tripletTools triplets", "sampleAlg|sampleSet", {PLAIN_ITEMS, TRIPLET_TOOLS},
     .ms_per_unit = 1, .unmarked_checks = true},
    {"jsPsych triplets", "trial_category,stimulus",
     {[FIELD_HEAD] = "stimulus", [FIELD_LEFT] = "choices", [FIELD_RIGHT] = "choices", [FIELD_LEFT_WON] = "response",
      [FIELD_PARTICIPANT] = "worker_id|" PARTICIPANT "|prolific_pid", [FIELD_TIME] = "rt",
      [FIELD_SAMPLER] = "trial_category", ADDED_BY_USERS},
     .ms_per_unit = 1, .shorten_item = stimulus_name, .side_coding = LEFT_IS_0_OF_0_1, .is_trial = is_jspsych_trial,
     .spell_options = split_choices, .unmarked_checks = true},
    {NEXT_SCRIPT("," NEXT_SECONDS, NEXT_SECONDS), .ms_per_unit = 1000, .doubtful_seconds = true},
    {NEXT_SCRIPT("", PLAIN_TIME), .ms_per_unit = 1},
    PWCMP("is_A_selected|selected_A", LEFT_IS_TRUE),
    PWCMP("selected", LEFT_IS_1_OF_1_2),
    PWCMP("selection", LEFT_IS_LOWER),
    {"plain table", "", {PLAIN_ITEMS, [FIELD_KIND] = "judgment_kind", PLAIN_DETAILS(PLAIN_TIME)},
     .ms_per_unit = 1, .hand_made = true},
    {"odd-one-out table", "", {[FIELD_LOSER] = "odd|odd_one_out", PLAIN_DETAILS(PLAIN_TIME)},
     .ms_per_unit = 1, .hand_made = true, .odd_one_out = true},
};
// NOLINTEND(bugprone-suspicious-missing-comma)
// clang-format on

/* The two may share a name, or differ by a last character: kept_1, kept_b, or the kept.1 that R makes. */
static size_t kept_column(const Table *table, size_t skipped) {
    for (size_t column = 0; column < table->width; column++)
        if (g_str_has_prefix(table->keys[column], "kept") && strlen(table->keys[column]) <= 5 && !skipped--)
            return column;
    return NO_COLUMN;
}

size_t judgment_format_column(const JudgmentFormat *format, const Table *table, Field field) {
    if (format->odd_one_out && field <= FIELD_WINNER)
        return kept_column(table, field == FIELD_WINNER);
    return format->columns[field] ? table_column(table, format->columns[field]) : NO_COLUMN;
}

static bool fits(const JudgmentFormat *format, const Table *table) {
    g_auto(GStrv) telltales = g_strsplit(format->telltales, ",", -1);
    for (char **telltale = telltales; *telltale; telltale++)
        if (table_column(table, *telltale) == NO_COLUMN)
            return false;
    bool has[FIELD_COUNT];
    for (Field field = 0; field < FIELD_COUNT; field++)
        has[field] = judgment_format_column(format, table, field) != NO_COLUMN;
    return (has[FIELD_WINNER] && has[FIELD_LOSER]) ||
           (has[FIELD_LEFT] && has[FIELD_RIGHT] && (has[FIELD_WINNER] || has[FIELD_LEFT_WON]));
}

const JudgmentFormat *judgment_format_of(const Table *table) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (fits(&formats[i], table))
            return &formats[i];
    return NULL;
}

/* `patterns` are in lower case, with | between them and * for any text. */
static bool matches(const char *word, const char *patterns) {
    g_autofree char *lower = g_ascii_strdown(word, -1);
    g_auto(GStrv) each = g_strsplit(patterns, "|", -1);
    for (char **pattern = each; *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, lower))
            return true;
    return false;
}

/* Splits at whatever is not a letter, and within camelCase. */
static char **split_words(const char *name) {
    g_autoptr(GString) spaced = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        g_string_append_c(spaced, g_ascii_isalpha(*at) ? *at : ' ');
        if (g_ascii_islower(at[0]) && g_ascii_isupper(at[1]))
            g_string_append_c(spaced, ' ');
    }
    return g_strsplit(spaced->str, " ", -1);
}

Meaning sampler_meaning(const char *name) {
    static const struct {
        const char *patterns;
        Meaning meaning;
    } words[] = {
        {"valid*", {ROLE_VALIDATION, SAMPLER_FIXED}},
        {"check*|catch|attention", {ROLE_CHECK, UNSAID}},
        {"practice", {ROLE_PRACTICE, UNSAID}},
        {"test|tests|testing|testset|holdout|heldout", {ROLE_TEST, UNSAID}},
        {"train*", {ROLE_TRAIN, UNSAID}},
        {"arr|srr|tste|ste|ckl|gnmds|soe|crowd*|uncertain*|*ucb|adaptive|active", {UNSAID, SAMPLER_ADAPTIVE}},
        {"fixed", {UNSAID, SAMPLER_FIXED}},
        {"client", {UNSAID, SAMPLER_CLIENT}},
        {"balanced|round*", {UNSAID, SAMPLER_BALANCED}},
        {"random*", {UNSAID, SAMPLER_RANDOM}},
    };
    g_auto(GStrv) parts = split_words(name);
    Meaning meaning = {UNSAID, UNSAID};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        for (char **part = parts; *part; part++) {
            if (!matches(*part, words[i].patterns))
                continue;
            if (meaning.value == UNSAID)
                meaning.value = words[i].meaning.value;
            if (meaning.sampler == UNSAID)
                meaning.sampler = words[i].meaning.sampler;
        }
    return meaning;
}

static int find_word(const char *word, const char *const *patterns, int count) {
    for (int i = 0; i < count; i++)
        if (matches(word, patterns[i]))
            return i;
    return UNSAID;
}

double word_number(const char *word) {
    g_autofree char *digits = g_strdelimit(g_strdup(word), ",", '.');
    char *end;
    const double number = g_ascii_strtod(digits, &end);
    return *end ? NAN : number;
}

static int flag_value(const char *word) {
    static const char *const flags[] = {"false|f|no|n", "true|t|yes|y"};
    const double number = word_number(word);
    return number == 0 || number == 1 ? (int)number : find_word(word, flags, G_N_ELEMENTS(flags));
}

static const char *side_meaning(SideCoding coding, const char *word, Meaning *meaning) {
    static const struct {
        int lowest, highest, left;
        const char *expected;
    } codings[] = {
        [LEFT_IS_0_OF_0_1] = {0, 1, 0, "0 (left) or 1 (right)"},
        [LEFT_IS_1_OF_1_2] = {1, 2, 1, "1 (the first) or 2 (the second)"},
        [LEFT_IS_LOWER] = {0, 2, 1, "0 or 1, or else 1 or 2"},
    };
    const double number = word_number(word);
    if (number != floor(number) || number < codings[coding].lowest || number > codings[coding].highest)
        return codings[coding].expected;
    meaning->value = number == codings[coding].left;
    return NULL;
}

const char *word_meaning(const JudgmentFormat *format, Field field, const char *word, Meaning *meaning) {
    *meaning = (Meaning){UNSAID, UNSAID};
    if (field == FIELD_LEFT_WON && format->side_coding != LEFT_IS_TRUE)
        return side_meaning(format->side_coding, word, meaning);
    const char *expected = NULL;
    switch (field) {
    case FIELD_SAMPLER:
    case FIELD_SPLIT:
        *meaning = sampler_meaning(word);
        break;
    case FIELD_POOL:
        meaning->value = !matches(word, "real");
        break;
    case FIELD_CHOICE:
        meaning->value = matches(word, "skip|broken") ? NO_JUDGMENT : UNSAID;
        break;
    case FIELD_KIND:
        meaning->value = matches(word, "survey|checklist|category")
                             ? NO_JUDGMENT
                             : find_word(word, kind_names, KIND_ODD_ONE_OUT + 1);
        expected = "triplet, pair or odd_one_out";
        break;
    case FIELD_ROLE:
        meaning->value = find_word(word, role_names, ROLE_COUNT);
        expected = "train, test, validation, check or practice";
        break;
    default:
        meaning->value = flag_value(word);
        expected = "TRUE, FALSE, 1 or 0";
    }
    return meaning->value == UNSAID ? expected : NULL;
}
