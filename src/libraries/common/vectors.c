#include "libraries/common/vectors.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static int find_vector_bytes(void)
{
#ifdef __x86_64__
    const char *limit = getenv("ROSEHIP_CPU_ISA");
    bool is_free = !limit || !*limit || !strcmp(limit, "x86-64-v4");
    if (is_free && __builtin_cpu_supports("avx512f"))
        return 64;
    if ((is_free || !strcmp(limit, "x86-64-v3")) && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return 32;
#endif
    return 16;
}

int rh_vector_bytes(void)
{
    static _Atomic int bytes;
    return bytes ? bytes : (bytes = find_vector_bytes());
}
