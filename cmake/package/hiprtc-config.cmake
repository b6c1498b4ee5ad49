# find_package(hiprtc): hiprtc::hiprtc.
include("${CMAKE_CURRENT_LIST_DIR}/../hip/rosehip-targets.cmake")

_rosehip_add_target(hiprtc::hiprtc)
set(hiprtc_INCLUDE_DIR "${ROSEHIP_ROOT}/include")
set(hiprtc_INCLUDE_DIRS "${ROSEHIP_ROOT}/include")
set(hiprtc_LIBRARIES hiprtc::hiprtc)
