#!/bin/bash
# Tests of the checker on unwritten values, and on pointers into variables.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
source "$(dirname "$0")/../support/test.sh"
# shellcheck source=tests/tools/check/cases.sh
source "$(dirname "$0")/check/cases.sh"

says() {
    contains "$(report rosehip check ./locals "$1")" "$2"
}

test_optimised() {
    build locals -g -O2 -Wno-uninitialized
    finds locals
    passes locals
    ROSEHIP_SKIP=all finds locals indexed_array stored_local
    ROSEHIP_CPU_MODE=lanes finds locals voted overwritten after_call
    says copied "which is only copied"
    says scalar "4 bytes of private memory, the variable sum, allocated at locals.hip:6"
    says read_and_used "offset 200 in 256 bytes of shared memory, the variable tile"
    says stored_local "offset 16 in 16 bytes of private memory, the variable first"
    says chosen_variable "offset 32 in 32 bytes of constant memory, the variable low"
    contains "$(report rosehip check --kinds out-of-bounds ./locals passed_local)" "out-of-bounds"
}

test_unoptimised() {
    local name cases=(in_loop passed_array constant_index after_return)
    build locals -g -O0 -Wno-uninitialized
    finds locals "${cases[@]}"
    for name in "${cases[@]}"; do
        contains "$(rosehip check ./locals "$name" fixed 2>&1)" "no faults found"
    done
}

run_cases "$@"
