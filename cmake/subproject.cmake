# What a project that brings Rosehip in with FetchContent or add_subdirectory gets: hip::host, hiprtc::hiprtc, the
# targets of the maths libraries, hip_add_executable() and hip_add_library(). CMake's HIP language cannot serve, since
# hipcc is yet to be built.
add_library(rosehip-host INTERFACE)
target_link_libraries(rosehip-host INTERFACE rosehip)
target_include_directories(rosehip-host SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/include)
target_compile_definitions(rosehip-host INTERFACE __HIP_PLATFORM_AMD__=1)
add_dependencies(rosehip-host rosehip-tree)
add_library(hip::host ALIAS rosehip-host)
add_library(hiprtc::hiprtc ALIAS rosehip-host)

add_library(rosehip-host-maths INTERFACE)
target_link_libraries(rosehip-host-maths INTERFACE rosehip-maths rosehip-host)
foreach(target IN LISTS maths_library_targets)
    add_library(${target} ALIAS rosehip-host-maths)
endforeach()

include(${PROJECT_BINARY_DIR}/lib/cmake/hip/rosehip-functions.cmake)
