# The examples: their packages and type checks, the planted build, and the files derived from them.

SERVICE := examples/service-repo
SERVICE_PACKAGES := $(SERVICE)/node_modules/.package-lock.json
PLANTED := $(patsubst %,$(BUILD)/planted/%.o,billing oracle_fixture service)

.PHONY: examples-lint suites

node-packages: $(SERVICE_PACKAGES)

lint: examples-lint
examples-lint: $(SERVICE_PACKAGES)
	cd $(SERVICE) && npm run --silent check
	mypy --strict examples/seats-python

# specmut with wrong rules in its hand-written targets. These objects stand in for the library's.
$(BUILD)/planted/%.o: src/target/%.c tests/cli/planted_faults.py
	@mkdir -p $(@D)
	python3 tests/cli/planted_faults.py $< > $(@:.o=.c)
	$(CC) $(STRICT) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $(@:.o=.c) -o $@

$(BUILD)/specmut-planted: $(BUILD)/src/cli/main.o $(PLANTED) $(BUILD)/libspecmut.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

-include $(wildcard $(BUILD)/planted/*.d)

test-programs: $(BUILD)/specmut-planted

# A change to synthesis moves the suites' digests, and with them every declaration.
suites: export SPECMUT := $(abspath $(BUILD)/specmut)
suites: $(BUILD)/specmut $(SERVICE_PACKAGES)
	$(SPECMUT) synthesize --path examples/billing --out suites/billing.json
	$(SPECMUT) synthesize --path examples/oracle-fixture --out suites/oracle-fixture.json
	sh known-failures/worked.sh rebind
	sh $(SERVICE)/conformance/known-failures.sh rebind

# Runs the manual's commands, and writes what they print into its pages.
.PHONY: docs guide-test
docs: $(BUILD)/specmut
	SPECMUT=$(abspath $<) SPECMUT_REWRITE_DOCS=1 \
	    python3 -m unittest discover -s tests/cli -p test_guides.py -k prints_what_is_shown

# The manual's commands that build things. They take minutes, so `make test` leaves them out.
guide-test:
	python3 -m unittest discover -s tests/cli -p checkout_guides.py
