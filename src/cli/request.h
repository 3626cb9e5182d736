/* The audit that the options ask for. */
#pragma once

#include "audit/audit.h"
#include "cli/cli.h"

/* Exactly one route is named, with no option that it cannot honour. */
bool request_options_check(Cli *cli);
/* Loads the specification and whatever else the options name. */
bool request_load(Cli *cli, AuditRequest *request);
/* In canonical order. With no names, the fourteen; `extra` may add one. */
MutationClasses request_classes(Arena *arena, Strings names, const MutationClass *extra);
/* `--changed`, `--only`, `--exclude` and `--shard`. */
bool request_narrow(Cli *cli, Audit *audit);
