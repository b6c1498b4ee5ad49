# The targets that all of Rosehip's packages build on. Safe to include twice.
get_filename_component(ROSEHIP_ROOT "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET rosehip::rosehip)
    add_library(rosehip::rosehip SHARED IMPORTED)
    set_target_properties(rosehip::rosehip PROPERTIES
        IMPORTED_LOCATION "${ROSEHIP_ROOT}/lib/librosehip.so"
        INTERFACE_INCLUDE_DIRECTORIES "${ROSEHIP_ROOT}/include"
        INTERFACE_COMPILE_DEFINITIONS "__HIP_PLATFORM_AMD__=1")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/rosehip-aot.cmake")

# Has the targets that use this one pass their property ROSEHIP_AOT to hipcc, which is that language's compiler.
function(_rosehip_forward_aot name language)
    _rosehip_aot_flags("" "$<COMPILE_LANG_AND_ID:${language},Clang>" flags)
    set_property(TARGET ${name} APPEND PROPERTY INTERFACE_COMPILE_OPTIONS ${flags})
    _rosehip_aot_flags("" "$<LINK_LANG_AND_ID:${language},Clang>" flags)
    set_property(TARGET ${name} APPEND PROPERTY INTERFACE_LINK_OPTIONS ${flags})
endfunction()

# The arguments after the name are further properties.
function(_rosehip_add_target name)
    if(NOT TARGET ${name})
        add_library(${name} INTERFACE IMPORTED)
        set_target_properties(${name} PROPERTIES INTERFACE_LINK_LIBRARIES rosehip::rosehip ${ARGN})
    endif()
endfunction()
