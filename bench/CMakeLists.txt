# `bench-programs` builds build/bench, which needs only build/lib beside it to run elsewhere. `bench` also runs it,
# with the arguments in the environment's BENCH_ARGS, which leave out the libraries and growth/.
# Neither is part of the default build.
include(CheckCCompilerFlag)
check_c_compiler_flag(-march=native has_march_native)
if(has_march_native)
    set(native_flag -march=native)
endif()
set(ROSEHIP_BENCH_HOST_ARCH "${native_flag}" CACHE STRING "The flag that picks the processor of the OpenMP loops")
set(host_flags -O3 -fno-math-errno ${ROSEHIP_BENCH_HOST_ARCH})
list(JOIN host_flags " " host_flags_text)

file(GLOB sources CONFIGURE_DEPENDS *.c peers/*.c)
file(GLOB loops CONFIGURE_DEPENDS suite/*.c)
add_executable(rosehip-bench EXCLUDE_FROM_ALL ${sources} ${loops})
set_source_files_properties(${loops} PROPERTIES COMPILE_OPTIONS "${host_flags}")
set_target_properties(rosehip-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(rosehip-bench PRIVATE BENCH_HOST_FLAGS="${host_flags_text}")
target_link_libraries(rosehip-bench PRIVATE rosehip m ${CMAKE_DL_LIBS})
find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
    target_link_libraries(rosehip-bench PRIVATE OpenMP::OpenMP_C)
else()
    target_compile_options(rosehip-bench PRIVATE -Wno-unknown-pragmas)
endif()

# For checker/run.
add_executable(rosehip-check-cost EXCLUDE_FROM_ALL checker/main.c data.c peers/peer.c peers/rosehip.c peers/opencl.c ${loops})
set_target_properties(rosehip-check-cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(rosehip-check-cost PRIVATE -Wno-unknown-pragmas)
target_link_libraries(rosehip-check-cost PRIVATE rosehip m ${CMAKE_DL_LIBS})

add_executable(rosehip-bench-growth EXCLUDE_FROM_ALL growth/main.c)
set_target_properties(rosehip-bench-growth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(rosehip-bench-growth PRIVATE BENCH_FAMILIES="${CMAKE_CURRENT_SOURCE_DIR}/growth/families.hip")
target_link_libraries(rosehip-bench-growth PRIVATE rh_toolchain)

file(GLOB texts CONFIGURE_DEPENDS kernels/*)
set(module ${CMAKE_CURRENT_SOURCE_DIR}/kernels/all.hip)
set(hipcc ${PROJECT_BINARY_DIR}/bin/hipcc)
set(outputs kernels.co)
add_custom_command(OUTPUT kernels.co
                   COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/kernels kernels
                   COMMAND ${hipcc} --genco -O3 ${module} -MD -MF kernels.d -MT kernels.co -o kernels.co
                   DEPENDS ${texts} ${hipcc} DEPFILE kernels.d VERBATIM)

find_program(ROSEHIP_BENCH_NVCC nvcc PATHS /usr/local/cuda/bin)
set(ROSEHIP_BENCH_CUDA_ARCH all-major CACHE STRING "nvcc's -arch for the benchmarks")
if(ROSEHIP_BENCH_NVCC)
    list(APPEND outputs kernels.fatbin)
    add_custom_command(OUTPUT kernels.fatbin
                       COMMAND ${ROSEHIP_BENCH_NVCC} -O3 -arch=${ROSEHIP_BENCH_CUDA_ARCH} -fatbin -x cu ${module}
                               -o kernels.fatbin
                       DEPENDS ${texts} VERBATIM)
endif()

# The peer `shipped`. Where there is an nvcc there is a libdevice, which the GPU's code needs.
set(targets armv8-a)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(targets x86-64-v3,x86-64-v4)
endif()
if(ROSEHIP_BENCH_NVCC)
    string(APPEND targets ,sm_70,sm_90)
endif()
set(ROSEHIP_BENCH_AOT ${targets} CACHE STRING "hipcc's --aot for the benchmarks of shipped code")
list(APPEND outputs shipped.co)
add_custom_command(OUTPUT shipped.co COMMAND ${hipcc} --genco -O3 --aot=${ROSEHIP_BENCH_AOT} ${module} -o shipped.co
                   DEPENDS kernels.co rosehip-compiler VERBATIM)

foreach(workload few branchy stencils)
    string(TOUPPER ${workload} macro)
    list(APPEND outputs start-${workload})
    add_custom_command(OUTPUT start-${workload}
                       COMMAND ${hipcc} -O3 -D${macro} ${CMAKE_CURRENT_SOURCE_DIR}/start.hip -Wl,-rpath,$ORIGIN/../lib
                               -o start-${workload}
                       DEPENDS start.hip ${hipcc} VERBATIM)
endforeach()

set(builtins_flags --offload-arch=gfx1100)
set(indices_flags ${ROSEHIP_BENCH_HOST_ARCH})
file(GLOB kinds CONFIGURE_DEPENDS kinds/*.hip kinds/*.cu)
foreach(source IN LISTS kinds)
    get_filename_component(kind ${source} NAME_WE)
    list(APPEND outputs ${kind})
    set(compiler ${hipcc})
    if(source MATCHES "\\.cu$")
        set(compiler ${PROJECT_BINARY_DIR}/cuda/bin/nvcc)
    endif()
    add_custom_command(OUTPUT ${kind} COMMAND ${compiler} -O3 ${${kind}_flags} ${source} -Wl,-rpath,$ORIGIN/../lib -o ${kind}
                       DEPENDS ${source} kinds/timing.h ${hipcc} VERBATIM)
endforeach()

# hipcc links it by ROCm's names for the libraries, as it would a user's program.
file(GLOB library_sources CONFIGURE_DEPENDS libraries/*.c)
add_library(rosehip-bench-library-objects OBJECT EXCLUDE_FROM_ALL ${library_sources})
set_source_files_properties(libraries/sparse.c PROPERTIES COMPILE_OPTIONS "${host_flags}")
target_include_directories(rosehip-bench-library-objects PRIVATE ${PROJECT_BINARY_DIR}/include)
add_dependencies(rosehip-bench-library-objects rosehip-library-tables rosehip-headers)
if(OpenMP_C_FOUND)
    target_link_libraries(rosehip-bench-library-objects PRIVATE OpenMP::OpenMP_C)
else()
    target_compile_options(rosehip-bench-library-objects PRIVATE -Wno-unknown-pragmas)
endif()
set(library_objects $<TARGET_OBJECTS:rosehip-bench-library-objects>)
add_custom_command(OUTPUT rosehip-bench-libraries
                   COMMAND ${hipcc} ${library_objects} -lhipblas -lhipsolver -lhipfft -lhiprand -lhipsparse
                           ${OpenMP_C_LIBRARIES} ${sanitizer_flags} -lm -ldl -Wl,-rpath,$ORIGIN/../lib
                           -o rosehip-bench-libraries
                   DEPENDS ${library_objects} ${hipcc} VERBATIM COMMAND_EXPAND_LISTS)
add_custom_target(bench-libraries-program DEPENDS rosehip-bench-libraries)
add_dependencies(bench-libraries-program rosehip-bench-library-objects rosehip-maths rosehip-tree)

add_custom_target(bench-programs DEPENDS ${outputs})
add_dependencies(bench-programs rosehip-bench rosehip-bench-growth rosehip-check-cost bench-libraries-program rosehip-tree)
add_custom_target(bench COMMAND sh -c "exec ./rosehip-bench $BENCH_ARGS"
                  COMMAND sh -c "test -n \"$BENCH_ARGS\" || (./start-few && ./start-branchy && ./start-stencils)"
                  COMMAND sh -c "test -n \"$BENCH_ARGS\" || exec ./rosehip-bench-growth"
                  COMMAND sh -c "test -n \"$BENCH_ARGS\" || exec ./rosehip-bench-libraries" USES_TERMINAL VERBATIM)
add_dependencies(bench bench-programs)
