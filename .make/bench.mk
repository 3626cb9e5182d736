# The benchmarks and the race check. BENCH holds options: make bench BENCH=--help

BENCH_TOOLS := $(BUILD)/tests/bench/stopwatch $(BUILD)/tests/bench/job

.PHONY: bench bench-programs bench-lint

$(BUILD)/tests/bench/stopwatch: $(BUILD)/tests/bench/stopwatch.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

$(BUILD)/tests/bench/job: $(BUILD)/tests/bench/job.o $(BUILD)/libspecmut.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

bench-programs:
	@$(MAKE) $(PARALLEL) --silent all $(BENCH_TOOLS)

bench: bench-programs
	@python3 tests/bench/bench.py --build $(BUILD) $(BENCH)

lint: bench-lint
bench-lint:
	mypy --strict $(wildcard tests/bench/*.py)
