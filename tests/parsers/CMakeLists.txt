# A libFuzzer target for each of our own parsers. They need a build with ROSEHIP_SANITIZE=address,undefined.
set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB sources CONFIGURE_DEPENDS ${src}/toolchain/*.c ${src}/format/*.c ${src}/tools/hipcc/*.c
                                    ${src}/compiler/inline_ptx/syntax/*.c ${src}/compiler/ir/arena.c
                                    ${src}/check/kinds.c ${src}/check/suppressions.c ${src}/util/pattern.c
                                    ${src}/util/short_name.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
file(GLOB targets CONFIGURE_DEPENDS *.c)

if(NOT ROSEHIP_SANITIZE MATCHES address)
    add_library(parser-targets OBJECT EXCLUDE_FROM_ALL ${targets}) # so that the linter knows their flags
    return()
endif()

# Compiled again, with the counters that guide the fuzzer.
add_library(parsers STATIC EXCLUDE_FROM_ALL ${sources} ${src}/devlib/host/format.c)
target_compile_definitions(parsers PRIVATE $<TARGET_PROPERTY:rh_toolchain,COMPILE_DEFINITIONS>)
target_compile_options(parsers PUBLIC -fsanitize=fuzzer-no-link)
target_link_libraries(parsers PUBLIC rh_system)

add_custom_target(parser-fuzzers)
add_dependencies(sanitized-tests parser-fuzzers)
foreach(source IN LISTS targets)
    cmake_path(GET source STEM stem)
    add_executable(test-parsers-${stem} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(test-parsers-${stem} PRIVATE parsers)
    target_link_options(test-parsers-${stem} PRIVATE -fsanitize=fuzzer)
    set_target_properties(test-parsers-${stem} PROPERTIES OUTPUT_NAME ${stem}
                                                          RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_dependencies(parser-fuzzers test-parsers-${stem})
    add_test(NAME parsers/${stem} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:test-parsers-${stem}>
                                          -seed=1 -runs=10000)
    set_tests_properties(parsers/${stem} PROPERTIES LABELS sanitized TIMEOUT 600)
endforeach()
