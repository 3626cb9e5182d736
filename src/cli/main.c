#include "base/child.h"
#include "base/file.h"
#include "cli/cli.h"

int main(int argc, char **argv)
{
    file_reserve_streams();
    child_guard_signals();
    Arena arena = {0};
    Strings words = {0};
    for (int i = 1; i < argc; i++)
        PUSH(&arena, words, argv[i]);
    ExitStatus status = cli_main(&arena, words);
    arena_free(&arena);
    return (int)status;
}
