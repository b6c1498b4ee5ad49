#!/bin/bash
# Tests of the checker: the host's part in faults, and the sorts of memory beyond hipMalloc's.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
source "$(dirname "$0")/../support/test.sh"
# shellcheck source=tests/tools/check/cases.sh
source "$(dirname "$0")/check/cases.sh"

# notes PROGRAM CASE KIND MESSAGE    The case must pass, with that note at the line marked for it.
notes() {
    local said
    said=$(rosehip check -- "./$1" "$2" 2>&1) || fail "$said"
    contains "$said" "rosehip: note: $3: $1.hip:$(grep -n "// $2: note" "$1.hip" | cut -d: -f1): $4"
}

test_races() {
    build host -g -O1
    finds host
    passes host
}

test_allocations() {
    [[ -r /proc/self/pagemap ]] || skip "the system does not say which pages have been touched"
    build allocations -g -O1
    finds allocations managed pinned_tail staged copied_over empty_array much_allocated graph_overrun after_free_node after_graph \
        beside_free_node graph_unwritten graph_leak short_results
    contains "$(report rosehip check ./allocations short_results)" "read of 151 bytes that nothing has written, for the host"
    notes allocations pinned_leak leak "allocation of 100 bytes that is never freed"
    passes allocations
    ROSEHIP_CPU_DEVICES=2 finds allocations no_peer_access
    ROSEHIP_CPU_DEVICES=2 passes allocations
}

run_cases "$@"
