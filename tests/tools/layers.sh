#!/bin/bash
# The build holds each folder of src/ to the layers that it is declared on.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

# Writes a project of the layers low, middle and top, each on the last, and aside, on low.
project() {
    mkdir -p src/{low,middle,top,aside}
    for layer in low middle top aside; do
        echo "int $layer(void);" >"src/$layer/$layer.h"
        printf '#include "%s"\nint %s(void) { return 1; }\n' "$layer/$layer.h" "$layer" >"src/$layer/$layer.c"
    done
    cat >CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.25)
project(layers C)
include_directories(src)
include($HERE/../../cmake/layers.cmake)
add_layer(low)
add_layer(middle ON low)
add_layer(aside ON low)
add_layer(top ON middle)
CMAKE
    cmake -G Ninja -B build . >/dev/null
}

test_includes_go_only_down() {
    project
    echo '#include "low/low.h"' >>src/top/top.c
    ninja -C build
    echo '#include "aside/aside.h"' >>src/top/top.c
    refused aside/aside.h ninja -C build
    sed -i '$d' src/top/top.c
    echo '#include "top/top.h"' >>src/low/low.h
    refused top/top.h ninja -C build
}

test_every_folder_is_a_layer() {
    local folder
    cd "$HERE/../../src"
    # Device code is built apart, and each of the tools is a program at the top.
    while read -r folder; do
        grep -qF -e "add_layer($folder " CMakeLists.txt || fail "src/$folder is not a layer"
    done < <(find . -name '*.[ch]' -printf '%h\n' | cut -c3- | grep -v '^devlib/\|^tools' | sort -u)
}

run_cases "$@"
