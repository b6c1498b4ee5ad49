# docs/internals/testing.md says how to run build/tests/fuzz/fuzz. ctest runs a quick round for each device and warp size.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(fuzz EXCLUDE_FROM_ALL ${sources})
set_target_properties(fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(RELATIVE_PATH to_hipcc ${CMAKE_CURRENT_BINARY_DIR} ${hipcc})
file(RELATIVE_PATH to_nvcc ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_BINARY_DIR}/cuda/bin/nvcc)
target_compile_definitions(fuzz PRIVATE FUZZ_TO_HIPCC="${to_hipcc}" FUZZ_TO_NVCC="${to_nvcc}")
target_link_libraries(fuzz PRIVATE rosehip m)
add_dependencies(fuzz rosehip-tree)
add_dependencies(tests fuzz)
foreach(header prelude.h lockstep.h swaps.h independent.h)
    configure_file(device/${header} device/${header} COPYONLY)
endforeach()

set(fuzz ${CMAKE_CURRENT_BINARY_DIR}/fuzz)
foreach(device cpu nvidia amd)
    add_run(fuzz ${device} "${fuzz};--without;many-branches;200;1" 600 "")
    add_run(fuzz ${device} "${fuzz};--without;many-branches;100;1001" 600 ROSEHIP_CHIP=gfx90a)
    add_run(fuzz ${device} "${fuzz};--without;many-branches;60;2001" 600 ROSEHIP_SKIP=all)
endforeach()
add_run(fuzz cpu "${fuzz};--without;many-branches;100;4001" 600 ROSEHIP_SPECIALIZE=quick)
# AMD's GPUs refuse most of these.
foreach(device cpu nvidia)
    add_run(fuzz-cuda ${device} "${fuzz};--with;cuda;20;1" 600 "")
endforeach()
# A lock that is released on one way only, ahead of another release.
add_run(fuzz-cuda-348 cpu "${fuzz};--with;cuda;1;348" 600 "")
# Recursion in divergent code that NVIDIA's assembler gets wrong when it optimises; and that needs over 1 KiB of stack.
# Then warp functions in lanes that return ahead of a barrier, and their last store to shared memory.
foreach(seed 28 670 1965 1300 1470 800)
    add_run(fuzz-${seed} nvidia "${fuzz};--broad;1;${seed}" 600 "")
endforeach()
# A function whose divergent arms both return, which NVIDIA's assembler gets wrong.
add_run(fuzz-2048 nvidia "${fuzz};1;2048" 600 "")
# Lanes that stay apart after a wait, since a loop has let some run ahead.
add_run(fuzz-177 nvidia "${fuzz};1;177" 600 "")
# Loops that lanes leave only by the hardware's exit.
foreach(seed 84 1671)
    add_run(fuzz-${seed} nvidia "${fuzz};1;${seed}" 600 ROSEHIP_CHIP=gfx90a)
endforeach()
# A join whose phi LLVM's structuring gets wrong, and a vector of choices that it takes for one.
add_run(fuzz-10235 amd "${fuzz};1;10235" 600 "")
add_run(fuzz-11112 amd "${fuzz};1;11112" 600 ROSEHIP_CHIP=gfx90a)
# A factor whose mask it drops.
add_run(fuzz-21176 amd "${fuzz};1;21176" 600 "")
# The choices for Intel's processors, which gather and scatter.
add_run(fuzz cpu "${fuzz};--without;many-branches;60;3001" 600 ROSEHIP_CPU_ISA=as-avx512)
# A select between equal constants, on a varying condition.
add_run(fuzz-1891 cpu "${fuzz};--broad;1;1891" 600 "")
