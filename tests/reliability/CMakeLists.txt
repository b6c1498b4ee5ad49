# The runtime under load, faults, exhaustion, a bad disk and mocks of NVIDIA's driver and AMD's runtime.
set(out ${CMAKE_CURRENT_BINARY_DIR})
add_hipcc_command(${out}/work.co ${CMAKE_CURRENT_SOURCE_DIR} --genco ${CMAKE_CURRENT_SOURCE_DIR}/work.hip)
add_hipcc_command(${out}/rocr.co ${CMAKE_CURRENT_SOURCE_DIR} --genco ${CMAKE_CURRENT_SOURCE_DIR}/rocr.hip)
add_custom_target(reliability-kernels DEPENDS ${out}/work.co ${out}/rocr.co)
add_dependencies(reliability-kernels rosehip-tree)

function(add_reliability_test name library)
    set(target test-reliability-${name})
    add_executable(${target} EXCLUDE_FROM_ALL ${name}.c)
    target_include_directories(${target} PRIVATE ../support)
    target_compile_definitions(${target} PRIVATE TEST_BINARY_DIR="${out}" SANITIZERS="${ROSEHIP_SANITIZE}")
    target_link_libraries(${target} PRIVATE ${library})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${out})
    add_dependencies(${target} reliability-kernels)
    add_dependencies(tests ${target})
    add_test(NAME reliability/${name}:cpu COMMAND ${target})
    set_tests_properties(reliability/${name}:cpu PROPERTIES LABELS cpu TIMEOUT 600 SKIP_RETURN_CODE 77
                         ENVIRONMENT "ROSEHIP_DEVICE=cpu;ROSEHIP_LOG=verify;ROSEHIP_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")
endfunction()

foreach(name cache compiler driver growth load process rocr)
    add_reliability_test(${name} rosehip)
endforeach()

# The runtime finds its tree one folder above the file that holds it.
add_reliability_test(exhaustion rh_runtime)
set_target_properties(test-reliability-exhaustion PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
foreach(function malloc calloc aligned_alloc realloc strdup free tsearch mmap pthread_create pthread_setspecific fopen)
    target_link_options(test-reliability-exhaustion PRIVATE LINKER:--wrap=${function})
endforeach()

add_library(mock-cuda MODULE EXCLUDE_FROM_ALL mock/driver.c mock/idle.c)
set_target_properties(mock-cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${out}/mock)
file(WRITE ${out}/mock/broken/libcuda.so.1 "") # hides a real driver
add_dependencies(test-reliability-driver mock-cuda)

foreach(release recent old)
    add_library(mock-rocr-${release} MODULE EXCLUDE_FROM_ALL mock/rocr_agents.c mock/rocr_memory.c mock/rocr_queues.c)
    set_target_properties(mock-rocr-${release} PROPERTIES OUTPUT_NAME hsa-runtime64 SUFFIX .so.1
                                                          LIBRARY_OUTPUT_DIRECTORY ${out}/mock/${release})
    add_dependencies(test-reliability-rocr mock-rocr-${release})
endforeach()
target_compile_definitions(mock-rocr-old PRIVATE MOCK_IS_OLD)
target_compile_definitions(test-reliability-rocr PRIVATE TREE="${PROJECT_BINARY_DIR}")

# The runtime's tests that need no kernels, on two mock GPUs.
foreach(name devices memory streams)
    add_test(NAME reliability/rocr_${name}:cpu COMMAND ${PROJECT_BINARY_DIR}/tests/runtime/${name})
    set_tests_properties(reliability/rocr_${name}:cpu PROPERTIES LABELS cpu TIMEOUT 300 ENVIRONMENT
                         "ROSEHIP_DEVICE=amd;LD_LIBRARY_PATH=${out}/mock/recent;MOCK_COUNT=2;TEST_SMALL=1")
endforeach()

# ThreadSanitizer's own library calls the functions that `exhaustion` wraps, and `driver` has few threads.
set(sanitized load process)
if(NOT ROSEHIP_SANITIZE STREQUAL thread)
    list(APPEND sanitized driver exhaustion)
endif()
foreach(name IN LISTS sanitized)
    add_dependencies(sanitized-tests test-reliability-${name})
    set_property(TEST reliability/${name}:cpu APPEND PROPERTY LABELS sanitized)
endforeach()
