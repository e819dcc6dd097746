#include "system/fetch.h"

#include <glib.h>
#include <pthread.h>
#include <signal.h>

static void start_libcurl(void) {
    signal(SIGPIPE, SIG_IGN); /* CURLOPT_NOSIGNAL leaves that to us */
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        g_error("libcurl could not start");
}

CURL *fetch_handle_new(void) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_libcurl);
    CURL *curl = curl_easy_init();
    if (!curl)
        g_error("out of memory");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_DEFAULT_PROTOCOL, "https"); /* or a token would go out in the clear */
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "tercet/" TERCET_VERSION);
    return curl;
}
