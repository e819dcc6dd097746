#include "stats/variable.h"

#include "base/spelling.h"
#include "stats/moments.h"

typedef struct {
    const Frame *frame;
    const bool *fitting;
    GError **error;
} Scope;

static const struct {
    const char *name;
    double (*apply)(double);
} functions[] = {{"log", log}, {"log2", log2}, {"log10", log10}, {"log1p", log1p},
                 {"exp", exp}, {"sqrt", sqrt}, {"abs", fabs}};

void variable_free(Variable *variable) {
    if (!variable)
        return;
    g_free(variable->numbers);
    g_free(variable->texts);
    g_free(variable);
}

static Variable *constant(const Scope *scope, double value, bool logical) {
    Variable *variable = g_new(Variable, 1);
    *variable = (Variable){.numbers = g_new(double, scope->frame->rows), .logical = logical};
    for (size_t row = 0; row < scope->frame->rows; row++)
        variable->numbers[row] = value;
    return variable;
}

static Variable *refuse(const Scope *scope, const Expression *expression, const char *why) {
    tercet_fail(scope->error, TERCET_ERROR_INPUT, "%s %s", expression->label, why);
    return NULL;
}

static double truth_of(const char *text) {
    return !g_ascii_strcasecmp(text, "TRUE") ? 1 : !g_ascii_strcasecmp(text, "FALSE") ? 0 : NAN;
}

/* With `as_text`, a column that mixes numbers and words is taken as it is. */
static Variable *column_values(const Scope *scope, const Expression *name, bool as_text) {
    if (g_str_equal(name->word, "TRUE") || g_str_equal(name->word, "FALSE"))
        return constant(scope, truth_of(name->word), true);
    const size_t rows = scope->frame->rows;
    const FrameColumn *column = frame_need(scope->frame, name->word, scope->error);
    if (!column)
        return NULL;
    if (column->fault && !as_text) {
        tercet_fail(scope->error, TERCET_ERROR_INPUT,
                    "%s; leave a missing value empty, or write factor(%s) if these are categories",
                    column->fault, name->label);
        return NULL;
    }
    Variable *variable = constant(scope, NAN, !column->numbers);
    variable->texts = g_memdup2(column->texts, rows * sizeof(char *));
    for (size_t row = 0; variable->numbers && row < rows; row++)
        if (column->numbers)
            variable->numbers[row] = column->numbers[row];
        else if (column->texts[row] && isnan(variable->numbers[row] = truth_of(column->texts[row])))
            g_clear_pointer(&variable->numbers, g_free);
    variable->logical &= variable->numbers != NULL;
    return variable;
}

static Variable *evaluate(const Scope *scope, const Expression *expression, bool as_text);

static Variable *numbers_of(const Scope *scope, const Expression *expression) {
    g_autoptr(Variable) variable = evaluate(scope, expression, false);
    if (!variable)
        return NULL;
    if (!variable->numbers || variable->factor)
        return refuse(scope, expression, "is not a number");
    g_clear_pointer(&variable->texts, g_free);
    variable->logical = false;
    return g_steal_pointer(&variable);
}

static bool check_finite(const Scope *scope, const Expression *call, double value, size_t row) {
    const FrameColumn *items = isfinite(value) ? NULL : frame_find(scope->frame, "item");
    const char *item = items ? items->texts[row] : NULL;
    return isfinite(value) ||
           tercet_fail(scope->error, TERCET_ERROR_INPUT,
                       "%s has no finite value for line %zu of %s%s%s; --where can leave such rows out",
                       call->label, scope->frame->lines[row], scope->frame->name, item ? ", item " : "",
                       item ? item : "");
}

static Variable *apply(const Scope *scope, const Expression *call, double (*function)(double)) {
    g_autoptr(Variable) x = numbers_of(scope, call->args[0]);
    for (size_t row = 0; x && row < scope->frame->rows; row++)
        if (!isnan(x->numbers[row]) &&
            !check_finite(scope, call, x->numbers[row] = function(x->numbers[row]), row))
            return NULL;
    return g_steal_pointer(&x);
}

static double negate(double x) {
    return 0 - x;
}

static double deny(double x) {
    return x == 0;
}

static Variable *standardise(const Scope *scope, const Expression *call) {
    g_autoptr(Variable) x = numbers_of(scope, call->args[0]);
    if (!x)
        return NULL;
    Moments moments = {0};
    for (size_t row = 0; row < scope->frame->rows; row++)
        if (!isnan(x->numbers[row]) && (!scope->fitting || scope->fitting[row]))
            moments_add(&moments, x->numbers[row]);
    if (moments.squares == 0)
        return refuse(scope, call->args[0], "does not vary, so it cannot be scaled");
    const double deviation = moments_deviation(moments);
    for (size_t row = 0; row < scope->frame->rows; row++)
        x->numbers[row] = (x->numbers[row] - moments.mean) / deviation;
    return g_steal_pointer(&x);
}

/* A missing value spreads, except where the other side settles an & or a |. */
static double operate(const char *word, double a, double b) {
    if (*word == '&' && (a == 0 || b == 0))
        return 0;
    if (*word == '|' && (fabs(a) > 0 || fabs(b) > 0))
        return 1;
    if (isnan(a) || isnan(b))
        return NAN;
    switch (*word) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    case '^':
        return pow(a, b);
    case '<':
        return word[1] ? a <= b : a < b;
    case '>':
        return word[1] ? a >= b : a > b;
    default:
        return *word == '&';
    }
}

static Variable *combine(const Scope *scope, const Expression *call) {
    g_autoptr(Variable) a = numbers_of(scope, call->args[0]), b = a ? numbers_of(scope, call->args[1]) : NULL;
    if (!b)
        return NULL;
    for (size_t row = 0; row < scope->frame->rows; row++) {
        const bool missing = isnan(a->numbers[row]) || isnan(b->numbers[row]);
        a->numbers[row] = operate(call->word, a->numbers[row], b->numbers[row]);
        if (!missing && !check_finite(scope, call, a->numbers[row], row))
            return NULL;
    }
    a->logical = strchr("<>&|", *call->word) != NULL;
    return g_steal_pointer(&a);
}

/* "Paper" among the values would quietly fail a test for "paper". */
static bool check_spelling(const Scope *scope, const Expression *name, const Variable *values,
                           const Expression *wanted) {
    if (wanted->kind != EXPRESSION_TEXT || values->factor)
        return true;
    g_autoptr(Names) seen = names_new();
    for (size_t row = 0; row < scope->frame->rows; row++) {
        const size_t known = names_count(seen);
        if (!values->texts[row] || names_add(seen, values->texts[row]) < known)
            continue;
        g_autoptr(Names) pair = names_new();
        names_add(pair, wanted->word);
        names_add(pair, values->texts[row]);
        if (!frame_check_spelling(name->label, pair, NULL))
            return tercet_fail(scope->error, TERCET_ERROR_INPUT,
                               "%s is compared with %s, but is \"%s\" for line %zu of %s; spell them alike, "
                               "or write factor(%s) if they differ",
                               name->label, wanted->label, values->texts[row], scope->frame->lines[row],
                               scope->frame->name, name->label);
    }
    return true;
}

/* `medium != "papre"` would quietly keep every row. */
static bool check_level(const Scope *scope, const Expression *name, const Expression *wanted) {
    const FrameColumn *column = name->kind == EXPRESSION_NAME && wanted->kind == EXPRESSION_TEXT
                                    ? frame_find(scope->frame, name->word)
                                    : NULL;
    g_autoptr(Names) levels = column ? frame_levels(scope->frame, column) : NULL;
    if (!levels || !names_count(levels) || names_find(levels, wanted->word) != NAMES_NONE)
        return true;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (uint32_t i = 0; i < names_count(levels); i++)
        g_ptr_array_add(known, (char *)names_get(levels, i));
    g_autofree char *advice = spelling_advice(wanted->word, known);
    return tercet_fail(scope->error, TERCET_ERROR_INPUT,
                       "%s is never %s; %s (factor(%s) allows a level that no row has)", name->label,
                       wanted->label, advice, name->label);
}

/* Whether `left` equals any of the options; NA where it is missing, unless `in_set`. */
static Variable *equals_any(const Scope *scope, const Expression *left, Expression *const *options,
                            size_t count, bool in_set) {
    g_autoptr(Variable) found = constant(scope, 0, true);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Variable) a = evaluate(scope, left, options[i]->kind == EXPRESSION_TEXT);
        g_autoptr(Variable) b = a ? evaluate(scope, options[i], left->kind == EXPRESSION_TEXT) : NULL;
        if (!b)
            return NULL;
        const bool numeric = a->numbers && b->numbers;
        if (!numeric && !(a->texts && b->texts))
            return refuse(scope, left, "is compared with a value of another kind: one is text, one a number");
        if (!numeric &&
            !(check_spelling(scope, left, a, options[i]) && check_spelling(scope, options[i], b, left) &&
              check_level(scope, left, options[i]) && check_level(scope, options[i], left)))
            return NULL;
        for (size_t row = 0; row < scope->frame->rows; row++)
            if (variable_is_missing(a, row) || variable_is_missing(b, row))
                found->numbers[row] += in_set ? 0 : NAN;
            else if (numeric ? a->numbers[row] == b->numbers[row] : g_str_equal(a->texts[row], b->texts[row]))
                found->numbers[row] = 1;
    }
    return g_steal_pointer(&found);
}

static Variable *as_factor(const Scope *scope, const Expression *call) {
    const Expression *level = call->count == 2 ? call->args[1] : NULL;
    if (level && expression_calls(level, "=", 2) && g_str_equal(level->args[0]->label, "ref"))
        level = level->args[1];
    if (level && level->kind != EXPRESSION_TEXT)
        return refuse(scope, call, "needs a level in quotes, as in relevel(medium, \"paper\")");
    Variable *x = evaluate(scope, call->args[0], true);
    if (x) {
        x->factor = true;
        x->reference = level ? level->word : x->reference;
    }
    return x;
}

static Variable *find_missing(const Scope *scope, const Expression *call) {
    g_autoptr(Variable) x = evaluate(scope, call->args[0], true);
    Variable *missing = x ? constant(scope, 0, true) : NULL;
    for (size_t row = 0; x && row < scope->frame->rows; row++)
        missing->numbers[row] = variable_is_missing(x, row);
    return missing;
}

static Variable *evaluate_call(const Scope *scope, const Expression *call) {
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (expression_calls(call, functions[i].name, 1))
            return apply(scope, call, functions[i].apply);
    if (expression_calls(call, "(", 1) || expression_calls(call, "I", 1) || expression_calls(call, "+", 1))
        return evaluate(scope, call->args[0], false);
    if (expression_calls(call, "-", 1))
        return apply(scope, call, negate);
    if (expression_calls(call, "!", 1)) {
        Variable *x = apply(scope, call, deny);
        if (x)
            x->logical = true;
        return x;
    }
    if (expression_calls(call, "scale", 1))
        return standardise(scope, call);
    if (expression_calls(call, "is.na", 1))
        return find_missing(scope, call);
    if (expression_calls(call, "factor", 1) || expression_calls(call, "as.factor", 1) ||
        expression_calls(call, "relevel", 2))
        return as_factor(scope, call);
    if (expression_calls(call, "==", 2) || expression_calls(call, "!=", 2)) {
        Variable *same = equals_any(scope, call->args[0], call->args + 1, 1, false);
        for (size_t row = 0; same && *call->word == '!' && row < scope->frame->rows; row++)
            same->numbers[row] = 1 - same->numbers[row];
        return same;
    }
    if (expression_calls(call, "%in%", 2)) {
        const Expression *set = call->args[1];
        const bool list = expression_calls(set, "c", set->count);
        return equals_any(scope, call->args[0], list ? set->args : call->args + 1, list ? set->count : 1,
                          true);
    }
    if (expression_calls(call, "=", 2))
        return refuse(scope, call, "needs == to compare");
    if (call->count == 2 && strchr("+-*/^<>&|", *call->word))
        return combine(scope, call);
    return refuse(scope, call,
                  "is not understood. These take one argument: log, log2, log10, log1p, exp, sqrt, abs, "
                  "scale, I, factor, is.na");
}

static Variable *evaluate(const Scope *scope, const Expression *expression, bool as_text) {
    if (expression->kind == EXPRESSION_CALL)
        return evaluate_call(scope, expression);
    if (expression->kind == EXPRESSION_NAME)
        return column_values(scope, expression, as_text);
    if (expression->kind == EXPRESSION_NUMBER)
        return constant(scope, expression->number, false);
    Variable *variable = g_new(Variable, 1);
    *variable = (Variable){.texts = g_new(const char *, scope->frame->rows)};
    for (size_t row = 0; row < scope->frame->rows; row++)
        variable->texts[row] = expression->word;
    return variable;
}

Variable *variable_evaluate(const Expression *expression, const Frame *frame, const bool *fitting,
                            GError **error) {
    return evaluate(&(Scope){frame, fitting, error}, expression, false);
}

typedef struct {
    const char *name;
    double number;
    bool first;
} Level;

/* Numbers by size; words as in a dictionary, with a before A. */
static int compare_levels(const void *left, const void *right) {
    const Level *a = left, *b = right;
    if (a->first != b->first)
        return b->first - a->first;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    const int order = g_ascii_strcasecmp(a->name, b->name);
    return order ? order : strcmp(b->name, a->name);
}

Names *variable_levels(const Variable *variable, const size_t *rows, size_t count, uint32_t *codes) {
    g_autoptr(Names) seen = names_new();
    g_autofree Level *levels = g_new(Level, count + 1);
    for (size_t i = 0; i < count; i++) {
        const double number = variable->numbers ? variable->numbers[rows[i]] : 0;
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        const char *name = variable->logical   ? (number != 0 ? "TRUE" : "FALSE")
                           : variable->numbers ? g_ascii_formatd(digits, sizeof digits, "%.15g", number)
                                               : variable->texts[rows[i]];
        codes[i] = names_add(seen, name);
        levels[codes[i]] = (Level){names_get(seen, codes[i]), number, !g_strcmp0(name, variable->reference)};
    }
    qsort(levels, names_count(seen), sizeof *levels, compare_levels);
    Names *sorted = names_new();
    g_autofree uint32_t *places = g_new(uint32_t, count + 1);
    for (size_t k = 0; k < names_count(seen); k++)
        places[names_find(seen, levels[k].name)] = names_add(sorted, levels[k].name);
    for (size_t i = 0; i < count; i++)
        codes[i] = places[codes[i]];
    return sorted;
}

bool variable_select_rows(Frame *frame, const char *condition, size_t *undecided, GError **error) {
    g_autoptr(Expression) expression = expression_parse(condition, error);
    g_autoptr(Variable) wanted = expression ? variable_evaluate(expression, frame, NULL, error) : NULL;
    if (!wanted)
        return false;
    if (!wanted->logical)
        return tercet_fail(error, TERCET_ERROR_USAGE, "'%s' is not a condition, such as 'age < 18'",
                           condition);
    g_autofree size_t *rows = g_new(size_t, frame->rows);
    size_t count = 0;
    for (size_t row = 0; row < frame->rows; row++)
        if (isnan(wanted->numbers[row]))
            ++*undecided;
        else if (wanted->numbers[row] != 0)
            rows[count++] = row;
    frame_select_rows(frame, rows, count);
    return count || tercet_fail(error, TERCET_ERROR_INPUT, "no row has %s", expression->label);
}
