/* Measures one kernel for checker/run: prints the processor time of a launch, in seconds, and the resident memory that
 * the launches added, as a multiple of the arrays' size. The environment says what is checked. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "../data.h"
#include "../peers/peer.h"

enum { LAUNCHES = 4, PARTS = 64 };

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

static bool time_launch(const struct peer *peer, struct problem problem, double *seconds)
{
    double start = processor_seconds();
    bool done = peer->launch(&problem) && peer->wait();
    *seconds = processor_seconds() - start;
    return done;
}

static bool time_whole(const struct peer *peer, const struct problem *problem, double *least)
{
    for (int k = 0; k < LAUNCHES; k++) {
        double seconds;
        if (!time_launch(peer, *problem, &seconds))
            return false;
        *least = !k || seconds < *least ? seconds : *least;
    }
    return true;
}

/* Leaves about one part in `parts` of the grid's blocks, and returns the share that is left. A kernel that strides over
 * the grid has its count, which is its first argument, cut alike. */
static double shrink(const struct benchmark *benchmark, struct problem *problem, unsigned parts)
{
    double share = 1;
    for (int axis = 2; axis >= 0; axis--)
        for (; share * parts > 1 && problem->grid[axis] > 1; problem->grid[axis] /= 2) {
            unsigned half = problem->grid[axis] / 2;
            share *= (double)half / problem->grid[axis];
        }
    char path[100];
    snprintf(path, sizeof path, "kernels/%s.inc", kernel_name(benchmark));
    char *text = peer_read(path);
    if (text && strstr(text, "+= GRID_WIDTH"))
        problem->arguments[0].value.integer = (int)(share * problem->arguments[0].value.integer);
    free(text);
    return share;
}

/* For a peer that would take minutes: the whole grid's time from the slope between two parts of it, which leaves out
 * what a launch costs whatever its size. */
static bool time_parts(const struct peer *peer, const struct benchmark *benchmark, const struct problem *problem,
                       double *seconds)
{
    struct problem large = *problem, small = *problem;
    double share = shrink(benchmark, &large, PARTS), least = shrink(benchmark, &small, UINT_MAX), fixed;
    if (least == share)
        share = shrink(benchmark, memcpy(&large, problem, sizeof large), (unsigned)(0.25 / least));
    for (int k = 0; k < 2; k++) /* the first may set things up */
        if (!time_launch(peer, small, &fixed))
            return false;
    if (!time_launch(peer, large, seconds))
        return false;
    *seconds = (*seconds - fixed) / (share - least);
    return true;
}

static bool measure(const struct peer *peer, const struct benchmark *benchmark)
{
    char description[200];
    struct data data;
    int file = memfd_create("bench", MFD_CLOEXEC);
    if (!data_create(benchmark, 1, file) || !data_open(&data, benchmark, 1, file) ||
        !peer->open(description, sizeof description) || !peer->load(benchmark))
        return false;
    struct problem problem = data.before;
    double resident = resident_bytes(), bytes = 0, seconds = 0;
    if (!upload(peer, &problem, &bytes) || !(peer == &rosehip_peer ? time_whole(peer, &problem, &seconds)
                                                                   : time_parts(peer, benchmark, &problem, &seconds)))
        return false;
    printf("%g %g\n", seconds, (resident_bytes() - resident) / bytes);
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
        if (argc != 3 || strcmp(argv[1], suite[k]->name) != 0)
            continue;
        if (measure(strcmp(argv[2], "oclgrind") ? &rosehip_peer : &oclgrind_peer, suite[k]))
            return 0;
        fprintf(stderr, "%s: %s\n", argv[1], peer_failure());
        return 1;
    }
    if (argc != 1)
        fputs("usage: rosehip-check-cost [KERNEL rosehip|oclgrind]\n", stderr);
    return argc != 1;
}
