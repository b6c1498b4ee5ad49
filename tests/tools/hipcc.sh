#!/bin/bash
# hipcc as a compiler, and the small tools.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

# Most cases do without the C++ library, which takes nearly all of a compile's time.
light() {
    hipcc -nogpuinc -include "$HERE/light.h" "$@"
}

# program FILE VALUE    Writes a program that prints what the expression is on the device.
program() {
    printf '__global__ void k(int *out) { *out = %s; }\nint main() { printf("%%d\\n", run(k)); }\n' "$2" >>"$1"
}

test_languages_by_extension() {
    for extension in hip cpp cc cu; do
        echo "__global__ void k_$extension(int *p) { *p = ${#extension}; } extern \"C\" int $extension() { return run(k_$extension); }" \
            >"$extension.$extension"
    done
    cat >main.c <<'C'
#include <hip/hip_runtime_api.h>
int hip(void), cpp(void), cc(void), cu(void);
int main(void) { int class = hip() * cpp() * cc() * cu(); printf("%d %ld\n", class, __STDC_VERSION__); }
C
    light -std=c++20 -std=c99 --offload-arch=gfx942:xnack+ hip.hip cpp.cpp cc.cc cu.cu main.c "$HERE/light.h"
    equal "$(./a.out)" "36 199901"
    light -c hip.hip cc.cc
    [[ -s hip.o && -s cc.o ]]
}

test_language_by_flag_and_standard_input() {
    program source.txt 7
    light -x hip source.txt -o named
    equal "$(./named)" 7
    light -x hip - -o piped <source.txt
    equal "$(./piped)" 7
    echo '__HIP__' >plain.cpp
    equal "$(hipcc -E -P -x c++ plain.cpp)" __HIP__
    equal "$(amdclang++ -E -P plain.cpp)" __HIP__
}

test_flags_for_one_pass() {
    printf '#ifdef __HIP_DEVICE_COMPILE__\nstatic_assert(SIDE == 5 , "");\n#else\nstatic_assert(SIDE == 6, "");\n#endif\n' >a.hip
    program a.hip SIDE
    light -Xarch_device -DSIDE=5 -Xarch_host -DSIDE=6 -march=native a.hip
    equal "$(./a.out)" 5
    HIPCC_COMPILE_FLAGS_APPEND="-Xarch_device -DSIDE=5 -Xarch_host '-DSIDE=(3 + 3)'" HIPCC_LINK_FLAGS_APPEND="-o appended" light a.hip
    equal "$(./appended)" 5
}

test_flags_for_amd_are_accepted() {
    program a.hip __AMDGCN_WAVEFRONT_SIZE
    printf '#if !__HIP_PLATFORM_AMD__ || !__ROSEHIP__\n#error\n#endif\n' >>a.hip
    equal "$(light -Werror --offload-arch=native --offload-arch gfx90a --amdgpu-target=gfx906 -munsafe-fp-atomics -mcumode \
        -mcode-object-version=5 -mllvm -amdgpu-early-inline-all=true --rocm-path=/none --hip-link -parallel-jobs=4 \
        -Xoffload-linker --none --offload-compress a.hip -lamdhip64 -lhiprtc 2>&1
    ./a.out)" 64
}

test_what_older_clangs_accepted_only_warns() {
    echo 'template <class T> void f(T t) { t.template g(1); }' >a.hip
    hipcc -nogpuinc -c a.hip 2>said
    contains "$(<said)" "warning: a template argument list is expected"
}

test_odd_names_and_texts() {
    local folder="a b'é\"\$x"
    mkdir "$folder" 'tmp é'
    printf '\357\273\277#include "h.h"\r\n' >"$folder/ü #.hip"
    program "$folder/ü #.hip" 'sizeof(TEXT) + H'
    echo '#define H 100' >"$folder/h.h"
    TMPDIR=$PWD/'tmp é' light -fgpu-rdc '-DTEXT="a b'\''$"' "$folder/ü #.hip" -o "$folder/out put"
    equal "$("$folder/out put")" 106
    equal "$(ls -A 'tmp é')" ""
}

test_response_files() {
    program 'a b.hip' 'A + B'
    echo "'a b.hip' -DA=\"1 + 1\" @inner" >outer
    seq -f '-DUNUSED_%g' 12000 >inner
    printf '%s\r\n' '-DB=3\ *\ 2' >>inner
    light @outer
    equal "$(./a.out)" 8
    echo @loop >loop
    refused "nested more than" hipcc @loop
}

test_dependencies_cover_both_passes() {
    mkdir out
    touch 'on device.h' on_host.h
    printf '#ifdef __HIP_DEVICE_COMPILE__\n#include "on device.h"\n#else\n#include "on_host.h"\n#endif\n' >a.hip
    hipcc -nogpuinc -MMD -MP -c a.hip -o out/a.o
    equal "$(tr -s '\n ' ' ' <out/a.d)" 'out/a.o: a.hip \ on_host.h \ on\ device.h on_host.h: on\ device.h: '
    equal "$(hipcc -nogpuinc -MM -MT one -MQ 't$' a.hip | head -1)" "one t\$\$: a.hip \\"
    light -MD -MF rule -c a.hip
    contains "$(<rule)" stdio.h
}

test_other_goals() {
    printf '#ifdef __HIP_DEVICE_COMPILE__\nint on_device;\n#else\nint on_host;\n#endif\n' >a.hip
    local text
    text=$(hipcc -nogpuinc -E a.hip)
    contains "$text" on_device
    contains "$text" on_host
    lacks "$(hipcc -nogpuinc -E --cuda-host-only a.hip)" on_device
    program b.hip 9
    light -fsyntax-only b.hip
    equal "$(echo b.*)" b.hip
    light -S b.hip
    hipcc b.s
    equal "$(./a.out)" 9
    contains "$(light -S --cuda-device-only b.hip -o -)" amdgpu_kernel
    light --save-temps -c b.hip
    [[ -s b-device.bc && -s b-device.co ]]
    contains "$(light -v -c b.hip 2>&1)" --cuda-device-only
    rm b.o
    light -### -c b.hip 2>/dev/null
    [[ ! -e b.o ]]
}

test_each_diagnostic_prints_once() {
    printf 'inline int f() { int unused; return 0; }\n' >h.h
    printf '#include "h.h"\n#ifdef __HIP_DEVICE_COMPILE__\n#warning only here\n#endif\nint x = missing;\n' >a.hip
    echo stale >a.o
    hipcc -nogpuinc -Wall -c a.hip 2>said && fail "it compiled"
    equal "$(grep -c "^a.hip:5:9: error: use of undeclared identifier 'missing'" said)" 1
    equal "$(grep -c 'In file included' said) $(grep -c 'warning: unused' said) $(grep -c 'warning: only here' said)" "1 1 1"
    [[ ! -e a.o ]]
}

test_what_no_device_runs_is_refused_by_name_and_place() {
    printf '__device__ int unreached() { asm("s_trap 2"); return 0; }\n__global__ void k(int *p) {\n  BODY; }\n' >a.hip
    light -c a.hip '-DBODY=asm volatile("" ::: "memory")'
    refused "a.hip:3:3: error: in 'k(int*)': the assembly 'v_mov' is not supported" light -c a.hip '-DBODY=asm volatile("v_mov")'
    refused "a.hip:3:3: error: in 'k(int*)': AMD's builtin '__builtin_amdgcn_s_sendmsg'" \
        light -c a.hip '-DBODY=__builtin_amdgcn_s_sendmsg(1, 0)'
    refused "the device function 'far(int)' is not defined" light -c a.hip '-DBODY=__device__ int far(int); far(1)'
    refused "the device variable 'far' is not defined" light --genco a.hip '-DBODY=extern __device__ int far; *p = far'
    [[ ! -e a.o && ! -e a.co ]]
}

test_bad_command_lines() {
    touch a.hip b.hip
    refused "no input files" hipcc
    refused "'missing.hip': No such file" hipcc missing.hip
    refused "the argument to '-o' is missing" hipcc a.hip -o
    refused "several sources" hipcc -c a.hip b.hip -o both.o
    refused "would overwrite" hipcc -c a.hip -o a.hip
    refused "cannot write 'none/a.o'" hipcc -nogpuinc -c a.hip -o none/a.o
    refused "unknown argument" hipcc -nogpuinc -c a.hip -fno-such-flag
    ROSEHIP_CLANG=/none refused "ROSEHIP_CLANG does not name a program" hipcc a.hip
    wrap_clang 'echo /usr/lib/clang/14; exit'
    ROSEHIP_CLANG=./wrapper refused "is not clang" hipcc a.hip
    # shellcheck disable=SC2016 # the wrapper expands it
    wrap_clang 'printf x >>runs; [ "$(cat runs)" = xxx ] || exec hipcc "$@"; exit 1'
    ROSEHIP_CLANG=./wrapper refused "is not clang" hipcc a.hip
    equal "$(<runs)" x
}

# A script that stands in for clang, and first runs its own commands.
wrap_clang() {
    printf '#!/bin/sh\n%s\nexec "%s" "$@"\n' "$1" "$(hipconfig --check | sed -n 's/^clang: //p')" >wrapper
    chmod +x wrapper
}

test_clang_can_be_chosen() {
    wrap_clang "touch '$PWD/used'"
    program a.hip 4
    ROSEHIP_CLANG=$PWD/wrapper light a.hip
    equal "$(./a.out)" 4
    [[ -e used ]]
}

test_interruption_leaves_nothing() {
    wrap_clang "case \"\$*\" in *device-only*) kill -TERM \$PPID; exec sleep 100 ;; esac"
    mkdir tmp
    program a.hip 4
    local status=0
    { TMPDIR=$PWD/tmp ROSEHIP_CLANG=$PWD/wrapper light -c a.hip; } 2>/dev/null || status=$?
    equal "$status $(echo a.*) $(ls -A tmp)" "143 a.hip "
}

test_output_is_reproducible() {
    mkdir one two
    printf 'static __device__ int v = 3;\nstatic __global__ void k(int *p) { *p = v; }\nstatic int x = printf("%%d", run(k));\n' | tee one/a.hip >two/a.hip
    (cd one && light -c a.hip) &
    (cd two && light -c a.hip)
    wait $!
    cmp one/a.o two/a.o
    echo 'int main(void) { return 0; }' >main.c
    hipcc main.c one/a.o two/a.o
    equal "$(./a.out)" 33
}

test_static_constructors_and_destructors_launch() {
    echo '__global__ void k(int *p); struct S { S() { printf("%d", run(k)); } ~S() { printf("%d", run(k)); } } s; int main() {}' >first.hip
    echo '__device__ int n; __global__ void k(int *p) { *p = ++n; } int x = printf("%d", run(k)); inline int y = fflush(stdout);' >second.hip
    light -O0 first.hip second.hip
    equal "$(./a.out)" 123
}

test_objects_link_with_other_compilers() {
    command -v g++ >/dev/null || skip "there is no g++"
    echo '__global__ void k(int *p) { *p = 11; } int get() { return run(k); }' >a.hip
    printf '#include <hip/hip_runtime.h>\n#include <cstdio>\nint get();\nint main() { printf("%%d", get() + hipDeviceSynchronize()); }\n' >main.cpp
    light -c a.hip
    # shellcheck disable=SC2046 # a list of flags
    g++ $(hipconfig --cpp_config) main.cpp a.o -L"$TREE/lib" -lamdhip64 -Wl,-rpath,"$TREE/lib",--gc-sections
    equal "$(./a.out)" 11
}

test_host_instrumentation() {
    program a.hip 5
    light -g -O0 -gsplit-dwarf -fstack-protector-all -c a.hip
    [[ -s a.dwo ]]
    hipcc a.o
    equal "$(./a.out)" 5
    echo 'int main(void) { return 0; }' >probe.c
    hipcc -fsanitize=address probe.c 2>/dev/null || skip "clang's sanitizer libraries are not installed"
    equal "$(light -fsanitize=address a.hip 2>&1 && ./a.out 2>&1)" 5
}

test_openmp() {
    printf '#include <omp.h>\nint main(void) { return !omp_get_max_threads(); }\n' >probe.c
    hipcc -fopenmp probe.c 2>/dev/null || skip "LLVM's OpenMP library is not installed"
    cat >a.hip <<'HIP'
#include <omp.h>
__global__ void k(int *p) { *p = _OPENMP; }
int main() {
    int sum = 0;
#pragma omp parallel num_threads(3) reduction(+ : sum)
    sum += (run(k) == _OPENMP) * 7 * omp_get_num_threads();
    printf("%d", sum);
}
HIP
    light -Wall -Werror -fopenmp a.hip
    equal "$(./a.out)" 63
}

write_relocatable_parts() {
    echo '__device__ int base = 40; static __device__ int own = 1; __device__ int get() { return base + own; }' >data.hip
    echo '__device__ int twice(int x) { return 2 * x; }' >twice.hip
    echo 'extern "C" int plain(void) { return 0; }' >plain.cpp
    echo '__device__ int get(), twice(int); extern __device__ int base; static __device__ int own = 2;' >main.hip
    program main.hip 'twice(get()) + base + own++'
    light -fgpu-rdc -fPIC -c data.hip twice.hip main.hip
    hipcc -x c++ -c plain.cpp
}

test_relocatable_code() {
    write_relocatable_parts
    hipcc -fgpu-rdc main.o data.o twice.o
    equal "$(./a.out)" 124
    refused "'twice(int)' is not defined" hipcc main.o data.o
    light -fgpu-rdc -c twice.hip -DOTHER -o again.o
    refused "multiply defined" hipcc main.o data.o twice.o again.o
    ld -r data.o twice.o -o merged.o
    hipcc main.o merged.o
    equal "$(./a.out)" 124
    hipcc -fgpu-rdc -r main.o merged.o -o whole.o
    hipcc whole.o
    equal "$(./a.out)" 124
    hipcc --genco main.o merged.o -o linked.co
    [[ -s linked.co ]]
}

test_relocatable_code_in_archives() {
    write_relocatable_parts
    mkdir lib
    cp twice.o a_name_too_long_for_a_header.o
    ar rc lib/libparts.a plain.o data.o a_name_too_long_for_a_header.o
    ar rcT lib/libthin.a data.o twice.o
    hipcc lib/libparts.a main.o lib/libparts.a
    equal "$(./a.out)" 124
    hipcc main.o -lparts -L lib
    equal "$(./a.out)" 124
    hipcc main.o -Wl,--whole-archive,lib/libthin.a,--no-whole-archive
    equal "$(./a.out)" 124
    head -c 2000 lib/libparts.a >lib/libcut.a
    refused "libcut.a: the archive is damaged" hipcc main.o -Llib -lcut
}

test_kernels_in_shared_libraries() {
    echo 'namespace { __device__ int v = V; __global__ void k(int *p) { *p = v++; } } extern "C" int NAME() { return run(k); }' >lib.hip
    light -shared -fPIC lib.hip -DV=10 -DNAME=linked -o liblinked.so
    light -shared -fPIC -fgpu-rdc lib.hip -DV=20 -DNAME=opened -o opened.so
    cat >main.hip <<'HIP'
#include <dlfcn.h>
extern "C" int linked();
__global__ void k(int *p) { *p = 1; }
int main() {
    for (int i = 0; i < 2; i++) {
        void *library = dlopen("./opened.so", RTLD_NOW);
        printf("%d %d %d,", run(k), linked(), ((int (*)())dlsym(library, "opened"))());
        dlclose(library);
    }
}
HIP
    light -fgpu-rdc main.hip -L. -llinked -Wl,-rpath,"$PWD" -ldl
    equal "$(./a.out)" "1 10 20,1 11 20,"
}

test_printf_waits_only_for_a_result_that_is_read() {
    cat >a.hip <<'END'
#include <hip/hip_runtime.h>
__device__ __noinline__ int say(const char *format, int n) { if (!n) return 0; int count = printf(format, n); return count; }
__global__ void ignores(int *n) { say("%d", *n); (void)(*n && printf("%p %d", n, 0)); }
__global__ void reads(int *n) { *n = say("%d", *n); }
END
    hipcc --genco a.hip -o a.co
    lacks "$(rosehip inspect --ptx --sm 80 a.co --kernel ignores)" __rh_printf_result
    contains "$(rosehip inspect --ptx --sm 80 a.co --kernel ignores)" __rh_send_piece
    contains "$(rosehip inspect --ptx --sm 80 a.co --kernel reads)" __rh_printf_result
}

test_hipconfig() {
    equal "$(hipconfig --path) $(hipconfig -R) $(hipconfig --platform) $(hipconfig --compiler)" "$TREE $TREE amd clang"
    [[ $(hipconfig --version) =~ ^7\.[0-9]+\.[0-9]+- ]]
    equal "$(hipconfig -P | wc -l) $(hipconfig -P -n | wc -l)" "0 1"
    contains "$("$(hipconfig --hipclangpath)/clang++" --version)" "clang version"
    contains "$(hipcc --version)" "HIP version: $(hipconfig --version)"
    contains "$(hipconfig)" "HIP_PLATFORM       :amd"
    equal "$(hipconfig -C)" " -D__HIP_PLATFORM_AMD__ -I$TREE/include"
    for program in hipcc hipconfig rosehip rocm_agent_enumerator rocminfo; do
        contains "$("$program" --help)" "usage: $program"
        [[ -n $("$program" --version) && -s $TREE/share/man/man1/$program.1 ]]
    done
}

test_rosehip_info() {
    contains "$(ROSEHIP_DEVICE=cpu rosehip info)" "device 0: "
    CUDA_VISIBLE_DEVICES='' ROSEHIP_DEVICE=nvidia refused "no nvidia device: " rosehip info
    ROSEHIP_DEVICE=abacus refused "not cpu, nvidia, amd or all" rosehip info
}

test_rosehip_cache() {
    export ROSEHIP_CACHE_DIR=$PWD/cache
    program a.hip 3
    light a.hip
    equal "$(./a.out)" 3
    touch cache/keep
    lacks "$(rosehip cache)" "entries: 0"
    contains "$(rosehip cache clear)" "entries: 0"
    equal "$(ls cache)" keep
}

test_a_static_table_of_shared_addresses_is_refused() {
    cat >a.hip <<'END'
#include <hip/hip_runtime.h>
__device__ int *const *table() { __shared__ int x[2], y[2]; static int *const both[] = {x, y}; return both; }
__global__ void k(int *out) { *out = *table()[threadIdx.x]; }
END
    refused "is not known when a module is loaded" hipcc --genco a.hip
}

run_cases "$@"
