file(GLOB sources CONFIGURE_DEPENDS hipcc/*.c)
add_executable(hipcc ${sources})
add_dependencies(hipcc rosehip-compiler)
add_executable(hipconfig hipconfig.c)
add_executable(rocm_agent_enumerator rocm_agent_enumerator.c)
foreach(program hipcc hipconfig rocm_agent_enumerator)
    target_link_libraries(${program} PRIVATE rh_toolchain)
endforeach()

add_executable(rocminfo rocminfo.c)
foreach(program rocminfo rocm_agent_enumerator)
    target_link_libraries(${program} PRIVATE rosehip)
    set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
endforeach()

# It has the runtime built in, to ask it what the library does not export.
file(GLOB sources CONFIGURE_DEPENDS rosehip/*.c)
add_executable(rosehip-tool ${sources})
target_link_libraries(rosehip-tool PRIVATE rh_runtime)
set_target_properties(rosehip-tool PROPERTIES OUTPUT_NAME rosehip)

file(GLOB_RECURSE api_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*)
add_custom_command(OUTPUT calls.def DEPENDS calls/calls.cmake calls/api.h ../api/entry_points.def ${api_headers}
                   COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_C_COMPILER} -DROOT=${PROJECT_SOURCE_DIR}
                           -DOUTPUT=calls.def -P ${CMAKE_CURRENT_SOURCE_DIR}/calls/calls.cmake VERBATIM)
add_library(rosehip-calls MODULE calls/calls.c calls.def)
target_include_directories(rosehip-calls PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(rosehip-calls PRIVATE rh_system rh_cuda_headers)
set_target_properties(rosehip-calls PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/rosehip)
add_dependencies(rosehip-tool rosehip-calls)

# The checks of `rosehip selftest`, which use the libraries as any program does. It holds the text of its kernels.
file(GLOB sources CONFIGURE_DEPENDS selftest/*.c)
add_executable(rosehip-selftest ${sources})
target_include_directories(rosehip-selftest PRIVATE ${PROJECT_BINARY_DIR}/include)
target_compile_definitions(rosehip-selftest PRIVATE RH_SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/selftest")
target_link_libraries(rosehip-selftest PRIVATE rosehip rosehip-maths rh_util m)
set_source_files_properties(selftest/main.c PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/selftest/kernels.hip)
set_target_properties(rosehip-selftest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/rosehip
                                                  INSTALL_RPATH $ORIGIN/.. BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS rosehip-selftest DESTINATION lib/rosehip)
