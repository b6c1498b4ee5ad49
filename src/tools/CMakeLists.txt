file(GLOB sources CONFIGURE_DEPENDS hipcc/*.c)
add_executable(hipcc ${sources})
target_link_libraries(hipcc PRIVATE rh_toolchain)
add_dependencies(hipcc rosehip-compiler)

add_custom_target(rosehip-tools DEPENDS hipcc)
