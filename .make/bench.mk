# The benchmarks and the race check. BENCH holds options: make bench BENCH=--help

BENCH_TOOLS := $(BUILD)/tests/bench/stopwatch $(BUILD)/tests/bench/job
PEER_PACKAGES := tests/bench/peer/node_modules/.package-lock.json

.PHONY: bench bench-peer bench-programs bench-lint thread-check

$(BUILD)/tests/bench/stopwatch: $(BUILD)/tests/bench/stopwatch.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

$(BUILD)/tests/bench/job: $(BUILD)/tests/bench/job.o $(BUILD)/libspecmut.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

bench-programs:
	@$(MAKE) $(PARALLEL) --silent all $(BENCH_TOOLS)

bench: bench-programs
	@python3 tests/bench/bench.py --build $(BUILD) $(BENCH)

# Stryker's log server listens on every interface, so it gets a network with loopback alone.
bench-peer: bench-programs $(PEER_PACKAGES) examples/service-repo/node_modules/.package-lock.json
	@unshare --map-root-user --net sh -c 'ip link set lo up && exec "$$@"' sh \
	    python3 tests/bench/peer.py --build $(BUILD) $(BENCH)

thread-check:
	@$(MAKE) $(PARALLEL) --silent all
	@$(MAKE) $(PARALLEL) --silent BUILD=$(BUILD)/threads CFLAGS='-O1 -g1 -fsanitize=thread' all
	sh tests/bench/threads.sh $(BUILD)/threads/specmut $(BUILD)/specmut

lint: bench-lint
bench-lint:
	mypy --strict $(wildcard tests/bench/*.py)
