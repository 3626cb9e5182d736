# Every check that needs no test run. Other files add theirs as prerequisites of lint.

find_files = $(shell find $(1) -name node_modules -prune -o -name '$(2)' -print | sort)
C_FILES = $(call find_files,src tests,*.[ch])
PYTHON_FILES = $(call find_files,.make examples tests,*.py)
TIDIED := $(patsubst %.c,$(BUILD)/lint/%.tidy,$(wildcard src/*/*.c tests/*/*.c))

.PHONY: lint format format-lint c-lint layer-lint python-lint shell-lint

lint: format-lint layer-lint python-lint shell-lint c-lint

format:
	@clang-format -i $(C_FILES)

format-lint:
	@clang-format --dry-run --Werror $(C_FILES)

layer-lint:
	python3 .make/check_includes.py

python-lint:
	@pyflakes3 $(PYTHON_FILES)
	mypy --strict $(wildcard .make/*.py) tests/run.py tests/cli/harness.py

shell-lint:
	shellcheck .ci/run $(call find_files,.make examples known-failures tests,*.sh)

c-lint:
	@echo "clang-tidy, and the warnings of $(CC) and clang"
	@$(MAKE) $(PARALLEL) --silent --keep-going $(TIDIED)

# clang-tidy's count of what it ignored in system headers is shown only beside a finding.
$(BUILD)/lint/%.tidy: %.c .clang-tidy tests/.clang-tidy
	@mkdir -p $(@D)
	$(CC) $(STRICT) -Werror $(INCLUDES) -Itests -fsyntax-only -MMD -MP -MT $@ -MF $(@:.tidy=.d) $<
	clang-tidy --quiet $< -- $(STRICT) $(INCLUDES) -Itests > $@ 2>&1 || { cat $@; false; }

-include $(wildcard $(BUILD)/lint/*/*/*.d)
