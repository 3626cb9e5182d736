/* stopwatch LOG COMMAND...: runs the command and appends `WALL CPU PEAK_KB OWN_CPU` to LOG. A
 * process's peak memory starts at its parent's, so the parent has to be as small as this. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_NOT_RUN = 127, EXIT_SIGNALLED = 128 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static double cpu_seconds(struct rusage usage)
{
    return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

int main(int count, char **arguments)
{
    if (count < 3)
        return EXIT_NOT_RUN;
    double start = now();
    pid_t child = fork();
    if (child == 0) {
        execvp(arguments[2], arguments + 2);
        perror(arguments[2]);
        _exit(EXIT_NOT_RUN);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return EXIT_NOT_RUN;
    double wall = now() - start;
    struct rusage usage, own;
    getrusage(RUSAGE_SELF, &own);
    getrusage(RUSAGE_CHILDREN, &usage);
    FILE *log = fopen(arguments[1], "a");
    if (!log)
        return EXIT_NOT_RUN;
    fprintf(log, "%f %f %ld %f\n", wall, cpu_seconds(usage), usage.ru_maxrss, cpu_seconds(own));
    fclose(log);
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
}
