#!/bin/bash
# Tests of the choice between lockstep and independent lanes for CUDA kernels. tests/cuda/progress.cu runs such lanes.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
source "$(dirname "$0")/../support/test.sh"

# named PREFIX
named() {
    sed -n "s/^KERNEL(\($1.*\))$/\1/p" "$HERE/progress/kernels.cu" | sort
}

# code FILE KERNEL OPTION...    With no comments.
code() {
    rosehip inspect --block 64 --kernel "$2" "${@:3}" "$1" | sed -E '/^\s*(#|\/\/)/d'
}

test_choice() {
    export ROSEHIP_CACHE_DIR=''
    "$TREE/cuda/bin/nvcc" -arch=sm_80 -c "$HERE/progress/kernels.cu" -o cuda.o
    hipcc -O3 -x hip -c "$HERE/progress/kernels.cu" -o hip.o

    ROSEHIP_SKIP=wait-in-step ROSEHIP_LOG=jit code cuda.o parts_ --ir 2>log >/dev/null
    equal "$(sed -n 's/.*jit: \(.*\): a stack for each lane.*/\1/p' log | sort)" "$(named parts_)"
    code cuda.o stays_ --asm >cuda.s
    code hip.o stays_ --asm >hip.s
    equal "$(grep -c '^rh_entry:' cuda.s)" "$(named stays_ | wc -l)"
    diff hip.s cuda.s

    local said
    said=$(rosehip inspect --gfx gfx1100 --check --block 64 cuda.o)
    equal "$(grep -oE '(parts|stays)_\w+' <<<"$said" | sort)" "$(named parts_)"
    refused 'do not make progress independently' rosehip inspect --gfx gfx1100 --kernel parts_for_a_pool cuda.o

    # No wait or vote of ours may hold up a lane, and the program's masks stay.
    lacks "$(code cuda.o parts_for_the_host --ptx)" .sync
    equal "$(code cuda.o parts_after_a_loop --ptx | awk '/\.sync/ { print $1, $NF }' | sort -u)" 'shfl.sync.bfly.b32 -1;'
    contains "$(code cuda.o parts_at_a_barrier --ptx)" barrier.sync
    # Only such a read has NVIDIA's assembler let other lanes run.
    contains "$(code cuda.o parts_ahead_of_a_barrier --ptx)" barrier.sync
    contains "$(code cuda.o parts_for_a_plain_flag --ptx)" ld.volatile
}

test_libraries_in_hip_keep_lockstep() {
    "$TREE/cuda/bin/nvcc" -arch=sm_80 -c "$HERE/progress/library.cu" -o cuda.o
    hipcc -O3 -x hip -c "$HERE/progress/library.cu" -o hip.o
    for form in --asm --ptx; do
        ROSEHIP_SKIP=wait-in-step refused "whose lanes are not known" rosehip inspect --kernel awaits_a_lane "$form" cuda.o
    done
    for kernel in ends_early counts_in_tiles; do
        equal "$(code cuda.o "$kernel" --asm)" "$(code hip.o "$kernel" --asm)"
    done
    equal "$(code cuda.o counts_in_tiles --ptx)" "$(code hip.o counts_in_tiles --ptx)"
    contains "$(ROSEHIP_SKIP=wait-in-step ROSEHIP_CACHE_DIR='' ROSEHIP_LOG=jit code cuda.o has_no_warp_function --ir 2>&1)" 'a stack for each lane'
}

test_checker() {
    export ROSEHIP_DEVICE=cpu
    "$TREE/cuda/bin/nvcc" -arch=sm_75 -lineinfo "$HERE/progress/absent.cu" -o absent
    refused 'whose mask names lanes that do not take part' rosehip check -- ./absent
    ROSEHIP_CPU_MODE=lanes refused 'whose mask names lanes that do not take part' rosehip check -- ./absent
}

run_cases "$@"
