#!/bin/bash
# The code that the compiler makes for AMD's GPUs, read with no device.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

# compile FLAG...    Makes a.co of the text on standard input.
compile() {
    cat >a.hip
    hipcc --genco -include hip/hip_runtime.h "$@" a.hip -o a.co
}

# assembly CHIP KERNEL [OPTION...]
assembly() {
    rosehip inspect --gfx "$1" --kernel "$2" "${@:3}" a.co
}

test_every_chip() {
    compile --offload-arch=gfx1030,gfx90a <<'END'
__device__ int total;
__global__ void all(float *out, const int *in, long long *times)
{
    extern __shared__ float tile[];
    long long start = clock64();
    tile[threadIdx.x] = sinf(__shfl(out[threadIdx.x], in[threadIdx.x])) + __popcll(__ballot(in[0] > threadIdx.x));
    atomicAdd(out, tile[__syncthreads_count(in[threadIdx.x])]);
    atomicAdd(&total, amd_mixed_dot(*(char4 *)&in[4], *(char4 *)&in[8], amd_mixed_dot(*(short2 *)&in[1], *(short2 *)&in[2], 0, false), false));
    assert(__byte_perm(in[3], in[4], in[5]) != __smid());
    times[0] = clock64() - start + wall_clock64();
}
END
    local chip
    for chip in 900 902 904 906 908 909 90a 90c 942 950 101{0..3} 103{0..6} 110{0..3} 115{0..3} 120{0,1}; do
        equal "$(rosehip inspect --gfx "gfx$chip" --check a.co)" \
            "2 kernels compiled and linked for gfx$chip, and their metadata is right"
    done
    ROSEHIP_SKIP=all rosehip inspect --gfx gfx900 --check a.co
    ROSEHIP_SKIP=all rosehip inspect --gfx gfx1030 --check --block 8,8,2 a.co
    refused "gfx900 to gfx950" rosehip inspect --gfx gfx803 a.co
    refused "gfx900 to gfx950" rosehip inspect --gfx sm_90 a.co
}

test_the_own_chip_keeps_builtins_and_assembly() {
    compile --offload-arch=gfx942 <<'END'
typedef float Floats __attribute__((ext_vector_type(4)));
__global__ void multiply(Floats *sums, const float *in, int *words)
{
    sums[threadIdx.x] = __builtin_amdgcn_mfma_f32_16x16x4f32(in[threadIdx.x], in[64 + threadIdx.x], sums[threadIdx.x], 0, 0, 0);
    int moved = __builtin_amdgcn_mov_dpp(words[threadIdx.x], 0x111, 15, 15, true);
    asm volatile("v_add3_u32 %0, %1, %1, 7" : "=v"(words[threadIdx.x]) : "v"(moved));
}
END
    local own other
    own=$(assembly gfx942 multiply) other=$(assembly gfx90a multiply)
    contains "$own" v_mfma_f32_16x16x4_f32
    contains "$own" row_shr:1
    contains "$own" ASMSTART
    lacks "$own" ds_bpermute
    contains "$other" ds_bpermute
    lacks "$other" v_mfma
    lacks "$other" ASMSTART
}

test_what_only_the_own_chip_can_run() {
    cat >b.hip <<'END'
#include <hip/hip_runtime.h>
__global__ void by_builtin(double *p) { *p = __builtin_amdgcn_trig_preop(*p, 1); }
__global__ void by_assembly(int *p) { asm volatile("ds_read_b32 %0, %1\n s_waitcnt lgkmcnt(0)" : "=v"(*p) : "v"(0)); }
__global__ void by_packet(int *p) { *p = ((const int *)__builtin_amdgcn_dispatch_ptr())[7] + __builtin_amdgcn_grid_size_x(); }
__global__ void plain(int *p) { *p = 1; }
int main()
{
    int *p;
    void *arguments[] = {&p};
    if (hipMalloc(&p, 8) || hipLaunchKernel((void *)plain, 1, 1, arguments, 0, 0) || hipDeviceSynchronize())
        return 2;
    by_builtin<<<1, 1>>>((double *)p);
    return hipGetLastError() == hipErrorNoBinaryForGpu;
}
END
    refused "With --allow-native-builtins, a GPU" hipcc --offload-arch=gfx942 b.hip
    hipcc --offload-arch=gfx942 --allow-native-builtins -fgpu-rdc -c b.hip
    hipcc --offload-arch=gfx942 -fgpu-rdc b.o -o a.co
    contains "$(assembly gfx942 by_builtin)" v_trig_preop_f64
    contains "$(rosehip inspect --gfx gfx942 --check a.co)" "4 kernels"
    local only="which only a GPU with the chip gfx942 can run"
    ROSEHIP_DEVICE=cpu refused "it has '__builtin_amdgcn_trig_preop', $only" ./a.co
    refused "it has 'ds_read_b32 %0, %1', $only" assembly gfx90a by_assembly
    refused "it has '__builtin_amdgcn_dispatch_ptr', $only" rosehip inspect --ptx --kernel by_packet a.co
}

test_waves_are_as_wide_as_warps_where_the_chip_can_choose() {
    compile --offload-arch=gfx1030,gfx90a <<<'__global__ void k(int *p) { p[threadIdx.x] = warpSize; }'
    contains "$(ROSEHIP_CHIP=gfx1030 assembly gfx1100 k)" ".wavefront_size: 32"
    contains "$(ROSEHIP_CHIP=gfx90a assembly gfx1100 k)" ".wavefront_size: 64"
    contains "$(ROSEHIP_CHIP=gfx1030 assembly gfx942 k)" ".wavefront_size: 64"
    ROSEHIP_CHIP=gfx1030 assembly gfx942 k | grep -Eq 'v_mov_b32_e32 v[0-9]+, 32$'
}

# A kernel that spreads has twice as many work-items as threads.
test_only_warps_that_could_tell_get_a_wave_each() {
    compile <<'END'
__shared__ int tile[1024];
__global__ void reduces(int *p, int n)
{
    if (threadIdx.x >= n)
        return;
    tile[threadIdx.x] = p[threadIdx.x];
    for (int step = blockDim.x / 2; step; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step)
            tile[threadIdx.x] += tile[threadIdx.x + step];
    }
    __syncthreads();
    p[threadIdx.x] = tile[0];
}
__global__ void reports(int *p)
{
    assert(p[threadIdx.x]);
    p[0] = printf("%d", p[1]) + !malloc(p[2]);
}
__global__ void polls(volatile int *p)
{
    while (*p != threadIdx.x / 32)
        continue;
    *p = threadIdx.x / 32 + 1;
}
__global__ void retries(unsigned *p)
{
    unsigned old = *p, assumed;
    do {
        assumed = old;
        old = atomicCAS(p, assumed, assumed * 3 + 1);
    } while (assumed != old);
    p[1 + threadIdx.x] = p[threadIdx.x / 2];
}
__global__ void compacts(int *count, const int *in, int *out, int n)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        if (in[i])
            out[atomicAdd(count, 1)] = i;
}
__global__ void counts_down(volatile int *p)
{
    for (int left = 2; left;)
        if (*p == threadIdx.x / 32)
            left--, *p = *p + 1;
}
__global__ void parts(int *p)
{
    if (threadIdx.x / 32 % 2) {
        tile[threadIdx.x] = p[threadIdx.x];
        __syncthreads();
    } else {
        __syncthreads();
        p[threadIdx.x] = tile[threadIdx.x + 32];
    }
}
END
    local size=".max_flat_workgroup_size:"
    contains "$(assembly gfx942 reduces --block 128)" "$size 128"
    contains "$(assembly gfx942 reports --block 128)" "$size 128"
    contains "$(assembly gfx942 polls --block 100)" "$size 256"
    contains "$(assembly gfx942 retries --block 128)" "$size 128"
    contains "$(assembly gfx942 compacts --block 128)" "$size 128"
    contains "$(assembly gfx942 counts_down --block 128)" "$size 256"
    contains "$(assembly gfx942 parts --block 128)" "$size 256"
    contains "$(assembly gfx942 polls --block 32)" "$size 32"
    contains "$(assembly gfx1100 polls --block 128)" "$size 128"
}

# The instructions of gfx90a and gfx1100 do nothing to the host's memory.
test_atomics_work_on_any_memory() {
    compile --offload-arch=gfx90a -munsafe-fp-atomics <<<'__global__ void k(float *p) { unsafeAtomicAdd(p + threadIdx.x, 1.0f); }'
    contains "$(assembly gfx90a k)" global_atomic_cmpswap
    contains "$(assembly gfx1100 k)" global_atomic_cmpswap
    contains "$(assembly gfx942 k)" global_atomic_add_f32
}

test_a_switch_over_variables_needs_no_table_of_addresses() {
    compile <<'END'
__device__ int a, b, c, d, e;
__global__ void k(int *p)
{
    int *chosen;
    switch (p[threadIdx.x]) {
    case 0: chosen = &a; break;
    case 1: chosen = &c; break;
    case 2: chosen = &b; break;
    case 3: chosen = &e; break;
    case 4: chosen = &a; break;
    default: chosen = &d;
    }
    atomicAdd(chosen, 1);
}
END
    rosehip inspect --gfx gfx942 --check a.co
}

test_code_goes_on_after_a_trap() {
    compile <<<'__global__ void k(long *p, long n) { if (p[threadIdx.x]) __builtin_trap(); for (long i = 0; i < n; i += p[0]) p[1] *= i; }'
    rosehip inspect --gfx gfx1100 --check a.co
    contains "$(assembly gfx1100 k)" s_trap
}

test_a_vector_of_choices_stays_one() {
    compile <<'END'
typedef short Pair __attribute__((ext_vector_type(2)));
__global__ void k(const Pair *in, int *out)
{
    Pair chosen = in[threadIdx.x] < in[64 + threadIdx.x] ? Pair(32767) : Pair(0);
    out[threadIdx.x] = __builtin_bit_cast(int, chosen) & 0x0f0f0f0f;
}
END
    ROSEHIP_LOG=verify rosehip inspect --gfx gfx942 --check a.co
}

test_a_factor_keeps_its_mask() {
    compile <<<'__global__ void k(unsigned long *p) { p[threadIdx.x] = (p[threadIdx.x] & 0xffffff) * 65537 + p[64]; }'
    assembly gfx942 k | grep -Eq 'v_and_b32.*0xffffff|v_mul_hi_u32_u24'
}

test_ahead_of_time() {
    compile --aot=gfx942,gfx1100 --aot-blocks=64 <<<'__global__ void k(int *p) { p[threadIdx.x] = 1; }'
    contains "$(rosehip inspect a.co)" "shipped for gfx942: 3 variants"
    contains "$(rosehip inspect a.co)" "shipped for gfx1100: 3 variants"
    grep -q amdgcn-amd-amdhsa--gfx1100 a.co
}

test_the_linker_is_named_if_it_is_missing_or_fails() {
    compile <<<'__global__ void k(int *p) { *p = 1; }'
    ROSEHIP_LLD=$PWD/absent refused "ROSEHIP_LLD does not name a program" rosehip inspect --gfx gfx942 --check a.co
    printf '#!/bin/sh\necho out of order >&2\nexit 1\n' >broken
    chmod +x broken
    ROSEHIP_LLD=$PWD/broken refused "broken failed: out of order" rosehip inspect --gfx gfx942 --check a.co
    ROSEHIP_LLD=true refused "the linker gave no image" rosehip inspect --gfx gfx942 --check a.co
}

run_cases "$@"
