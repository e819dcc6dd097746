/* Checks a list that was pasted or uploaded. */
#include "http/routes.h"
#include "results/payment.h"
#include "results/payment_list.h"

bool payment_post(Request *request, GError **error) {
    const Study *study = request->study;
    const char *list = json_text_at(request->body, "list");
    const json_t *bonus = json_object_get(request->body, "bonus");
    if (!list)
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"list\" must be the text of the platform's list");
    if (bonus && !json_is_string(bonus))
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"bonus\" must be text, such as \"1.50\"");
    const PaymentOptions options = {json_string_value(bonus),
                                    json_is_true(json_object_get(request->body, "wrong_codes"))};
    g_autoptr(Table) table = table_open_bytes("the list", list, strlen(list), NULL, error);
    json_t *review = table ? payment_review(request->store, study, table, options, error) : NULL;
    return review && reply_json(request, review);
}
