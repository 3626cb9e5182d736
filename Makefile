# make             builds build/specmut
# make setup GOAL  installs what the goals need (with none, everything), then makes them
# make demo        audits examples/billing
# make test, sanitize, lint, coverage, clean; the files in .make/ hold these and more
#
# WERROR=1 turns warnings into errors, as CI does.

ifneq ($(filter setup,$(MAKECMDGOALS)),)

# The other goals go to a second make, which sees the machine as setup left it.
GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: setup $(GOALS)
setup:
	@.make/setup.sh $(GOALS)
	@$(if $(GOALS),$(MAKE) --no-print-directory $(GOALS))
$(GOALS): setup
	@:

else

BUILD ?= build
# On x86, gcc clears a small structure with `rep stos`, which costs an audit a twentieth of its time.
QUICK_CLEARING := $(shell $(CC) -mstringop-strategy=libcall -E - </dev/null >/dev/null 2>&1 && \
                          echo -mstringop-strategy=libcall)
CFLAGS ?= -O2 -g $(QUICK_CLEARING)
JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

LIBRARIES := yaml-0.1 libcjson libpcre2-8 libcrypto
STRICT := -std=c17 -D_XOPEN_SOURCE=700 -Wall -Wextra $(if $(WERROR),-Werror) -pthread
INCLUDES := -Isrc $(shell pkg-config --cflags $(LIBRARIES))
LDLIBS := $(shell pkg-config --libs $(LIBRARIES)) -lm -pthread

SOURCES := $(filter-out %/main.c,$(wildcard src/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

.PHONY: all demo clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/specmut

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(STRICT) $(INCLUDES) $(if $(filter tests/%,$<),-Itests) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libspecmut.a: $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/specmut: $(BUILD)/src/cli/main.o $(BUILD)/libspecmut.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

demo:
	@echo "Building $(BUILD)/specmut"
	@$(MAKE) $(PARALLEL) --silent all
	$(BUILD)/specmut audit --path examples/billing --target billing

clean:
	rm -rf $(BUILD)

include $(sort $(wildcard .make/*.mk))
-include $(wildcard $(BUILD)/src/*/*.d $(BUILD)/tests/*/*.d)

endif
