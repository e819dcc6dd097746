# Fuzzing with libFuzzer; see docs/testing.md. FUZZ=media runs one target, and each runs for FUZZ_SECONDS.
FUZZ ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
# The targets write files for every input, which in memory waits for no disk.
FUZZ_TMPDIR ?= /dev/shm
FUZZ_FLAGS ?=

.PHONY: fuzz fuzz-all

# Warnings are left to the ordinary build: under the sanitizers clang would warn of each loop that it cannot vectorise.
fuzz:
	@scripts/install-packages build test fuzz
	@$(MAKE) all
	@TERCET=$(abspath $(BUILD))/tercet node tests/fuzz/seeds.js $(BUILD)/fuzz
	@$(MAKE) BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' WARNINGS=-w fuzz-all

fuzz-all: $(addprefix fuzz-run-,$(FUZZ))

$(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/tests/fuzz/harness.o $(BUILD)/libserver.a $(BUILD)/libtercet.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -fopenmp -o $@ $^ $(LIBS)

# Leaks are looked for once, at the end: a search after each input would take most of the time.
fuzz-run-%: $(BUILD)/fuzz_% FORCE
	@mkdir -p $(BUILD)/corpus/$*
	@echo "Fuzzing $* for $(FUZZ_SECONDS) s; the log is $(BUILD)/$*.log"
	@TMPDIR=$(FUZZ_TMPDIR) G_SLICE=always-malloc OMP_NUM_THREADS=1 UBSAN_OPTIONS=print_stacktrace=1 \
	    ASAN_OPTIONS=quarantine_size_mb=32:malloc_context_size=6 \
	    $< -max_total_time=$(FUZZ_SECONDS) -timeout=25 -dict=$(BUILD)/seeds/$*.dict -artifact_prefix=$(BUILD)/$*- \
	    -detect_leaks=0 $(FUZZ_FLAGS) $(BUILD)/corpus/$* $(BUILD)/seeds/$* >$(BUILD)/$*.log 2>&1 || \
	    { tail -n 80 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(grep DONE $(BUILD)/$*.log)"
