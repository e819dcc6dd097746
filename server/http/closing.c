/* What a stopping rule has done, and the way to undo it. */
#include "http/routes.h"
#include "study/stopping.h"
#include "system/time_text.h"

json_t *closing_describe(const Study *study, Store *store) {
    json_t *rule = stopping_rule(study);
    if (!rule)
        return json_null();
    g_auto(Closing) closing = stopping_closing(study, store);
    json_object_update_new(
        rule, json_pack("{s:b, s:s?, s:o?, s:s?}", "closed", closing.closed_at && !closing.reopened_at,
                        "closed_at", closing.closed_at ? time_text(closing.closed_at).text : NULL, "reason",
                        closing.reason ? json_loads(closing.reason, 0, NULL) : NULL, "reopened_at",
                        closing.reopened_at ? time_text(closing.reopened_at).text : NULL));
    return rule;
}

bool closing_delete(Request *request, G_GNUC_UNUSED GError **error) {
    const Study *study = request->study;
    stopping_reopen(study, request->store);
    return reply_json(request, json_pack("{s:o}", "stopping", closing_describe(study, request->store)));
}
