/* Measures one kernel for checker/run: prints the processor time of a launch, in seconds, and the resident memory that
 * the launches added, as a multiple of the arrays' size. The environment says what is checked. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "../data.h"
#include "../peers/peer.h"

enum { LAUNCHES = 4 };

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Of the process's own: the inputs lie in a file, and the compiler's code is not counted either. */
static double resident_bytes(void)
{
    char line[200];
    double size = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "RssAnon:", strlen("RssAnon:")) == 0)
            size = strtod(line + strlen("RssAnon:"), NULL) * 1024;
    if (status)
        fclose(status);
    return size;
}

static bool upload(const struct peer *peer, struct problem *problem, double *bytes)
{
    for (struct argument *argument = problem->arguments; argument->kind != END; argument++) {
        const void *initial = argument->value.array;
        if (argument->kind == SCALAR)
            continue;
        if (!peer->allocate(array_size(argument), &argument->value.array) ||
            !peer->upload(argument->value.array, initial, array_size(argument)))
            return false;
        *bytes += (double)array_size(argument);
    }
    return true;
}

/* Leaves about one part in `parts` of the grid's blocks, and returns how many times more there were. */
static double shrink(struct problem *problem, unsigned parts)
{
    double factor = 1;
    for (int axis = 2; axis >= 0; axis--)
        for (; factor < parts && problem->grid[axis] > 1; problem->grid[axis] /= 2) {
            unsigned half = problem->grid[axis] / 2;
            factor *= (double)problem->grid[axis] / half;
        }
    return factor;
}

static bool measure(const struct peer *peer, const struct benchmark *benchmark, unsigned parts)
{
    char description[200];
    struct data data;
    int file = memfd_create("bench", MFD_CLOEXEC);
    if (!data_create(benchmark, 1, file) || !data_open(&data, benchmark, 1, file) ||
        !peer->open(description, sizeof description) || !peer->load(benchmark))
        return false;
    struct problem problem = data.before;
    double factor = shrink(&problem, parts), resident = resident_bytes(), bytes = 0, least = 1e9;
    if (!upload(peer, &problem, &bytes))
        return false;
    for (int k = 0; k < (peer == &rosehip_peer ? LAUNCHES : 1); k++) {
        double start = processor_seconds();
        if (!peer->launch(&problem) || !peer->wait())
            return false;
        double seconds = processor_seconds() - start;
        least = seconds < least ? seconds : least;
    }
    printf("%g %g\n", least * factor, (resident_bytes() - resident) / bytes);
    for (const struct argument *argument = problem.arguments; argument->kind != END; argument++)
        if (argument->kind != SCALAR)
            peer->release(argument->value.array);
    return true;
}

int main(int argc, char **argv)
{
    for (int k = 0; suite[k]; k++) {
        if (suite[k]->kind != KERNEL)
            continue;
        if (argc == 1)
            puts(suite[k]->name);
        if (argc != 4 || strcmp(argv[1], suite[k]->name) != 0)
            continue;
        if (measure(strcmp(argv[2], "oclgrind") ? &rosehip_peer : &oclgrind_peer, suite[k], strtoul(argv[3], NULL, 10)))
            return 0;
        fprintf(stderr, "%s: %s\n", argv[1], peer_failure());
        return 1;
    }
    if (argc != 1)
        fputs("usage: rosehip-check-cost [KERNEL rosehip|oclgrind PARTS]\n", stderr);
    return argc != 1;
}
