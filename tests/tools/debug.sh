#!/bin/bash
# Debugging, profiling, tracing and inspecting, as a user does them.
# shellcheck disable=SC2317 # run_cases calls the functions
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

line_of() {
    grep -n "// at: $1\$" "$HERE/debug/program.hip" | cut -d: -f1
}

# debug PROGRAM COMMAND...    Prints what gdb says. Its status can be that of a race with the threads at the exit.
debug() {
    printf '%s\n' 'set debuginfod enabled off' 'set breakpoint pending on' 'set width 0' "${@:2}" >commands
    timeout 200 gdb -q -nx -batch -x commands "$1" 2>&1 || true
}

test_gdb() {
    command -v gdb >/dev/null || skip "no gdb"
    export ROSEHIP_DEVICE=cpu
    hipcc -g -O0 "$HERE/debug/program.hip" -o program
    [[ $(debug /bin/true run) == *'exited normally'* ]] || skip "gdb cannot run programs here"

    local said
    said=$(debug ./program \
        "break program.hip:$(line_of store) -force-condition if blockIdx.x == 2 && threadIdx.x == 5" run \
        'info locals' 'info args' step backtrace 'print weights' 'print launches' 'print managed' finish \
        next next next next 'print threadIdx.x' 'print mirrored' 'print tile[63]' 'print extra[3]' \
        step 'print neighbour' continue)
    contains "$said" "hit Breakpoint 1, mirror (out="
    contains "$said" $'threadIdx = {x = 5, y = 0, z = 0}\nblockIdx = {x = 2, y = 0, z = 0}\nblockDim = {x = 64,'
    contains "$said" $'index = 133\nvalue = 366\n'
    contains "$said" 'range = {first = 100, step = 2}'
    contains "$said" "#0  weigh (value=366, which=1) at $HERE/debug/program.hip:$(line_of weigh)"
    # The last five are from past a barrier and a shuffle, at which other threads ran.
    equal "$(sed -n 's/^\(Value returned is \)\?\$[0-9]* = //p' <<<"$said" | paste -sd ';')" \
        '{0.5, 1.5};7;11;549;5;236;723;149;150'
    contains "$said" 'last = 242'

    said=$(debug ./program 'break mirror if threadIdx.x == 9 && blockIdx.x == 3' run 'until +5' 'print index' \
        "break program.hip:$(line_of end) if index == 255" continue 'set var mirrored = 4' delete continue)
    contains "$said" '= 201'
    contains "$said" 'last = 4'

    said=$(debug ./program 'run fault' 'print out')
    contains "$said" 'SIGSEGV'
    contains "$said" "program.hip:$(line_of end)"
    contains "$said" '(float *) 0x0'

    contains "$(ROSEHIP_CPU_MODE=vector debug ./program 'run fault' backtrace)" ' in mirror(float*, Range) ()'
    contains "$(ROSEHIP_LOG=verify,jit ROSEHIP_CACHE_DIR='' ./program 2>&1)" 'vector code'

    hipcc --genco -gline-tables-only "$HERE/debug/program.hip" -o lines.co
    contains "$(ROSEHIP_CPU_MODE=debug rosehip inspect --asm lines.co)" '.debug_line'
}

test_perf() {
    perf record -q -e cpu-clock:u -o probe true 2>/dev/null || skip "perf cannot record here"
    hipcc "$HERE/debug/streams.hip" -o streams
    # shellcheck disable=SC2016 # for the inner shell
    ROSEHIP_DEVICE=cpu ROUNDS=20000000 perf record -q -N -e cpu-clock:u -o samples sh -c 'echo $$ >pid; exec ./streams'
    local report
    report=$(perf report -i samples --stdio --sort symbol 2>/dev/null)
    rm "/tmp/perf-$(<pid).map"
    contains "$report" 'churn<unsigned int>(unsigned int*, int)'
}

check_trace() {
    local said status=0
    said=$(rosehip trace -o timeline.json -- ./streams 2>&1)
    grep -Eq '^ +3( +[0-9.]+){4}  void churn<unsigned int>\(unsigned int\*, int\)$' <<<"$said" || fail "$said"
    grep -Eq '^ +3( +[0-9.]+){4}  idle$' <<<"$said" || fail "$said"
    contains "$said" 'copy to the host, 256 bytes'
    python3 "$HERE/debug/timeline.py" timeline.json

    said=$(rosehip trace -o timeline.json sh -c './streams; ./streams 9' 2>&1) || status=$?
    equal "$status" 137
    grep -Eq '^ +6( +[0-9.]+){4}  void churn' <<<"$said" || fail "$said"
    python3 -m json.tool timeline.json >/dev/null
}

test_trace() {
    command -v python3 >/dev/null || skip "no python3"
    hipcc "$HERE/debug/streams.hip" -o streams
    ROSEHIP_DEVICE=cpu check_trace
    contains "$(rosehip trace -o empty.json true 2>&1)" 'no work'
    python3 -m json.tool empty.json >/dev/null
    # Quotes, a control character, UTF-8, Latin-1, and a surrogate spelt as if it were UTF-8.
    local name=$'"\\\t\xc3\xa9\xe9\xed\xa0\x80'
    cp streams "$name"
    ROSEHIP_DEVICE=cpu rosehip trace -o named.json "./$name" 2>/dev/null
    contains "$(python3 -m json.tool named.json)" '"\"\\\t\u00e9\u00e9\u00ed\u00a0\u0080"'
    refused 'cannot write' rosehip trace -o missing/timeline.json touch ran
    [[ ! -e ran ]] || fail "the program ran"
    refused 'cannot write' rosehip trace -o /dev/full true
    equal "$(rosehip trace ./missing 2>/dev/null || echo $?)" 127
}

test_trace_has_marks_ranges_and_pauses() {
    command -v python3 >/dev/null || skip "no python3"
    export ROSEHIP_DEVICE=cpu
    hipcc "$HERE/debug/ranges.c" -pthread -lroctx64 -lroctracer64
    ./a.out
    contains "$(rosehip trace -o all.json ./a.out 2>&1)" 'range: outer'
    equal "$(python3 "$HERE/debug/ranges.py" all.json)" '1 2 4 6'
    rosehip trace --paused -o part.json ./a.out 2>/dev/null
    equal "$(python3 "$HERE/debug/ranges.py" part.json)" '2 4 6'
}

test_trace_on_nvidia() {
    ROSEHIP_DEVICE=nvidia rosehip info >/dev/null 2>&1 || skip "no NVIDIA GPU"
    command -v python3 >/dev/null || skip "no python3"
    hipcc "$HERE/debug/streams.hip" -o streams
    ROSEHIP_DEVICE=nvidia check_trace
}

test_log_names_each_line_with_gathers_once() {
    cat >listed.hip <<'END'
#include <hip/hip_runtime.h>
extern "C" __global__ void listed(const float *in, const int *a, const int *b, float *out) {
    float sum = __sinf(in[a[threadIdx.x]] * in[b[threadIdx.x]]);
    out[b[threadIdx.x]] = sum;
}
END
    hipcc -g -O2 --genco listed.hip -o listed.co
    equal "$(ROSEHIP_LOG=verify,jit rosehip inspect --asm --block 64 listed.co 2>&1 >/dev/null | grep -o 'listed.hip:.*')" \
        $'listed.hip:3: a gather\nlisted.hip:4: a scatter'
}

test_inspect() {
    local said
    hipcc --genco "$HERE/debug/program.hip" -o program.co
    said=$(rosehip inspect program.co)
    contains "$said" $'kernel    mirror(float*, Range)\n            symbol _Z6mirrorPf5Range'
    contains "$said" 'arguments: 2, in 16 bytes; up to 1024 threads'
    contains "$said" $'device    launches, 4 bytes\n  managed   managed, 4 bytes\n  constant  weights, 8 bytes'
    contains "$(rosehip inspect --ir --kernel 'mirror(float' program.co)" '@rh_entry('
    contains "$(ROSEHIP_CPU_ISA=x86-64-v3 rosehip inspect --asm --block 64 program.co)" '%ymm'
    contains "$(ROSEHIP_CPU_ISA=armv8-a rosehip inspect --asm program.co)" 'fmul'
    said=$(rosehip inspect --ptx --sm 80 program.co)
    contains "$said" '.target sm_80'
    # This one calls maths, so a machine without the CUDA toolkit is told what to install.
    if said=$(rosehip inspect --ptx --sm 80 "$HERE/stored/format1.co" 2>&1); then
        contains "$said" '.target sm_80'
    else
        contains "$said" "libdevice, which was not found"
    fi
    refused 'no such kernel' rosehip inspect --kernel absent program.co
    refused 'none of' rosehip inspect "$HERE/debug.sh"
    refused 'cannot read' rosehip inspect missing
    equal "$(rosehip inspect --ir --ptx program.co 2>/dev/null || echo $?)" 2
}

run_cases "$@"
