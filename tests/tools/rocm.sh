#!/bin/bash
# What builds and bindings expect of a ROCm tree, and ways to build that ROCm's hipcc allows.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

light() {
    hipcc -nogpuinc -include "$HERE/light.h" "$@"
}

test_every_name_is_one_library() {
    cat >a.c <<'C'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <stdlib.h>
int main(int count, char **names) {
    for (int i = 1; i < count; i++) {
        void *library = dlopen(names[i], RTLD_NOW);
        if (!library || dlsym(library, "hipInit") != dlsym(RTLD_DEFAULT, "hipInit"))
            return i;
    }
    return hipInit(0) || system("grep -q libamdhip64.so.7 /proc/$PPID/maps");
}
C
    hipcc a.c -lamdhip64 -lhiprtc -lroctx64
    ./a.out lib{amdhip64,hiprtc}.so{,.7} libroctx64.so{,.4} librocprofiler-sdk-roctx.so{,.1} librosehip.so{,.1}
    equal "$(readelf -d a.out | grep -o '\[lib[a-z]*\(hip\|roc\).*')" '[librosehip.so.1]'
}

test_programs_that_name_the_chip() {
    export ROSEHIP_DEVICE=cpu
    equal "$(rocminfo | awk '/^ *Name: +(gfx|amdgcn)|Wavefront Size/ { print $NF }' | xargs)" \
        'gfx1030 32(0x20) amdgcn-amd-amdhsa--gfx1030'
    equal "$(rocminfo | sed -n 's/^ *Device Type: *//p' | xargs)" 'CPU GPU'
    export ROSEHIP_CHIP=gfx90a
    equal "$(rocminfo | awk '/^  Name: +gfx|Wavefront Size/ { print $NF }' | xargs)" 'gfx90a 64(0x40)'
    equal "$(amdgpu-arch) $("$TREE/llvm/bin/amdgpu-arch") $("$TREE/lib/llvm/bin/offload-arch")" 'gfx90a gfx90a gfx90a'
    HIP_VISIBLE_DEVICES=-1 refused 'rosehip info' rocminfo
}

test_versions_agree() {
    local version
    version=$(printf '#include <rocm-core/rocm_version.h>\nROCM_VERSION_MAJOR.ROCM_VERSION_MINOR.ROCM_VERSION_PATCH ROCM_BUILD_INFO' |
        gcc -I"$TREE/include" -E -P - | tr -d ' \n')
    equal "$version" "$(<"$TREE/.info/version")\"$(<"$TREE/.info/version")-rosehip\""
    equal "$(hipconfig --version | cut -d. -f1,2)" "$(cut -d. -f1,2 "$TREE/.info/version")"
}

test_bfloat16_on_the_host_with_any_linker() {
    cat >a.hip <<'HIP'
template <class T> void show(T x) { volatile T copy = x; printf("%x ", __builtin_bit_cast(unsigned short, (__bf16)copy)); }
template <class T> void ties(T tiny) { for (T tie : (T[]){0x1.01p0, -0x1.03p0}) { show(tie - tiny); show(tie); show(tie + tiny); } }
int main() {
    ties(0x1p-23f), ties(0x1p-50), ties(0x1p-60L);
    show(1e300), show(-1e-300), show(0x1.0000001p-134), show(-__builtin_inff()), show(__builtin_nan(""));
}
HIP
    light -c a.hip
    g++ a.o -L"$TREE/lib" -lamdhip64 -Wl,-rpath,"$TREE/lib" -o by-gcc
    hipcc a.o
    local ties='3f80 3f80 3f81 bf82 bf82 bf81'
    equal "$(./by-gcc)" "$ties $ties $ties 7f80 8000 1 ff80 7fc0 "
    equal "$(./a.out)" "$(./by-gcc)"
}

test_main_in_an_archive() {
    echo '__global__ void k(int *p) { *p = 3; } int main() { printf("%d", run(k)); }' >a.hip
    local flag
    for flag in -fno-gpu-rdc -fgpu-rdc; do
        light "$flag" -c a.hip
        ar rcs libmain.a a.o
        hipcc "$flag" -L. -lmain
        equal "$(./a.out)" 3
        rm a.out
    done
}

test_endings_in_upper_case() {
    local ending
    for ending in HIP CU Cu CPP C; do
        echo "__HIP__ $ending" >"a.$ending"
        contains "$(hipcc -nogpuinc -E -P "a.$ending")" "1 $ending"
    done
}

test_cmake_finds_the_rest_after_the_package() {
    cat >CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.25)
project(user NONE)
find_package(HIP REQUIRED CONFIG PATHS ${TREE})
find_library(library libroctx64.so REQUIRED)
find_path(folder hip/hiprtc.h REQUIRED)
file(WRITE found "${library} ${folder} ${ROCM_PATH}")
CMAKE
    CMAKE_PREFIX_PATH='' PATH=${PATH#*:} cmake -B build -DTREE="$TREE" >log 2>&1 || fail "$(<log)"
    equal "$(<found)" "$TREE/lib/libroctx64.so $TREE/include $TREE"
}

test_cmake_precompiled_headers_and_roctx() {
    cat >CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.25)
project(user CXX)
find_package(hip REQUIRED)
find_package(rocprofiler-sdk-roctx REQUIRED)
add_executable(program kernel.cpp)
add_library(host STATIC host.cpp)
target_link_libraries(host hip::host rocprofiler-sdk-roctx::rocprofiler-sdk-roctx)
target_link_libraries(program hip::device host)
target_precompile_headers(program PRIVATE ${LIGHT} value.h)
target_precompile_headers(host PRIVATE <rocprofiler-sdk-roctx/roctx.h>)
target_compile_options(program PRIVATE -nogpuinc)
CMAKE
    echo '__global__ void k(int *p) { *p = VALUE; } int pop(); int main() { printf("%d", run(k) + pop()); }' >kernel.cpp
    echo 'int pop() { return roctxRangePop(); }' >host.cpp
    local compiler value
    for compiler in hipcc amdclang++; do
        cmake -B "$compiler" -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_PREFIX_PATH="$TREE" -DLIGHT="$HERE/light.h" >log 2>&1 ||
            fail "$(<log)"
        for value in 5 8; do
            echo "#define VALUE $value" >value.h
            cmake --build "$compiler" >log 2>&1 || fail "$(<log)"
            equal "$("$compiler/program")" $((value - 1))
        done
    done
}

# The package brings an older ROCm's headers, library and CMake files with it, none of which may be taken.
test_the_distributions_rocprim() {
    [[ -f /usr/include/rocprim/rocprim.hpp ]] || skip "librocprim-dev is not installed"
    CXX=hipcc cmake -S "$HERE/rocprim" -B build -DGPU_TARGETS='gfx1030;gfx90a' >log 2>&1 || fail "$(<log)"
    cmake --build build >log 2>&1 || fail "$(<log)"
    equal "$(build/program) $(ROSEHIP_CHIP=gfx90a build/program)" "32 64"
}

run_cases "$@"
