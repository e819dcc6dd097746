/* What every use of libcurl starts with. */
#pragma once
#include <curl/curl.h>

/* A handle that speaks only HTTP and HTTPS, and is safe on any thread. It has no time limit yet. From the
 * first call on, the process ignores SIGPIPE. Free it with curl_easy_cleanup. */
CURL *fetch_handle_new(void);
