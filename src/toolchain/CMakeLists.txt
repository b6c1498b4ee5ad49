# The code-object format and the driving of clang. Static, so that each user takes only the part that it calls.
file(GLOB sources CONFIGURE_DEPENDS *.c ../format/*.c)
add_library(rh_toolchain STATIC ${sources})
target_link_libraries(rh_toolchain PUBLIC rh_util)
target_compile_definitions(rh_toolchain PRIVATE RH_CLANG_PATH="${ROSEHIP_CLANG_PATH}")
