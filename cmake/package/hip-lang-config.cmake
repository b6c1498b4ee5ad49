# What CMake loads for enable_language(HIP). It links the target named here into everything that has HIP sources.
include("${CMAKE_CURRENT_LIST_DIR}/../hip/rosehip-targets.cmake")

_rosehip_add_target(hip-lang::amdhip64)
_rosehip_add_target(hip-lang::host)
if(NOT TARGET hip-lang::device)
    _rosehip_add_target(hip-lang::device)
    _rosehip_forward_aot(hip-lang::device HIP)
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
