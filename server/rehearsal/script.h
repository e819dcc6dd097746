/* What a simulated participant answers to each kind of trial. */
#pragma once
#include "base/json.h"
#include "sample/person.h"
#include "study/draft.h"

typedef struct Script Script;

/* `items` are the rows of the people's truth, and `rows_by_id` (borrowed) gives the row for an item's id in
 * trials. The study file tells what a browser is not told but a suitable, attentive person would know: the
 * items' labels, the answers to the lab's own checks, and which survey answers do not screen out. A stored
 * study gives its `kept` draft in place of the file. */
Script *script_new(const char *study_file, const Draft *kept, const Names *items, const json_t *rows_by_id,
                   GError **error);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

/* Whether any task has adaptive trials. */
bool script_is_adaptive(const Script *script);
/* Whether the answer to this trial can be sent along with its neighbours': nothing that follows depends on
 * it. */
bool script_can_bundle(const Script *script, const json_t *trial);
/* Lets the person learn from the server's reply to their answer to that trial. */
void script_take_feedback(const Script *script, Person *person, const json_t *trial, const json_t *reply);

/* `tasks` and `trial` are as the server sent them to this person. */
json_t *script_answer(const Script *script, Person *person, const json_t *tasks, const json_t *trial,
                      GError **error);
