#!/bin/bash
# How an index is spelt does not decide how memory is reached on the CPU. Each case writes one kernel for every order of
# the index's terms and every integer type, and compares the vector code of them all.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

export ROSEHIP_CPU_ISA=as-avx2

# orders DONE TERM...    Prints each sum of the terms, after DONE.
orders() {
    local done=$1 terms=("${@:2}") i
    [[ $# != 1 ]] || echo "${done# + }"
    for i in "${!terms[@]}"; do
        orders "$done + ${terms[i]}" "${terms[@]:0:i}" "${terms[@]:i+1}"
    done
}

# spell BODY TERM...    In BODY, `T` is the type and `INDEX` the sum. Leaves the code in ir, and the compiler's log in log.
spell() {
    local type index count=0
    for type in int unsigned size_t; do
        while read -r index; do
            echo "extern \"C\" __global__ void k${count}_$type(float *out, const float *a, const int *rows, int b, int w) {"
            echo "typedef $type T; T base = b, width = w, y = blockIdx.y, i = T(blockIdx.x) * blockDim.x + threadIdx.x;"
            echo "float s = 0; __shared__ float z; if (b < 0) z = 1; __syncthreads(); ${1//INDEX/$index} out[i] = s + z; }"
            count=$((count + 1))
        done < <(orders '' "${@:2}")
    done >kernels.hip
    hipcc --genco -include hip/hip_runtime.h kernels.hip -o kernels.co
    ROSEHIP_LOG=verify,jit,remarks-coalesce rosehip inspect --ir --block 256 kernels.co >ir 2>log
    KERNELS=$count
}

# How many kernels have a line in the log with that text.
logged() {
    grep -F "$1" log | grep -o 'k[0-9]*_[a-z_]*' | sort -u | wc -l || true
}

test_neighbours_stay_vectors() {
    spell 's = a[INDEX];' 'y * width' i base
    equal "$(logged gather)" 0
}

test_members_stay_coalesced() {
    spell '_Pragma("unroll") for (T k = 0; k < 3; k++) s = s * s + a[INDEX];' '3 * i' k base
    equal "$(logged gather)" 0
    equal "$(logged coalesce)" "$KERNELS"
}

test_loops_stay_vectors() {
    spell 'for (T k = 0; k < width; k++) s = s * s + a[INDEX];' 'k * width' i base
    equal "$(logged gather)" 0
}

# Each lane must load from a place of its own, but takes all four elements at once.
test_rows_stay_whole() {
    spell 'T j = rows[i]; _Pragma("unroll") for (T k = 0; k < 4; k++) s = s * s + a[INDEX];' '4 * j' k base
    equal "$(logged gather)" "$KERNELS"
    equal "$(logged coalesce)" "$KERNELS"
    equal "$(awk '/^define/ { n = 0 } / = load <4 x (float|i32)>/ { n++ } /^}/ { print (n >= 8) }' ir | sort -u)" 1
}

run_cases "$@"
