#!/bin/bash
# Which of AMD's builtins and instructions hipcc refuses, and which instructions the others become.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

# build CHIP BODY    Compiles a.co, whose kernel has the body on its third line.
build() {
    printf '#define V(T, n) T __attribute__((ext_vector_type(n)))\n__global__ void k(int *p, float *f) {\n%s; }\n' "$2" >a.hip
    hipcc -nogpuinc -include "$HERE/light.h" --genco "--offload-arch=$1" a.hip -o a.co
}

test_builtins_are_refused_as_they_were_written() {
    refused "a.hip:3:6: error: in 'k(int*, float*)': AMD's builtin '__builtin_amdgcn_trig_preopf' (llvm.amdgcn.trig.preop.f32) is not supported" \
        build gfx1030 '*f = __builtin_amdgcn_trig_preopf(*f, 1)'
    refused "'__builtin_amdgcn_get_fpenv'" build gfx1030 '*p = __builtin_amdgcn_get_fpenv()'
    refused "'__builtin_amdgcn_dispatch_ptr'" build gfx1030 '*p = ((const int *)__builtin_amdgcn_dispatch_ptr())[9]'
    refused "'__builtin_amdgcn_swmmac_i32_16x16x32_iu4_w32'" build gfx1201 \
        '*p = __builtin_amdgcn_swmmac_i32_16x16x32_iu4_w32(true, *p, true, (V(int, 2))0, (V(int, 8))0, 0, false)[0]'
}

test_operands_that_have_no_meaning_here_are_refused() {
    refused 'is not supported for this register' build gfx90a '*p = __builtin_amdgcn_s_getreg(4 | 3 << 11)'
    refused 'is not supported with this control' build gfx90a '*p = __builtin_amdgcn_mov_dpp(*p, 0x144, 15, 15, false)'
    refused "'__builtin_amdgcn_s_sendmsg_rtnl'" build gfx1100 '*p = __builtin_amdgcn_s_sendmsg_rtnl(0x80)'
    refused "for any barrier but the block's" build gfx1201 '__builtin_amdgcn_s_barrier_wait(1)'
}

test_assembly_is_refused_at_its_first_unknown_line() {
    refused "the assembly 'ds_read_b32 %0, %1' is" build gfx90a 'asm("s_nop 0\n ds_read_b32 %0, %1\n s_trap 2" : "=v"(*p) : "v"(0))'
    refused "the assembly 'v_mov_b32 v3, %0' is" build gfx90a 'asm volatile("v_mov_b32 v3, %0" : : "v"(0))'
    refused "mul:2' is" build gfx90a 'asm("v_add_f32 %0, %0, %0 mul:2" : "+v"(*f))'
    refused "clamp' is" build gfx90a 'asm("v_add_u32 %0, %0, %0 clamp" : "+v"(*p))'
    refused "'flat_load_dword %0, %1' is" build gfx90a 'asm("flat_load_dword %0, %1" : "=v"(*p) : "v"(*p))'
}

test_library_functions_are_refused_by_name() {
    refused "AMD's library function '__ockl_gws_init' is not supported" \
        build gfx1030 '} extern "C" __device__ void __ockl_gws_init(int, int); __global__ void l() { __ockl_gws_init(1, 0)'
    refused "'__ockl_ctz_u32' is declared with another type" \
        build gfx1030 '} extern "C" __device__ int __ockl_ctz_u32(long); __global__ void l() { __ockl_ctz_u32(1)'
}

test_nvidias_own_instructions() {
    build gfx1100 'p += __builtin_amdgcn_workitem_id_x(); V(int, 4) v;
        p[0] = __builtin_amdgcn_sudot4(true, p[0], false, p[1], p[2], false);
        p[32] = __builtin_amdgcn_perm(p[3], p[4], p[5] & 0x07070707);
        p[64] = __builtin_amdgcn_wave_reduce_add_u32(p[6], 0);
        p[96] = __builtin_amdgcn_mov_dpp(p[7], 0xb1, 15, 15, true);
        asm volatile("flat_load_dwordx4 %0, %1 glc" : "=v"(v) : "v"(f));
        asm volatile("flat_store_dwordx4 %0, %1 offset:16 glc" : : "v"(f), "v"(v))'
    local ptx
    ptx=$(rosehip inspect --ptx --block 256 a.co)
    for instruction in dp4a.s32.u32 prmt.b32 redux.sync.add 'ld.volatile.global.v[24]' 'st.volatile.global.v[24]'; do
        grep -q "$instruction" <<<"$ptx" || fail "there is no $instruction in: $ptx"
    done
    equal "$(grep -c shfl <<<"$ptx")" 1
}

test_x86s_own_instructions() {
    build gfx1030 'p += __builtin_amdgcn_workitem_id_x(); *p = __builtin_amdgcn_sdot4(p[0], p[256], p[512], false)'
    contains "$(ROSEHIP_CPU_ISA=x86-64-v3 rosehip inspect --asm --block 256 a.co)" vpmaddwd
    if grep -qwE 'avx512_vnni|avx_vnni' /proc/cpuinfo; then
        contains "$(rosehip inspect --asm --block 256 a.co)" vpdpbusd
    fi
}

run_cases "$@"
