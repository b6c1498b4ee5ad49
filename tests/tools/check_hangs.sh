#!/bin/bash
# Tests of the checker's search for deadlocks, and for barriers that some threads skip.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
source "$(dirname "$0")/../support/test.sh"
# shellcheck source=tests/tools/check/cases.sh
source "$(dirname "$0")/check/cases.sh"

# A deadlock that is missed must fail its case, not hang it.
rosehip() {
    timeout 100 "$TREE/bin/rosehip" "$@"
}

# says PROGRAM CASE PART    With no other kind of check.
says() {
    contains "$(report rosehip check --kinds deadlock -- "./$1" "$2")" "$3"
}

test_hip() {
    build hangs -g -O2
    finds hangs
    passes hangs
    says hangs lane_lock "wait for a lock whose holder is a lane of the same warp"
    ROSEHIP_THREADS=1 says hangs opposite_orders "wait for a lock whose holder waits too"
    ROSEHIP_THREADS=1 says hangs too_many_blocks "block (396, 0, 0)"
    ROSEHIP_THREADS=1 finds hangs setter_behind grid_barrier
    ROSEHIP_WARP_SIZE=64 finds hangs lane_lock
    ROSEHIP_CPU_MODE=lanes finds hangs lane_lock barrier_first stuck_search
}

# The cases' marks are looked for in a file that ends in .hip.
test_cuda() {
    cp "$HERE"/check/cases.h .
    cp "$HERE"/check/hangs.cu lanes.hip
    "$TREE/cuda/bin/nvcc" -arch=sm_80 -lineinfo -x cu lanes.hip -o lanes
    export ROSEHIP_DEVICE=cpu
    finds lanes
    passes lanes
    says lanes two_kinds "wait for a lane that waits at another call"
}

test_skipped_barriers() {
    build skips -g -O2
    finds skips
    passes skips
    ROSEHIP_CPU_MODE=lanes finds skips lanes_go_on
}

run_cases "$@"
