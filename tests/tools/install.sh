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

# Unpacks the tarball into a folder of this name.
unpack_tree() {
    "$HERE/../../scripts/package" "$TREE" "$PWD" >/dev/null
    mkdir "$1"
    tar -xf rosehip-[0-9]*.tar.gz --strip-components=1 -C "$1"
    use_tree "$(pwd -P)/$1"
}

# from_docs PAGE LANGUAGE    Prints the page's code in that language.
from_docs() {
    sed -n "/^\`\`\`$2\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$HERE/../../docs/$1"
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
    lacks "$(ldd "$PREFIX/bin/rosehip" "$PREFIX/bin/rocminfo")" "$TREE/"
}

test_installed_tree() {
    install_tree 'a prefix, é'
    check_hipcc
    contains "$(ROSEHIP_DEVICE=cpu rosehip selftest fills blas)" "3 passed, 0 failed"
    local size
    size=$(du -sk "$PREFIX" | cut -f1)
    ((size < 18000)) || grep -q 'CMAKE_BUILD_TYPE.*Deb' "$TREE/CMakeCache.txt" || fail "the tree takes $size KiB"
    equal "$(grep -rlIF -e "$TREE" -e "$PWD/first" "$PREFIX" || true)" ""
    equal "$(nm -Dg --defined-only "$PREFIX/lib/librosehip.so" | grep -Ev ' (_*hip|cuda|cu[A-Z].*_rosehip|nvrtc|nvtx|__rosehip_library_interface|roct|__trunc.fbf2|__jit_debug_|_Z[0-9]+hip|A )' || true)" ""
}

test_packages() {
    unpack_tree prefix
    from_docs getting-started.md cpp >hello.hip
    "$PREFIX/llvm/bin/clang++" hello.hip
    equal "$(./a.out | sort | xargs)" "thread 0 thread 1 thread 2 thread 3"
    contains "$("$PREFIX/lib/llvm/bin/amdgpu-arch") $(rocminfo) $(<"$PREFIX/.info/version")" '*** Done *** 7.'
    equal "$(cd "$PREFIX/lib" && find . -maxdepth 1 -type f | sort | xargs)" './libamdhip64.so.7 ./librosehip-maths.so.1'
    [[ -n $(compgen -G 'rosehip_*.deb') ]] || skip "this build makes no .deb"
    contains "$(dpkg-deb -f rosehip_*.deb Depends)" libllvm
    contains "$(dpkg-deb -f rosehip_*.deb Depends)" libopenblas0
    dpkg-deb -x rosehip_*.deb root
    use_tree "$(pwd -P)/root/opt/rosehip"
    check_hipcc
}

test_pkg_config() {
    unpack_tree prefix
    export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
    hipcc -DFACTOR=6 -c "$HERE/project/kernel.hip"
    # shellcheck disable=SC2046 # lists of flags
    "${CC:-cc}" $(pkg-config --cflags hip) "$HERE/project/main.c" kernel.o $(pkg-config --libs hip hiprtc) -lstdc++
    equal "$(./a.out)" 42
}

test_cmake_language() {
    unpack_tree 'a prefix'
    build_with_cmake -DWAY=language
}

test_cmake_package() {
    unpack_tree 'a prefix'
    build_with_cmake -DWAY=package -DCMAKE_CXX_COMPILER=hipcc
}

test_cmake_libraries() {
    install_tree 'a prefix'
    build_with_cmake -DWAY=libraries
}

test_pkg_config_libraries() {
    install_tree prefix
    export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
    # shellcheck disable=SC2046 # lists of flags
    "${CC:-cc}" "$HERE/project/maths.c" $(pkg-config --cflags --libs {hip,roc}{blas,solver,fft,rand})
    equal "$(./a.out)" 42
}

test_cmake_find_module() {
    unpack_tree 'a prefix'
    build_with_cmake -DWAY=module
}

# It builds Rosehip again, as last committed.
test_cmake_fetch_content() {
    [[ -n ${CI:-} ]] || skip "it is slow, and runs only where CI is set"
    local commit
    commit=$(git -C "$HERE" rev-parse HEAD) || skip "this is no git checkout"
    PATH=${PATH#*:} PREFIX=$(sed -n 's/^CMAKE_PREFIX_PATH:[A-Z]*=//p' "$TREE/CMakeCache.txt")
    build_with_cmake -DWAY=fetch -DREPOSITORY="file://$(cd "$HERE/../.." && pwd)" -DCOMMIT="$commit" -DCMAKE_BUILD_TYPE=None
    equal "$(build/maths)" 42
}

test_python_ctypes() {
    command -v python3 >/dev/null || skip "there is no python3"
    unpack_tree prefix
    from_docs projects.md python >launch.py
    equal "$(LD_LIBRARY_PATH=$PREFIX/lib python3 launch.py)" 42
}

test_clangd() {
    local clangd major
    major=$(hipcc -dumpversion | cut -d. -f1)
    clangd=$(command -v "clangd-$major" || command -v clangd) || skip "there is no clangd"
    [[ $("$clangd" --version) == *"version $major."* ]] || skip "there is no clangd $major"
    install_tree "it's here"
    hipconfig --clangd >.clangd
    from_docs getting-started.md cpp >hello.cpp
    printf '[{"directory": "%s", "file": "hello.cpp", "command": "hipcc --offload-arch=gfx942 -c hello.cpp"}]' "$PWD" \
        >compile_commands.json
    "$clangd" --check=hello.cpp --check-locations=false 2>log || fail "$(<log)"
    echo 'int on_host() { return __syncthreads_count(1); }' >>hello.cpp
    "$clangd" --check=hello.cpp --check-locations=false 2>log && fail "clangd let the host call a device function"
    contains "$(<log)" __syncthreads_count
}

test_another_llvm_stays() {
    mkdir -p prefix/llvm/bin
    echo other >prefix/llvm/bin/clang++
    cmake --install "$TREE" --prefix "$PWD/prefix" >/dev/null
    equal "$(ls prefix/llvm) $(<prefix/llvm/bin/clang++)" "bin other"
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
    export ROSEHIP_DEVICE=cpu ROSEHIP_CACHE_DIR=$PWD/cache ROSEHIP_SPECIALIZE=0
    contains "$(mpirun "${flags[@]}" -n 2 ./a.out)" "PASSED with 2 ranks"
    contains "$(rosehip cache)" "entries: 2"
}

# workers [COMMAND...]    Prints how many workers a program has under the command.
workers() {
    ROSEHIP_DEVICE=cpu "$@" rosehip info | sed -n 's/^ *\([0-9]*\) multiprocessors.*/\1/p'
}

test_workers_follow_the_affinity_mask() {
    local core
    core=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
    equal "$(ROSEHIP_THREADS='' workers taskset -c "$core")" 1
    equal "$(ROSEHIP_THREADS=3 workers taskset -c "$core")" 3
}

# In a mount namespace of its own, where a plain folder stands in for the control groups of both versions.
test_workers_follow_the_quota() {
    export ROSEHIP_THREADS=''
    (($(workers) > 1)) || skip "there is only one core"
    mkdir -p groups/cpu
    unshare -rm mount --bind groups /sys/fs/cgroup 2>/dev/null || skip "mount namespaces are not allowed"
    local inside=(unshare -rm sh -c 'mount --bind groups /sys/fs/cgroup && exec "$@"' sh) quota
    for quota in 50000:1 150000:2; do
        echo "${quota%:*} 100000" >groups/cpu.max
        echo "${quota%:*}" >groups/cpu/cpu.cfs_quota_us
        echo 100000 >groups/cpu/cpu.cfs_period_us
        equal "$(workers "${inside[@]}")" "${quota#*:}"
    done
}

run_cases "$@"
