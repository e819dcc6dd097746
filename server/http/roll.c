/* Lists of participants, a page at a time, and the rules that screen them. */
#include "http/routes.h"
#include "http/scope.h"

enum { DEFAULT_PAGE = 100, MAX_PAGE = 10000 };

typedef struct {
    Request *request;
    const Study *study; /* under whose rules the rows are described */
    guint64 offset, limit, total;
    json_t *rows;
} Page;

static void page_clear(Page *page) {
    json_decref(page->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

static bool read_page(Request *request, Page *page, GError **error) {
    *page = (Page){request, request->study, .limit = DEFAULT_PAGE, .rows = json_array()};
    return read_count(request, "offset", UINT32_MAX, &page->offset, error) &&
           read_count(request, "limit", MAX_PAGE, &page->limit, error);
}

static void add_row(const Participant *participant, void *user) {
    const Page *page = user;
    json_array_append_new(page->rows,
                          participant_describe_now(page->study, participant, page->request->service->catalog,
                                                   page->request->store));
}

/* Counts them, and reads their row if it falls on the page. */
static void add_match(Page *page, const Attendee *attendee) {
    const guint64 position = page->total++;
    if (position < page->offset || position >= page->offset + page->limit)
        return;
    g_autofree Participant *participant = store_get_participant(page->request->store, attendee->id);
    if (participant)
        add_row(participant, page);
}

static json_t *describe_page(const Page *page) {
    return json_pack("{s:I, s:O}", "total", (json_int_t)page->total, "participants", page->rows);
}

bool participants_get(Request *request, GError **error) {
    g_auto(Scope) scope = {0};
    g_auto(Page) page = {0};
    if (!read_scope(request, &scope, error) || !read_page(request, &page, error))
        return false;
    store_page_participants(request->store, scope.cohort, page.offset, page.limit, add_row, &page);
    page.total = store_headcount(request->store, scope.cohort).participants;
    return reply_json(request, describe_page(&page));
}

/* The groups beyond those of presence_names. */
enum { SHOW_ALL = PRESENCE_COUNT, SHOW_EXCLUDED, SHOW_BY_HAND, SHOW_FAILED_CHECKS, SHOW_COUNT };

static bool read_group(const char *name, unsigned *group, GError **error) {
    static const char *const others[] = {"all", "excluded", "by_hand", "failed_checks"};
    for (*group = 0; *group < SHOW_COUNT; ++*group)
        if (g_str_equal(name ? name : "all",
                        *group < SHOW_ALL ? presence_names[*group] : others[*group - SHOW_ALL]))
            return true;
    return tercet_fail(error, TERCET_ERROR_INPUT,
                       "show must be all, excluded, by_hand, failed_checks, or a presence such as active");
}

static bool is_in(const Attendee *attendee, unsigned group) {
    switch (group) {
    case SHOW_ALL:
        return true;
    case SHOW_EXCLUDED:
        return attendee->excluded;
    case SHOW_BY_HAND:
        return attendee->ruling != RULING_NONE;
    case SHOW_FAILED_CHECKS:
        return attendee->failed_checks > 0;
    default:
        return attendee->presence == group;
    }
}

bool roll_get(Request *request, GError **error) {
    g_auto(Scope) scope = {0};
    g_auto(Page) page = {0};
    unsigned group;
    if (!read_summary(request, &scope, error) || !read_page(request, &page, error) ||
        !read_group(request_query(request, "show"), &group, error))
        return false;
    const char *wanted = request_query(request, "find"), *order = request_query(request, "order");
    const bool by_speed = g_strcmp0(order, "quickest") == 0;
    if (order && !by_speed && !g_str_equal(order, "newest"))
        return tercet_fail(error, TERCET_ERROR_INPUT, "order must be newest or quickest");
    const GArray *all = scope.summary->attendees;
    for (size_t i = 0; i < all->len; i++) {
        const Attendee *attendee =
            &g_array_index(all, Attendee, by_speed ? scope.summary->by_speed[i] : all->len - 1 - i);
        if (is_in(attendee, group) && (!wanted || !*wanted || strcasestr(attendee->name, wanted)))
            add_match(&page, attendee);
    }
    return reply_json(request, describe_page(&page));
}

static bool read_rules(const Request *request, ExclusionRules *rules, GError **error) {
    const char *time = request_query(request, "min_mean_rt_ms");
    if (time && !threshold_read("min_mean_rt_ms", time, &rules->min_mean_rt_ms, error))
        return false;
    guint64 checks = rules->max_failed_checks;
    const bool ok = read_count(request, "max_failed_checks", INT32_MAX, &checks, error);
    rules->max_failed_checks = checks;
    return ok;
}

/* What other thresholds would change. */
bool screening_get(Request *request, GError **error) {
    g_auto(Scope) scope = {0};
    g_auto(Page) page = {0};
    if (!read_summary(request, &scope, error) || !read_page(request, &page, error))
        return false;
    Study proposed = *scope.study;
    if (!read_rules(request, &proposed.rules, error))
        return false;
    page.study = &proposed;
    json_int_t excluded = 0, dropped = 0;
    Participant judged = {0}; /* clearing one for each would take most of the time */
    const GArray *all = scope.summary->attendees;
    for (size_t i = 0; i < all->len; i++) {
        const Attendee *attendee = &g_array_index(all, Attendee, scope.summary->by_speed[i]);
        attendee_fill(attendee, &judged);
        const bool would_be = participant_excluded(&proposed, &judged);
        excluded += would_be;
        dropped += would_be && !attendee->excluded;
        if (would_be != attendee->excluded)
            add_match(&page, attendee);
    }
    json_t *reply = describe_page(&page);
    json_object_update_new(reply, json_pack("{s:I, s:I, s:I}", "excluded", excluded, "dropped", dropped,
                                            "restored", (json_int_t)page.total - dropped));
    return reply_json(request, reply);
}

bool screening_put(Request *request, GError **error) {
    const Study *study = request->study;
    if (study->task_count)
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "this study's rules are under `exclude` in its study file; change them there");
    ExclusionRules rules = study->rules;
    if (!read_rules(request, &rules, error))
        return false;
    g_autoptr(json_t) settings = json_deep_copy(study->settings);
    json_t *exclude = json_object_get(settings, "exclude");
    json_object_update_new(exclude, json_pack("{s:f, s:I}", "min_mean_rt_ms", rules.min_mean_rt_ms,
                                              "max_failed_checks", (json_int_t)rules.max_failed_checks));
    study_save(request->store, study->id, settings, NULL, 0, "", NULL);
    request_detail(request, "a mean time of %g ms; %u failed checks allowed", rules.min_mean_rt_ms,
                   rules.max_failed_checks);
    return reply_json(request, json_incref(exclude));
}
