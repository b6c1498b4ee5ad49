# find_package(hipblas-common): roc::hipblas-common, which has only a header.
include("${CMAKE_CURRENT_LIST_DIR}/../hip/rosehip-targets.cmake")

_rosehip_add_target(roc::hipblas-common)
