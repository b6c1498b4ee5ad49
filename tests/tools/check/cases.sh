# shellcheck shell=bash
# What the tests of the checker share. cases.h says how their programs mark their faults.

# build PROGRAM FLAG...
build() {
    cp "$HERE"/check/{cases.h,"$1".hip} .
    hipcc -Wall -Wextra -Werror "${@:2}" "$1.hip" -o "$1"
}

# Prints "KIND LINE" for each access in the reports that it reads.
lines_reported() {
    awk '/^rosehip: / { kind = substr($2, 1, length($2) - 1) }
         /^    [a-z ]+ by .*, at [^ ]*:[0-9]+$/ { sub(/.*:/, ""); print kind, $0 }' | sort -u
}

# finds PROGRAM [CASE...]    Each faulty case must be reported at the lines marked for it and no others, and go on.
finds() {
    local program=$1 name said status expected cases=("${@:2}")
    [[ $# != 1 ]] || mapfile -t cases < <(sed -n 's/^CASE(\(.*\))$/\1/p' "$program.hip")
    for name in "${cases[@]}"; do
        status=0
        said=$(rosehip check --lane-races error -- "./$program" "$name" 2>&1) || status=$?
        expected=$(grep -noE "[/,] $name: [a-z-]+" "$program.hip" | sed -E 's/^([0-9]+):.*: /\1 /' |
            awk '{ print $2, $1 }' | sort -u)
        [[ $status == 1 && $(lines_reported <<<"$said") == "$expected" ]] ||
            fail "$name should give $expected, but gave status $status and: $said"
        contains "$said" "went on to the end"
    done
}

# passes PROGRAM [OPTION...]
passes() {
    local said
    said=$(rosehip check "${@:2}" -- "./$1" all 2>&1) || fail "$said"
    equal "$said" $'went on to the end\nrosehip: check: no faults found'
}

# The faulty program's output; its status must be 1.
report() {
    local status=0
    "$@" 2>&1 || status=$?
    equal "$status" 1
}
