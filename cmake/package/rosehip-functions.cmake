# hip_add_executable(<target> <sources>... [HIPCC_OPTIONS ...] [CLANG_OPTIONS ...] [NVCC_OPTIONS ...])
# hip_add_library(<target> [STATIC | SHARED | MODULE] <sources>... <the same options>)
#
# hipcc compiles the sources that end in .hip or .cu or have the property HIP_SOURCE_PROPERTY_FORMAT, and links the
# target. The project's own compilers take the other sources.
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

get_filename_component(_rosehip_hipcc "${CMAKE_CURRENT_LIST_DIR}/../../../bin/hipcc" ABSOLUTE)
set_property(GLOBAL PROPERTY ROSEHIP_HIPCC "${_rosehip_hipcc}")
unset(_rosehip_hipcc)
include("${CMAKE_CURRENT_LIST_DIR}/rosehip-aot.cmake")

function(_rosehip_flags target options result)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
    set(flags ${HIP_HIPCC_FLAGS} ${HIP_CLANG_FLAGS} ${HIP_HIPCC_FLAGS_${type}} ${HIP_CLANG_FLAGS_${type}} ${options})
    list(JOIN flags " " flags) # projects give these both as lists and as strings
    separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS_${type}} ${flags}")
    set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    set(standard "$<TARGET_PROPERTY:${target},CXX_STANDARD>")
    _rosehip_aot_flags(${target}, 1 aot)
    set(${result} -fPIC ${aot} "$<$<BOOL:${standard}>:-std=gnu++${standard}>"
        "$<$<BOOL:${includes}>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
        "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>" ${flags} PARENT_SCOPE)
endfunction()

function(_rosehip_compile target source flags result)
    get_property(hipcc GLOBAL PROPERTY ROSEHIP_HIPCC)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME)
    string(MD5 hash "${source}")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/${hash}")
    set(object "${folder}/${name}.o")
    add_custom_command(OUTPUT "${object}"
                       COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
                       COMMAND "${hipcc}" ${flags} -MD -MF "${object}.d" -c -x hip "${source}" -o "${object}"
                       DEPENDS "${source}" $<TARGET_NAME_IF_EXISTS:rosehip-tree> DEPFILE "${object}.d"
                       COMMENT "Building HIP object ${name}.o" COMMAND_EXPAND_LISTS VERBATIM)
    set(${result} "${object}" PARENT_SCOPE)
endfunction()

function(_rosehip_sources target result)
    cmake_parse_arguments(PARSE_ARGV 2 given "" "" "HIPCC_OPTIONS;CLANG_OPTIONS;HCC_OPTIONS;NVCC_OPTIONS")
    _rosehip_flags(${target} "${given_HIPCC_OPTIONS};${given_CLANG_OPTIONS}" flags)
    set(sources)
    foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
        get_source_file_property(marked "${source}" HIP_SOURCE_PROPERTY_FORMAT)
        if((marked AND NOT source MATCHES "\\.(h|hh|hpp|cuh)$") OR source MATCHES "\\.(hip|cu)$")
            _rosehip_compile(${target} "${source}" "${flags}" source)
        endif()
        list(APPEND sources "${source}")
    endforeach()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Only hipcc links relocatable device code, so the targets get a linker language of their own.
macro(_rosehip_define_linker)
    get_property(_rosehip_hipcc GLOBAL PROPERTY ROSEHIP_HIPCC)
    set(_rosehip_link "\"${_rosehip_hipcc}\" <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
    set(CMAKE_ROSEHIP_LINK_EXECUTABLE "${_rosehip_link}" CACHE INTERNAL "")
    set(CMAKE_ROSEHIP_CREATE_SHARED_MODULE "${_rosehip_link} -shared" CACHE INTERNAL "")
    set(CMAKE_ROSEHIP_CREATE_SHARED_LIBRARY "${_rosehip_link} -shared <SONAME_FLAG><TARGET_SONAME>" CACHE INTERNAL "")
    set(CMAKE_ROSEHIP_ARCHIVE_CREATE "<CMAKE_AR> qcs <TARGET> <LINK_FLAGS> <OBJECTS>" CACHE INTERNAL "")
    set(CMAKE_ROSEHIP_ARCHIVE_APPEND "<CMAKE_AR> qs <TARGET> <LINK_FLAGS> <OBJECTS>" CACHE INTERNAL "")
    set(CMAKE_ROSEHIP_ARCHIVE_FINISH "<CMAKE_RANLIB> <TARGET>" CACHE INTERNAL "")
    set(CMAKE_SHARED_LIBRARY_SONAME_ROSEHIP_FLAG "-Wl,-soname," CACHE INTERNAL "")
    foreach(_rosehip_kind EXECUTABLE SHARED_LIBRARY)
        set(CMAKE_${_rosehip_kind}_RUNTIME_ROSEHIP_FLAG "-Wl,-rpath," CACHE INTERNAL "")
        set(CMAKE_${_rosehip_kind}_RUNTIME_ROSEHIP_FLAG_SEP ":" CACHE INTERNAL "")
    endforeach()
endmacro()

function(_rosehip_finish_target target)
    _rosehip_define_linker()
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE ROSEHIP)
    _rosehip_aot_flags(${target}, 1 aot)
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS ${aot})
    # Not target_link_libraries(), which would decide for the project which of its two forms it may use.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES hip::host)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES hip::host)
endfunction()

function(hip_add_executable target)
    _rosehip_sources(${target} sources ${ARGN})
    add_executable(${target} ${sources})
    _rosehip_finish_target(${target})
endfunction()

function(hip_add_library target)
    _rosehip_sources(${target} sources ${ARGN})
    add_library(${target} ${sources})
    _rosehip_finish_target(${target})
endfunction()

cmake_policy(POP)
