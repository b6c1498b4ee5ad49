#!/bin/bash
# Tests of the checker's reports in a project with libraries, and of what makes it a gate.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
source "$(dirname "$0")/../support/test.sh"
# shellcheck source=tests/tools/check/cases.sh
source "$(dirname "$0")/check/cases.sh"

# check_out FOLDER
check_out() {
    cp -r "$HERE/gate" "$1"
    mkdir "$1/.git" "$1/build"
    cd "$1"
}

at() {
    echo "app.hip:$(grep -n "// at: $1\$" app.hip | cut -d: -f1)"
}

# accepted ARGUMENT...    The output of a check that must pass.
accepted() {
    rosehip check "$@" 2>&1 || fail "status $? from: $*"
}

leads_to_own_lines() {
    local said
    said=$(report rosehip check ./app overrun rotate)
    contains "$said" "rosehip: out-of-bounds: $(at high): write of 4 bytes past the end, 32 times
    write by launcher<..., lambda at $(at lambda)>, block (0, 0, 0), thread (0, 0, 0), at $(at high)"
    contains "$said" "        inside RAJA::grid::set at lib/grid.h:7"
    contains "$said" 'in the range "both ends"'
    contains "$said" "rosehip: out-of-bounds: $(at low): write of 4 bytes before the start"
    contains "$said" "at $(at store)"
    contains "$said" "at $(at load)"
    contains "$said" "3 faults found"
}

stacks() {
    leads_to_own_lines
    contains "$(report rosehip check ./app overrun)" "allocated at $(at malloc)
        allocated in a call from $(at allocate)"
    contains "$(report rosehip check ./app clear)" "rosehip: out-of-bounds: $(at clear): write"
    contains "$(report rosehip check --own lib/ ./app overrun)" "out-of-bounds at lib/grid.h:7 from $(at high)"
    contains "$(report rosehip check --library '^move$' ./app read)" "inside move at $(at move)"

    contains "$(accepted ./app total)" "rosehip: note: lane-race: $(at total): read"
    contains "$(accepted --kinds race ./app total)" "no faults found, 1 note"
    contains "$(report rosehip check --lane-races error ./app total)" "inside warp_total at external/tiles/tiles.h:6"

    said=$(rosehip trace -o timeline.json ./app fill 2>&1)
    contains "$said" '"filling": RAJA::launcher<..., fill::{lambda#1}>'
    contains "$(<timeline.json)" "RAJA::a_policy_whose_name"
    contains "$(ROSEHIP_LOG=jit ./app fill 2>&1)" "jit: RAJA::launcher<..., fill::{lambda#1}> #"
}

patterns() {
    printf '\xef\xbb\xbf# known\r\nout-of-bounds : RAJA::*::set  # why\r\n\r\nleak:nothing \t\r\nrace:^rotate$' >known
    equal "$(accepted --suppressions known ./app overrun)" "\
rosehip: check: no faults found, 2 suppressed, 2 suppressions unused
    unused: $PWD/known:4: leak:nothing
    unused: $PWD/known:5: race:^rotate$"
    # The race would have stood for this.
    contains "$(report env ROSEHIP_CHECK=all ROSEHIP_CHECK_SUPPRESSIONS=known ./app rotate)" "uninitialized at $(at load)"
    echo 'race:mark' >one
    contains "$(report rosehip check --suppressions one ./app crowd)" "at $(at crowd)"
    echo 'all_top:app.hip' >top
    accepted --suppressions top ./app read >/dev/null
    contains "$(report rosehip check --suppressions top ./app overrun)" "2 faults found"

    local line
    for line in 'races:x' 'race' 'race:' 'race:id=12' 'deadlock:x'; do
        printf '# a comment\n%s\n' "$line" >wrong
        contains "$(rosehip check --suppressions wrong ./app 2>&1 || echo "status $?")" "wrong:2: '$line' "
    done
    contains "$(ROSEHIP_CHECK=all ROSEHIP_CHECK_SUPPRESSIONS=wrong ./app 2>&1 || echo "status $?")" $'has failed\nstatus'
    iconv -t UTF-16 top >wrong
    contains "$(rosehip check --suppressions wrong ./app 2>&1 || true)" "wrong:1: this is UTF-16"
}

filters() {
    contains "$(report rosehip check --kernels move ./app overrun read)" "1 fault found, 1 kernel not checked"
    equal "$(accepted --skip-kernels 'launcher,^move$' ./app overrun read)" \
        "rosehip: check: no faults found, 2 kernels not checked"
    accepted --skip-kernels produce ./app hand-over >/dev/null
    accepted --skip-kernels consume ./app hand-over >/dev/null
    refused "no kernel was checked" rosehip check --kernels typo ./app read
}

sarif() {
    local run='../app overrun & ../app overrun total & wait'
    contains "$(cd build && report rosehip check --sarif ../tool.sarif --json ../all.json sh -c "$run")" \
        "in 2 processes, 2 faults found, 1 note"
    (cd build && ROSEHIP_CHECK=all ROSEHIP_CHECK_SARIF=../plain.sarif sh -c "$run" 2>/dev/null)
    python3 - "$(at high)" "$(at low)" "$(at total)" <<'END'
import json, sys
for name in "tool.sarif", "plain.sarif":
    results = json.load(open(name))["runs"][0]["results"]
    places = [result["locations"][0]["physicalLocation"] for result in results]
    lines = [f"{place['artifactLocation']['uri']}:{place['region']['startLine']}" for place in places]
    assert sorted(zip(lines, (result["level"] for result in results))) == list(zip(sys.argv[1:], ["error", "error", "note"])), lines
    assert len({result["partialFingerprints"]["rosehipId/v1"] for result in results}) == 3
    innermost = results[0]["stacks"][0]["frames"][0]["location"]["physicalLocation"]
    assert innermost["artifactLocation"]["uri"] == "lib/grid.h", innermost
report = json.load(open("all.json"))[0]
assert [frame["owner"] for frame in report["stack"]] == ["library", "user", "library"], report
assert "a_policy_whose_name" in report["kernel"] and report["range"] == "both ends", report
assert report["launch"] and report["memory"]["allocation_stack"], report
END
}

# Today's faults are accepted, and stay so in another folder, with other flags, and on other lines.
baseline() {
    local run='./app overrun rotate & ./app clear read overrun & wait'
    contains "$(accepted --write-suppressions accepted sh -c "$run")" "5 faults found and accepted"
    equal "$(grep -c ':id=' accepted)" 6 # with the read that the race stands for
    cp -r . ../moved
    cd ../moved
    sed -i -e '1i // a new line' -e 's/grid.set(i + 64, 1); */grid.set(i+64, 1); /' \
        -e '/at: low/a grid.set(i + 64, 1); // at: copy' app.hip
    hipcc -gline-tables-only -O1 app.hip -o app
    local said
    said=$(report rosehip check --suppressions accepted ./app overrun rotate clear read write)
    contains "$said" "2 faults found, 6 suppressed
    out-of-bounds at $(at copy), 32 times
    out-of-bounds at $(at move), 8 times"
    contains "$said" "$(at move): write of 4 bytes"
    lacks "$said" unused
}

test_hip() {
    check_out "a project"
    hipcc -Wall -Wextra -Werror -g -O0 app.hip -o app
    stacks
    patterns
    filters
    sarif
    baseline
}

test_cuda() {
    check_out project
    "$TREE/cuda/bin/nvcc" -lineinfo -x cu app.hip -o app
    leads_to_own_lines
    contains "$(report rosehip check ./app total)" "rosehip: lane-race: $(at total)"
    contains "$(accepted --lane-races note ./app total)" "1 note"
    contains "$(accepted ./app swap)" "rosehip: note: lane-race: $(at swap)"
    accepted --write-suppressions accepted ./app clear >/dev/null
    contains "$(report rosehip check --suppressions accepted ./app clear clear-more)" "1 fault found, 1 suppressed"

    # Without lines, the library is told by the mark that cub/ gives its functions.
    cat >bare.cu <<'END'
#include <hip/detail/enter_hip.h>
#include <detail/hide_cuda.h>
__device__ inline int neighbour(int *all) { return all[threadIdx.x] = threadIdx.x, all[threadIdx.x ^ 1]; }
#include <detail/restore_cuda.h>
#include <hip/detail/leave_hip.h>
__global__ void swap(int *out) { __shared__ int all[32]; if (neighbour(all) < 0) *out = 0; }
int main() { swap<<<1, 32>>>(nullptr); }
END
    "$TREE/cuda/bin/nvcc" bare.cu -o bare
    contains "$(accepted ./bare)" "no faults found, 1 note"
}

run_cases "$@"
