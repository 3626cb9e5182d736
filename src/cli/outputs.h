/* How an audit ends: its reports and exit status, or its refusal. */
#pragma once

#include "audit/baseline.h"
#include "cli/cli.h"

/* What the requested outputs show beyond the verdicts. */
typedef struct OutputNeeds {
    bool digest;
    bool catches;
    bool source;
} OutputNeeds;

OutputNeeds outputs_needs(const Cli *cli);
/* Each file can be written where it is asked for, which is better known before the work. */
bool outputs_check(Cli *cli);
/* Applies `--allow` and `--fail-on-unmutated`, then writes every output. */
bool outputs_write(Cli *cli, AuditResult *result);
/* A44 to A47. */
bool outputs_judge(Cli *cli, const AuditResult *result);
/* As `--format json` or `yaml` asks. */
bool outputs_print_document(Cli *cli, const Value *document);
bool outputs_are_text(const Cli *cli);
/* A77. */
bool outputs_refuse(Cli *cli, const AuditRefusal *refusal);
