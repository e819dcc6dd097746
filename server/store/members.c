#include "store/members.h"

#include "store/sql_json.h"

const char *const membership_names[MEMBERSHIP_COUNT] = {"none", "reader", "owner"};

Membership store_membership(Store *store, int64_t study, int64_t account) {
    if (!account || sql_run(store, "SELECT administrator FROM account WHERE id = ?", sql_int(account)))
        return MEMBER_OWNER;
    return sql_run(store, "SELECT iif(owner, ?, ?) FROM member WHERE study = ? AND account = ?",
                   sql_int(MEMBER_OWNER), sql_int(MEMBER_READER), sql_int(study), sql_int(account));
}

void store_set_membership(Store *store, int64_t study, int64_t account, Membership membership) {
    if (membership == MEMBER_NONE)
        sql_run(store, "DELETE FROM member WHERE study = ? AND account = ?", sql_int(study),
                sql_int(account));
    else
        sql_run(store, "REPLACE INTO member VALUES (?, ?, ?)", sql_int(study), sql_int(account),
                sql_int(membership == MEMBER_OWNER));
}

json_t *store_list_roles(Store *store, int64_t study) {
    return sql_json_rows(
        store,
        "SELECT json_object('name', name, 'role', CASE WHEN administrator THEN 'administrator'"
        " WHEN owner THEN ? WHEN NOT owner THEN ? ELSE ? END)"
        " FROM account LEFT JOIN member ON account = id AND study = ? ORDER BY name_key",
        sql_text(membership_names[MEMBER_OWNER]), sql_text(membership_names[MEMBER_READER]),
        sql_text(membership_names[MEMBER_NONE]), sql_int(study));
}
