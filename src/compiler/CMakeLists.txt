# The only user of LLVM: a program that the runtime and the tools start when they have a job for it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(rosehip-compiler ${sources})
target_link_libraries(rosehip-compiler PRIVATE rh_devlib rh_toolchain rh_util rh_llvm)
target_link_options(rosehip-compiler PRIVATE LINKER:--build-id)
set_target_properties(rosehip-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/rosehip)
