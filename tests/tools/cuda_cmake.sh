#!/bin/bash
# The folder cuda/ as a toolkit: for CMake, and for programs that another compiler links.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

# build_project TREE LANGUAGES    The rest of the project comes from standard input. Only PATH says where the toolkit is.
build_project() {
    unset CUDACXX CUDAARCHS CUDA_PATH CUDAToolkit_ROOT LD_LIBRARY_PATH
    export PATH=$1/cuda/bin:$PATH ROSEHIP_DEVICE=cpu
    cp "$HERE"/cuda/{host.c,main.cpp,launch.cu,scale.cu} .
    printf 'cmake_minimum_required(VERSION 3.25)\nproject(sample %s)\n' "$2" | cat - /dev/fd/3 >CMakeLists.txt
    { cmake -B build . && cmake --build build; } >log 2>&1 || fail "$(cat log)"
} 3<&0

test_language() {
    build_project "$TREE" "CXX CUDA" <<'END'
add_library(kernels STATIC scale.cu launch.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
add_executable(sample main.cpp)
target_include_directories(sample PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(sample kernels)
END
    equal "$(build/sample)" 42
    rosehip trace -o timeline.json build/sample >/dev/null 2>&1
    contains "$(cat timeline.json)" '"cudaLaunchKernel"'
    lacks "$(cat timeline.json)" '"hip'
}

test_package_of_an_installed_tree() {
    cmake --install "$TREE" --prefix "$PWD/first" >/dev/null
    mv first moved
    [[ -z $(find moved -name 'libcuda.so.*') ]] || fail "the runtime would load itself as NVIDIA's driver"
    build_project "$(pwd -P)/moved" C <<'END'
find_package(CUDAToolkit 12 REQUIRED)
set(CMAKE_C_STANDARD 99)
add_executable(sample host.c)
target_link_libraries(sample CUDA::cudart_static CUDA::cuda_driver CUDA::nvrtc CUDA::nvToolsExt)
END
    equal "$(build/sample)" "12.8 sm_75"
    contains "$(ldd build/sample)" "$(pwd -P)/moved/cuda/lib64/../../lib/librosehip.so.1"
    contains "$(rosehip trace -o timeline.json build/sample 2>&1)" 'range: asking'
    for name in cuInit cudaGetDeviceProperties cudaErrorInvalidDevice; do
        contains "$(cat timeline.json)" "\"$name\""
    done
}

# The project of docs/ci.md, with the faulty kernel of the README.
test_a_race_fails_the_checked_run() {
    cat >reverse.cu <<'END'
__global__ void reverse(int *data)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    data[threadIdx.x] = tile[63 - threadIdx.x];
}

int main()
{
    int *data;
    if (cudaMalloc(&data, 64 * sizeof *data))
        return 1;
    reverse<<<1, 64>>>(data);
    return cudaFree(data);
}
END
    CUDAFLAGS=-lineinfo build_project "$TREE" "CXX CUDA" <<'END'
add_executable(reverse reverse.cu)
enable_testing()
add_test(NAME reverse COMMAND reverse)
END
    ctest --test-dir build
    ROSEHIP_CHECK=all ctest --test-dir build --output-on-failure >log 2>&1 && fail "the checked run passed"
    contains "$(<log)" "race: reverse.cu:4"
}

test_checker_names_the_programs_line() {
    printf 'int main()\n{\n    int *lost;\n    return cudaMalloc(&lost, 8);\n}\n' >lost.cpp
    "$TREE/cuda/bin/nvcc" -g -include cuda_runtime.h lost.cpp -lcudart
    contains "$(ROSEHIP_DEVICE=cpu rosehip check ./a.out 2>&1 || true)" 'leak: lost.cpp:4'
}

# A library of NVIDIA's in the same process must reach NVIDIA's driver.
test_no_symbol_is_the_drivers() {
    local names
    names=$(nm -D --defined-only "$TREE/lib/librosehip.so.1" | grep ' cu[A-Z]')
    contains "$names" cuInit_rosehip
    equal "$(sed '/_rosehip$/d' <<<"$names")" ""
}

run_cases "$@"
