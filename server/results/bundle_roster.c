#include "results/bundle_roster.h"

#include "study/exclusion.h"
#include "study/settings.h"

enum { MIN_SECRET_BYTES = 4 };

void redaction_add(GString *pattern, const char *secret) {
    if (!secret || strlen(secret) < MIN_SECRET_BYTES)
        return;
    g_autofree char *escaped = g_regex_escape_string(secret, -1);
    g_string_append_printf(pattern, "%s%s", pattern->len ? "|" : "", escaped);
}

json_t *redact(const char *pattern, const char *text) {
    if (!*pattern)
        return json_string(text);
    g_autoptr(GRegex) secrets = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autofree char *shown =
        secrets ? g_regex_replace_literal(secrets, text, -1, 0, REDACTED, 0, NULL) : NULL;
    return json_string(shown ? shown : REDACTED);
}

static void add_member(const Participant *participant, void *user) {
    Roster *roster = user;
    if (participant->outcome == OUTCOME_NO_CONSENT)
        return;
    g_autoptr(GString) identifiers = g_string_new(NULL);
    redaction_add(identifiers, participant->name);
    redaction_add(identifiers, participant->code);
    g_autoptr(json_t) params = participant->params ? json_loads(participant->params, 0, NULL) : NULL;
    for (void *at = json_object_iter(params); at; at = json_object_iter_next(params, at))
        redaction_add(identifiers, json_string_value(json_object_iter_value(at)));
    /* An experimenter's reason is free text too. */
    g_autoptr(json_t) reason = roster->free_text && participant->ruling_reason
                                   ? redact(identifiers->str, participant->ruling_reason)
                                   : NULL;
    const Member member = {
        {participant->id, participant->cohort, .version = participant->version, .import = participant->import,
         .file_verdict = participant->file_verdict, .total = participant->total,
         .condition = g_string_chunk_insert_const(roster->texts, participant->condition),
         .task_order = participant->task_order, .outcome = participant->outcome,
         .progress = participant->progress, .ruling = participant->ruling,
         .ruling_reason = reason ? g_string_chunk_insert(roster->texts, json_string_value(reason)) : NULL},
        secret_sign(&roster->study->secret, "bundle", participant->name),
        g_string_chunk_insert(roster->texts, identifiers->str),
    };
    g_array_append_val(roster->members, member);
}

static int compare_places(const void *a, const void *b) {
    return strcmp(((const Member *)a)->place.text, ((const Member *)b)->place.text);
}

static void rename_members(Roster *roster) {
    g_array_sort(roster->members, compare_places);
    const int digits = snprintf(NULL, 0, "%u", roster->members->len);
    for (unsigned i = 0; i < roster->members->len; i++) {
        g_autofree char *name = g_strdup_printf("p%0*u", digits, i + 1);
        g_array_index(roster->members, Member, i).row.name = g_string_chunk_insert(roster->texts, name);
    }
}

/* Another tool's file may name items by their paths on somebody's computer. Those lose their folders. */
static void name_items(Roster *roster) {
    const Names *stored = roster->study->item_names;
    g_autoptr(GRegex) folders = g_regex_new("^(/|\\\\\\\\|[A-Za-z]:[/\\\\]|file:).*[/\\\\](?=.)", 0, 0, NULL);
    for (uint32_t i = 0; i < names_count(stored); i++) {
        const char *whole = names_get(stored, i);
        g_autofree char *base = g_regex_replace_literal(folders, whole, -1, 0, "", 0, NULL);
        g_autofree char *name = g_strdup(base);
        for (unsigned copy = 2; !g_str_equal(name, whole) && (names_find(stored, name) != NAMES_NONE ||
                                                              names_find(roster->items, name) != NAMES_NONE);
             copy++) {
            g_free(name);
            name = g_strdup_printf("%u/%s", copy, base);
        }
        names_add(roster->items, name);
    }
}

Roster *roster_open(Store *store, Catalog *catalog, const char *study, Pool pool, bool free_text,
                    GError **error) {
    g_autoptr(Roster) roster = g_new(Roster, 1);
    *roster = (Roster){store,
                       catalog,
                       .free_text = free_text,
                       .items = names_new(),
                       .members = g_array_new(false, false, sizeof(Member)),
                       .tasks = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       .texts = g_string_chunk_new(4096)};
    store_begin(store);
    if (!(roster->study = catalog_find(catalog, store, study, error))) {
        store_abandon(store, error);
        return NULL;
    }
    const Cohort cohort = roster->cohort = (Cohort){roster->study->id, pool};
    roster->last_answer = store_last_answer(store, cohort);
    store_each_participant(store, cohort, add_member, roster);
    task_labels_read(store, cohort.study, roster->tasks, roster->texts);
    rename_members(roster);
    name_items(roster);
    return store_commit(store, error) ? g_steal_pointer(&roster) : NULL;
}

void roster_free(Roster *roster) {
    if (!roster)
        return;
    names_free(roster->items);
    g_array_unref(roster->members);
    g_hash_table_unref(roster->tasks);
    g_string_chunk_free(roster->texts);
    g_free(roster);
}

const json_t *roster_question(const Study *study, const char *task, const char *name) {
    for (size_t i = 0; i < study->task_count; i++) {
        const json_t *settings = study->tasks[i].settings,
                     *questions = json_object_get(settings, "questions");
        for (size_t k = 0; k < json_array_size(questions); k++)
            if ((!task || g_str_equal(task, json_text_at(settings, "name"))) &&
                g_str_equal(name, json_text_at(json_array_get(questions, k), "name")))
                return json_array_get(questions, k);
    }
    return NULL;
}

typedef struct {
    const Roster *roster;
    EntryVisitor visit;
    void *user;
    const Member *member;
    const Study *version; /* the one that the member took */
    Person person;
    size_t answers;
} Reading;

/* Text counts as free unless it is one of its question's options. Surveys also ask people for their ids. */
static json_t *shareable_value(const Reading *reading, const json_t *question, json_t *value) {
    const char *identifiers = reading->member->identifiers;
    if (json_is_number(value)) {
        g_autofree char *digits = g_strdup_printf("%.15g", json_number_value(value));
        g_autoptr(json_t) shown = redact(identifiers, digits);
        return g_str_equal(json_string_value(shown), REDACTED) ? json_null() : json_incref(value);
    }
    if (!json_is_string(value) ||
        settings_position(json_object_get(question, "options"), json_string_value(value)) >= 0)
        return json_incref(value);
    return reading->roster->free_text ? redact(identifiers, json_string_value(value)) : json_null();
}

static char *shareable_form(const Reading *reading, const Answer *answer, const TaskLabel *task) {
    if (answer->choice != CHOICE_FORM) /* what a SALMON client said is of its own making */
        return NULL;
    if (task_type_items(task->type) > 0)
        return g_strdup(answer->form);
    g_autoptr(json_t) form = json_loads(answer->form, 0, NULL);
    for (void *at = json_object_iter(form); at; at = json_object_iter_next(form, at)) {
        const json_t *question = roster_question(reading->version, task->name, json_object_iter_key(at));
        json_object_iter_set_new(form, at, shareable_value(reading, question, json_object_iter_value(at)));
    }
    return json_dumps(form, JSON_COMPACT);
}

static void read_answer(const Answer *stored, void *user) {
    Reading *reading = user;
    const TaskLabel *task = g_hash_table_lookup(reading->roster->tasks, GSIZE_TO_POINTER(stored->task));
    g_autofree char *form = shareable_form(reading, stored, task);
    Answer answer = *stored;
    answer.form = form;
    answer.answered_at = 0;
    answer.file_excluded &= !reading->person.reinstated;
    reading->answers++;
    reading->visit(&answer, &reading->person, task, reading->user);
}

bool roster_read(const Roster *roster, EntryVisitor visit, void *user, GError **error) {
    for (uint32_t i = 0; i < roster->members->len; i++) {
        const Member *member = &g_array_index(roster->members, Member, i);
        const Participant *row = &member->row;
        const Study *version = row->version
                                   ? catalog_version(roster->catalog, roster->store, row->version, error)
                                   : roster->study;
        if (!version)
            return false;
        Reading reading = {roster,
                           visit,
                           user,
                           member,
                           version,
                           .person = {row->name, i, participant_excluded(roster->study, row),
                                      row->outcome == OUTCOME_COMPLETE, participant_reinstated(row)}};
        store_each_answer_of(roster->store, row->id, MAX(row->total, row->progress.answered),
                             roster->last_answer, read_answer, &reading);
        if (!store_check(roster->store, error))
            return false;
        if (reading.answers != row->progress.answered)
            return tercet_fail(error, TERCET_ERROR_CONFLICT,
                               "answers were imported or removed meanwhile; try again");
    }
    return true;
}
