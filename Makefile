BUILD ?= build
CFLAGS ?= -O2 -g
LIBRARIES := yaml-0.1 libcjson libpcre2-8 libcrypto

STRICT := -std=c17 -D_XOPEN_SOURCE=700 -Wall -Wextra -Werror -pthread
INCLUDES = -Isrc $(shell pkg-config --cflags $(LIBRARIES))
LDLIBS = $(shell pkg-config --libs $(LIBRARIES)) -lm -pthread

SOURCES := $(filter-out src/cli/main.c,$(wildcard src/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/*_test.c))

.PHONY: all test clean
.SECONDARY:

all: $(BUILD)/specmut

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(STRICT) $(INCLUDES) $(if $(filter tests/%,$<),-Itests) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libspecmut.a: $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/libsupport.a: $(SUPPORT)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/specmut: $(BUILD)/src/cli/main.o $(BUILD)/libspecmut.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.o $(BUILD)/libsupport.a $(BUILD)/libspecmut.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -lcmocka -o $@

test: all $(TESTS)
	@for test in $(TESTS); do $$test || exit 1; done

clean:
	rm -rf $(BUILD)

include $(wildcard .make/*.mk)
-include $(wildcard $(BUILD)/src/*/*.d $(BUILD)/tests/*/*.d)
