#!/bin/bash
# Trees that have been installed, packaged or moved, and the ways in which other projects use them.
# shellcheck disable=SC2317 # run_cases calls the cases
# shellcheck source=tests/support/test.sh
. "$(dirname "$0")/../support/test.sh"

use_tree() {
    PREFIX=$1
    PATH=$PREFIX/bin:${PATH#*:}
    export ROSEHIP_CACHE_DIR=$PWD/cache # so that the tree's own compiler library runs
    equal "$(hipconfig --path)" "$PREFIX"
}

# Installs in one place, and uses it in another.
install_tree() {
    cmake --install "$TREE" --prefix "$PWD/first" >/dev/null
    mv first "$1"
    use_tree "$(pwd -P)/$1"
}

build_with_cmake() {
    cmake -S "$HERE/project" -B build -DCMAKE_PREFIX_PATH="$PREFIX" "$@" >log 2>&1 || fail "$(<log)"
    cmake --build build >log 2>&1 || fail "$(<log)"
    equal "$(build/program)" 42
}

check_hipcc() {
    echo '__global__ void k(int *p) { *p = 42; } int main() { printf("%d", run(k)); }' >a.hip
    hipcc -nogpuinc -include "$HERE/light.h" -MD a.hip
    equal "$(./a.out)" 42
    lacks "$(ldd a.out && cat a.d)" "$TREE/"
}

test_moved_build_tree() {
    mkdir 'moved build'
    cp -a "$TREE"/{bin,include,lib,share} 'moved build'
    use_tree "$(pwd -P)/moved build"
    check_hipcc
    contains "$(ldd "$PREFIX/bin/rosehip" && rosehip info)" "device 0"
    lacks "$(ldd "$PREFIX/bin/rosehip")" "$TREE/"
}

test_installed_tree() {
    install_tree 'a prefix, é'
    check_hipcc
    local size
    size=$(du -sk "$PREFIX" | cut -f1)
    ((size < 15000)) || grep -q 'CMAKE_BUILD_TYPE.*Deb' "$TREE/CMakeCache.txt" || fail "the tree takes $size KiB"
    equal "$(grep -rlIF -e "$TREE" -e "$PWD/first" "$PREFIX" || true)" ""
    equal "$(nm -D --defined-only "$PREFIX/lib/librosehip.so" | grep -Ev ' (_*hip|_Z[0-9]+hip|A )' || true)" ""
}

test_packages() {
    "$HERE/../../scripts/package" "$TREE" "$PWD" >/dev/null
    tar -xf rosehip-*.tar.gz
    use_tree "$(cd rosehip-*/ && pwd -P)"
    check_hipcc
    [[ -n $(compgen -G '*.deb') ]] || skip "this build makes no .deb"
    contains "$(dpkg-deb -f ./*.deb Depends)" libllvm
    dpkg-deb -x ./*.deb root
    use_tree "$(pwd -P)/root/opt/rosehip"
    check_hipcc
}

test_pkg_config() {
    install_tree prefix
    export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
    hipcc -DFACTOR=6 -c "$HERE/project/kernel.hip"
    # shellcheck disable=SC2046 # lists of flags
    "${CC:-cc}" $(pkg-config --cflags hip) "$HERE/project/main.c" kernel.o $(pkg-config --libs hip hiprtc) -lstdc++
    equal "$(./a.out)" 42
}

test_cmake_language() {
    install_tree 'a prefix'
    build_with_cmake -DWAY=language
}

test_cmake_package() {
    install_tree 'a prefix'
    build_with_cmake -DWAY=package -DCMAKE_CXX_COMPILER=hipcc
}

test_cmake_find_module() {
    install_tree 'a prefix'
    build_with_cmake -DWAY=module
}

# It builds Rosehip again, as last committed.
test_cmake_fetch_content() {
    [[ -n ${CI:-} ]] || skip "it is slow, and runs only where CI is set"
    local commit
    commit=$(git -C "$HERE" rev-parse HEAD) || skip "this is no git checkout"
    PATH=${PATH#*:} PREFIX=$(sed -n 's/^CMAKE_PREFIX_PATH:[A-Z]*=//p' "$TREE/CMakeCache.txt")
    build_with_cmake -DWAY=fetch -DREPOSITORY="file://$(cd "$HERE/../.." && pwd)" -DCOMMIT="$commit"
}

test_python_ctypes() {
    command -v python3 >/dev/null || skip "there is no python3"
    install_tree prefix
    equal "$(LD_LIBRARY_PATH=$PREFIX/lib python3 - <<'PYTHON'
from ctypes import CDLL, addressof, byref, c_int, c_size_t, c_void_p, create_string_buffer

rtc, hip = CDLL("libhiprtc.so"), CDLL("libamdhip64.so")
source = b'extern "C" __global__ void k(int *out, int n) { atomicAdd(out, n); }'
program, module, kernel, out = (c_void_p() for _ in range(4))
size, n, result = c_size_t(), c_int(6), c_int()
assert not rtc.hiprtcCreateProgram(byref(program), source, b"k.hip", 0, None, None)
assert not rtc.hiprtcCompileProgram(program, 0, None)
assert not rtc.hiprtcGetCodeSize(program, byref(size))
code = create_string_buffer(size.value)
assert not rtc.hiprtcGetCode(program, code)
assert not hip.hipModuleLoadData(byref(module), code)
assert not hip.hipModuleGetFunction(byref(kernel), module, b"k")
assert not hip.hipMalloc(byref(out), c_size_t(4))
assert not hip.hipMemset(out, 0, c_size_t(4))
arguments = (c_void_p * 2)(addressof(out), addressof(n))
assert not hip.hipModuleLaunchKernel(kernel, 1, 1, 1, 7, 1, 1, 0, None, arguments, None)
assert not hip.hipMemcpyDtoH(byref(result), out, c_size_t(4))
print(result.value)
PYTHON
    )" 42
}

test_demo() {
    hipcc -Wall -Wextra -Werror "$HERE/../../examples/mandelbrot.hip"
    contains "$(./a.out picture.bmp)" PASSED
    equal "$(head -c 2 picture.bmp) $(wc -c <picture.bmp)" "BM $((54 + 4 * 1600 * 1200))"
}

test_mpi() {
    command -v mpirun >/dev/null || skip "Open MPI is not installed"
    # shellcheck disable=SC2046 # lists of flags
    hipcc "$HERE/../../examples/halo_exchange.hip" $(mpicxx --showme:compile) $(mpicxx --showme:link)
    local flags=(--oversubscribe --mca btl 'self,vader' --mca pml ob1)
    [[ $(id -u) != 0 ]] || flags+=(--allow-run-as-root)
    contains "$(ROSEHIP_DEVICE=cpu mpirun "${flags[@]}" -n 2 ./a.out)" "PASSED with 2 ranks"
}

run_cases "$@"
