#!/bin/bash
# Rosehip in programs that exit, unload, bring their own LLVM, or have sanitizers. Nothing comes from the cache.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

# NVIDIA's driver shuts down too early for some of these.
export ROSEHIP_DEVICE=cpu ROSEHIP_CACHE_DIR='' MALLOC_PERTURB_=85

light() {
    hipcc -nogpuinc -include "$HERE/light.h" "$@"
}

# Writes late.hip, whose static object compiles a kernel in its destructor, and has a function that compiles another.
late_source() {
    cat >late.hip <<'HIP'
static __global__ void early(int *p) { *p = 1; }
static __global__ void late(int *p) { *p = 2; }
static struct Late { ~Late() { printf("%d", run(late)); } } object;
extern "C" void begin() { printf("%d", run(early)); }
HIP
    echo 'void begin(void); int main(void) { begin(); }' >main.c
}

test_kernels_compile_in_destructors() {
    late_source
    light late.hip main.c
    equal "$(./a.out)" 12
    light -shared -fPIC late.hip -o liblate.so
    hipcc main.c -L. -llate -Wl,-rpath,"$PWD"
    equal "$(./a.out)" 12
    light late.hip main.c -L. -Wl,--no-as-needed -llate -Wl,-rpath,"$PWD"
    equal "$(./a.out)" 122
}

test_exit_while_another_thread_compiles() {
    cat >a.hip <<'HIP'
#include <pthread.h>
#include <unistd.h>
template <int N> __global__ void k(int *p) { *p = N; }
template <int N> void run_all(int *done) { __atomic_store_n(done, run(k<N>), 0); if constexpr (N < 50) run_all<N + 1>(done); }
int main() {
    static int done;
    pthread_t thread;
    pthread_create(&thread, nullptr, [](void *) -> void * { run_all<1>(&done); return nullptr; }, nullptr);
    while (!__atomic_load_n(&done, 0))
        usleep(1000);
    usleep(5000);
    return 7;
}
HIP
    light -std=c++17 a.hip -pthread
    for _ in 1 2 3; do
        equal "$(./a.out 2>/dev/null || echo $?)" 7
    done
}

test_a_library_launches_as_it_is_opened_and_closed() {
    late_source
    cat >>late.hip <<'HIP'
static __global__ void slow(volatile int *p) { for (int i = 0; i < 20000000; i++) *p = i; }
static int *word, opened = (begin(), hipMalloc((void **)&word, 4));
extern "C" void leave_running() { slow<<<1, 1>>>(word); }
HIP
    cat >main.c <<'C'
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
    for (int i = 0; i < 2; i++) {
        void *library = dlopen("./late.so", RTLD_NOW);
        ((void (*)(void))dlsym(library, "leave_running"))();
        dlclose(library);
        printf("%s,", dlopen("./late.so", RTLD_NOW | RTLD_NOLOAD) ? "kept" : "");
    }
}
C
    light -shared -fPIC late.hip -o late.so
    "${CC:-cc}" main.c -ldl
    equal "$(./a.out)" 12,12,
}

test_a_program_has_llvm_linked_in() {
    late_source
    echo '#include <stdlib.h>
        void *LLVMContextCreate(void) { abort(); }
        void _ZN4llvm2cl6Option11addArgumentEv(void) { abort(); }' >llvm.c
    light late.hip main.c llvm.c -rdynamic
    equal "$(./a.out)" 12
}

test_a_program_has_loaded_another_release_of_llvm() {
    local library tried=0
    late_source
    light late.hip main.c
    for library in /usr/lib/llvm-*/lib/libLLVM.so; do
        [[ -e $library ]] || continue
        equal "$(LD_PRELOAD=$library ./a.out)" 12
        tried=$((tried + 1))
    done
    ((tried > 1)) || skip "there is no second libLLVM"
}

test_hipcc_leaves_no_orphan() {
    cat >reaper.c <<'C'
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
int main(int count, char **words) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int status = system(words[count - 1]);
    printf("%d %d", status, wait(NULL));
}
C
    late_source
    "${CC:-cc}" reaper.c -o reaper
    equal "$(./reaper "hipcc -nogpuinc -include '$HERE/light.h' -c late.hip")" "0 -1"
}

test_programs_with_address_sanitizer() {
    echo 'int main(void) { return 0; }' >probe.c
    { hipcc -fsanitize=address probe.c && ./a.out; } 2>/dev/null || skip "AddressSanitizer does not work here"
    cat >a.hip <<'HIP'
#include <hip/hip_runtime.h>
__device__ __noinline__ int depth(int n) { return n < 2 ? n : depth(n - 1) + depth(n - 2); }
__global__ void k(int *p) { int n = depth(*p + 10); __syncthreads(); if (!threadIdx.x) printf("%d ", n); }
int main(int count, char **) {
    int *p, *host = new int[4]();
    (void)hipMalloc(&p, 32);
    (void)hipMemset(p, 0, 32);
    k<<<1, 64>>>(p);
    (void)hipMemcpy(host, p, 16 * count, hipMemcpyDefault);
    delete[] host;
    k<<<1, 1>>>(nullptr);
    printf("%s", hipGetErrorName(hipDeviceSynchronize()));
}
HIP
    hipcc -fsanitize=address a.hip
    for mode in vector lanes; do
        equal "$(ROSEHIP_CPU_MODE=$mode ./a.out 2>errors)" "55 hipErrorIllegalAddress"
        equal "$(sed '/^rosehip: error: kernel/d' errors)" ''
    done
    refused heap-buffer-overflow ./a.out overflow
}

run_cases "$@"
