#include "results/payment.h"

#include "results/participant_row.h"
#include "results/payment_files.h"
#include "study/platform.h"
#include "study/settings.h"

/* In the order shown: those that need a decision come first. */
typedef enum {
    WRONG_CODE,
    NOT_SUBMITTED,
    UNLISTED,
    UNFINISHED,
    NEVER_ARRIVED,
    FINISHED,
    VERDICT_COUNT
} Verdict;

static const struct {
    const char *name, *title;
} verdicts[VERDICT_COUNT] = {
    {"wrong_code", "Finished, wrong code"},    {"not_submitted", "Finished, not submitted"},
    {"unlisted", "Finished, not in the list"}, {"unfinished", "Did not finish"},
    {"never_arrived", "Never arrived"},        {"finished", "Finished"},
};

/* A real participant. */
typedef struct {
    const char *name, *code, *assignment, *status;
    uint32_t answered, total, unjudged;
    bool finished, excluded;
    bool listed;        /* by id, or by a code that is believed */
    size_t code_claims; /* by people whose id has not finished */
} Visitor;

/* One person of the list, however many rows they have. */
typedef struct {
    const Listed *row; /* the one that counts */
    Visitor *visitor;  /* or NULL */
    size_t rows;
    bool by_code;
} Claim;

typedef struct {
    const Study *study;
    GStringChunk *texts;
    Names *names; /* numbered as `visitors` is */
    GArray *visitors, *claims, *payees;
    GHashTable *by_folded_name, *by_code; /* to a Visitor; a code that several have leads to NULL */
} Review;

static void review_clear(Review *review) {
    g_string_chunk_free(review->texts);
    names_free(review->names);
    g_array_unref(review->visitors);
    g_array_unref(review->claims);
    g_array_unref(review->payees);
    g_hash_table_unref(review->by_folded_name);
    g_hash_table_unref(review->by_code);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Review, review_clear)

static char *keep(Review *review, const char *text) {
    return g_string_chunk_insert(review->texts, text ? text : "");
}

static char *folded(Review *review, const char *text) {
    g_autofree char *lower = g_utf8_casefold(text, -1),
                    *composed = g_utf8_normalize(lower, -1, G_NORMALIZE_NFC);
    return keep(review, composed);
}

static void add_visitor(const Participant *participant, void *user) {
    Review *review = user;
    if (participant->import)
        return;
    g_autoptr(json_t) params = json_loads(participant->params ? participant->params : "{}", 0, NULL);
    const Visitor visitor = {names_get(review->names, names_add(review->names, participant->name)),
                             keep(review, participant->code),
                             keep(review, json_text_at(params, "assignmentId")),
                             participant_status(participant),
                             participant->progress.answered,
                             participant->total,
                             participant->progress.skipped + participant->progress.broken,
                             .finished = participant->outcome == OUTCOME_COMPLETE,
                             .excluded = participant_excluded(review->study, participant)};
    g_array_append_val(review->visitors, visitor);
}

static void index_visitors(Review *review) {
    const bool personal_codes =
        !json_object_get(settings_in(review->study->settings, "exits", "complete"), "code");
    for (size_t i = 0; i < review->visitors->len; i++) {
        Visitor *visitor = &g_array_index(review->visitors, Visitor, i);
        char *name = folded(review, visitor->name), *code = folded(review, visitor->code);
        if (visitor->finished || !g_hash_table_contains(review->by_folded_name, name))
            g_hash_table_insert(review->by_folded_name, name, visitor);
        if (visitor->finished && personal_codes && *code)
            g_hash_table_insert(review->by_code, code,
                                g_hash_table_contains(review->by_code, code) ? NULL : visitor);
    }
}

static Visitor *find_visitor(Review *review, const char *id) {
    const uint32_t exact = names_find(review->names, id);
    return exact != NAMES_NONE ? &g_array_index(review->visitors, Visitor, exact)
                               : g_hash_table_lookup(review->by_folded_name, folded(review, id));
}

static bool starts_with(const char *text, const char *start) {
    return g_ascii_strncasecmp(text, start, strlen(start)) == 0;
}

static bool is_approved(const Listed *row) {
    return starts_with(row->status, "approved");
}

/* Whether the platform has a submission that can be approved, as far as the list says. */
static bool is_submitted(const Listed *row) {
    static const char *const others[] = {"returned", "rejected", "timed",    "reserved",
                                         "active",   "screened", "partially"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (starts_with(row->status, others[i]))
            return false;
    return true;
}

static bool code_fits(const Listed *row, const Visitor *visitor) {
    return !*row->code || !visitor || g_ascii_strcasecmp(row->code, visitor->code) == 0;
}

/* Of a person's rows, one that is paid already wins, so that no second one is approved. */
static int merit(const Listed *row, const Visitor *visitor) {
    return 8 * is_approved(row) + 4 * is_submitted(row) + 2 * code_fits(row, visitor) + (*row->code != '\0');
}

static bool gather_claims(Review *review, const PaymentList *list, const char *source, GError **error) {
    g_autoptr(Names) people = names_new(); /* numbered as the claims are */
    for (size_t i = 0; i < list->rows->len; i++) {
        const Listed *row = &g_array_index(list->rows, Listed, i);
        Visitor *visitor = find_visitor(review, row->id);
        const uint32_t number = names_add(people, visitor ? visitor->name : folded(review, row->id));
        if (number == review->claims->len)
            g_array_append_val(review->claims, ((Claim){row, .visitor = visitor}));
        Claim *claim = &g_array_index(review->claims, Claim, number);
        if (row->bonus != claim->row->bonus)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "%s: lines %zu and %zu give \"%s\" different bonuses; keep one of them",
                               source, claim->row->line, row->line, row->id);
        claim->rows++;
        if (merit(row, visitor) > merit(claim->row, visitor))
            claim->row = row;
        if (visitor)
            visitor->listed = true;
    }
    return true;
}

/* The finisher, absent from the list, whose code was given by somebody who has not finished; or NULL. */
static Visitor *code_owner(Review *review, const Claim *claim) {
    if (claim->visitor && claim->visitor->finished)
        return NULL;
    Visitor *owner = g_hash_table_lookup(
        review->by_code, folded(review, *claim->row->code ? claim->row->code : claim->row->id));
    return owner && !owner->listed ? owner : NULL;
}

/* A personal code finds somebody who mistyped their id, or whose link had none, unless it was passed around.
 */
static void match_by_code(Review *review) {
    Claim *claims = (Claim *)review->claims->data;
    for (size_t i = 0; i < review->claims->len; i++) {
        Visitor *owner = code_owner(review, &claims[i]);
        if (owner)
            owner->code_claims++;
    }
    for (size_t i = 0; i < review->claims->len; i++) {
        Visitor *owner = code_owner(review, &claims[i]);
        if (owner && owner->code_claims == 1) {
            claims[i].visitor = owner;
            claims[i].by_code = owner->listed = true;
        }
    }
}

static Verdict judge(const Claim *claim) {
    if (!claim->row)
        return UNLISTED;
    if (!claim->visitor)
        return NEVER_ARRIVED;
    if (!claim->visitor->finished)
        return UNFINISHED;
    if (!is_submitted(claim->row))
        return NOT_SUBMITTED;
    return code_fits(claim->row, claim->visitor) ? FINISHED : WRONG_CODE;
}

/* Such as 2.02E+12. */
static bool is_mangled(const char *id) {
    const size_t mantissa = strspn(id, "0123456789.,");
    return mantissa > 0 && starts_with(id + mantissa, "e+");
}

static json_t *remarks(Review *review, const Claim *claim, Verdict verdict) {
    json_t *notes = json_array();
    const Listed *row = claim->row;
    const Visitor *visitor = claim->visitor;
    if (verdict == UNFINISHED) {
        g_autofree char *status = g_strdelimit(g_strdup(visitor->status), "_", ' ');
        json_array_append_new(
            notes, json_sprintf("%s, answered %u of %u", status, visitor->answered, visitor->total));
    }
    if (verdict == WRONG_CODE)
        json_array_append_new(notes, json_sprintf("gave %s, but was shown %s", row->code, visitor->code));
    if (verdict == UNLISTED)
        json_array_append_new(notes, json_sprintf("was shown %s", visitor->code));
    if (verdict == NEVER_ARRIVED && is_mangled(row->id))
        json_array_append_new(notes,
                              json_string("a spreadsheet has made this id a number; use the original file"));
    const Visitor *owner = row ? g_hash_table_lookup(review->by_code, folded(review, row->code)) : NULL;
    if (claim->by_code)
        json_array_append_new(notes, json_sprintf("known here as %s, found by their code", visitor->name));
    else if (owner && owner != visitor)
        json_array_append_new(notes, json_sprintf("has the code of %s", owner->name));
    if (claim->rows > 1)
        json_array_append_new(notes, json_sprintf("listed %zu times", claim->rows));
    if (row && (is_approved(row) || !is_submitted(row)))
        json_array_append_new(notes, json_sprintf("the platform says %s", row->status));
    if (visitor && visitor->finished && visitor->unjudged)
        json_array_append_new(notes, json_sprintf("skipped or could not load %u of %u trials",
                                                  visitor->unjudged, visitor->total));
    if (visitor && visitor->finished && visitor->excluded)
        json_array_append_new(notes, json_string("excluded from analysis, which does not affect pay"));
    return notes;
}

/* Describes them, and adds them to the payees if they are one. */
static json_t *settle(Review *review, const Claim *claim, Verdict verdict, PaymentOptions options) {
    const Listed *row = claim->row;
    const Visitor *visitor = claim->visitor;
    const bool paid =
        verdict == FINISHED || (verdict == WRONG_CODE && (options.wrong_codes || is_approved(row)));
    const bool approve = paid && !is_approved(row);
    if (paid)
        g_array_append_val(review->payees,
                           ((Payee){row, *row->assignment ? row->assignment : visitor->assignment, approve}));
    json_t *person = json_pack("{s:s, s:s, s:I, s:b, s:o?, s:o, s:n, s:n, s:n}", "participant",
                               row ? row->id : visitor->name, "verdict", verdicts[verdict].name, "listed",
                               (json_int_t)claim->rows, "approve", approve, "bonus",
                               paid && row->bonus ? payment_amount(row->bonus) : NULL, "notes",
                               remarks(review, claim, verdict), "status", "answered", "total");
    if (visitor)
        json_object_update_new(person,
                               json_pack("{s:s, s:I, s:I}", "status", visitor->status, "answered",
                                         (json_int_t)visitor->answered, "total", (json_int_t)visitor->total));
    return person;
}

static json_t *describe(Review *review, const PaymentList *list, PaymentOptions options) {
    json_t *groups = json_array(), *people = json_array();
    json_int_t repeated = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        const size_t before = json_array_size(people);
        for (size_t i = 0; i < review->claims->len; i++) {
            const Claim *claim = &g_array_index(review->claims, Claim, i);
            if (judge(claim) != verdict)
                continue;
            json_array_append_new(people, settle(review, claim, verdict, options));
            repeated += claim->rows > 1;
        }
        json_array_append_new(groups, json_pack("{s:s, s:s, s:I}", "verdict", verdicts[verdict].name, "title",
                                                verdicts[verdict].title, "count",
                                                (json_int_t)(json_array_size(people) - before)));
    }
    return json_pack("{s:{s:s?, s:s?}, s:o, s:I, s:o, s:o}", "columns", "id", list->id_column, "code",
                     list->code_column, "groups", groups, "repeated", repeated, "people", people, "files",
                     payment_files(review->study, list, review->payees));
}

json_t *payment_review(Store *store, const Study *study, Table *table, PaymentOptions options,
                       GError **error) {
    g_auto(Review) review = {study,
                             g_string_chunk_new(4096),
                             names_new(),
                             g_array_new(false, false, sizeof(Visitor)),
                             g_array_new(false, false, sizeof(Claim)),
                             g_array_new(false, false, sizeof(Payee)),
                             g_hash_table_new(g_str_hash, g_str_equal),
                             g_hash_table_new(g_str_hash, g_str_equal)};
    store_each_participant(store, (Cohort){study->id, POOL_REAL}, add_visitor, &review);
    if (!store_check(store, error))
        return NULL;
    index_visitors(&review);
    const ListReading reading = {g_str_equal(platform_of(study->settings)->name, "sona"), review.names,
                                 options.bonus};
    g_autoptr(PaymentList) list = payment_list_read(table, reading, error);
    if (!list || !gather_claims(&review, list, table->row.name, error))
        return NULL;
    match_by_code(&review);
    for (size_t i = 0; i < review.visitors->len; i++) {
        Visitor *visitor = &g_array_index(review.visitors, Visitor, i);
        if (visitor->finished && !visitor->listed)
            g_array_append_val(review.claims, ((Claim){.visitor = visitor}));
    }
    return describe(&review, list, options);
}
