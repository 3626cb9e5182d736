#include "manual/manual.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *file;
    void (*write)(Text *out);
} FILES[] = {
    {"specmut.1", manual_man_page},
    {"specmut.bash", manual_bash_completion},
    {"_specmut", manual_zsh_completion},
};

int main(int count, char **arguments)
{
    for (size_t i = 0; count == 2 && i < COUNT_OF(FILES); i++) {
        if (!string_equal(arguments[1], FILES[i].file))
            continue;
        Arena arena = {0};
        Text text = {.arena = &arena};
        FILES[i].write(&text);
        bool is_written = fputs(text_string(&text), stdout) != EOF && !fflush(stdout);
        arena_free(&arena);
        return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    fputs("usage: specmut-manual specmut.1|specmut.bash|_specmut\n", stderr);
    return EXIT_FAILURE;
}
