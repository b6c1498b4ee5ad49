#!/bin/bash
# The harness of the shell tests. A script sources it, defines functions named test_*, and calls run_cases "$@".
# Its first argument is the tree under test, and any others name cases. Each case runs in an empty folder, with the
# tree's programs on PATH, and ends at the first command that fails. (A failure on the left of && does not end it.)

fail() {
    echo "failed: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# equal ACTUAL EXPECTED
equal() {
    [[ $1 == "$2" ]] || fail "'$1' is not '$2'"
}

# contains TEXT PART
contains() {
    [[ $1 == *"$2"* ]] || fail "'$2' is not in: $1"
}

# lacks TEXT PART
lacks() {
    [[ $1 != *"$2"* ]] || fail "'$2' is in: $1"
}

# refused PART COMMAND...    The command must exit with 1, having said PART.
refused() {
    local said status=0
    said=$("${@:2}" 2>&1) || status=$?
    equal "$status: $said" "1: $said"
    contains "$said" "$1"
}

run_cases() {
    TREE=$(cd "${1:?usage: $0 TREE [CASE...]}" && pwd -P)
    HERE=$(cd "$(dirname "$0")" && pwd -P)
    export TREE HERE PATH=$TREE/bin:$PATH
    unset MAKEFLAGS MFLAGS MAKELEVEL
    shift
    local cases=("$@") name folder result=77
    [[ $# != 0 ]] || mapfile -t cases < <(sed -n 's/^test_\([a-z0-9_]*\)() {$/\1/p' "$0")
    for name in "${cases[@]}"; do
        folder=$(mktemp -d)
        (
            set -eE -o pipefail
            trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
            cd "$folder"
            "test_$name"
        )
        case $? in
        0) echo "$name ... ok" && result=$((result == 1)) ;;
        77) ;;
        *) echo "$name FAILED" && result=1 ;;
        esac
        rm -rf "$folder"
    done
    exit $result
}
