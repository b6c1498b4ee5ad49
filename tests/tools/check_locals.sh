#!/bin/bash
# Tests of the checker on unwritten values, and on pointers into variables.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
source "$(dirname "$0")/../support/test.sh"
# shellcheck source=tests/tools/check/cases.sh
source "$(dirname "$0")/check/cases.sh"

test_unwritten() {
    build unwritten -g -O2 -Wno-uninitialized
    finds unwritten
    passes unwritten
    ROSEHIP_SKIP=all finds unwritten indexed_array through_shared
    ROSEHIP_CPU_MODE=lanes finds unwritten voted passed_array overwritten
    contains "$(report rosehip check ./unwritten scalar)" "4 bytes of private memory, the variable sum"
    contains "$(report rosehip check ./unwritten through_shared)" "the variable items"
    contains "$(report rosehip check ./unwritten read_and_used)" "offset 200 in 256 bytes of shared memory, the variable tile"
}

test_pointers() {
    build pointers -g -O2
    finds pointers
    passes pointers
    ROSEHIP_SKIP=all finds pointers stored_local
    ROSEHIP_CPU_MODE=lanes finds pointers passed_local after_call
    contains "$(report rosehip check ./pointers stored_local)" "offset 16 in 16 bytes of private memory, the variable first"
    contains "$(report rosehip check ./pointers chosen_variable)" "offset 32 in 32 bytes of constant memory, the variable low"
}

test_unoptimised() {
    build unwritten -g -O0 -Wno-uninitialized
    finds unwritten scalar member in_loop passed_array through_shared
    passes unwritten
    build pointers -g -O0
    finds pointers chosen_local constant_index after_return
}

run_cases "$@"
