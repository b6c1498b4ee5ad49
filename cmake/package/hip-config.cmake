# find_package(hip): hip::host for code that only calls the runtime, with any compiler, and hip::device for C++ sources
# that hold kernels, with hipcc as CMAKE_CXX_COMPILER.
include("${CMAKE_CURRENT_LIST_DIR}/rosehip-targets.cmake")

_rosehip_add_target(hip::amdhip64)
_rosehip_add_target(hip::host)
_rosehip_add_target(hip::device)
# A compiler that is not clang could only refuse the flag; what it compiles is then host code.
set_target_properties(hip::device PROPERTIES INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-x hip>")
_rosehip_forward_aot(hip::device CXX)

# The chips to compile as. Projects also read the variable, to choose their kernels. The default needs no flag, and one
# would add to the chips that a project names in flags of its own.
if(NOT GPU_TARGETS)
    set(GPU_TARGETS "${AMDGPU_TARGETS}")
endif()
if(NOT GPU_TARGETS)
    execute_process(COMMAND "${ROSEHIP_ROOT}/bin/rocm_agent_enumerator" -t GPU OUTPUT_VARIABLE GPU_TARGETS
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(_rosehip_default_chip "${GPU_TARGETS}")
elseif(NOT GPU_TARGETS STREQUAL _rosehip_default_chip)
    foreach(_rosehip_chip IN LISTS GPU_TARGETS)
        set_property(TARGET hip::device APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
                     "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:--offload-arch=${_rosehip_chip}>")
    endforeach()
endif()

# Projects go on to look for ROCm's other files, and count on finding them in /opt/rocm.
list(INSERT CMAKE_SYSTEM_PREFIX_PATH 0 "${ROSEHIP_ROOT}")
list(REMOVE_DUPLICATES CMAKE_SYSTEM_PREFIX_PATH)
if(NOT DEFINED ROCM_PATH)
    set(ROCM_PATH "${ROSEHIP_ROOT}")
endif()
if(NOT HIP_CXX_COMPILER)
    set(HIP_CXX_COMPILER "${CMAKE_CXX_COMPILER}")
endif()
set(HIP_CLANG_ROOT "${ROSEHIP_ROOT}/lib/rosehip")
set(HIP_PLATFORM amd)
set(HIP_COMPILER clang)
set(HIP_RUNTIME rocclr)
set(HIP_PACKAGE_PREFIX_DIR "${ROSEHIP_ROOT}")
foreach(_rosehip_prefix hip HIP)
    set(${_rosehip_prefix}_VERSION @HIP_VERSION@)
    set(${_rosehip_prefix}_VERSION_MAJOR @HIP_VERSION_MAJOR@)
    set(${_rosehip_prefix}_VERSION_MINOR @HIP_VERSION_MINOR@)
    set(${_rosehip_prefix}_VERSION_PATCH @HIP_VERSION_PATCH@)
    set(${_rosehip_prefix}_INCLUDE_DIR "${ROSEHIP_ROOT}/include")
    set(${_rosehip_prefix}_INCLUDE_DIRS "${ROSEHIP_ROOT}/include")
    set(${_rosehip_prefix}_LIB_INSTALL_DIR "${ROSEHIP_ROOT}/lib")
    set(${_rosehip_prefix}_BIN_INSTALL_DIR "${ROSEHIP_ROOT}/bin")
    set(${_rosehip_prefix}_LIBRARY hip::host hip::device)
    set(${_rosehip_prefix}_LIBRARIES hip::host hip::device)
    set(${_rosehip_prefix}_HIPCC_EXECUTABLE "${ROSEHIP_ROOT}/bin/hipcc")
    set(${_rosehip_prefix}_HIPCONFIG_EXECUTABLE "${ROSEHIP_ROOT}/bin/hipconfig")
endforeach()
unset(_rosehip_prefix)
