/* What the options name, loaded. Each function stops the command if it cannot. Those with a result
 * parameter leave it alone when their option is not given. */
#pragma once

#include "cli/cli.h"
#include "mutate/mutate.h"
#include "run/known_failures.h"
#include "synth/synth.h"

const char *input_path(const Cli *cli);
const Spec *input_spec(Cli *cli);
bool input_component(Cli *cli, const Spec *spec, const Component **component);
bool input_authored(Cli *cli, const Spec *spec, Scenarios *scenarios);
bool input_suite(Cli *cli, const Suite **suite);
bool input_known_failures(Cli *cli, const KnownFailures **known);
/* A mutant, an unmutated site or an unavailable one. */
const Site *input_site(Cli *cli, const Spec *spec, const char *id);
/* The model of `--mutant`, or else the original. */
const Model *input_model(Cli *cli, const Spec *spec);
/* The suite for `--component` and `--max-suite-version`. What it lacks is noted on stderr. */
const Synthesis *input_synthesis(Cli *cli, const Spec *spec);
void note_omissions(const Synthesis *synthesis);

/* `--only` and `--exclude`. */
typedef struct IdFilter {
    const struct Pattern *only;
    const struct Pattern *exclude;
} IdFilter;

IdFilter input_filter(Cli *cli);
/* A pattern that is too costly stops the command, so check its status afterwards. */
bool id_filter_keeps(Cli *cli, IdFilter filter, const char *id);

/* Exit 2, for a declaration that was refused. */
bool cli_stop_declaration(Cli *cli, const char *refusal);
