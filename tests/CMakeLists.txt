# Every .c and .hip file in runtime/, language/, engine/, libraries/ and tools/ is one program, which our hipcc builds
# and ctest runs once for each device; with or without a GPU, its kernels also go to PTX and to two of AMD's chips. One with
# kernels runs again without the optional passes, and with quick code. Those in libraries/ are linked with the maths libraries. The .c and .cu files in cuda/ are the same, but
# built by our nvcc. The target `tests` builds them all, and `test-runtime-memory` builds build/tests/runtime/memory.
#
# Comment lines at the start of a line in the file ask for more:
#   // test-flags: -std=c++20 -ffast-math      more arguments for hipcc; relative paths start at the file's folder
#   // test-env: A=1 B=2                       one more run on each device, with these variables
#   // test-cpu-env: ROSEHIP_WARP_SIZE=64      one more run on the CPU alone
#   // test-chip: gfx90a                       one more program, NAME-gfx90a, compiled as that chip and run likewise
#   // test-module: modules/add.hip -DN=4      compiled with --genco to add.co, in the folder TEST_BINARY_DIR
#   // test-timeout: 300                       seconds for each run, if 120 are too few
#   // test-processor: x86_64                  skipped on any other
# A program runs in its own folder, and is compiled with TEST_BINARY_DIR and TEST_SOURCE_DIR defined as strings.
add_custom_target(tests)
add_custom_target(sanitized-tests) # those that scripts/sanitize runs

set(hipcc ${PROJECT_BINARY_DIR}/bin/hipcc)
set(test_flags -Wall -Wextra $<$<BOOL:${ROSEHIP_WERROR}>:-Werror> -I${CMAKE_CURRENT_SOURCE_DIR}/support
               ${sanitizer_flags})

# Libraries that tests use may lie in a local folder.
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
    list(APPEND test_flags -idirafter${prefix}/include -L${prefix}/lib -Wl,-rpath,${prefix}/lib)
endforeach()

function(read_requests source key result)
    file(STRINGS ${source} lines REGEX "^// test-${key}: ")
    list(TRANSFORM lines REPLACE "^// test-${key}: +" "")
    set(${result} "${lines}" PARENT_SCOPE)
endfunction()

# The compiler is no dependency as a whole, so that a change to a back end recompiles no test.
file(GLOB packer ${PROJECT_SOURCE_DIR}/src/compiler/pack/*)
function(add_hipcc_command output folder)
    set(compiler ${hipcc} ${test_flags})
    if(folder MATCHES "/cuda$") # to nvcc, -Werror is another option
        list(TRANSFORM test_flags REPLACE "-Werror" "-Xarch_host$<SEMICOLON>-Werror" OUTPUT_VARIABLE flags)
        set(compiler ${PROJECT_BINARY_DIR}/cuda/bin/nvcc -O1 ${flags})
    endif()
    add_custom_command(OUTPUT ${output}
                       COMMAND ${compiler} ${ARGN} -MD -MF ${output}.d -MT ${output} -o ${output}
                       DEPENDS ${hipcc} ${packer} DEPFILE ${output}.d
                       WORKING_DIRECTORY ${folder} COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

function(add_run name device program timeout variables)
    separate_arguments(variables UNIX_COMMAND "${variables}")
    string(JOIN "," suffix ${device} ${variables})
    set(command ${program})
    if(NOT device STREQUAL cpu)
        list(PREPEND command ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/support/on-gpu ${device} ${PROJECT_BINARY_DIR}/bin/rosehip)
    endif()
    list(GET program 0 file)
    cmake_path(GET file PARENT_PATH folder)
    add_test(NAME ${name}:${suffix} COMMAND ${command} WORKING_DIRECTORY ${folder})
    list(PREPEND variables ROSEHIP_DEVICE=${device} ROSEHIP_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache ROSEHIP_LOG=verify)
    set_tests_properties(${name}:${suffix} PROPERTIES ENVIRONMENT "${variables}" LABELS ${device} TIMEOUT ${timeout}
                                                      SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "cannot specialise")
endfunction()

function(add_program_runs name source program is_first)
    read_requests(${source} timeout timeout)
    if(is_first)
        read_requests(${source} env everywhere)
        read_requests(${source} cpu-env cpu_only)
    endif()
    if(NOT timeout)
        set(timeout 120)
    endif()
    read_requests(${source} module modules)
    if(source MATCHES "\\.(hip|cu)$" OR modules)
        list(APPEND everywhere ROSEHIP_SKIP=all)
        # ROSEHIP_LOG=verify has launches wait for optimised code. These run the tiers below that.
        if(name MATCHES "^(engine|language)/")
            list(APPEND cpu_only ROSEHIP_SPECIALIZE=quick)
        elseif(NOT name STREQUAL runtime/tiers)
            list(APPEND everywhere ROSEHIP_SPECIALIZE=1)
        endif()
    endif()
    foreach(variables "" ${everywhere} ${cpu_only})
        add_run(${name} cpu ${program} ${timeout} "${variables}")
    endforeach()
    foreach(variables "" ${everywhere})
        add_run(${name} nvidia ${program} ${timeout} "${variables}")
        if(NOT variables MATCHES ROSEHIP_DEVICE)
            add_run(${name} amd ${program} ${timeout} "${variables}")
        endif()
    endforeach()
endfunction()

# One of AMD's chips has only waves of 64 lanes, and the other both sizes.
function(add_gpu_checks name file)
    foreach(chip gfx942 gfx1100)
        add_test(NAME ${name}:${chip} COMMAND ${PROJECT_BINARY_DIR}/bin/rosehip inspect --gfx ${chip} --check ${file})
        set_tests_properties(${name}:${chip} PROPERTIES LABELS gfx TIMEOUT 300)
    endforeach()
    foreach(variable "" ROSEHIP_SKIP=all)
        if(variable AND name MATCHES "^(language|libraries)/") # those are slow, and run that way on a GPU
            continue()
        endif()
        string(JOIN "," test ${name}:ptx ${variable})
        add_test(NAME ${test} COMMAND ${PROJECT_BINARY_DIR}/bin/rosehip inspect --ptx --check ${file})
        set_tests_properties(${test} PROPERTIES LABELS ptx TIMEOUT 300 SKIP_RETURN_CODE 77
                                                ENVIRONMENT "ROSEHIP_LOG=verify;${variable}")
    endforeach()
endfunction()

function(add_program source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    cmake_path(GET source STEM stem)
    set(out ${CMAKE_CURRENT_BINARY_DIR}/${group})
    file(MAKE_DIRECTORY ${out})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})

    read_requests(${source} processor processor)
    if(processor AND NOT processor STREQUAL CMAKE_SYSTEM_PROCESSOR)
        add_test(NAME ${group}/${stem} COMMAND sh -c "exit 77")
        set_tests_properties(${group}/${stem} PROPERTIES SKIP_RETURN_CODE 77)
        return()
    endif()

    read_requests(${source} flags flags)
    list(JOIN flags " " flags)
    separate_arguments(flags UNIX_COMMAND "${flags}")
    list(PREPEND flags -D_GNU_SOURCE -DTEST_BINARY_DIR="${out}" -DTEST_SOURCE_DIR="${folder}")
    set(libraries -lm)
    if(group STREQUAL "libraries")
        list(APPEND libraries -lhipblas) # each of their names leads to all of them
    endif()
    add_hipcc_command(${out}/${stem} ${folder} ${flags} ${source} ${libraries})
    set(outputs ${out}/${stem})

    read_requests(${source} chip chips)
    foreach(chip IN LISTS chips)
        add_hipcc_command(${out}/${stem}-${chip} ${folder} --offload-arch=${chip} ${flags} ${source} ${libraries})
        list(APPEND outputs ${out}/${stem}-${chip})
        add_program_runs(${group}/${stem}-${chip} ${source} ${out}/${stem}-${chip} FALSE)
        add_gpu_checks(${group}/${stem}-${chip} ${out}/${stem}-${chip})
    endforeach()

    read_requests(${source} module modules)
    foreach(module IN LISTS modules)
        separate_arguments(module UNIX_COMMAND "${module}")
        list(POP_FRONT module file)
        cmake_path(GET file STEM module_stem)
        add_hipcc_command(${out}/${module_stem}.co ${folder} --genco ${module} ${folder}/${file})
        list(APPEND outputs ${out}/${module_stem}.co)
        if(NOT file MATCHES "^refused/") # those are meant not to compile
            add_gpu_checks(${group}/${module_stem}.co ${out}/${module_stem}.co)
        endif()
    endforeach()

    add_custom_target(test-${group}-${stem} DEPENDS ${outputs})
    add_dependencies(test-${group}-${stem} rosehip-tree)
    if(group MATCHES "libraries|cuda")
        add_dependencies(test-${group}-${stem} rosehip-maths)
    endif()
    add_dependencies(tests test-${group}-${stem})
    add_program_runs(${group}/${stem} ${source} ${out}/${stem} TRUE)
    if(source MATCHES "\\.(hip|cu)$")
        add_gpu_checks(${group}/${stem} ${out}/${stem})
    endif()
endfunction()

foreach(group runtime language engine libraries tools cuda)
    file(GLOB sources CONFIGURE_DEPENDS ${group}/*.c ${group}/*.hip ${group}/*.cu)
    foreach(source IN LISTS sources)
        add_program(${source})
    endforeach()
endforeach()

add_subdirectory(fuzz)
add_subdirectory(parsers)
add_subdirectory(passes)
add_subdirectory(races)
add_subdirectory(reliability)

function(add_case script case variables)
    cmake_path(GET script STEM stem)
    string(JOIN "," test tools/${stem}/${case} ${variables})
    list(APPEND variables ROSEHIP_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache ROSEHIP_LOG=verify CC=${CMAKE_C_COMPILER})
    add_test(NAME ${test} COMMAND ${script} ${PROJECT_BINARY_DIR} ${case})
    set_tests_properties(${test} PROPERTIES LABELS tools TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT "${variables}")
endfunction()

# Each case of a script in tools/ is a test of its own.
file(GLOB scripts CONFIGURE_DEPENDS tools/*.sh)
foreach(script IN LISTS scripts)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    cmake_path(GET script STEM stem)
    file(STRINGS ${script} cases REGEX "^test_[a-z0-9_]+\\(\\) {$")
    list(TRANSFORM cases REPLACE "^test_([a-z0-9_]+).*" "\\1")
    foreach(case IN LISTS cases)
        add_case(${script} ${case} "")
        if(${stem}/${case} MATCHES "^check/(memory|races|idioms)$")
            add_case(${script} ${case} ROSEHIP_SKIP=all)
        endif()
    endforeach()
endforeach()

# Programs in unit/ call Rosehip's own functions, and need no device.
file(GLOB sources CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    add_executable(test-unit-${stem} EXCLUDE_FROM_ALL ${source})
    target_include_directories(test-unit-${stem} PRIVATE support)
    target_compile_definitions(test-unit-${stem} PRIVATE TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}/unit")
    target_link_libraries(test-unit-${stem} PRIVATE rh_toolchain rh_devlib_host)
    set_target_properties(test-unit-${stem} PROPERTIES OUTPUT_NAME ${stem}
                                                       RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/unit)
    add_dependencies(tests test-unit-${stem})
    add_test(NAME unit/${stem} COMMAND test-unit-${stem})
endforeach()
target_link_libraries(test-unit-gcn_maths PRIVATE rh_devlib_bitcode rh_llvm m)

# What scripts/sanitize builds and runs: the runtime's tests, on the CPU.
get_property(targets DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
get_property(runs DIRECTORY PROPERTY TESTS)
set(sanitized "(abi|devices|graphs|launches|memory|modules|pools|progress|streams|traffic)") # not those that measure their own memory
list(FILTER targets INCLUDE REGEX "^test-(runtime-${sanitized}$|unit-)")
list(FILTER runs INCLUDE REGEX "^(runtime/${sanitized}:cpu|unit/)")
list(FILTER runs EXCLUDE REGEX "ROSEHIP_(DEVICE=all|SPECIALIZE=0|SKIP)")
if(ROSEHIP_SANITIZE STREQUAL thread)
    list(REMOVE_ITEM runs unit/formats) # it has one thread
endif()
add_dependencies(sanitized-tests ${targets})
set_property(TEST ${runs} APPEND PROPERTY LABELS sanitized)
if(ROSEHIP_SANITIZE)
    set_property(TEST ${runs} PROPERTY TIMEOUT 600)
endif()
