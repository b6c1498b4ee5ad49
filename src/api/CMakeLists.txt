# The runtime. rh_runtime holds all of it, for the library and for the tools that look inside.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../core/*.c ../check/*.c ../backend/*.c ../rtc/*.c)
add_library(rh_runtime OBJECT ${sources})
target_link_libraries(rh_runtime PUBLIC rh_toolchain rh_services rh_util m)
set_source_files_properties(../core/jit/code.c PROPERTIES COMPILE_DEFINITIONS RH_LLVM_LIBRARY="${ROSEHIP_LLVM_LIBRARY}")

set_source_files_properties(../backend/cpu/engine/symbols.c PROPERTIES COMPILE_DEFINITIONS
                            RH_SLEEF_PATH="${ROSEHIP_SLEEF_LIBRARY}")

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
target_link_options(rosehip PRIVATE LINKER:-soname,librosehip.so.1)

set(coverage ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR})
add_custom_target(coverage COMMAND ${coverage} -P ${CMAKE_CURRENT_SOURCE_DIR}/coverage.cmake)
add_test(NAME runtime/coverage COMMAND ${coverage} -DCHECK=ON -P ${CMAKE_CURRENT_SOURCE_DIR}/coverage.cmake)
