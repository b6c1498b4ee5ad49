#!/bin/bash
# Tests of the checker.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
source "$(dirname "$0")/../support/test.sh"
# shellcheck source=tests/tools/check/cases.sh
source "$(dirname "$0")/check/cases.sh"

test_memory() {
    build memory -g -O2
    finds memory
    passes memory
    ROSEHIP_CPU_MODE=lanes finds memory global_overrun private_overrun unwritten_shared heap_freed
}

test_races() {
    build races -g -O2
    finds races
    passes races
    passes races --shuffle 7
    ROSEHIP_WARP_SIZE=64 finds races missing_barrier between_lanes warps_at_two_barriers
    ROSEHIP_CPU_MODE=lanes finds races missing_barrier between_lanes lanes_at_two_barriers absent_lanes two_locks
    ROSEHIP_THREADS=1 finds races two_locks two_shared_locks wrong_flag

    # What a launch only reads through a struct's pointer is recorded without its thread, and members together.
    local said
    said=$(ROSEHIP_CACHE_DIR=$PWD/cache ROSEHIP_LOG=jit report rosehip check ./races reader_in_struct)
    contains "$said" "read by move_cloud(cloud), at races.hip:"
    contains "$said" "bundles for the race check: 2"
    contains "$(report rosehip check ./races reader_in_constant)" "read by move_constant_cloud(), at races.hip:"
}

test_idioms() {
    build idioms -g -O2
    passes idioms
}

test_reports() {
    build memory -g -O0
    equal "$(report env ROSEHIP_CHECK=all ./memory global_overrun)" "\
rosehip: out-of-bounds: memory.hip:8: write of 4 bytes past the end, 24 times
    write by scale(int const*, int*, int), block (3, 0, 0), thread (232, 0, 0), at memory.hip:8
        out[i] = 2 * in[i]; // global_overrun: out-of-bounds
        launched from run_global_overrun at memory.hip:14
    offset 4000 in 4000 bytes of device memory, allocated at cases.h:$(grep -n 'HIP(hipMalloc' cases.h | cut -d: -f1)
        allocated in a call from memory.hip:13, from cases.h:$(grep -n 'entry->run' cases.h | cut -d: -f1)
went on to the end
rosehip: check: 1 fault found
    out-of-bounds at memory.hip:8, 24 times"
    contains "$(report rosehip check ./memory shared_overrun)" "offset 256 in 256 bytes of shared memory, the variable tile"
    contains "$(report rosehip check ./memory constant_overrun)" "32 bytes of constant memory, the variable weights"
    contains "$(report rosehip check ./memory private_overrun)" "offset 32 in 32 bytes of private memory, the variable local"
    contains "$(report rosehip check ./memory host_pointer)" "of plain host memory, 128 times"
    contains "$(report rosehip check ./memory leak)" "allocation of 1000 bytes that is never freed, 3 times"

    # A script hides the statuses of two processes.
    report rosehip check --json found.json -- sh -c './memory freed; ./memory leak; true' >/dev/null
    python3 - <<'END'
import json
leak, freed = sorted(json.load(open("found.json")), key=lambda report: report["kind"])
assert (leak["kind"], leak["count"], leak["file"]) == ("leak", 3, "memory.hip"), leak
assert (freed["kernel"], freed["block"], freed["thread"], freed["count"]) == ("clear(int*)", [0] * 3, [0] * 3, 64), freed
assert freed["source"].startswith("data[global_id()] = 0;") and freed["memory"]["size"] == 256, freed
assert freed["memory"]["freed"].startswith("memory.hip:"), freed
END
    ROSEHIP_CHECK=race,misaligned ROSEHIP_CHECK_JSON=none.json ./memory global_overrun
    equal "$(<none.json)" $'[\n]'
    rosehip check --kinds memory ./memory leak
    report rosehip check --kinds leak ./memory leak >/dev/null
}

test_options() {
    cat >order.hip <<'END'
#include <hip/hip_runtime.h>
__global__ void announce(int *nowhere)
{
    if (threadIdx.x % warpSize == 0)
        printf("%u.%u ", blockIdx.x, threadIdx.x / warpSize);
    if (nowhere)
        nowhere[threadIdx.x] = 1;
}
int main(int argc, char **)
{
    announce<<<5, 4 * 32>>>(argc > 1 ? (int *)4096 : nullptr);
    return hipDeviceSynchronize() == hipSuccess ? 0 : 9;
}
END
    hipcc order.hip -o order
    export ROSEHIP_THREADS=1
    local usual first status=0 said
    usual=$(rosehip check ./order)
    first=$(rosehip check --shuffle 1 ./order)
    equal "$(tr ' ' '\n' <<<"$first" | sort)" "$(tr ' ' '\n' <<<"$usual" | sort)"
    [[ $(grep -o '[0-9]\.' <<<"$first") != "$(grep -o '[0-9]\.' <<<"$usual")" ]] || fail "the blocks kept their order"
    [[ $(grep -o '\.[0-9]' <<<"$first") != "$(grep -o '\.[0-9]' <<<"$usual")" ]] || fail "the warps kept their order"
    equal "$(ROSEHIP_DEVICE=cpu ROSEHIP_SHUFFLE=1 ./order)" "$first"
    equal "$(ROSEHIP_CPU_MODE=lanes rosehip check --shuffle 1 ./order)" "$first"
    [[ $(rosehip check --shuffle 2 ./order) != "$first" ]] || fail "two seeds gave one order"

    # A launch cannot go on past memory that is not there, and the program's own status stands.
    said=$(rosehip check ./order wild 2>&1) || status=$?
    equal "$status" 9
    contains "$said" "rosehip: out-of-bounds: write of 4 bytes of unallocated memory"
    contains "$said" "build with -g"

    contains "$(rosehip check true 2>&1)" "nothing was checked"
    contains "$(rosehip check --kinds races ./order 2>&1 || true)" "no check named 'races'"
    contains "$(ROSEHIP_CHECK=races ./order 2>&1 || true)" "no check named 'races'"
    contains "$(ROSEHIP_CHECK=all ROSEHIP_DEVICE=nvidia ./order 2>&1 || true)" "works on the CPU alone"
}

test_attributes_come_from_unchecked_code() {
    cat >a.hip <<'END'
#include <hip/hip_runtime.h>
__global__ void k(int *p) { __shared__ int s[9]; s[threadIdx.x] = 1; __syncthreads(); p[threadIdx.x] = s[0]; }
int main()
{
    hipFuncAttributes a;
    int *p;
    if (hipFuncGetAttributes(&a, (void *)k) || hipMalloc(&p, 32))
        return 2;
    printf("%zu %zu %d\n", a.sharedSizeBytes, a.localSizeBytes, a.maxThreadsPerBlock);
    k<<<1, 9>>>(p);
    return hipFree(p);
}
END
    hipcc a.hip
    local said
    said=$(ROSEHIP_LOG=verify,jit report rosehip check ./a.out)
    contains "$said" "$(./a.out)"
    contains "$said" "out-of-bounds"
    lacks "$said" "(general)"
    lacks "$said" "not checked"
}

test_with_leak_sanitizer() {
    echo 'int main(void) { return 0; }' >probe.c
    { hipcc -fsanitize=address probe.c && ./a.out; } 2>/dev/null || skip "AddressSanitizer does not work here"
    cat >a.hip <<'END'
#include <hip/hip_runtime.h>
#include <sys/wait.h>
#include <unistd.h>
__device__ int value;
__global__ void fetch(int *out) { *out = value; }
int main()
{
    int *out, status;
    if (hipMalloc(&out, sizeof *out))
        return 2;
    fetch<<<1, 1>>>(out);
    for (int i = 0; i < 9000; i++) { // until the checker uses a module's addresses again
        hipModule_t module;
        hipDeviceptr_t address;
        size_t size;
        if (hipModuleLoad(&module, "a.co") || hipModuleGetGlobal(&address, &size, module, "value") ||
            hipModuleUnload(module))
            return 3;
    }
    if (!fork())
        exit(0);
    return wait(&status) < 0 || status || hipFree(out);
}
END
    hipcc --genco a.hip -o a.co
    hipcc -fsanitize=address a.hip
    local said
    said=$(rosehip check ./a.out 2>&1) || fail "$said"
    lacks "$said" LeakSanitizer
    contains "$said" "no faults found"
}

run_cases "$@"
