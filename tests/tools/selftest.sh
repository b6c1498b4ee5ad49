#!/bin/bash
# `rosehip selftest`, on a sound runtime and on one with faults.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

# Makes faults.so, which spoils some of the runtime's functions for a program that preloads it.
make_faults() {
    cat >faults.c <<'C'
#include <signal.h>
#include <unistd.h>
int hipMemsetD16(void) { return 0; }
int hipMallocAsync(void) { return 2; }
int hipMemcpy3DAsync(void) { return raise(SIGKILL); }
int hipLaunchHostFunc(void) { return sleep(1000); }
int hipEventRecord(void) { return sleep(1000); }
C
    "${CC:-cc}" -shared -fPIC faults.c -o faults.so
}

# Runs it, with its spaces squeezed, and ends with its status.
selftest() {
    local status=0
    rosehip selftest "$@" >report 2>&1 || status=$?
    tr -s ' ' <report
    echo "status $status"
}

test_every_check_passes() {
    local report name
    mkdir temporary
    report=$(ROSEHIP_DEVICE=cpu ROSEHIP_CPU_DEVICES=2 TMPDIR=$PWD/temporary selftest)
    contains "$report" "$(rosehip --version)"
    contains "$report" "clang version"
    contains "$report" "$(uname -r)"
    contains "$report" ROSEHIP_CPU_DEVICES=2
    contains "$report" "device 1: CPU"
    contains "$report" "answers as gfx1030 (32 lanes), gfx90a (64 lanes)"
    for name in $(rosehip selftest --list | cut -d' ' -f1); do
        contains "$report" $'\n'"$name as gfx1030 ok"
    done
    contains "$report" "warps as gfx90a ok"
    contains "$report" $' passed, 0 failed, 0 skipped\nstatus 0'
    equal "$(ls temporary)" ""
}

test_named_checks_and_skips() {
    local report
    report=$(ROSEHIP_DEVICE=cpu ROSEHIP_OPENBLAS=absent.so selftest peers warps blas --chip gfx942)
    contains "$report" "warps as gfx942 ok"
    contains "$report" $'peers as gfx942 skipped\n there is one device'
    contains "$report" "blas as gfx942 skipped"
    contains "$report" $'2 passed, 0 failed, 2 skipped\nstatus 0'
}

test_failures_and_crashes() {
    local report
    make_faults
    report=$(ROSEHIP_DEVICE=cpu LD_PRELOAD=$PWD/faults.so selftest copies fills pools trap)
    contains "$report" "copies as gfx1030 CRASHED (Killed), at: a box of 37x5x3 from pageable memory"
    contains "$report" $'fills as gfx1030 FAILED, at: 1001 words of 2 bytes in pinned memory + 6\n byte 6 is 0x'
    contains "$report" "gave hipErrorOutOfMemory, not hipSuccess"
    contains "$report" "trap as gfx1030 ok"
    contains "$report" $'2 passed, 3 failed, 0 skipped\nstatus 1'
}

test_hangs() {
    local report
    make_faults
    export ROSEHIP_DEVICE=cpu
    contains "$(selftest streams callbacks)" "status 0" # fills the cache, so that only a hang takes long
    report=$(LD_PRELOAD=$PWD/faults.so selftest --timeout 5 streams events callbacks trap)
    contains "$report" "callbacks as gfx1030 HUNG for 5 s, at: a host function between two kernels"
    contains "$report" $'3 failed, 0 skipped, 1 not run after so many hangs\nstatus 1'
}

test_no_device_or_compiler() {
    contains "$(ROSEHIP_DEVICE=cpu HIP_VISIBLE_DEVICES=5 selftest)" $'0 passed, 1 failed, 0 skipped\nstatus 1'
    local report
    report=$(ROSEHIP_DEVICE=cpu ROSEHIP_CLANG=/nowhere selftest warps)
    contains "$report" "compile as gfx1030 FAILED"
    contains "$report" $'0 passed, 2 failed, 0 skipped, 2 not run\nstatus 1'
}

test_bad_arguments() {
    contains "$(selftest nothing)" "there is no check 'nothing'"
    contains "$(selftest --chip gfx1)" "there is no chip 'gfx1'"
    contains "$(selftest --timeout 0)" "status 2"
    contains "$(selftest --help)" "status 0"
}

run_cases "$@"
