#include "report/report.h"

#include "report/aliases.h"
#include "report/facts.h"
#include "report/gallery.h"
#include "report/prose.h"
#include "results/bundle_parts.h"
#include "results/categories.h"
#include "results/publication.h"
#include "store/folder.h"
#include "system/time_text.h"

static bool add_result(const Published *published, void *results, G_GNUC_UNUSED GError **error) {
    const Question *question = published->question;
    json_array_append_new(results,
                          json_pack("{s:s, s:s?, s:s?, s:s, s:o?, s:s?}", "command", published->command,
                                    "task", question ? question->task : NULL, "condition",
                                    question ? question->condition : NULL, "line", published->line, "result",
                                    published->summary ? json_loads(published->summary, 0, NULL) : NULL,
                                    "complaint", published->complaint));
    return true;
}

static json_t *publish(const Export *export, GError **error) {
    g_auto(ScratchFolder) folder = g_dir_make_tmp("tercet-XXXXXX", error);
    g_autoptr(json_t) results = json_array();
    const bool ok =
        folder &&
        bundle_put_table(folder, "responses.csv", export_find("responses", NULL)->write, export, error) &&
        (!has_category(export) || bundle_put_table(folder, "category.csv", export_category, export, error)) &&
        publication_run(folder, export->roster, true, add_result, results, error);
    return ok ? g_steal_pointer(&results) : NULL;
}

typedef struct {
    Aliases *aliases;
    GHashTable *names; /* participant id -> name in the roster */
} Naming;

static void add_aliases(const Participant *participant, void *user) {
    const Naming *naming = user;
    const char *alias = g_hash_table_lookup(naming->names, GSIZE_TO_POINTER(participant->id));
    aliases_add(naming->aliases, participant->name, alias ? alias : REDACTED);
    aliases_add(naming->aliases, participant->code, NULL);
    g_autoptr(json_t) params = participant->params ? json_loads(participant->params, 0, NULL) : NULL;
    for (void *at = json_object_iter(params); at; at = json_object_iter_next(params, at))
        aliases_add(naming->aliases, json_string_value(json_object_iter_value(at)), NULL);
}

/* Saved analyses were run on the stored ids, and a reason for an exclusion may have been typed. */
static bool anonymise(const Export *export, json_t *contents, GError **error) {
    const Roster *roster = export->roster;
    g_autoptr(Aliases) aliases = aliases_new();
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < roster->members->len; i++) {
        const Participant *row = &g_array_index(roster->members, Member, i).row;
        g_hash_table_insert(names, GSIZE_TO_POINTER(row->id), (void *)row->name);
    }
    store_each_participant(export->store, (Cohort){export->study->id, export->pool}, add_aliases,
                           &(Naming){aliases, names});
    for (uint32_t i = 0; i < names_count(roster->items); i++)
        aliases_add_item(aliases, names_get(export->study->item_names, i), names_get(roster->items, i));
    json_object_set_new(contents, "analyses", aliases_apply(aliases, json_object_get(contents, "analyses")));
    json_t *people = json_object_get(contents, "people"), *row;
    json_object_set_new(people, "typed_reasons",
                        aliases_apply(aliases, json_object_get(people, "typed_reasons")));
    size_t i;
    json_array_foreach(json_object_get(people, "exclusions"), i, row) {
        json_object_set_new(row, "reason", aliases_apply(aliases, json_object_get(row, "reason")));
    }
    return store_check(export->store, error);
}

static json_t *pictures_of(const Roster *roster, GError **error) {
    const Study *study = roster->study;
    g_autoptr(Gallery) gallery = gallery_new(study->items->len);
    for (uint32_t i = 0; i < study->items->len; i++) {
        if (!study_item(study, i)->file)
            continue;
        g_autofree char *path = folder_media_path(store_folder(roster->store), study_item(study, i)->file);
        g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, false, error);
        if (!mapped)
            return NULL;
        g_autoptr(GBytes) file = g_mapped_file_get_bytes(mapped);
        gallery_add(gallery, names_get(roster->items, i), file);
    }
    return json_incref(gallery_pictures(gallery));
}

static void add_methods(json_t *contents, bool simulated) {
    g_autoptr(GString) text = g_string_new(NULL);
    Prose prose = {json_array(), .text = text};
    describe_people(&prose, json_object_get(contents, "people"), simulated);
    end_paragraph(&prose);
    describe_tasks(&prose, json_object_get(contents, "tasks"));
    end_paragraph(&prose);
    describe_analysis(&prose, contents);
    end_paragraph(&prose);
    json_object_set_new(contents, "methods", prose.paragraphs);
    json_object_set_new(contents, "references", references_of(&prose));
}

/* False if there is no value. */
static bool put(json_t *contents, const char *key, json_t *value) {
    return json_object_set_new(contents, key, value) == 0;
}

json_t *report_make(const Export *given, ReportOptions options, GError **error) {
    g_autoptr(Roster) roster =
        roster_open(given->store, given->catalog, given->study->name, given->pool, options.reasons, error);
    if (!roster)
        return NULL;
    const Study *study = roster->study;
    const bool simulated = given->pool == POOL_SIMULATED;
    if (!roster->last_answer) {
        const bool rehearsed = store_last_answer(given->store, (Cohort){study->id, POOL_SIMULATED});
        tercet_fail(error, TERCET_ERROR_INPUT, "\"%s\" has no answers from %s participants yet%s",
                    study->name, pool_names[given->pool],
                    rehearsed ? "; --simulated reports on the rehearsal" : "");
        return NULL;
    }
    const Export export = {given->store, given->catalog, study, given->pool, .roster = roster};
    g_autoptr(json_t) contents =
        json_pack("{s:s+, s:s, s:b, s:s, s:s, s:O}", "title", json_text_at(study->settings, "title"),
                  simulated ? " (simulated data)" : "", "study", study->name, "simulated", simulated,
                  "version", TERCET_VERSION, "made_at", time_text(store_now()).text, "fit",
                  json_object_get(study->settings, "fit"));
    if (!put(contents, "analyses", report_saved_analyses(&export, options.analyses, error)) ||
        !put(contents, "people", facts_of_people(roster, export.pool, error)) ||
        !put(contents, "tasks", facts_of_tasks(roster, error)) ||
        !put(contents, "results", publish(&export, error)) ||
        !put(contents, "pictures", options.pictures ? pictures_of(roster, error) : json_object()) ||
        !anonymise(&export, contents, error))
        return NULL;
    add_methods(contents, simulated);
    return g_steal_pointer(&contents);
}
