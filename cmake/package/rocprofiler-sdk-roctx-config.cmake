# find_package(rocprofiler-sdk-roctx): rocprofiler-sdk-roctx::rocprofiler-sdk-roctx.
include("${CMAKE_CURRENT_LIST_DIR}/../hip/rosehip-targets.cmake")

_rosehip_add_target(rocprofiler-sdk-roctx::rocprofiler-sdk-roctx)
_rosehip_add_target(rocprofiler-sdk-roctx::rocprofiler-sdk-roctx-shared-library)
set(rocprofiler-sdk-roctx_INCLUDE_DIR "${ROSEHIP_ROOT}/include")
set(rocprofiler-sdk-roctx_INCLUDE_DIRS "${ROSEHIP_ROOT}/include")
set(rocprofiler-sdk-roctx_LIB_DIR "${ROSEHIP_ROOT}/lib")
set(rocprofiler-sdk-roctx_LIBRARIES rocprofiler-sdk-roctx::rocprofiler-sdk-roctx)
