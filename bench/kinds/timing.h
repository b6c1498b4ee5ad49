/* How the programs of this folder time their kernels. */
#ifndef RH_BENCH_KINDS_TIMING_H
#define RH_BENCH_KINDS_TIMING_H

#include <hip/hip_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

/* The seconds that the best of several rounds takes, with all that it launches. Ends the program after an error. */
template <class Work> double least_time(int rounds, Work work)
{
    double best = 1e9;
    while (rounds--) {
        auto start = std::chrono::steady_clock::now();
        work();
        hipError_t launched = hipGetLastError(), error = launched ? launched : hipDeviceSynchronize();
        if (error) {
            fprintf(stderr, "%s\n", hipGetErrorString(error));
            exit(EXIT_FAILURE);
        }
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

#endif
