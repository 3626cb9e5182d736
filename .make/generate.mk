# The seeded specifications that property tests read. GENERATED=2000 gives the long run.

GENERATED ?= 200
GENERATOR := $(wildcard tests/generate/*.py)
export SPECMUT_GENERATED := $(BUILD)/generated/$(GENERATED)

test-programs: $(SPECMUT_GENERATED)/made

$(SPECMUT_GENERATED)/made: $(GENERATOR) | $(BUILD)/specmut
	python3 tests/generate/specs.py $(BUILD)/specmut $(@D)/mixed $(GENERATED)
	python3 tests/generate/specs.py $(BUILD)/specmut $(@D)/small $(GENERATED) --small
	@touch $@

.PHONY: generator-lint
lint: generator-lint
generator-lint:
	mypy --strict $(GENERATOR)
