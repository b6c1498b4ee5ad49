file(GLOB sources CONFIGURE_DEPENDS hipcc/*.c)
add_executable(hipcc ${sources})
add_dependencies(hipcc rosehip-compiler)
add_executable(hipconfig hipconfig.c)
add_executable(rocm_agent_enumerator rocm_agent_enumerator.c)
foreach(program hipcc hipconfig rocm_agent_enumerator)
    target_link_libraries(${program} PRIVATE rh_toolchain)
endforeach()

# It has the runtime built in, to ask it what the library does not export.
file(GLOB sources CONFIGURE_DEPENDS rosehip/*.c)
add_executable(rosehip-tool ${sources})
target_link_libraries(rosehip-tool PRIVATE rh_runtime)
set_target_properties(rosehip-tool PROPERTIES OUTPUT_NAME rosehip)
