#!/bin/bash
# Code that is compiled ahead of time, and the packages that run it with no compiler.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

export ROSEHIP_DEVICE=cpu
if [[ $(uname -m) == x86_64 ]]; then
    OWN=x86-64-v2 OTHER=armv8-a
else
    OWN=armv8-a OTHER=x86-64-v2
fi

# Compiles quickly, and ships only the general variant.
light() {
    hipcc -nogpuinc -include "$HERE/light.h" --aot-blocks=none "$@"
}

write_program() {
    echo '__global__ void k(int *p) { *p = 42; } int main() { printf("%d", run(k)); }' >a.hip
}

alone() {
    ROSEHIP_JIT=0 ROSEHIP_CACHE_DIR='' "$@" 2>&1
}

# unpack NAME FOLDER
unpack() {
    [[ -d packages ]] || "$HERE/../../scripts/package" "$TREE" "$PWD/packages" >/dev/null
    mkdir -p "$2"
    tar -xf packages/"$1"-[0-9]*.tar.gz --strip-components=1 -C "$2"
}

build_shipped_program() {
    hipcc --aot="$1" --aot-blocks=16x16 -DWITH_MATHS -DTEST_BINARY_DIR='"."' -I"$HERE/../support" "$HERE/shipped.hip" \
        -o root/app/program
    hipcc --aot="$1" --aot-blocks=none --genco "$HERE/shipping/module.hip" -o root/app/module.co
}

# The root holds the program, the runtime's tarball and the C and C++ libraries. It has no /proc, /tmp or home.
test_where_there_is_no_llvm() {
    local enter=(chroot root) library
    chroot / true 2>/dev/null || enter=(unshare -r chroot root)
    "${enter[@]/#root//}" true 2>/dev/null || skip "chroot is not allowed"
    unpack rosehip-runtime root/app
    build_shipped_program "$OWN"
    mv root/app/module.co root
    for library in $(ldd root/app/program | grep -o '/[^ ]*' | grep -v rosehip); do
        cp -L --parents "$library" root
    done
    chmod -R a-w root
    # Without /proc the loader cannot tell the program's folder, and a case cannot run another.
    LD_LIBRARY_PATH=/app "${enter[@]}" /app/program any_launch_finds_a_variant graphs_run modules_load maths_is_found \
        queries_answer_and_a_cooperative_launch_fills_the_device run_talk >log 2>&1 || fail "$(<log)"
    chmod -R u+w root
    contains "$(<log)" "shipped 2"
    lacks "$(<log)" rosehip:
}

test_the_runtime_beside_a_program() {
    write_program
    unpack rosehip-runtime app
    echo '__global__ void g(int *p) { *p = int(tgammaf(float(*p & 1) * 0.0f + 4) + 0.5f); }' >g.hip
    echo 'int main() { printf("%d", run(g)); }' >>g.hip
    hipcc -include hip/hip_runtime.h -include "$HERE/light.h" --aot="$OWN" --aot-blocks=none g.hip -o app/program
    light a.hip -Wl,-rpath,"$PWD/app" -o app/plain
    # The folder above is not the program's, so a compiler there must not be run.
    mkdir -p lib/rosehip
    ln -s "$TREE/lib/rosehip/rosehip-compiler" lib/rosehip
    local bare=(env PATH=/nowhere ROSEHIP_CACHE_DIR=) loaded
    equal "$("${bare[@]}" app/program 2>&1)" 6
    loaded=$("${bare[@]}" LD_DEBUG=files app/program 2>&1 | grep 'calling init')
    contains "$loaded" app/librosehip.so.1
    contains "$loaded" app/libsleef.so.3
    lacks "$loaded" LLVM
    contains "$("${bare[@]}" app/plain 2>&1)" "no compiler here, and it was not compiled ahead of time. Add --aot="
    contains "$("${bare[@]}" ROSEHIP_CHECK=all app/program 2>&1)" "ROSEHIP_CHECK or ROSEHIP_SHUFFLE needs one"

    # With the same Rosehip on PATH it has a compiler, but not with another.
    equal "$(app/plain)" 42
    contains "$(ROSEHIP_CACHE_DIR='' ROSEHIP_LOG=jit rosehip check app/program 2>&1)" "compiled in"
    mkdir -p other/bin other/lib
    cp "$TREE/bin/rosehip" other/bin
    cp app/libsleef.so.3 other/lib/librosehip.so.1
    ln -s "$TREE/lib/rosehip" other/lib
    contains "$(PATH=$PWD/other/bin app/plain 2>&1)" "no compiler here"
}

test_the_packages_are_small() {
    unpack rosehip-runtime app
    (($(du -sb app | cut -f1) <= 5000000)) || grep -q 'CMAKE_BUILD_TYPE.*Deb' "$TREE/CMakeCache.txt" ||
        fail "the runtime takes $(du -sb app)"
    [[ -n $(compgen -G 'packages/*.deb') ]] || skip "this build makes no .deb"
    local deb=(packages/rosehip-runtime_*.deb)
    (($(dpkg-deb -f "${deb[0]}" Installed-Size) < 4800)) || fail "the .deb is too large"
    equal "$(dpkg-deb -f "${deb[0]}" Depends | sed 's/ ([^)]*)//')" "libc6, libsleef3"
    contains "$(dpkg-deb -f packages/rosehip_*.deb Provides)" rosehip-runtime
    dpkg-deb -x "${deb[0]}" root
    write_program
    light --aot="$OWN" a.hip
    equal "$(PATH=/nowhere LD_LIBRARY_PATH=root/opt/rosehip/lib ./a.out 2>&1)" 42
}

test_the_maths_package() {
    [[ -f $TREE/src/libraries/shipped/librosehip-maths.so.1 ]] || skip "only \`make package\` builds it"
    unpack rosehip-runtime app
    unpack rosehip-runtime-maths app
    hipcc --aot="$OWN" "$HERE/project/maths.c" -lhipblas -o app/program
    equal "$(PATH=/nowhere ROSEHIP_BLAS=kernels app/program 2>&1)" 42
    equal "$(PATH=/nowhere ROSEHIP_BLAS=kernels ROSEHIP_CHIP=gfx90a app/program 2>&1)" 42
}

test_the_best_processor_is_taken() {
    [[ $(rosehip info) == *--aot=x86-64-v[34]* ]] || skip "the processor lacks x86-64-v3"
    write_program
    light --aot=x86-64-v2,native --aot=armv8-a,x86-64-v3,sm_80 a.hip
    export ROSEHIP_LOG=jit
    contains "$(alone ./a.out)" "(general): shipped for native"
    contains "$(ROSEHIP_CPU_ISA=x86-64-v3 alone ./a.out)" "shipped for x86-64-v3"
    contains "$(ROSEHIP_CPU_ISA=x86-64-v2 alone ./a.out)" "shipped for x86-64-v2"
    contains "$(ROSEHIP_CPU_ISA=x86-64 alone ./a.out)" \
        "only for x86-64-v2, native, armv8-a, x86-64-v3, sm_80. Add --aot=x86-64 to"
}

test_the_best_gpu_is_taken() {
    export LD_LIBRARY_PATH=$TREE/tests/reliability/mock ROSEHIP_DEVICE=nvidia
    [[ -f $LD_LIBRARY_PATH/libcuda.so.1 ]] || skip "the mock of the driver is not built"
    write_program
    light --aot=sm_80,sm_120,sm_90,"$OWN" a.hip
    contains "$(MOCK_SM=86 alone ./a.out)" ".version 8.0;.target sm_80;"
    contains "$(MOCK_SM=100 alone ./a.out)" ".version 8.0;.target sm_90;"
    contains "$(MOCK_SM=121 alone ./a.out)" ".version 8.7;.target sm_120;"
    contains "$(MOCK_SM=120 MOCK_VERSION=12040 alone ./a.out)" ".version 8.0;.target sm_90;"
    contains "$(MOCK_SM=75 alone ./a.out)" "Add --aot=sm_75 to"
    # What the driver has assembled is kept, where there is a cache.
    contains "$(ROSEHIP_JIT=0 ROSEHIP_CACHE_DIR=$PWD/cache ./a.out)" .target
    lacks "$(ROSEHIP_JIT=0 ROSEHIP_CACHE_DIR=$PWD/cache ./a.out)" .target
}

test_what_has_no_code_says_what_to_do() {
    write_program
    light --aot="$OTHER" a.hip
    contains "$(alone ./a.out)" "cannot run the kernel k(int*): ROSEHIP_JIT=0 allows no compiler, and it was compiled \
ahead of time only for $OTHER. Add $(rosehip info | grep -o -- '--aot=.*') to hipcc's options"
    contains "$(alone ./a.out)" -209
    equal "$(./a.out)" 42
    light --aot="$OWN" a.hip
    contains "$(ROSEHIP_WARP_SIZE=64 alone ./a.out)" "for warps of 32 lanes. Unset ROSEHIP_WARP_SIZE"
    contains "$(ROSEHIP_CPU_MODE=lanes alone ./a.out)" "ROSEHIP_CPU_MODE needs one"
    equal "$(ROSEHIP_WARP_SIZE=64 ./a.out) $(ROSEHIP_CPU_MODE=lanes ./a.out)" "42 42"
}

test_a_debugger_needs_no_compiler() {
    command -v gdb >/dev/null || skip "there is no gdb"
    write_program
    light -g -O0 --aot="$OWN" a.hip
    contains "$(alone gdb -nx -batch -ex run ./a.out)" "42["
}

test_each_chip_has_its_code() {
    echo '__global__ void k(int *p) { *p = __AMDGCN_WAVEFRONT_SIZE; } int main() { printf("%d", run(k)); }' >a.hip
    light --aot="$OWN" --offload-arch=gfx1030,gfx90a a.hip
    equal "$(alone ./a.out) $(ROSEHIP_CHIP=gfx90a alone ./a.out)" "32 64"
}

test_libraries_and_separate_compilation() {
    echo '__global__ void k(int *p) { *p = 42; } int answer() { return run(k); }' >k.hip
    echo 'int answer(); int main() { printf("%d", answer()); }' >main.hip
    light -c main.hip
    local flags
    for flags in -O2 -fgpu-rdc --save-temps; do
        light --aot="$OWN" "$flags" -fPIC -c k.hip
        ar rcs "libstatic$flags.a" k.o
        hipcc main.o "libstatic$flags.a"
        equal "$(alone ./a.out)" 42
    done
    light -fgpu-rdc -fPIC -c k.hip
    light --aot="$OWN" -fgpu-rdc -shared k.o -o libshared.so
    hipcc main.o ./libshared.so
    equal "$(alone ./a.out)" 42
    light --aot="$OWN" --genco k.o -o k.co
    contains "$(rosehip inspect k.co)" "shipped for $OWN: 1 variant"
    light -c k.hip
    contains "$(hipcc --aot="$OWN" main.o k.o 2>&1)" "warning: k.o was compiled without --aot=$OWN"
}

test_guesses() {
    cat >a.hip <<'END'
#include <hip/hip_runtime.h>
extern "C" __global__ void __launch_bounds__(96) line(int *p) { p[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
extern "C" __global__ void __launch_bounds__(256) plane(int *p) { p[threadIdx.x * 64 + threadIdx.y] = 1; }
int main(int count, char **words)
{
    int *p;
    if (hipMalloc(&p, 1 << 20))
        return 1;
    for (int i = atoi(words[count - 1]); i--; hipDeviceSynchronize())
        line<<<64, 96>>>(p);
    plane<<<1, dim3(16, 16)>>>(p);
    plane<<<1, dim3(5, 5)>>>(p);
    return hipFree(p);
}
END
    hipcc -w --aot="$OWN" a.hip
    lacks "$(rosehip inspect --kernel line a.out)" "block 128x"
    lacks "$(rosehip inspect --kernel plane a.out)" "block 32x32"
    export ROSEHIP_LOG=jit ROSEHIP_CACHE_DIR=''
    equal "$(alone ./a.out 5 | sed 's/^rosehip: jit: //; s/: shipped.*//')" \
        "line (block 96x1x1, long rows, distinct #0)
plane (block 16x16x1)
plane (general)"
    equal "$(ROSEHIP_SPECIALIZE=0 alone ./a.out 1 | grep -c '(general): shipped')" 2

    # With a compiler, shipped code runs first, and specialised code follows.
    local launches said
    for launches in 1000 10000 100000 1000000; do
        said=$(./a.out "$launches" 2>&1)
        [[ $said != *"line (block 96x1x1, small grid"*"compiled in"* ]] || break
    done
    contains "$(head -n 1 <<<"$said")" "shipped for $OWN"
    contains "$said" "line (block 96x1x1, small grid"
}

# Another release's compiler might number the members otherwise.
test_facts_about_members_serve_only_without_a_compiler() {
    cat >a.hip <<'END'
#include <hip/hip_runtime.h>
struct View { int *p; long unused; };
extern "C" __global__ void k(View view) { view.p[blockIdx.x * 64 + threadIdx.x] = 1; }
int main()
{
    View view;
    for (int i = hipMalloc(&view.p, 1 << 20); i < 10; i++)
        k<<<512, 64>>>(view);
    return hipFree(view.p);
}
END
    hipcc -w --aot="$OWN" --aot-blocks=64 a.hip
    export ROSEHIP_LOG=jit ROSEHIP_CACHE_DIR=''
    contains "$(alone ./a.out)" "distinct #1): shipped"
    local said
    said=$(ROSEHIP_SPECIALIZE="wait" ./a.out 2>&1)
    lacks "$said" "distinct #1): shipped"
    contains "$(grep 'compiled in' <<<"$said")" "distinct #1"
}

test_the_output_is_the_same_on_any_number_of_cores() {
    write_program
    ROSEHIP_THREADS=1 light --aot="$OWN",sm_70 --aot-blocks=64,8x8 -c a.hip -o one.o
    ROSEHIP_THREADS=3 light "--aot=$OWN, sm_70" '--aot-blocks=64;8x8' -c a.hip -o three.o
    cmp one.o three.o
}

test_wrong_options() {
    write_program
    local name
    for name in avx2 sm_60 sm_90a sm_ sm_080 gfx803 gfx999 gfx11-generic; do
        refused "'$name' is none of the targets x86-64," hipcc --aot=native,"$name" a.hip
    done
    refused "--aot needs a list" hipcc --aot a.hip
    refused "--aot= needs a list" hipcc --aot= a.hip
    for name in 0 1025 32x33 16x 1x1x1x1 big; do
        refused "'$name' is not none, or a block" hipcc --aot=native --aot-blocks="$name" a.hip
    done
    echo '__global__ void k(float *p) { *p = tgammaf(*p); }' >b.hip
    ROSEHIP_LIBDEVICE=$PWD/absent refused "--aot=sm_80: cannot compile the kernel _Z1kPf: it needs" \
        hipcc -include hip/hip_runtime.h --aot=sm_80 -c b.hip
    [[ ! -e b.o ]]
}

# build_with_cmake WAY OPTION...
build_with_cmake() {
    cmake -S "$HERE/project" -B build -DCMAKE_PREFIX_PATH="$TREE" -DROSEHIP_AOT_BLOCKS=none -DWAY="$1" "${@:2}" >log 2>&1 ||
        fail "$(<log)"
    cmake --build build >log 2>&1 || fail "$(<log)"
    equal "$(alone build/program)" 42
    contains "$(readelf -d build/program)" "\$ORIGIN"
}

test_cmake_language() {
    build_with_cmake language "-DPROGRAM_AOT=$OWN;$OTHER"
    contains "$(rosehip inspect build/program)" "shipped for $OTHER: 1 variant"
}

test_cmake_package() {
    build_with_cmake package -DCMAKE_CXX_COMPILER=hipcc -DPROGRAM_AOT="$OWN"
}

test_cmake_find_module() {
    build_with_cmake module -DROSEHIP_AOT="$OWN"
}

run_cases "$@"
