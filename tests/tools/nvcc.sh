#!/bin/bash
# The driver under the name nvcc, with the options that Makefiles give it.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

export ROSEHIP_DEVICE=cpu

nvcc() {
    "$TREE/cuda/bin/nvcc" "$@"
}

# pass device|host|link OPTION...    The command that nvcc would run for that step of building a.cu.
pass() {
    local mark=-lrosehip
    [[ $1 == link ]] || mark=--cuda-$1-only
    touch a.cu
    nvcc --dryrun "${@:2}" a.cu 2>&1 | grep -F -e "$mark" | tr -d "\"'"
}

test_it_is_not_on_the_trees_own_path() {
    [[ ! -e $TREE/bin/nvcc ]]
    contains "$(nvcc --version)" "Rosehip"
    contains "$(nvcc -V)" "release 12.8, V12.8.0"
    contains "$(nvcc --list-gpu-arch)" $'compute_75\ncompute_80'
    contains "$(nvcc --help)" "usage: nvcc"
    refused "nvcc: error: there is no input file" nvcc -O3
}

test_every_way_to_name_an_architecture() {
    local options words
    for options in "-arch=sm_61" "-arch sm_61" "--gpu-architecture=compute_61 -code=sm_70" \
        "-gencode arch=compute_50,code=sm_50 -gencode=arch=compute_61,code=\"sm_61,compute_61\"" \
        "--generate-code=arch=compute_90a,code=[sm_90a] --generate-code arch=compute_61,code=[compute_61,sm_61]" \
        "-arch=sm_61 -arch=sm_70 --highest-arch=sm_62"; do
        read -ra words <<<"$options"
        contains "$(pass device "${words[@]}")" "-D__CUDA_ARCH__=610 "
    done
    contains "$(pass device -gencode=arch=compute_{50,89,86,80})" "-D__CUDA_ARCH__=860 "
    contains "$(pass device -gencode=arch=compute_{120,90})" "-D__CUDA_ARCH__=900 "
    contains "$(pass device -gencode=arch=compute_{80,90,120} --highest-arch sm_100)" "-D__CUDA_ARCH__=900 "
    contains "$(pass device)" "-D__CUDA_ARCH__=750 "
    contains "$(pass device -arch=native)" "-D__CUDA_ARCH__=750 "
    contains "$(NVCC_APPEND_FLAGS=-arch=sm_86 pass device)" "-D__CUDA_ARCH__=860 "
    contains "$(ROSEHIP_CHIP=gfx90a pass device)" "--offload-arch=gfx1030"
    lacks "$(pass host)" "-D__CUDA_ARCH__"
    refused "unsupported GPU architecture 'gfx942'" nvcc -arch=gfx942 a.cu
}

test_each_option_reaches_its_step() {
    printf -- '-DFROM_FILE\r\n"-Ia b"\r\n' >options
    local options=(-O2 -lineinfo --use_fast_math -fmad=false "-Xcompiler=-fPIC,-ffast-math" -Xcompiler '-Wall -Werror -DBOTH'
        "-DA=1,B=x\,y" -I inc -isystem=sys -include pre.h --std c++14 -Xptxas -v -maxrregcount=32 --extended-lambda
        -ccbin g++ -Werror all-warnings -t4 -m64 "-Xlinker=-z,now" -L lib "-lm,dl" --options-file options -ftz=true)
    local device host link part
    device=$(pass device "${options[@]}") host=$(pass host "${options[@]}") link=$(pass link "${options[@]}")
    for part in -DBOTH "-DA=1 -DB=x,y -Iinc -isystem sys -include pre.h -std=c++14" "-DFROM_FILE -Ia b"; do
        contains "$device" "$part"
        contains "$host" "$part"
    done
    for part in -gline-tables-only -fapprox-func -ffp-contract=off -O3; do
        contains "$device" "$part"
        lacks "$host" "$part"
    done
    contains "$device" -fgpu-flush-denormals-to-zero
    for part in -O2 -ffast-math; do
        contains "$host" "$part"
        lacks "$device" "$part"
    done
    contains "$link" "-Xlinker -z -Xlinker now -Llib -lm -ldl"
    lacks "$device$host$link" -Werror
    lacks "$device$host$link" maxrregcount
    refused "'maybe' is no value of the option -rdc" nvcc -rdc=maybe a.cu
    refused "the argument to '-gencode' is missing" nvcc a.cu -gencode
    refused "cannot read the file of options 'absent'" nvcc -optf absent a.cu
}

test_the_hosts_integers_wrap_as_a_kernels_do() {
    echo 'int main(int argc, char **) { int big = 2147483646 + argc; return big + 1 > big; }' >a.cu
    nvcc -O2 a.cu --run
}

test_separate_compilation_and_another_linker() {
    echo '__device__ int twice(int x) { return 2 * x; }' >twice.cu
    cat >kernel.cu <<'END'
extern __device__ int twice(int);
__global__ void k(int *p) { *p = twice(21); }
extern "C" void launch(int *p) { k<<<1, 1>>>(p); }
END
    cat >main.c <<'END'
#include <cuda_runtime.h>
#include <stdio.h>
void launch(int *p);
int main(int argc, char **argv)
{
    int *p;
    if (cudaMallocManaged((void **)&p, sizeof *p, cudaMemAttachGlobal))
        return 1;
    launch(p);
    return cudaDeviceSynchronize() || printf("%d%s\n", *p, argc > 1 ? argv[1] : "") < 0;
}
END
    mkdir out
    nvcc -dc -odir out -MMD -MF kernel.d kernel.cu
    nvcc -rdc=true -c twice.cu
    contains "$(<kernel.d)" "kernel.cu"
    nvcc -lib twice.o -o libtwice.a
    nvcc -dlink out/kernel.o -L. -ltwice -o linked.o
    "${CC:-cc}" -I"$TREE/cuda/include" main.c out/kernel.o linked.o libtwice.a -L"$TREE/cuda/lib64" -lcudart -lstdc++ -lm
    equal "$(LD_LIBRARY_PATH=$TREE/lib ./a.out)" 42
    equal "$(nvcc main.c out/kernel.o twice.o linked.o --run --run-args '!')" '42!'
    contains "$(rosehip inspect linked.o)" "for sm_75"
}

test_variables_of_a_file_that_the_host_names_late() {
    cat >part.cu <<'END'
#include <hip/hip_runtime.h>
static __constant__ int table[2];
static __device__ int step = 100;
static __managed__ int sum;
namespace
{
__device__ int factor;
}
static __global__ void add() { sum = table[1] * factor + step++; }
int NAME(int x)
{
    int values[] = {0, x};
    if (hipMemcpyToSymbol(table, values, sizeof values) || hipMemcpyToSymbol(factor, &x, sizeof x))
        return -1;
    add<<<1, 1>>>();
    return hipMemcpyFromSymbol(&x, step, sizeof x) ? -1 : sum + 1000 * x;
}
END
    printf '#include <cstdio>\nint a(int), b(int);\nint main() { printf("%%d %%d", a(2), b(3)); }' >main.cpp
    nvcc -dc -DNAME=a part.cu -o a.o
    hipcc -fgpu-rdc -DNAME=b -x hip -c part.cu -o b.o
    equal "$(nvcc main.cpp a.o b.o --run)" "101104 101109"
}

test_hip_and_cuda_in_one_program() {
    cat >part.cu <<'END'
extern "C" __device__ int from_hip(int);
__global__ void k(int *p) { *p = from_hip(6); }
extern "C" int run(void *stream, int *p)
{
    cudaDeviceProp properties;
    k<<<1, 1, 0, (cudaStream_t)stream>>>(p);
    return cudaGetDeviceProperties(&properties, 0) ? -1 : 10 * properties.major + properties.minor;
}
END
    cat >main.hip <<'END'
#include <hip/hip_runtime.h>
extern "C" __device__ int from_hip(int x) { return 7 * x; }
extern "C" int run(void *stream, int *p);
int main()
{
    hipStream_t stream;
    hipDeviceProp_t properties;
    int *p, architecture;
    if (hipStreamCreate(&stream) || hipMallocManaged(&p, sizeof *p) || (architecture = run(stream, p)) < 0 ||
        hipStreamSynchronize(stream) || hipGetDeviceProperties(&properties, 0))
        return 1;
    printf("%d %d %s\n", *p, architecture, properties.gcnArchName);
}
END
    nvcc -arch=sm_86 -dc part.cu
    hipcc --offload-arch=gfx1100 -fgpu-rdc main.hip part.o
    equal "$(./a.out)" "42 86 gfx1100"
}

test_the_checker_and_shipping() {
    cat >a.cu <<'END'
__global__ void k(int *p) { p[threadIdx.x] = 1; }
int main()
{
    int *p;
    cudaMalloc(&p, 31 * sizeof *p);
    k<<<1, 32>>>(p);
    return cudaDeviceSynchronize() || cudaFree(p);
}
END
    nvcc -lineinfo --aot=native --aot-blocks=none a.cu
    ROSEHIP_JIT=0 ./a.out
    local report
    report=$(rosehip check -- ./a.out 2>&1) && fail "the checker found nothing"
    contains "$report" "out-of-bounds: a.cu:1"
}

run_cases "$@"
