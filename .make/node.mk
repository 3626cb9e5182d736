# The tests that need Node: every tests/node/*.test.js, with the packages of its lock file.

NODE_TEST_PACKAGES := tests/node/node_modules/.package-lock.json

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund
	@touch $@

.PHONY: node-packages node-test node-lint

node-packages: $(NODE_TEST_PACKAGES)

test-programs: node-packages
node-test: $(BUILD)/specmut $(NODE_TEST_PACKAGES)
	SPECMUT=$(abspath $(BUILD)/specmut) node --test $(wildcard tests/node/*.test.js)

lint: node-lint
node-lint: $(NODE_TEST_PACKAGES)
	tests/node/node_modules/.bin/eslint --config tests/node/eslint.config.js tests examples
