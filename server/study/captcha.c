#include "study/captcha.h"

#include "study/settings.h"
#include "system/fetch.h"

enum { TIMEOUT_SECONDS = 8, MAX_REPLY_BYTES = 64 << 10 };

static const CaptchaProvider providers[] = {
    {"recaptcha", "TERCET_RECAPTCHA_SECRET", "https://www.google.com/recaptcha/api/siteverify",
     "https://www.google.com/recaptcha/api.js",
     "https://www.google.com/recaptcha/ https://www.gstatic.com/recaptcha/ "
     "https://recaptcha.google.com/recaptcha/"},
    {"hcaptcha", "TERCET_HCAPTCHA_SECRET", "https://api.hcaptcha.com/siteverify",
     "https://js.hcaptcha.com/1/api.js", "https://hcaptcha.com https://*.hcaptcha.com"},
    {"turnstile", "TERCET_TURNSTILE_SECRET", "https://challenges.cloudflare.com/turnstile/v0/siteverify",
     "https://challenges.cloudflare.com/turnstile/v0/api.js", "https://challenges.cloudflare.com"},
};

const CaptchaProvider *captcha_provider(const json_t *settings) {
    const char *name = json_string_value(settings_in(settings, "captcha", "provider"));
    for (size_t i = 0; i < G_N_ELEMENTS(providers); i++)
        if (g_strcmp0(name, providers[i].name) == 0)
            return &providers[i];
    return NULL;
}

const char *captcha_provider_name(size_t index) {
    return index < G_N_ELEMENTS(providers) ? providers[index].name : NULL;
}

static const char *setting(const json_t *settings, const char *key) {
    return json_string_value(settings_in(settings, "captcha", key));
}

/* "" if it is not set. */
static char *environment(const char *variable) {
    return g_strstrip(g_strdup(g_getenv(variable) ? g_getenv(variable) : ""));
}

bool captcha_check_secret(const json_t *settings, GError **error) {
    const CaptchaProvider *provider = captcha_provider(settings);
    if (!provider)
        return true;
    const char *name = json_text_at(settings, "name");
    g_autofree char *secret = environment(provider->secret_variable);
    if (!*secret)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "the study \"%s\" has a CAPTCHA, so set %s to its secret key", name,
                           provider->secret_variable);
    return !g_str_equal(secret, setting(settings, "site_key")) ||
           tercet_fail(
               error, TERCET_ERROR_INPUT,
               "in the study \"%s\", captcha.site_key is the same as %s; the first is the public key, and "
               "the second the secret one",
               name, provider->secret_variable);
}

/* `wanted` may be a whole address. */
static bool same_host(const char *wanted, const char *host) {
    const char *start = strstr(wanted, "://") ? strstr(wanted, "://") + 3 : wanted;
    const size_t length = strcspn(start, ":/");
    return host && strlen(host) == length && g_ascii_strncasecmp(start, host, length) == 0;
}

static size_t collect(char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *user) {
    GString *reply = user;
    return g_string_append_len(reply, bytes, (gssize)size)->len <= MAX_REPLY_BYTES ? size : 0;
}

/* The JSON reply to a form, or NULL. */
static json_t *post_form(const char *url, const char *form) {
    g_autoptr(GString) reply = g_string_new(NULL);
    CURL *curl = fetch_handle_new();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, form);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, reply);
    const bool received = curl_easy_perform(curl) == CURLE_OK;
    curl_easy_cleanup(curl);
    return received ? json_loadb(reply->str, reply->len, JSON_REJECT_DUPLICATES, NULL) : NULL;
}

bool captcha_verify(const json_t *settings, const char *response, GError **error) {
    const CaptchaProvider *provider = captcha_provider(settings);
    if (!provider)
        return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "this study has no CAPTCHA");
    if (!captcha_check_secret(settings, error))
        return false;
    g_autofree char *secret = environment(provider->secret_variable),
                    *stand_in = environment("TERCET_CAPTCHA_VERIFY_URL");
    g_autoptr(GString) form = g_string_append_uri_escaped(g_string_new("secret="), secret, NULL, false);
    g_string_append_uri_escaped(g_string_append(form, "&response="), response, NULL, false);
    const bool hcaptcha = g_str_equal(provider->name, "hcaptcha");
    if (hcaptcha) /* one of its secrets serves all of an account's sites */
        g_string_append_uri_escaped(g_string_append(form, "&sitekey="), setting(settings, "site_key"), NULL,
                                    false);

    g_autoptr(json_t) reply = post_form(*stand_in ? stand_in : provider->verify_url, form->str);
    const json_t *success = json_object_get(reply, "success");
    if (!json_is_boolean(success))
        return tercet_fail(error, TERCET_ERROR_STORE, "the CAPTCHA could not be checked; try again");
    const char *hostname = setting(settings, "hostname"), *solved_on = json_text_at(reply, "hostname");
    /* hCaptcha withholds the name when a site is busy, as it is when a study has just been launched. */
    const bool withheld = hcaptcha && g_strcmp0(solved_on, "not-provided") == 0;
    if (json_is_true(success))
        return !hostname || withheld || same_host(hostname, solved_on) ||
               tercet_fail(error, TERCET_ERROR_INPUT, "the CAPTCHA was solved on another site than %s",
                           hostname);
    const char *cause = json_string_value(json_array_get(json_object_get(reply, "error-codes"), 0));
    if (cause && strstr(cause, "secret"))
        return tercet_fail(error, TERCET_ERROR_STORE,
                           "the CAPTCHA is set up wrongly (%s); ask the researcher to check %s", cause,
                           provider->secret_variable);
    return tercet_fail(error, TERCET_ERROR_INPUT, "the CAPTCHA was not accepted (%s); try again",
                       cause ? cause : "no reason given");
}

Hex128 captcha_pass(const Study *study, const char *id) {
    return secret_sign(&study->secret, "captcha", id);
}
