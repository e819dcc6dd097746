/* What `serve` and `demo` do once their server has started. */
#pragma once
#include "cli/cli.h"
#include "http/server.h"

/* Prints the links, waits for SIGINT or SIGTERM, and stops the server. Given a `private_folder`, it puts the
 * links that are secrets in a file there instead. Always returns true. */
bool serving_run(Cli *cli, Server *server, const char *private_folder);
