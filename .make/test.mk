# The tests. Whatever else they need built is a prerequisite of test-programs.

SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/*_test.c))
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

.PHONY: test test-programs sanitize coverage

$(BUILD)/libsupport.a: $(SUPPORT)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.o $(BUILD)/libsupport.a $(BUILD)/libspecmut.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -lcmocka -o $@

test-programs: all $(TESTS)

# ONLY=word runs the test files whose path holds that word.
test:
	@echo "Building the tests in $(BUILD)"
	@$(MAKE) $(PARALLEL) --silent test-programs
	@python3 tests/run.py --build $(BUILD) --jobs $(JOBS) $(ONLY)

# A finding exits with 99, which no test takes for a refusal.
sanitize:
	@ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1 SPECMUT_SANITIZED=1 \
	    UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
	    $(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize GENERATED=50 \
	    CFLAGS='-O1 -g1 $(SANITIZERS)' test

coverage:
	@rm -f $(wildcard $(BUILD)/coverage/*/*.gcda $(BUILD)/coverage/*/*/*.gcda)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/coverage GENERATED=50 \
	    CFLAGS='-O0 -g1 --coverage -fprofile-update=atomic' test
	gcovr --gcov-ignore-parse-errors --filter src/ --txt --print-summary \
	    --html-details $(BUILD)/coverage/index.html $(BUILD)/coverage/src
