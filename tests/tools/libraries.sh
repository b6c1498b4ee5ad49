#!/bin/bash
# What the checker and the tracer make of the maths libraries.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

build() {
    hipcc -Wall -Wextra -Werror "$HERE/project/maths.c" -lhipblas -lrocsolver -lhipfft -lhiprand -o maths
}

test_check() {
    build
    equal "$(rosehip check -- ./maths 2>&1)" $'42\nrosehip: check: no faults found'
    refused out-of-bounds rosehip check -- ./maths small
    refused hipblasDgemm rosehip check -- ./maths small
}

test_trace() {
    local said name
    build
    said=$(rosehip trace -o timeline.json -- ./maths 2>&1)
    for name in hipblasDgemm hipfftExecD2Z rocsolver_dgetrf; do
        grep -Eq "^ +1( +[0-9.]+){4}  $name\$" <<<"$said" || fail "$name is not in: $said"
        contains "$(<timeline.json)" "$name"
    done
}

run_cases "$@"
