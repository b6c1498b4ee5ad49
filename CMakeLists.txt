cmake_minimum_required(VERSION 3.25)
project(Rosehip VERSION 0.1.0 LANGUAGES C)

# The one place that pins LLVM's major version.
set(ROSEHIP_LLVM_MAJOR 22)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
    add_compile_options(-O2)
endif()
option(ROSEHIP_WERROR "Treat warnings as errors" OFF)
set(ROSEHIP_SANITIZE "" CACHE STRING "Sanitizers to build with, by clang: address,undefined or thread")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # LLVM and SLEEF may lie outside the loader's own folders
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra $<$<BOOL:${ROSEHIP_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE RH_VERSION="${PROJECT_VERSION}" RH_LLVM_MAJOR=${ROSEHIP_LLVM_MAJOR})
include_directories(src include)
if(ROSEHIP_SANITIZE)
    # The check of calls reads a tag ahead of the callee, which a compiled kernel does not have.
    set(sanitizer_flags -fsanitize=${ROSEHIP_SANITIZE} -fno-sanitize=function -fno-sanitize-recover=all
                        -gline-tables-only -O1)
    add_compile_options(${sanitizer_flags})
    add_link_options(${sanitizer_flags})
endif()

include(cmake/dependencies.cmake)
if(PROJECT_IS_TOP_LEVEL)
    enable_testing()
endif()

include(cmake/cuda_api.cmake)
add_subdirectory(src)

include(cmake/tree.cmake)

if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(tests)
    add_subdirectory(bench)
else()
    include(cmake/subproject.cmake)
endif()
