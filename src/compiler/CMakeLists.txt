# The only user of LLVM. Loaded on demand, so that a program whose kernels are cached never maps it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(rosehip-compiler MODULE ${sources})
target_link_libraries(rosehip-compiler PRIVATE rh_devlib rh_toolchain rh_util rh_llvm)
target_link_options(rosehip-compiler PRIVATE LINKER:--build-id)
set_target_properties(rosehip-compiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/rosehip)
