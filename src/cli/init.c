#include "base/file.h"
#include "base/yaml.h"
#include "cli/commands.h"
#include "cli/configuration.h"
#include "cli/inputs.h"

#define WORKFLOW_FILE ".github/workflows/specmut.yml"

static const char OTHER_OPTIONS[] = "target: interpreted\n"
                                    "\n"
                                    "# To audit your own implementation, name its adapter:\n"
                                    "# target: process\n"
                                    "# adapter: [python3, adapter.py]\n"
                                    "\n"
                                    "# scenarios: scenarios\n"
                                    "# gate: [make lint]\n"
                                    "# tests: make test\n";

/* It holds none of the user's text: the options are in the other file, and the names of the branch
 * and the source reach the shell as variables. */
static const char WORKFLOW[] =
    "# Audits what a pull request changed, and everything on a push to main.\n"
    "# Set the repository variable SPECMUT_SOURCE to the git URL of specmut.\n"
    "name: specmut\n"
    "\n"
    "on:\n"
    "  pull_request:\n"
    "  push:\n"
    "    branches: [main]\n"
    "\n"
    "permissions:\n"
    "  contents: read\n"
    "\n"
    "jobs:\n"
    "  audit:\n"
    "    runs-on: ubuntu-latest\n"
    "    timeout-minutes: 70\n"
    "    steps:\n"
    "      - uses: actions/checkout@v4\n"
    "        with:\n"
    "          fetch-depth: 0\n"
    "          persist-credentials: false\n"
    "      - name: Build specmut\n"
    "        env:\n"
    "          SOURCE: ${{ vars.SPECMUT_SOURCE }}\n"
    "        run: |\n"
    "          git clone --depth 1 -- \"${SOURCE:?set the variable SPECMUT_SOURCE}\" "
    "\"$RUNNER_TEMP/specmut\"\n"
    "          sudo apt-get update\n"
    "          sudo apt-get install -y pkg-config libyaml-dev libcjson-dev libpcre2-dev "
    "libssl-dev\n"
    "          make -C \"$RUNNER_TEMP/specmut\" -j \"$(nproc)\"\n"
    "          echo \"$RUNNER_TEMP/specmut/build\" >> \"$GITHUB_PATH\"\n"
    "      - name: Audit\n"
    "        env:\n"
    "          BASE: ${{ github.base_ref }}\n"
    "        run: specmut audit ${BASE:+\"--changed=origin/$BASE\"} --report "
    "\"markdown=$GITHUB_STEP_SUMMARY\"\n";

static bool create(Cli *cli, const char *path, const char *text)
{
    if (file_kind_unfollowed(path) != FILE_MISSING)
        return cli_print_line(cli, "kept %s, which exists", path);
    Failure failure = {.arena = cli->arena};
    if (!folder_create(path_parent(cli->arena, path), &failure) ||
        !file_create(path, text, strlen(text), &failure))
        return cli_stop_file(cli, &failure);
    return cli_print_line(cli, "wrote %s", path);
}

bool command_init(Cli *cli)
{
    const char *path = input_path(cli);
    if (utf8_check(path, strlen(path)) != strlen(path))
        return cli_stop_usage(cli, "`--path` is not UTF-8, so a YAML file cannot hold it");
    Text options = {.arena = cli->arena};
    text_add(&options, "# The options of `specmut audit`, without their dashes. Flags override "
                       "them.\npath: ");
    yaml_write_flow(&options, value_text(cli->arena, path));
    text_format(&options, "\n%s", OTHER_OPTIONS);
    return create(cli, CONFIGURATION_FILE, text_string(&options)) &&
           create(cli, WORKFLOW_FILE, WORKFLOW);
}
