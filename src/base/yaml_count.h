/* Counts a YAML text's nodes without decoding it, so that a file far too large to read is refused
 * in a fraction of the time that libyaml would take to get to the limit. */
#pragma once

#include <stddef.h>

typedef struct YamlCount {
    size_t nodes;  /* below the root, with each alias as one */
    size_t offset; /* where counting stopped */
} YamlCount;

/* Stops once it has `enough`. For a text that libyaml accepts it may count too few, and never too
 * many; for any other the count means nothing. `text` is NUL-terminated and has no BOM. */
YamlCount yaml_count_nodes(const char *text, size_t enough);
