#!/bin/bash
# What the cache keeps when a program is built again.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

export ROSEHIP_DEVICE=cpu ROSEHIP_SPECIALIZE=wait ROSEHIP_LOG=jit

write_program() {
    export ROSEHIP_CACHE_DIR=$PWD/cache
    cat >a.hip <<'HIP'
struct Pair { int a, b; };
static __constant__ const int table[] = {5, 6};
static __device__ int bias = 100;
static __device__ __attribute__((noinline)) int helper(Pair pair) { return pair.a * pair.b; }
extern "C" __global__ void calls(int *p) { *p = helper({3, 4}); }
extern "C" __global__ void reads(int *p) { *p = table[1] + bias; }
extern "C" __global__ void alone(int *p) { *p = 7; }
int main() { printf("%d ", run(calls)); printf("%d ", run(reads)); printf("%d", run(alone)); }
HIP
}

# rebuild OUTPUT COMPILED [SED-SCRIPT [FLAG...]]: edits, builds and runs the program, and checks which kernels were compiled.
rebuild() {
    sed -i "${3:-}" a.hip
    hipcc -nogpuinc -include "$HERE/light.h" a.hip "${@:4}"
    equal "$(./a.out 2>log)" "$1"
    equal "$(sed -n 's/^rosehip: jit: \([a-z]*\) (.*): compiled.*/\1/p' log | sort -u | xargs)" "$2"
}

test_only_changed_kernels_are_compiled() {
    write_program
    rebuild "12 106 7" "alone calls reads"
    rebuild "12 106 7" "" '1i struct Pad { long x; }; extern "C" __global__ void added(Pad *p) { p->x = 1; }\n\n'
    rebuild "12 106 8" "alone" 's/= 7/= 8/'
    rebuild "7 106 8" "calls" 's/pair.a \* pair.b/pair.a + pair.b/'
    rebuild "7 109 8" "reads" 's/{5, 6}/{5, 9}/'
    rebuild "7 209 8" "" 's/bias = 100/bias = 200/'
    rebuild "7 209 8" "alone calls reads" '' -g
    rebuild "7 209 8" "" '1i struct Other { char c; }; __global__ void other(Other *p) { p->c = 1; }' -g
}

test_the_checker_sees_lines_move() {
    write_program
    sed -i 's/\*p = 7/p[1000] = 7/' a.hip
    for line in 7 8; do
        hipcc -g -nogpuinc -include "$HERE/light.h" a.hip
        ! rosehip check ./a.out >report 2>&1 || fail "the checker saw no fault"
        contains "$(cat report)" "a.hip:$line"
        sed -i '1i // a line more' a.hip
    done
}

test_fast_maths_runs_the_same_code_in_every_run() {
    export ROSEHIP_CACHE_DIR=$PWD/cache ROSEHIP_SPECIALIZE=1
    cat >a.hip <<'HIP'
extern "C" __global__ void loose(int *p) { *p = (int)(*p / 3.0f + 1.5f); }
int main() { run(loose); _Exit(0); }
HIP
    hipcc -ffast-math -nogpuinc -include "$HERE/light.h" -include stdlib.h a.hip
    contains "$(./a.out 2>&1)" "loose (block 1x1x1"
}

run_cases "$@"
