# The libFuzzer targets. `make fuzz FUZZ_SECONDS=600 ONLY=suite` runs one for ten minutes; without
# ONLY, each runs in turn. A finding is saved in build/fuzz/findings, and its target replays it.

FUZZ_SECONDS ?= 60
FUZZ_CC ?= clang
FUZZ_OPTIMIZE ?= -O1
FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_BUILD := $(BUILD)/fuzz
# The mutator knows our formats, so tracing comparisons would only cost time.
FUZZ_CFLAGS = $(FUZZ_OPTIMIZE) -g1 $(SANITIZERS) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp

.PHONY: fuzz fuzz-build fuzz-programs

$(BUILD)/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/tests/fuzz/fuzz.o \
                 $(BUILD)/tests/fuzz/mutator.o $(BUILD)/libspecmut.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LDLIBS) -o $@

fuzz-programs: $(FUZZERS:%=$(BUILD)/%_fuzz)

fuzz-build:
	@$(MAKE) $(PARALLEL) --silent BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' \
	    fuzz-programs

fuzz: all fuzz-build
	python3 tests/fuzz/seeds.py $(BUILD)/specmut $(FUZZ_BUILD)/seeds
	@mkdir -p $(FUZZ_BUILD)/findings $(FUZZERS:%=$(FUZZ_BUILD)/corpus/%)
	set -e; for name in $(or $(ONLY),$(FUZZERS)); do \
	    SPECMUT_FUZZ_FIXTURES=$(FUZZ_BUILD)/seeds/fixtures $(FUZZ_BUILD)/$${name}_fuzz \
	        -max_total_time=$(FUZZ_SECONDS) -timeout=60 -max_len=65536 -print_final_stats=1 \
	        -artifact_prefix=$(FUZZ_BUILD)/findings/$$name- \
	        $(FUZZ_BUILD)/corpus/$$name $(FUZZ_BUILD)/seeds/$$name; \
	done
