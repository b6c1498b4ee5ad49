#!/bin/bash
# How inline PTX gets past clang, and what of it is refused.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

export ROSEHIP_DEVICE=cpu

# An empty header in place of CUDA's makes these compiles quick.
light() {
    echo '#define __global__ __attribute__((global))' >cuda_runtime.h
    "$TREE/cuda/bin/nvcc" -Xcompiler -nogpuinc -cubin "$@"
}

# lacking INSTRUCTION REASON TEMPLATE    The statement is on the third line.
lacking() {
    printf '__attribute__((device)) void f(int *p) {\n\nasm("%s" : "+r"(*p) : "l"(p)); }\n' "$3" >a.cu
    echo '__global__ void k(int *p) { f(p); }' >>a.cu
    refused "a.cu:3:1: error: in 'f(int*)': the PTX instruction '$1' is not supported$2" light a.cu
}

test_refusals_name_the_instruction_and_its_line() {
    lacking 'bar.sync 1, 64' '' 'add.u32 %0, %0, 1;\n\t bar.sync   1,\n 64; bar.arrive 1, 64;'
    lacking 'add.rz.u32 %0, %0, 1' '' '{ add.rz.u32 %0, %0, 1; }'
    lacking 'madc.hi.u16 t, t, t, t' '' '{ .reg .u16 t; madc.hi.u16 t, t, t, t; }'
    lacking 'mov.u32 %0, %pm0' ': it names something that is no declared or supported register' 'mov.u32 %0, %pm0;'
    lacking 'bra out' ': its label must stand once in the same asm statement' 'bra out;'
    lacking 'ld.v4.u32 {%0, _}, [%1]' ': the vector does not have' 'ld.v4.u32 {%0, _}, [%1];'
    lacking 'exit' ": only a kernel's own body can end its thread" 'exit;'
}

test_headers_are_respelt_and_keep_their_names() {
    mkdir 'my #lib'
    printf '\xef\xbb\xbf' >'my #lib/lane.h'
    sed 's/$/\r/' >>'my #lib/lane.h' <<'END'
#define LOAD(to, from) asm("ld.global.f32 %0, [%1];" : "=\
f" /* a float */ (to) : "l" \
    (from))
inline __device__ int lane() { int l, unused; __asm__ volatile(R"x(mov.u32 %0, // "(
    %laneid;)x" : "=r"(l)); return l; }
END
    cat >a.cu <<'END'
#include <lane.h>
#include <stdio.h>
__device__ float half = 0.5f;
__global__ void k() {
    float x; int n;
    LOAD(x, &half);
    asm("v_add_nc_u32 %0, %1, %1" : "=v"(n) : "v"(lane()));
    if (n == 6) printf("%d%s %.1f %s\n", n, "%laneid", x, "\"f\"(");
}
int main() {
#ifdef __x86_64__
    asm volatile("" :: "d"(1), "c"(2));
#endif
    k<<<1, 4>>>();
    return cudaDeviceSynchronize();
}
END
    contains "$("$TREE/cuda/bin/nvcc" -isystem . -I 'my #lib' -Xcompiler -Wall -MMD a.cu -o a 2>&1)" "my #lib/lane.h:4:39: warning"
    equal "$(./a)" '6%laneid 0.5 "f"('
    contains "$(cat a.d)" 'my\ \#lib/lane.h'
    lacks "$(cat a.d)" respelt
    contains "$(light -E -I 'my #lib' a.cu)" '"=f"'
}

run_cases "$@"
