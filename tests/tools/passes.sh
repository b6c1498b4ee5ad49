#!/bin/bash
# Tests of the switches that take the names of passes, and of `rosehip passes` and `rosehip bisect`.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
source "$(dirname "$0")/../support/test.sh"

export ROSEHIP_DEVICE=cpu ROSEHIP_CACHE_DIR='' ROSEHIP_LOG=verify

build() {
    hipcc -Wall -Wextra -Werror "$HERE/passes/program.hip" -o program
}

# log TOPICS [ARGUMENT]    Prints what the program logs, which must give the right results.
log() {
    equal "$(ROSEHIP_LOG=verify,$1 ./program "${@:2}" 2>log)" right
    cat log
}

# named TOPICS    The passes that the log speaks of.
named() {
    ROSEHIP_SPECIALIZE=0 log "$1" | sed -nE 's/^rosehip: [a-z]+: sums: (after )?([^: ]+).*/\2/p' | sort -u | xargs
}

# script BODY    Writes a program for `rosehip bisect`, in which `on NAME` says whether a pass is not skipped.
script() {
    # shellcheck disable=SC2016 # for the script to expand
    printf '#!/bin/bash\non() { [[ ,$ROSEHIP_SKIP, != *",$1,"* ]]; }\n%s\n' "$1" >script
    chmod +x script
}

# misused COMMAND ARGUMENT...
misused() {
    local said status=0
    said=$(rosehip "$@" 2>&1) || status=$?
    contains "$status $said" "2 usage: rosehip $1"
}

# ended PROCESS    One that nobody has waited for counts too.
ended() {
    while grep -qs '^State:[[:space:]]*[^Z[:space:]]' "/proc/$1/status"; do sleep 0.05; done
}

test_list() {
    rosehip passes >list
    equal "$(awk '$1 ~ /^(link|rows|final)$/ { print $2 }' list | xargs)" 'required optional stage'
    contains "$(grep -A4 '^optimise-scalars ' list)" '  optimise-scalars/simplifycfg'
    contains "$(<list)" '  optimise-scalars/instcombine.2'
    equal "$(awk '{ print $1 }' list | sort | uniq -d)" ''
    contains "$(rosehip passes --help)" 'usage: rosehip passes'
    misused passes more
}

test_print_time_and_remarks() {
    build
    contains "$(log ir-load)" $'rosehip: ir: sums: after load\n; ModuleID'
    equal "$(named ir-prepare,ir-place-shared)" 'place-shared prepare'
    equal "$(named ir-stages)" 'block emit final load prepare scalar warp'
    equal "$(named ir-optimise-scalars/gvn)" optimise-scalars/gvn
    equal "$(named time-adce)" 'finish-vectors/adce optimise-scalars/adce'
    log time-generate | grep -cE '^rosehip: time: sums: generate: [0-9]+\.[0-9]{3} ms$'
    contains "$(named time)" 'count-bits '
    contains "$(named remarks)" 'optimise-scalars '
    lacks "$(named remarks)" count-bits
    equal "$(log remarks-rows,remarks-count-bits | grep '^rosehip' | sort -u)" 'rosehip: remarks: sums: rows'
}

test_skip() {
    build
    ROSEHIP_SKIP=count-bits,rows log remarks >said
    contains "$(<said)" ': specialise'
    lacks "$(<said)" ': rows'
    equal "$(ROSEHIP_SKIP=optimise-scalars/adce named time-adce)" finish-vectors/adce
    equal "$(ROSEHIP_SKIP=adce named time-adce,time-link)" link
    contains "$(ROSEHIP_SKIP=sroa named time-sroa)" canonicalise/sroa # within a required pass
    ROSEHIP_SKIP=all log time,remarks | sed -nE 's/^rosehip: [a-z]+: sums: ([^:/]+).*/\1/p' | sort -u >ran
    contains "$(<ran)" vectorise
    equal "$(rosehip passes | awk '$2 == "optional" { print $1 }' | sort | comm -12 - ran)" ''
}

test_wrong_names() {
    build
    ROSEHIP_SKIP=rows,colums refused "ROSEHIP_SKIP names 'colums', which is no optional pass" ./program
    ROSEHIP_SKIP=inline refused "ROSEHIP_SKIP names 'inline', which is no optional pass" ./program
    ROSEHIP_SKIP=rows/gvn refused "ROSEHIP_SKIP names 'rows/gvn'" rosehip inspect --ptx program
    export ROSEHIP_CACHE_DIR=$PWD/cache
    log jit >/dev/null
    for topic in ir time remarks verify; do
        ROSEHIP_LOG=$topic-colums refused "ROSEHIP_LOG names 'colums', which is no pass" ./program
    done
}

test_switches_and_the_cache() {
    build
    export ROSEHIP_CACHE_DIR=$PWD/cache ROSEHIP_SPECIALIZE=0
    # outcome TOPICS SKIPPED
    outcome() {
        ROSEHIP_LOG=jit,$1 ROSEHIP_SKIP=$2 ./program 2>&1 | sed -n 's/.*(general): \([a-z]*\).*/\1/p'
    }
    equal "$(outcome '' '') $(outcome '' '')" 'compiled read'
    equal "$(outcome verify-link '') $(outcome verify-link '')" 'compiled compiled'
    equal "$(outcome verify '') $(outcome verify '')" 'compiled read'
    equal "$(outcome verify all) $(outcome verify all) $(outcome verify gvn)" 'compiled read compiled'
    equal "$(outcome ir-link '') $(outcome time-link '') $(outcome remarks-link '')" 'compiled compiled compiled'
    equal "$(outcome '' '')" read
}

test_specialising_at_the_launch() {
    build
    equal "$(ROSEHIP_SPECIALIZE="wait" log jit | grep -oE '^launched.*|constant #1=5' | xargs)" \
        'launched 1 launched 2 constant #1=5 launched 3 launched 4'
}

test_a_failed_specialisation_is_an_error_only_under_verify() {
    build
    equal "$(ROSEHIP_LOG='' ./program wide 2>&1 | grep -v '^launched')" right
    ROSEHIP_SPECIALIZE="wait" ROSEHIP_LOG=jit ./program wide >/dev/null 2>log
    contains "$(<log)" 'rosehip: jit: cannot specialise wide: '
    contains "$(<log)" 'wide (general): compiled'
    refused 'rosehip: error: cannot specialise wide: ' ./program wide
    refused hipErrorNoBinaryForGpu ./program wide
}

test_older_gpus_need_no_optional_pass() {
    hipcc --genco "$HERE/passes/generations.hip" -o generations.co
    newer() {
        ROSEHIP_SKIP=all rosehip inspect --ptx --sm "$1" generations.co >ptx || return
        grep -oE 'entry|redux|e4m3x2|atom.add.noftz.bf16' ptx | sort -u | xargs
    }
    equal "$(newer 90)" 'atom.add.noftz.bf16 e4m3x2 entry redux'
    equal "$(newer 80)" 'entry redux'
    equal "$(newer 75)" entry
}

test_bisect_a_program() {
    build
    # It fails once a pass has brought the size of its array into view.
    rosehip bisect -- ./program wide >said
    contains "$(<said)" 'The first pass that breaks it is tidy-prepared/'
    contains "$(<said)" '  rosehip: error: cannot specialise wide: '
    refused 'There is nothing to find: the program passes.' rosehip bisect ./program
    script '! ROSEHIP_LOG=remarks-rows ./program 2>&1 | grep "sums: rows" >&2'
    contains "$(rosehip bisect ./script)" $'is rows.\n  rosehip: remarks: sums: rows'
}

test_bisect_finds_any_name() {
    local name names
    mapfile -t names < <(rosehip passes | awk '/^[a-z]/ { optional = $2 == "optional" } optional { print $1 }')
    for name in "${names[0]}" "${names[-1]}" rows optimise-scalars/instcombine.2; do
        script "! on $name"
        contains "$(rosehip bisect ./script)" "breaks it is $name."$'\n'"It passes with ROSEHIP_SKIP=$name."
    done
    script '! on rows && ! on finish'
    equal "$(rosehip bisect ./script | tail -1)" 'The first pass that breaks it is rows.'
    script '! on finish || on rows'
    contains "$(ROSEHIP_SKIP=rows rosehip bisect ./script)" 'breaks it is finish.'
}

test_bisect_gives_each_run_the_input() {
    script 'read -r line && ! on rows'
    echo line >input
    contains "$(rosehip bisect ./script <input)" 'breaks it is rows.'
}

test_bisect_ends_what_hangs() {
    local process status=0
    script 'on guess-registers || exit 0; sleep 1000 & echo $! >>sleepers; wait'
    contains "$(rosehip bisect --timeout 2 -- ./script)" 'breaks it is guess-registers.'
    while read -r process; do ended "$process"; done <sleepers

    rm sleepers
    mkdir tmp
    TMPDIR=$PWD/tmp rosehip bisect --timeout 1000 ./script &
    until [[ -s sleepers ]]; do sleep 0.05; done
    kill $!
    wait $! || status=$?
    equal "$status" 143
    ended "$(<sleepers)"
    rmdir tmp
}

test_bisect_without_a_culprit() {
    script 'echo "rosehip: error: no such thing" >&2; exit 3'
    refused $'or a required pass.\n  rosehip: error: no such thing' rosehip bisect ./script
    refused 'cannot run absent: there is no such program' rosehip bisect absent
    misused bisect
    misused bisect --fast true
    for seconds in 0 -1 3s; do
        misused bisect --timeout "$seconds" true
    done
}

run_cases "$@"
