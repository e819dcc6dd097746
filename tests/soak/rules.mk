# The long checks of the server. docs/testing.md has the variables that set their sizes.
.PHONY: soak soak-all check-threads check-threads-all

soak check-threads:
	@scripts/install-packages build test
	@$(MAKE) $@-all

soak-all: all $(BUILD)/tests/bench/load_client
	KILL_ROUNDS=$${KILL_ROUNDS:-200} DISK_MB=$${DISK_MB:-64} $(NODE_TEST) tests/http/durability.test.js
	$(NODE_TEST) --test-concurrency=1 tests/soak/*.soak.js

# ThreadSanitizer cannot follow OpenMP's threads, nor run before a vector path has been chosen.
check-threads-all: node_modules/.package-lock.json
	@$(MAKE) BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread' \
	         CPPFLAGS='-DSIMD_DISPATCH= -include tests/soak/glib_ordering.h' all
	G_SLICE=always-malloc OMP_NUM_THREADS=1 TERCET_SANITIZED=1 TERCET=$(abspath $(BUILD))/threads/tercet \
	    node --test --test-reporter=spec tests/http/*.test.js
