/* Looks through a YAML text without decoding it, several times faster than libyaml reads it, so
 * that a fault at the end of a very large file is refused at once. It may miss a fault. It never
 * finds one in a text that would be read. */
#pragma once

#include "base/diag.h"

typedef enum YamlFault {
    YAML_FAULT_NONE,
    YAML_FAULT_TOO_DEEP,
    YAML_FAULT_TOO_MANY_NODES,
    YAML_FAULT_REPEATED_KEY,
    YAML_FAULT_CUT_SHORT,
} YamlFault;

typedef struct YamlSurvey {
    YamlFault fault;
    Span span;    /* for a text cut short, the start of the key, quote or bracket left open */
    Span earlier; /* a repeated key's first appearance */
    size_t nodes; /* those passed, with aliases spelled out */
} YamlSurvey;

YamlSurvey yaml_survey(const SourceFile *file, size_t most_nodes);
