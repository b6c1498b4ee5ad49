/* Times both sides of a contest in turns, compares their results and prints the row. */
#include "contest.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 5, FEWEST_ROUNDS = 2, MOST_CALLS = 20000 };
#define ROUND_SECONDS 0.02
#define ROW_SECONDS 1.5 /* after which no further round starts */

static bool has_failed;

bool has_any_failed(void)
{
    return has_failed;
}

void require(int status, const char *what)
{
    if (status) {
        fprintf(stderr, "%s gave %d\n", what, status);
        exit(1);
    }
}

static double read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

/* Each side's threads spin for a while after their work, and would take cores from the other's. */
static void let_threads_sleep(void)
{
    enum { NAP_NANOSECONDS = 5 * 1000 * 1000, MOST_NAPS = 40 };
    for (int naps = 0; !on_gpu && naps < MOST_NAPS; naps++) {
        double before = read_clock(CLOCK_PROCESS_CPUTIME_ID);
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        if (read_clock(CLOCK_PROCESS_CPUTIME_ID) - before < NAP_NANOSECONDS / 1e10)
            break;
    }
}

/* The seconds for each of some calls that share one wait, or NaN if one failed. */
static double time_calls(const struct contest *contest, enum side side, int calls)
{
    if (contest->original.data)
        REQUIRE(
            hipMemcpy(contest->result.data, contest->original.data, size_of(contest->result), hipMemcpyDeviceToDevice));
    REQUIRE(hipDeviceSynchronize());
    int status = 0;
    double start = now();
    for (int call = 0; !status && call < calls; call++)
        status = contest->run(contest->problem, side);
    if (side == OURS || contest->peer_is_ours)
        REQUIRE(hipDeviceSynchronize());
    else
        wait_for_peers();
    return status ? NAN : (now() - start) / calls;
}

static double *first_result(const struct contest *contest, enum side side)
{
    struct array result = side == THEIRS && contest->peer_result.data ? contest->peer_result : contest->result;
    REQUIRE(hipMemset(result.data, 0, size_of(result)));
    return isnan(time_calls(contest, side, 1)) ? NULL : download(result);
}

static double relative_distance(const double *ours, const double *theirs, size_t count)
{
    double difference = 0, norm = 0;
    for (size_t i = 0; i < count; i++) {
        difference += (ours[i] - theirs[i]) * (ours[i] - theirs[i]);
        norm += theirs[i] * theirs[i];
    }
    return sqrt(difference / norm);
}

/* NULL if all is well. */
static const char *find_fault(const struct contest *contest)
{
    double *ours = first_result(contest, OURS), *theirs = contest->is_alone ? NULL : first_result(contest, THEIRS);
    const char *fault = !ours ? "the call gave an error" : NULL;
    if (ours && !contest->is_alone) {
        double (*distance)(const double *, const double *, size_t) =
            contest->distance ? contest->distance : relative_distance;
        fault = !theirs                                                               ? "the peer gave an error"
                : distance(ours, theirs, contest->result.count) <= contest->tolerance ? NULL
                                                                                      : "the results differ";
    }
    free(ours);
    free(theirs);
    return fault;
}

/* Work that spoils its input is timed a call at a time. */
static double time_round(const struct contest *contest, enum side side)
{
    let_threads_sleep();
    double start = now(), best = INFINITY;
    int calls = 1;
    do {
        best = fmin(best, time_calls(contest, side, calls));
        if (!contest->original.data)
            calls = (int)fmin(ceil(ROUND_SECONDS / 2 / best), MOST_CALLS);
    } while (now() - start < ROUND_SECONDS);
    return best;
}

static void print_time(double seconds)
{
    if (isinf(seconds))
        printf(" %11s", "absent");
    else
        printf(" %8.2f %s", seconds * (seconds < 1e-3 ? 1e6 : 1e3), seconds < 1e-3 ? "us" : "ms");
}

static void print_speed(double speed, double goal)
{
    printf(" %6.2f", speed);
    if (goal)
        printf("  %.2f or more: %s", goal, speed >= goal ? "met" : "MISSED");
}

void print_heading(void)
{
    printf("%-44s %11s %11s  %-20s %6s  goal\n", "", "Rosehip", "peer", "", "speed");
}

void print_mean(const char *name, const double *speeds, size_t count, double goal)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log(speeds[i]);
    if (!isfinite(sum))
        return;
    printf("%-90s", name);
    print_speed(exp(sum / (double)count), goal);
    putchar('\n');
}

double hold_contest(struct contest contest, const char *name, ...)
{
    char title[64];
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(title, sizeof title, name, arguments);
    va_end(arguments);
    const char *fault = find_fault(&contest);
    if (fault) {
        printf("%-44s FAILED: %s\n", title, fault);
        has_failed = true;
        return 0;
    }
    double best[SIDES] = {INFINITY, INFINITY}, start = now();
    for (int round = 0; round < ROUNDS && (round < FEWEST_ROUNDS || now() - start < ROW_SECONDS); round++)
        for (enum side side = OURS; side < (contest.is_alone ? THEIRS : SIDES); side++)
            best[side] = fmin(best[side], time_round(&contest, side));
    double speed = contest.is_alone ? 0 : best[THEIRS] / best[OURS], extra = best[OURS] - best[THEIRS];
    printf("%-44s", title);
    print_time(best[OURS]);
    print_time(best[THEIRS]);
    printf("  %-20s", contest.peer);
    if (speed)
        print_speed(speed, contest.least_speed);
    if (speed && contest.most_seconds)
        printf("  %+.2f us, under %g: %s", extra * 1e6, contest.most_seconds * 1e6,
               extra < contest.most_seconds ? "met" : "MISSED");
    putchar('\n');
    return speed;
}
