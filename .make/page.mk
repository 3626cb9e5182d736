# The HTML report's page, which is compiled into the library.

PAGE := src/report/page

$(BUILD)/generated/page.c: .make/embed_page.sh $(wildcard $(PAGE)/*.* $(PAGE)/vendor/*)
	@mkdir -p $(@D)
	sh $< > $@

$(BUILD)/generated/page.o: $(BUILD)/generated/page.c
	$(CC) $(STRICT) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/libspecmut.a: $(BUILD)/generated/page.o

.PHONY: page-lint
lint: page-lint
page-lint: $(NODE_TEST_PACKAGES)
	tests/node/node_modules/.bin/tsc --project $(PAGE)
	tests/node/node_modules/.bin/eslint --config tests/node/eslint.config.js $(PAGE)
