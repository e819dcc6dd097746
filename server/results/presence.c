#include "results/presence.h"

#include "results/participant_row.h"
#include "study/design.h"

const char *const presence_names[PRESENCE_COUNT] = {"active",   "finished",    "gone",     "stopped",
                                                    "declined", "turned_away", "elsewhere"};

Presence participant_presence(const Participant *participant, int64_t patience_ms, int64_t now) {
    static const Presence of_outcome[OUTCOME_COUNT] = {
        [OUTCOME_COMPLETE] = PRESENCE_FINISHED,    [OUTCOME_NO_CONSENT] = PRESENCE_DECLINED,
        [OUTCOME_SCREENED_OUT] = PRESENCE_STOPPED, [OUTCOME_FULL] = PRESENCE_TURNED_AWAY,
        [OUTCOME_REPEAT] = PRESENCE_TURNED_AWAY,   [OUTCOME_LEFT_EARLY] = PRESENCE_GONE};
    if (participant->outcome != OUTCOME_NONE)
        return of_outcome[participant->outcome];
    if (!participant->import && design_last_seen(participant) + patience_ms >= now)
        return PRESENCE_ACTIVE;
    return participant->version ? PRESENCE_GONE : PRESENCE_ELSEWHERE;
}

Whereabouts participant_whereabouts(const Participant *participant, Catalog *catalog, Store *store) {
    const Progress *progress = &participant->progress;
    const Study *version = participant->version && progress->answered < participant->total
                               ? catalog_version(catalog, store, participant->version, NULL)
                               : NULL;
    if (!version)
        return (Whereabouts){0};
    if (progress->answered == 0)
        return (Whereabouts){.step =
                                 version->asks_consent && !participant->consented_at ? "consent" : "start"};
    Trial next;
    if (store_read_plan(store, participant->id, progress->next_trial, 1, &next) != 1)
        return (Whereabouts){0};
    return (Whereabouts){"task", json_text_at(version->tasks[next.task].settings, "name")};
}

json_t *participant_describe_now(const Study *study, const Participant *participant, Catalog *catalog,
                                 Store *store) {
    const Presence presence = participant_presence(participant, design_patience_ms(study), store_now());
    const Whereabouts where = participant_whereabouts(participant, catalog, store);
    json_t *row = participant_describe(study, participant);
    json_object_update_new(row, json_pack("{s:s, s:s?, s:s?}", "presence", presence_names[presence], "step",
                                          where.step, "task", where.task));
    return row;
}
