cmake_minimum_required(VERSION 3.25)
project(Rosehip VERSION 0.1.0 LANGUAGES C)

# The one place that pins LLVM's major version.
set(ROSEHIP_LLVM_MAJOR 22)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(ROSEHIP_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra $<$<BOOL:${ROSEHIP_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE RH_VERSION="${PROJECT_VERSION}" RH_LLVM_MAJOR=${ROSEHIP_LLVM_MAJOR})
include_directories(src include)

include(cmake/dependencies.cmake)
enable_testing()

add_subdirectory(src/util)
add_subdirectory(src/toolchain)
add_subdirectory(src/devlib)
add_subdirectory(src/compiler)
add_subdirectory(src/api)
add_subdirectory(src/tools)

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

# All that hipcc needs to build a program, and the program to run.
add_custom_target(rosehip-tree)
foreach(part rosehip rosehip-compiler rosehip-tools)
    if(TARGET ${part})
        add_dependencies(rosehip-tree ${part})
    endif()
endforeach()

add_subdirectory(tests)
add_subdirectory(bench)
