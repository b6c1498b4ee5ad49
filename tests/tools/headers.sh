#!/bin/bash
# The headers among a program's own macros and names, and under other compilers.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

# Prints an #include for each public header.
includes() {
    (cd "$TREE/include" && find . -name '*.h' -not -path '*/detail/*' -not -path '*/api/*' -printf '#include <%P>\n' | sort)
}

# Prints each word of the headers' sources that a program may take for a macro of its own.
words() {
    gcc -E -dM -x c <(printf '#include <%s.h>\n' assert limits math stdbool stddef stdint stdio stdlib) |
        awk '{ sub(/\(.*/, "", $2); print $2 }' >standard
    find "$HERE/../../include" -name '*.h' -exec sed '/^#include/d' {} + | sed 's/^ *#/ /' | gcc -w -fpreprocessed -E -x c++ - |
        sed '/^#/d; s/"[^"]*"//g' | grep -oE '\b[A-Za-z][A-Za-z0-9_]*' | sort -u | grep -vxFf standard |
        grep -vE '^(i?hip|HIP|AMD_|ROSEHIP_|ROCM_|ROCTX_|roct|OCML_|CUDA_|GENERIC_|NDEBUG$|(make_)?[a-z]+[1-4]$)' |
        grep -vE '^(roc(blas|solver|fft|rand|sparse)|ROC(BLAS|SOLVER|FFT|RAND|SPARSE)_|MTGP_|DISABLE_WARNING_|MAX_HIP_)' |
        grep -vxE 'and|or|xor|not|define|defined|undef|ifn?def|endif|elif|pragma|inline|nullptr|align(as|of)'
}

host() {
    "$@" -I"$TREE/include" -Wall -Wextra -Wshadow -Wundef -Werror
}

test_a_programs_macros_break_no_header() {
    words >names
    (($(wc -l <names) > 800)) || fail "only $(wc -l <names) names"
    printf '%s\n' gamma y0 y1 id period num den first second now >>names # the standard headers' own
    sort -u names | sed 's/.*/#define & @&@/' >macros.h
    { echo '#include "macros.h"' && includes; } >a.h
    host g++ -std=c++20 -fsyntax-only -x c++ a.h
    host gcc -fsyntax-only -x c a.h
    # As options, they come ahead of clang's own headers too.
    grep -vxE 'auto|break|continue|do|else|for|if|switch|while' names | sed 's/.*/-D&=@/' >flags
    includes >a.hip
    hipcc -fsyntax-only @flags a.hip

    # Each header alone meets none of them, and leaves them all as they were.
    sort -u names | sed 's/.*/@&@/' >wanted
    includes | grep -v amd_detail | while read -r line; do
        { printf '#include "macros.h"\n%s\n' "$line" && sort -u names; } | gcc -I"$TREE/include" -E -P - | grep @ |
            tr -d ' ' | cmp - wanted || fail "$line"
    done
}

test_keywords_outlive_a_programs_macros() {
    cat >a.hip <<'HIP'
#define device 1
#define shared 2
#define global 3
#define constant 4
#define host 5
#define half 0.5
#define warpSize 6
#define min(a, b) 7
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
__constant__ int table[] = {device, shared, global, constant, host, int(half * 12), warpSize, min(0, 0)};
__host__ __device__ int twice(int n) { return 2 * n; }
__global__ void k() { __shared__ int sum; sum = 0; for (int n : table) sum = sum * 10 + n; printf("%d", twice(sum) / 2); }
int main() { k<<<1, 1>>>(); return hipDeviceSynchronize(); }
HIP
    hipcc -Wall -Werror a.hip
    equal "$(./a.out)" 12345667
}

test_a_programs_own_warp_functions() {
    local name names=(__shfl{,_up,_down,_xor}_sync __{ballot,any,all}_sync __match_{any,all}{,_sync} __syncwarp __activemask
        __reduce_{add,min,max,and,or,xor}_sync)
    for name in "${names[@]}"; do
        echo "#define $name(a, b, c, d, e) @" >>macros.h
        echo "__device__ long $name(); constexpr long (*${name}_is_mine)() = $name;" >>functions.h
        echo "template <class Mask, class T> __device__ T $name(Mask, T, int, int = 0); extern int ${name}_count;" >>templates.h
    done
    cat >use.h <<'HIP'
#include <hip/cooperative_groups/hip_scan.h>
#include <hip/hip_fp8.h>
namespace cg = cooperative_groups;
template <class Group> __device__ int use(Group group, int n) {
    group.sync();
    return group.any(n) + group.all(n) + group.ballot(n) + group.match_any(n) + group.match_all(n, n) + group.shfl(n, 0) +
           group.shfl_down(n, 1) + cg::exclusive_scan(group, n) + cg::binary_partition(group, n).size() + __any(n);
}
__global__ void k(int *p) { *p = use(cg::coalesced_threads(), *p) + use(cg::tiled_partition<4>(cg::this_thread_block()), *p); }
HIP
    local check=(hipcc --cuda-device-only -fsyntax-only -x hip use.h)
    "${check[@]}" -include functions.h -include macros.h
    "${check[@]}" -include hip/hip_runtime.h -include templates.h -include macros.h -DHIP_DISABLE_WARP_SYNC_BUILTINS
}

test_rocms_guards_and_switches() {
    cat >a.hip <<'HIP'
// As rocThrust does.
#ifndef HIP_INCLUDE_HIP_AMD_DETAIL_HOST_DEFINES_H
#undef __host__
#undef __device__
#endif
#include <hip/hip_runtime_api.h>
#if !defined(HIP_INCLUDE_HIP_AMD_DETAIL_HOST_DEFINES_H) || defined(HIP_INCLUDE_HIP_HIP_RUNTIME_H) || !__HIP_CLANG_ONLY__
#error
#endif
static_assert(__HIP_ARCH_HAS_DOUBLES__ + __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ == ON_DEVICE);
#define _HIP_BFLOAT16_H_
#include <hip/hip_bfloat16.h>
int hip_bfloat16;
#include <hip/hip_fp4.h>
#include <hip/hip_runtime.h>
#if !defined(HIP_INCLUDE_HIP_HIP_RUNTIME_H) || !defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP16_H)
#error
#endif
static_assert(HIP_FP8_TYPE_OCP * 10 + HIP_FP8_TYPE_FNUZ == FORMS);
static_assert(!std::is_constructible_v<__half, float> && !std::is_constructible_v<__hip_fp4_e2m1, float>);
static_assert(std::is_convertible_v<__hip_fp4_e2m1, float>);
__host__ __device__ __half operator+(const __half &a, const __half &) { return a; }
template <class A, class B> __global__ void k(A, B) {}
void launch() { ::hipLaunchKernelGGL(k<int, float>, 1, 1, 0, 0, 1, 2); }
HIP
    hipcc -fsyntax-only a.hip -D__HIP_NO_HALF_{OPERATORS,CONVERSIONS}__ -D__HIP_NO_FP4_CONVERSIONS__ \
        -DHIP_TEMPLATE_KERNEL_LAUNCH --offload-arch=gfx942,gfx950 -Xarch_host -DON_DEVICE=0 -Xarch_device -DON_DEVICE=1 \
        -Xarch_host -DFORMS=11 -Xarch_gfx942 -DFORMS=1 -Xarch_gfx950 -DFORMS=10
}

# The sources come first, since a compiler says less about the tree's copies.
test_strict_c() {
    local compiler line
    includes >all.c
    for compiler in gcc 'hipcc -xc'; do
        # shellcheck disable=SC2086 # a command and its flag
        host $compiler -I"$HERE/../../include" -std=c99 -pedantic -Wstrict-prototypes -fsyntax-only all.c
    done
    grep -v amd_detail all.c | while read -r line; do
        printf '%s\nint n;\n' "$line" | host gcc -std=c99 -pedantic -fsyntax-only -x c -
    done
}

test_noinline_harms_no_standard_header() {
    cat >a.cpp <<'CPP'
#include FIRST
#include <hip/hip_runtime_api.h>
#include <memory>
#if __has_include(<stacktrace>) && __cplusplus > 202002L
#include <stacktrace>
#endif
#if __has_include(<format>)
#include <format>
#endif
__attribute__((__noinline__)) int a() { return 1; }
#if __cplusplus >= 201703L
[[__gnu__::__noinline__]] int b() { return 2; }
#endif
static __noinline__ __host__ __device__ int c() { return 3; }
int d() { return c(); }
CPP
    host g++ -std=c++11 -fsyntax-only -DFIRST='<hip/hip_runtime.h>' a.cpp
    host g++ -std=c++23 -fsyntax-only -DFIRST='<hip/hip_runtime_api.h>' a.cpp
    host amdclang++ -std=c++23 -fsyntax-only -DFIRST='<memory>' a.cpp
    host hipcc --cuda-device-only -std=c++23 -fsyntax-only -DFIRST='<hip/hip_runtime.h>' a.cpp
}

run_cases "$@"
