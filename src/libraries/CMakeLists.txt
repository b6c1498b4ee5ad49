# One shared library holds all the maths libraries, in both spellings. cmake/libraries.cmake gives it ROCm's names.
set(parts blas solver fft rand sparse)
set(spellings hipblas rocblas hipsolver rocsolver hipfft rocfft hiprand rocrand hipsparse rocsparse)

add_executable(rh_generate)
target_link_libraries(rh_generate PRIVATE rh_libraries_generate)
set_target_properties(rh_generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(tables ${CMAKE_CURRENT_SOURCE_DIR}/common/types.api)
foreach(part IN LISTS parts)
    file(GLOB own CONFIGURE_DEPENDS ${part}/*.api)
    list(APPEND tables ${own})
endforeach()
foreach(spelling IN LISTS spellings)
    list(APPEND entry_points ${CMAKE_CURRENT_BINARY_DIR}/${spelling}.c)
    list(APPEND prototypes ${PROJECT_BINARY_DIR}/include/${spelling}/detail/functions.h)
    install(FILES ${PROJECT_BINARY_DIR}/include/${spelling}/detail/functions.h DESTINATION include/${spelling}/detail)
endforeach()
add_custom_command(OUTPUT tables.stamp BYPRODUCTS ${entry_points} ${prototypes} coverage.md DEPENDS rh_generate ${tables}
                   COMMAND rh_generate ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR} ${tables}
                   COMMAND ${CMAKE_COMMAND} -E touch tables.stamp COMMENT "Writing the libraries' entry points" VERBATIM)
add_custom_target(rosehip-library-tables DEPENDS tables.stamp)

# The compiler is no dependency as a whole, so that a change to a back end rebuilds no kernel.
file(GLOB packer ${PROJECT_SOURCE_DIR}/src/compiler/pack/*)
foreach(part IN LISTS parts)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${part}.co)
    add_custom_command(OUTPUT ${output} DEPENDS $<TARGET_FILE:hipcc> ${packer} DEPFILE ${output}.d VERBATIM COMMAND_EXPAND_LISTS
                       COMMAND hipcc --genco --offload-arch=gfx1030 -O3 -Wall -Wextra $<$<BOOL:${ROSEHIP_WERROR}>:-Werror>
                               -I${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR}/${part}/kernels.hip
                               -MD -MF ${output}.d -MT ${output} -o ${output})
    add_custom_target(rosehip-${part}-kernels DEPENDS ${output})
    add_dependencies(rosehip-${part}-kernels hipcc rosehip-library-tables)
    add_dependencies(rh_libraries_${part} rosehip-${part}-kernels)
    set(embedder ${CMAKE_CURRENT_SOURCE_DIR}/${part}/launch.c)
    set_source_files_properties(${embedder} TARGET_DIRECTORY rh_libraries_${part} PROPERTIES OBJECT_DEPENDS ${output})
    add_test(NAME libraries/${part}.co:ptx COMMAND rosehip-tool inspect --ptx --check ${output})
    set_tests_properties(libraries/${part}.co:ptx PROPERTIES LABELS ptx TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()

target_include_directories(rh_libraries_common PUBLIC ${PROJECT_BINARY_DIR}/include)
target_compile_definitions(rh_libraries_common PUBLIC RH_KERNEL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
                           RH_SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                           PRIVATE RH_OPENBLAS_PATH="${ROSEHIP_OPENBLAS_LIBRARY}")
add_dependencies(rh_libraries_common rosehip-library-tables rosehip-headers)
set_source_files_properties(common/convert.c TARGET_DIRECTORY rh_libraries_common PROPERTIES COMPILE_OPTIONS -O3)

set_source_files_properties(blas/small.c TARGET_DIRECTORY rh_libraries_blas PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-Wno-psabi")
target_compile_options(rh_libraries_fft_cpu PRIVATE -ffp-contract=fast -Wno-psabi)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set_source_files_properties(fft/cpu/vectors_32.c TARGET_DIRECTORY rh_libraries_fft_cpu PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
    set_source_files_properties(fft/cpu/vectors_64.c TARGET_DIRECTORY rh_libraries_fft_cpu PROPERTIES COMPILE_OPTIONS -mavx512f)
endif()

list(TRANSFORM parts PREPEND libraries/ OUTPUT_VARIABLE layers)
add_layer_stack(rh_libraries ${layers})
add_library(rosehip-maths SHARED ${entry_points})
# An entry point only fills in a struct. A parameter may override a field, and some are not needed at all.
set_source_files_properties(${entry_points} PROPERTIES COMPILE_OPTIONS
    "-O1;-Wno-unused-parameter;-Wno-override-init;$<IF:$<C_COMPILER_ID:GNU>,-Wno-discarded-qualifiers,-Wno-incompatible-pointer-types-discards-qualifiers>")
target_link_libraries(rosehip-maths PRIVATE rh_libraries rosehip)
# Queued work and graphs hold the addresses of its functions, so it is never unloaded.
target_link_options(rosehip-maths PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
if(ROSEHIP_SANITIZE)
    target_compile_definitions(rh_libraries_common PUBLIC RH_SANITIZED)
else()
    target_link_options(rosehip-maths PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(rosehip-maths PROPERTIES SOVERSION 1 INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS rosehip-maths LIBRARY DESTINATION lib)
