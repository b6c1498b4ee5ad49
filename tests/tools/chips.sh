#!/bin/bash
# A program is compiled as one of AMD's chips, and the device answers as that chip.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

light() {
    hipcc -nogpuinc -include "$HERE/light.h" "$@"
}

# part NAME FLAG...    Compiles NAME.o, whose NAME() gives the chip that its kernel saw, or a negated error.
part() {
    light -DNAME="$1" -fPIC -c "${@:2}" "$HERE/chips/part.hip" -o "$1.o"
}

# Links a program that prints the device's answers, and then what its parts `first` and `second` give.
report() {
    light "$HERE/chips/report.c" -ldl "$@"
}

test_the_device_answers_as_the_chip() {
    local chip expected
    while read -r chip expected; do
        part first "--offload-arch=$chip"
        report first.o
        equal "$(./a.out)" "$expected"
    done <<'CHIPS'
native gfx1030 10.3 32 1030:32
gfx906 gfx906 9.0 64 906:64
gfx90a:sramecc+:xnack- gfx90a 9.0 64 90a:64
gfx942 gfx942 9.4 64 942:64
gfx950 gfx950 9.5 64 950:64
gfx1100 gfx1100 11.0 32 1100:32
gfx11-generic gfx1100 11.0 32 1100:32
gfx1201 gfx1201 12.0 32 1201:32
CHIPS
    part first --offload-arch=gfx1100 -mwavefrontsize64
    report first.o
    equal "$(./a.out)" "gfx1100 11.0 64 1100:64"
}

test_every_way_to_name_a_chip() {
    local flags
    for flags in "--offload-arch gfx942" --amdgpu-target=gfx942 --cuda-gpu-arch=gfx942 \
        "--offload-arch=gfx1100,gfx942 --no-offload-arch=gfx1100" "--offload-arch=gfx942 -fgpu-rdc"; do
        # shellcheck disable=SC2086 # several words
        part first $flags
        report first.o
        equal "$(./a.out)" "gfx942 9.4 64 942:64"
    done
    ROSEHIP_CHIP=gfx90a part first
    report first.o
    equal "$(./a.out)" "gfx90a 9.0 64 90a:64"
    equal "$(rocm_agent_enumerator -t GPU) $(ROSEHIP_CHIP=gfx90a rocm_agent_enumerator -t GPU)" "gfx1030 gfx90a"
}

test_several_flags_in_one_argument() {
    part first "--offload-arch=gfx942:xnack- --offload-arch=gfx90a --offload-arch=gfx1100"
    report first.o
    equal "$(./a.out)" "gfx1100 11.0 32 1100:32"
    equal "$(ROSEHIP_CHIP=gfx90a ./a.out), $(ROSEHIP_CHIP=gfx942 ./a.out)" "gfx90a 9.0 64 90a:64, gfx942 9.4 64 942:64"
    refused "is none of the chips" part first "--offload-arch=gfx942 gfx1100"
}

test_a_chip_without_texture_units_has_textures() {
    cat >a.hip <<'HIP'
#include <hip/hip_runtime.h>
__global__ void fetch(hipTextureObject_t texture) {
#if !defined(__HIP_NO_IMAGE_SUPPORT) && !defined(__HIP_NO_IMAGE_SUPPORT__)
    printf("%d", tex1Dfetch<int>(texture, 2));
#endif
}
int main() {
    int *texels, has_images = 0;
    if (hipDeviceGetAttribute(&has_images, hipDeviceAttributeImageSupport, 0) || !has_images) return 1;
    if (hipMalloc(&texels, 16) || hipMemsetD32(texels, 41, 4)) return 1;
    hipResourceDesc resource = {hipResourceTypeLinear};
    resource.res.linear = {texels, hipCreateChannelDesc<int>(), 16};
    hipTextureDesc sampling = {};
    hipTextureObject_t texture;
    if (hipCreateTextureObject(&texture, &resource, &sampling, nullptr)) return 1;
    fetch<<<1, 1>>>(texture);
    return hipDeviceSynchronize();
}
HIP
    hipcc --offload-arch=gfx942 a.hip
    equal "$(./a.out)" 41
}

test_unknown_chips_are_named() {
    refused "'gfx700' is none of the chips" part first --offload-arch=gfx700
    contains "$(part first --offload-arch=gfx700,gfx942 2>&1)" "'gfx700' is none of the chips"
    report first.o
    equal "$(./a.out)" "gfx942 9.4 64 942:64"
    ROSEHIP_CHIP=mi300 refused "ROSEHIP_CHIP names none of the chips" ./a.out
    ROSEHIP_CHIP=mi300 refused "ROSEHIP_CHIP names none of the chips" part first
}

test_several_chips_and_the_users_choice() {
    local rdc
    for rdc in -fno-gpu-rdc -fgpu-rdc; do
        part first "$rdc" --offload-arch=gfx942 --offload-arch=gfx90a,gfx1100
        part second "$rdc" --offload-arch=gfx1030,gfx942,gfx90a
        report first.o second.o
        equal "$(./a.out)" "gfx90a 9.0 64 90a:64 90a:64"
        equal "$(ROSEHIP_CHIP=gfx942 ./a.out)" "gfx942 9.4 64 942:64 942:64"
    done
    part first --offload-arch=gfx942,gfx1100
    report first.o
    equal "$(./a.out)" "gfx1100 11.0 32 1100:32"
    equal "$(ROSEHIP_WARP_SIZE=64 ROSEHIP_DEVICE=cpu ./a.out)" "gfx942 9.4 64 942:64"
    equal "$(rosehip inspect a.out | grep -c '^code object')" 2
    contains "$(ROSEHIP_CHIP=gfx942 rosehip inspect a.out | grep '^code object 1')" "for gfx942 with warps of 64"
    contains "$(ROSEHIP_CHIP=gfx90a ./a.out 2>&1)" "as ROSEHIP_CHIP says. Compile it with --offload-arch=gfx90a"
}

test_flags_for_one_chip() {
    part first --offload-arch=gfx942,gfx1100 -Xarch_gfx942 -DEXTRA=1
    report first.o
    equal "$(./a.out) $(ROSEHIP_CHIP=gfx942 ./a.out)" "gfx1100 11.0 32 1100:32 gfx942 9.4 64 942:65"
}

test_modules_that_share_no_chip() {
    part first --offload-arch=gfx1100
    part second --offload-arch=gfx90a
    report first.o second.o
    equal "$(./a.out 2>said)" "gfx1100 11.0 32 1100:32 hipErrorNoBinaryForGpu"
    contains "$(<said)" "compiled for gfx90a with 64-lane warps, but the device is gfx1100"
    contains "$(<said)" "--offload-arch=gfx1100, or set ROSEHIP_CHIP=gfx90a"
    part first -fgpu-rdc --offload-arch=gfx1100
    part second -fgpu-rdc --offload-arch=gfx90a
    refused "give them all the same --offload-arch" report first.o second.o
}

test_a_file_without_kernels_has_no_say() {
    echo 'int helper() { return 1; }' >helper.cpp
    for rdc in -fno-gpu-rdc -fgpu-rdc; do
        light "$rdc" -c helper.cpp
        part first "$rdc" --offload-arch=gfx942
        report helper.o first.o
        equal "$(./a.out)" "gfx942 9.4 64 942:64"
    done
}

test_a_library_that_is_loaded_late() {
    part first --offload-arch=gfx942
    hipcc -shared first.o -o libfirst.so
    report
    equal "$(./a.out before ./libfirst.so)" "gfx942 9.4 64 942:64"
    contains "$(./a.out after ./libfirst.so 2>&1)" "or set ROSEHIP_CHIP=gfx942"
    equal "$(ROSEHIP_CHIP=gfx942 ./a.out after ./libfirst.so)" "gfx942 9.4 64 942:64"
}

test_code_of_format_1_saw_no_chip() {
    [[ $(uname -m) == x86_64 ]] || skip "the stored object is for x86-64"
    report "$HERE/stored/format1.o"
    equal "$(./a.out | cut -d' ' -f1,3)" "gfx000 32"
    part first --offload-arch=gfx90a,gfx1100
    report "$HERE/stored/format1.o" first.o
    equal "$(./a.out)" "gfx1100 11.0 32 1100:32"
}

test_hiprtc_compiles_as_the_devices_chip() {
    light "$HERE/chips/compile.c" -o compile
    equal "$(./compile) $(./compile --offload-arch=gfx942) $(./compile --gpu-architecture=gfx1100)" \
        "1030:32 942:64 1100:32"
    equal "$(ROSEHIP_CHIP=gfx942 ./compile)" 942:64
    part first --offload-arch=gfx942
    light "$HERE/chips/compile.c" first.o -o compile
    equal "$(./compile) $(./compile --offload-arch=gfx1100,gfx942)" "942:64 942:64"
    refused "compiled for gfx1100 with 32-lane warps, but the device is gfx942" ./compile --offload-arch=gfx1100
}

test_the_warp_size_by_variable() {
    export ROSEHIP_DEVICE=cpu
    part first
    report first.o
    equal "$(ROSEHIP_WARP_SIZE=64 ./a.out)" "gfx1030 10.3 64 1030:64"
    part first --offload-arch=gfx90a
    report first.o
    contains "$(ROSEHIP_WARP_SIZE=32 ./a.out 2>&1)" "ROSEHIP_WARP_SIZE asks for 32: unset it"
}

test_older_code_has_a_constant_warp_size_and_a_number_for_the_chip() {
    cat >a.hip <<'HIP'
#include <hip/hip_runtime.h>
template <int N> struct Lanes { static constexpr int count = N; };
__global__ void k() { __shared__ char seats[warpSize]; printf("%d %d ", (int)sizeof seats, Lanes<warpSize>::count); }
int main() {
    hipDeviceProp_t is;
    k<<<1, 1>>>();
    return hipDeviceSynchronize() || hipGetDeviceProperties(&is, 0) || !printf("%d", is.gcnArch);
}
HIP
    equal "$(hipcc -MD --offload-arch=gfx1030,gfx90a a.hip 2>&1)" ""
    equal "$(./a.out), $(ROSEHIP_CHIP=gfx90a ./a.out)" "32 32 1030, 64 64 910"
    light "$HERE/chips/compile.c" -o compile
    equal "$(./compile --offload-arch=gfx942 '-DLANES=sizeof(char[warpSize])' -Werror=vla)" 942:64
    printf '#include <hip/hip_runtime.h>\n__global__ void k() { const int n = warpSize; printf("%%d", n); }\n' >b.hip
    echo 'int main() { k<<<1, 1>>>(); return hipDeviceSynchronize(); }' >>b.hip
    hipcc b.hip
    equal "$(ROSEHIP_DEVICE=cpu ROSEHIP_WARP_SIZE=64 ./a.out)" 64
}

test_code_that_assumes_64_lanes_is_told() {
    cat >a.hip <<'HIP'
#include <hip/hip_runtime.h>
#define KERNEL(...) [] __device__(int v, int n) { __VA_ARGS__; return v; }
template <class F> __global__ void k(F f, int *out, int n) { out[threadIdx.x] = f(out[threadIdx.x], n); }
int main(int, char **argv) {
    int *out, which = atoi(argv[1]);
    if (hipMalloc(&out, 256) || hipMemset(out, 0, 256)) return 1;
    auto run = [&](auto f) { if (!which--) k<<<1, 64>>>(f, out, 32); };
    run(KERNEL(v += __shfl_xor(v, 32)));
    run(KERNEL(v += __shfl(v, 63, 64)));
    run(KERNEL(for (int d = 32; d; d /= 2) v += __shfl_down(v, d, 64)));
    run(KERNEL(for (long d = 1; d < 64; d *= 2) { int up = __shfl_up(v, d); if (__lane_id() >= d) v += up; }));
    run(KERNEL(int k = 0; do v += __shfl_xor(v, 1 << k); while (++k < 6)));
    run(KERNEL(for (int d = warpSize / 2; d; d /= 2) v += __shfl_down(v, d)));
    run(KERNEL(for (int d = 1; d < 32; d *= 2) v += __shfl_xor(v, d, 64) + __shfl(v, 63)));
    run(KERNEL(for (int d = 1; d < 64; d *= 2) if (d < n) v += __shfl_xor(v, d)));
    run(KERNEL(for (int d = 1; d < 64; d *= 2) { if (d >= n) break; v += __shfl_xor(v, d); }));
    run(KERNEL(if (warpSize == 64) v += __shfl_xor(v, 32)));
    return hipDeviceSynchronize();
}
HIP
    hipcc --offload-arch=gfx1030,gfx90a a.hip
    for which in 0 1 2 3 4 4; do # the last from the cache
        contains "$(./a.out "$which" 2>&1)" "as if warps had 64, but they have 32"
        equal "$(ROSEHIP_CHIP=gfx90a ./a.out "$which" 2>&1)" ""
    done
    for which in 5 6 7 8 9; do
        equal "$(./a.out "$which" 2>&1)" ""
    done
}

test_a_kernel_that_cannot_tell_pays_nothing_for_64_lanes_on_nvidia() {
    cat >a.hip <<'HIP'
#include <hip/hip_runtime.h>
__global__ void scale(float *__restrict__ y, const float *__restrict__ x, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] += 2 * x[i];
}
__global__ void sum(float *x, int n) {
    if ((int)threadIdx.x >= n) return;
    float v = x[threadIdx.x];
    for (int d = WIDTH / 2; d; d /= 2) v += __shfl_xor(v, d, WIDTH) + __shfl_down(v, d, WIDTH);
    x[threadIdx.x] = v;
}
HIP
    hipcc --genco --offload-arch=gfx1030 -DWIDTH=32 a.hip -o narrow.co
    hipcc --genco --offload-arch=gfx90a -DWIDTH=32 a.hip -o wide.co
    hipcc --genco --offload-arch=gfx90a -DWIDTH=64 a.hip -o crossing.co
    steps() {
        rosehip inspect --ptx --block 256 "$1" | grep -oE '(shfl|vote|bar|membar|ld|st)\.[a-z]+' | sort | uniq -c
    }
    equal "$(steps wide.co)" "$(steps narrow.co)"
    contains "$(steps crossing.co)" st.volatile
}

test_cmakes_ways_to_name_a_chip() {
    echo "#include \"$HERE/chips/part.hip\"" >part.hip
    cp part.hip part.cpp
    cat >CMakeLists.txt <<EOT
cmake_minimum_required(VERSION 3.21)
project(chips LANGUAGES C CXX \${MORE})
find_package(hip REQUIRED)
add_library(part STATIC \${SOURCE})
target_compile_options(part PRIVATE -nogpuinc "SHELL:-include $HERE/light.h" -DNAME=first)
target_link_libraries(part PRIVATE \${LIBRARY})
EOT
    local choice count=0
    for choice in "-DSOURCE=part.cpp -DLIBRARY=hip::device -DGPU_TARGETS=gfx942:xnack-;gfx950" \
        "-DSOURCE=part.cpp -DLIBRARY=hip::device -DAMDGPU_TARGETS=gfx942" \
        "-DSOURCE=part.hip -DMORE=HIP -DCMAKE_HIP_ARCHITECTURES=gfx942"; do
        # shellcheck disable=SC2086 # several words
        cmake -S . -B "build$((++count))" -DCMAKE_PREFIX_PATH="$TREE" -DCMAKE_CXX_COMPILER=hipcc $choice >log
        cmake --build "build$count" >log
        report -Wl,--whole-archive "build$count/libpart.a" -Wl,--no-whole-archive
        equal "$(./a.out)" "gfx942 9.4 64 942:64"
    done
}

run_cases "$@"
