VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
MAKEFLAGS += --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

PACKAGES := glib-2.0 libmicrohttpd gnutls sqlite3 jansson libsodium yaml-0.1 libzip expat libcmark libcurl cairo \
            openblas lapacke zlib libdeflate libpng libjpeg libwebpdemux libwebp libcrypto
# -isystem keeps the libraries' headers out of the warnings and the linter.
SYSTEM_FLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null))
LANGUAGE := -std=c17 -D_GNU_SOURCE -DTERCET_VERSION='"$(VERSION)"' -fopenmp -fno-math-errno \
            -fno-trapping-math -Ianalysis -Iserver -I$(BUILD)/generated $(SYSTEM_FLAGS)
# CI sets WERROR=-Werror. A newer compiler or library must not stop a user's build with a new warning.
WARNINGS := -Wall -Wextra $(WERROR) -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat-security
LIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null) -lgif -llbfgs -lnifticdf -lm
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

ANALYSIS := $(wildcard analysis/*/*.c)
SERVER := $(filter-out server/cli/%,$(wildcard server/*/*.c server/*/*/*.c))
CLI := $(wildcard server/cli/*.c server/cli/*/*.c)
COMMANDS := $(sort $(patsubst server/cli/cmd_%.c,%,$(filter server/cli/cmd_%,$(CLI))))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
TEST_SUPPORT := $(wildcard tests/support/*.c)
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
PEER_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/peers/*.c))
C_FILES := $(shell find analysis server tests -name '*.[ch]')
WEB := $(shell find web -name node_modules -prune -o -type f \
                  \( -name '*.html' -o -name '*.css' -o -name '*.js' -o -name '*.svg' -o -name words.json \) -print)
BUNDLED := $(filter %.js %.css web/participant/index.html web/report/index.html,$(WEB))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

.PHONY: all run test test-all test-real test-under-sanitizers test-unit test-sanitized lint lint-all format bench bench-all \
        check-peers check-peers-all clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/tercet

# Each of these installs what is missing and then starts make again, so that pkg-config sees it.
run:
	@scripts/install-packages build
	@$(MAKE) all
	$(BUILD)/tercet demo --data $(BUILD)/demo $(if $(PORT),--port $(PORT))

test:
	@scripts/install-packages build test
	@$(MAKE) test-all

lint:
	@scripts/install-packages build test lint
	@$(MAKE) lint-all

bench:
	@scripts/install-packages build test bench
	@$(MAKE) bench-all

check-peers:
	@scripts/install-packages build bench
	@$(MAKE) check-peers-all

clean:
	rm -rf $(BUILD)

$(BUILD)/tercet: $(call objects,$(CLI)) $(BUILD)/libserver.a $(BUILD)/libtercet.a
	$(CC) $(CFLAGS) $(LDFLAGS) -fopenmp -o $@ $^ $(LIBS)

$(BUILD)/libtercet.a: $(call objects,$(ANALYSIS))
$(BUILD)/libserver.a: $(call objects,$(SERVER)) $(BUILD)/generated/embedded.o
$(BUILD)/%.a:
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The table of commands has one row for each server/cli/cmd_NAME.c.
$(BUILD)/server/cli/commands.o: $(BUILD)/generated/commands.inc
$(BUILD)/generated/commands.inc: FORCE
	@mkdir -p $(@D)
	@printf 'COMMAND(%s)\n' $(COMMANDS) >$@.new
	@cmp -s $@.new $@ || cp $@.new $@

web/node_modules/.package-lock.json: web/package-lock.json
	cd web && npm ci --ignore-scripts --no-audit --no-fund
node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

$(BUILD)/generated/embedded.o: scripts/embed-files scripts/bundle-page.js $(wildcard *.sql config/*.yaml) $(WEB) \
                               web/node_modules/.package-lock.json
	@mkdir -p $(@D)
	@node scripts/bundle-page.js $(@D)
	@scripts/embed-files $(@D) $(wildcard *.sql) $(filter-out $(BUNDLED),$(WEB)) >$(@:.o=.c)
	@$(CC) $(LANGUAGE) $(CFLAGS) -c -o $@ $(@:.o=.c)

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(call objects,$(TEST_SUPPORT)) $(BUILD)/libserver.a $(BUILD)/libtercet.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -fopenmp -o $@ $^ -lcmocka $(LIBS) -lcsv

$(BUILD)/tests/bench/read_judgments: LIBS += -lcsv
$(BENCH_PROGRAMS) $(PEER_PROGRAMS): %: %.o $(BUILD)/libtercet.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -fopenmp -o $@ $^ $(LIBS)

NODE_TEST := TERCET=$(abspath $(BUILD))/tercet node --test --test-reporter=spec

# The two suites run side by side, and each prints its report when it ends.
test-all: all node_modules/.package-lock.json
	@echo "Running the tests, which takes a few minutes"
	@$(MAKE) --output-sync=recurse test-real test-under-sanitizers

# The browser tests mostly wait, so even two cores run two files at a time.
test-real:
	$(NODE_TEST) --test-concurrency=$(shell expr $$(nproc) / 2 + 1) tests/browser/*.test.js tests/cli/*.test.js tests/http/*.test.js

test-under-sanitizers:
	@$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' test-sanitized

test-unit: $(UNIT_TESTS)
	@for test in $^; do G_SLICE=always-malloc $$test || exit 1; done

test-sanitized: all test-unit
	G_SLICE=always-malloc TERCET_SANITIZED=1 $(NODE_TEST) tests/cli/*.test.js tests/http/*.test.js

lint-all: $(patsubst %,$(BUILD)/tidy/%,$(filter %.c,$(C_FILES))) node_modules/.package-lock.json \
          web/node_modules/.package-lock.json
	@clang-format --dry-run --Werror $(C_FILES)
	npm run --silent lint

$(BUILD)/tidy/%.c: %.c .clang-tidy $(filter %.h,$(C_FILES)) | $(BUILD)/generated/commands.inc
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

format: node_modules/.package-lock.json
	@clang-format -i $(C_FILES)
	npm run --silent format

# BENCH=load runs one benchmark.
BENCH ?= *
bench-all: all $(BENCH_PROGRAMS)
	@for bench in tests/bench/$(BENCH).bench.js; do TERCET=$(abspath $(BUILD))/tercet node $$bench || exit 1; done

# Slow statistical checks. CHECK=fit runs one.
CHECK ?= *
check-peers-all: all $(PEER_PROGRAMS)
	@for check in tests/peers/$(CHECK).check.js; do TERCET=$(abspath $(BUILD))/tercet node $$check || exit 1; done

include packaging/rules.mk tests/docs/rules.mk tests/fuzz/rules.mk tests/soak/rules.mk
-include $(shell find $(BUILD)/analysis $(BUILD)/server $(BUILD)/tests -name '*.d' 2>/dev/null)
