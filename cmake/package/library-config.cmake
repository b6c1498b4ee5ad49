# find_package(@package@): @namespace@::@package@, and those of the libraries that ROCm's brings along.
include(CMakeFindDependencyMacro)
find_dependency(hip HINTS "${CMAKE_CURRENT_LIST_DIR}/../hip")

if(NOT TARGET @namespace@::@package@)
    add_library(@namespace@::@package@ SHARED IMPORTED)
    set_target_properties(@namespace@::@package@ PROPERTIES
        IMPORTED_LOCATION "${ROSEHIP_ROOT}/lib/lib@package@.so"
        IMPORTED_SONAME librosehip-maths.so.1
        INTERFACE_INCLUDE_DIRECTORIES "${ROSEHIP_ROOT}/include"
        INTERFACE_LINK_LIBRARIES hip::host)
endif()
foreach(_rosehip_name @package@ @PACKAGE@)
    set(${_rosehip_name}_INCLUDE_DIR "${ROSEHIP_ROOT}/include")
    set(${_rosehip_name}_INCLUDE_DIRS "${ROSEHIP_ROOT}/include")
    set(${_rosehip_name}_LIBRARY @namespace@::@package@)
    set(${_rosehip_name}_LIBRARIES @namespace@::@package@)
endforeach()
foreach(_rosehip_name @dependencies@)
    find_dependency(${_rosehip_name} HINTS "${ROSEHIP_ROOT}/lib/cmake/${_rosehip_name}")
endforeach()
