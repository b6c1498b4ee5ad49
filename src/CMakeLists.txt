# The layers, from the bottom up. The build refuses an include that this table does not allow.
include(${PROJECT_SOURCE_DIR}/cmake/layers.cmake)

# What all the programs share. These are static, so that each takes only the part that it calls.
add_layer(util STATIC LINKS Threads::Threads ${CMAKE_DL_LIBS})
add_layer(system STATIC ON util)
add_layer(abi HEADERS)
add_layer(format STATIC ON abi util)
add_layer(toolchain STATIC ON format system)
target_compile_definitions(rh_toolchain PRIVATE RH_CLANG_PATH="${ROSEHIP_CLANG_PATH}"
                                                RH_LLVM_LIBRARY="${ROSEHIP_LLVM_LIBRARY}")

# Device code, of which the host's code sees only headers.
add_layer(devlib HEADERS)
add_layer(devlib/amd HEADERS)
add_layer(devlib/nvidia HEADERS)
add_layer(devlib/heap HEADERS)
add_layer(devlib/host STATIC ON devlib devlib/heap util)
add_subdirectory(devlib)

# The compiler: what all targets share,
add_layer(compiler/ir ON abi util LINKS rh_llvm)
add_layer(compiler/cfg ON compiler/ir toolchain)
add_layer(compiler/pass ON compiler/cfg)
add_layer(compiler/analysis ON compiler/pass)
add_layer(compiler/opt ON compiler/analysis)
add_layer(compiler/lockstep ON compiler/analysis)
add_layer(compiler/progress ON compiler/lockstep)
add_layer(compiler/instrument ON compiler/opt)
add_layer(compiler/dialect ON compiler/analysis devlib devlib/amd)
add_layer(compiler/prepare ON compiler/dialect compiler/instrument compiler/progress)
add_layer(compiler/inline_ptx/syntax ON compiler/ir)
add_layer(compiler/inline_ptx ON compiler/dialect compiler/inline_ptx/syntax)
add_layer(compiler/pack ON compiler/inline_ptx compiler/prepare)
# the CPU,
add_layer(compiler/cpu/machine ON compiler/prepare)
add_layer(compiler/cpu/shape ON compiler/cpu/machine)
add_layer(compiler/cpu/lower ON compiler/cpu/shape)
add_layer(compiler/cpu/grid ON compiler/cpu/lower)
add_layer(compiler/cpu/plan ON compiler/cpu/lower)
add_layer(compiler/cpu/vector ON compiler/cpu/plan)
add_layer(compiler/cpu/memory ON compiler/cpu/vector)
add_layer(compiler/cpu/arith ON compiler/cpu/memory)
add_layer(compiler/cpu/emit ON compiler/cpu/arith)
add_layer(compiler/cpu/barriers ON compiler/cpu/plan)
add_layer(compiler/cpu/finish ON compiler/cpu/shape)
add_layer(compiler/cpu/fibers ON compiler/cpu/machine)
add_layer(compiler/cpu/watch ON compiler/cpu/machine)
add_layer(compiler/cpu ON compiler/cpu/barriers compiler/cpu/emit compiler/cpu/fibers compiler/cpu/finish
                          compiler/cpu/grid compiler/cpu/watch)
# and GPUs.
add_layer(compiler/gpu ON compiler/prepare)
add_layer(compiler/gcn ON compiler/gpu)
add_layer(compiler/ptx/lower ON compiler/gpu)
add_layer(compiler/ptx/warps ON compiler/ptx/lower devlib/nvidia)
add_layer(compiler/ptx/opt ON compiler/ptx/lower)
add_layer(compiler/ptx/finish ON compiler/ptx/lower)
add_layer(compiler/ptx ON compiler/ptx/finish compiler/ptx/opt compiler/ptx/warps)
add_layer(compiler ON compiler/cpu compiler/gcn compiler/pack compiler/ptx)

# The runtime: its core,
add_layer(core/base ON abi system)
add_layer(core/device ON core/base format devlib/nvidia)
add_layer(core/stream ON core/device)
add_layer(core/memory ON core/stream devlib/host)
add_layer(core/jit ON core/device toolchain)
add_layer(core/module ON core/jit core/memory)
add_layer(core/graph ON core/module)
add_layer(core ON core/graph)
# what the core reaches through its interfaces,
add_layer(check ON core/module)
add_layer(check/hangs ON check)
add_layer(backend/cpu/engine ON check/hangs)
add_layer(backend/cpu ON backend/cpu/engine)
add_layer(backend/nvidia ON core/device devlib)
add_layer(backend/amd ON core/device devlib)
target_compile_definitions(rh_backend_cpu_engine PRIVATE RH_SLEEF_PATH="${ROSEHIP_SLEEF_LIBRARY}")
# and the entry points.
add_layer(api ON core LINKS m)
add_layer(api/device ON api)
add_layer(api/memory ON api)
add_layer(api/module ON api)
add_layer(api/texture ON api)
add_layer(api/stream ON api/memory)
add_layer(api/graph ON api/memory)
add_layer(api/cuda ON api LINKS rh_cuda_headers)
add_layer(rtc ON core/device toolchain LINKS rh_cuda_headers)

# The only user of LLVM: a program that the runtime and the tools start when they have a job for it.
add_layer_stack(rh_whole_compiler compiler)
add_executable(rosehip-compiler)
target_link_libraries(rosehip-compiler PRIVATE rh_whole_compiler rh_devlib_bitcode)
target_link_options(rosehip-compiler PRIVATE LINKER:--build-id)
set_target_properties(rosehip-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/rosehip)

# All of the runtime, for the library and for the tools that look inside.
add_layer_stack(rh_runtime api/cuda api/device api/graph api/module api/stream api/texture backend/amd
                           backend/cpu backend/nvidia rtc)
add_library(rosehip SHARED)
target_link_libraries(rosehip PRIVATE rh_runtime)
# Its threads and its handlers for exit and signals outlive any dlclose, so it is never unloaded.
target_link_options(rosehip PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
if(NOT ROSEHIP_SANITIZE) # whose run-time library is in the program
    target_link_options(rosehip PRIVATE LINKER:--no-undefined)
endif()
# The file has ROCm's name, which tools look for among a process's mappings. Programs record Rosehip's, so that none
# ever gets ROCm's runtime. All other names are links, so the loader sees one library.
set_target_properties(rosehip PROPERTIES OUTPUT_NAME amdhip64 SUFFIX .so.7 NO_SONAME ON)
target_link_options(rosehip PRIVATE LINKER:-soname,librosehip.so.1 LINKER:--build-id)
set_target_properties(rosehip PROPERTIES INSTALL_RPATH $ORIGIN) # where a shipped program has its SLEEF

# The maths libraries, which reach the runtime only through its API and abi/library.h.
add_layer(libraries/generate ON util)
add_layer(libraries/common ON abi system LINKS m)
add_layer(libraries/blas ON libraries/common)
add_layer(libraries/solver ON libraries/blas)
add_layer(libraries/fft/cpu ON libraries/common)
add_layer(libraries/fft ON libraries/fft/cpu)
add_layer(libraries/rand ON libraries/common)
add_layer(libraries/sparse ON libraries/blas)
add_subdirectory(libraries)

set(coverage ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLIBRARIES=${CMAKE_CURRENT_BINARY_DIR}/libraries/coverage.md
             -DCUDA=${PROJECT_BINARY_DIR}/generated/cuda_coverage.md)
add_custom_target(coverage COMMAND ${coverage} -P ${CMAKE_CURRENT_SOURCE_DIR}/api/coverage.cmake)
add_dependencies(coverage rosehip-library-tables)
add_test(NAME runtime/coverage COMMAND ${coverage} -DCHECK=ON -P ${CMAKE_CURRENT_SOURCE_DIR}/api/coverage.cmake)

add_subdirectory(tools)
