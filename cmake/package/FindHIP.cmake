# find_package(HIP MODULE), for projects that put this folder on CMAKE_MODULE_PATH: all of find_package(hip), and
# hip_add_executable() and hip_add_library().
include("${CMAKE_CURRENT_LIST_DIR}/hip-config.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/rosehip-functions.cmake")

set(HIP_ROOT_DIR "${ROSEHIP_ROOT}")
set(HIP_VERSION_STRING ${HIP_VERSION})
set(HIP_CLANG_PATH "${ROSEHIP_ROOT}/lib/rosehip/bin")

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(HIP REQUIRED_VARS HIP_ROOT_DIR HIP_HIPCC_EXECUTABLE VERSION_VAR HIP_VERSION)
