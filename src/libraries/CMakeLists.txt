# One shared library holds all the maths libraries, in all three spellings. cmake/libraries.cmake gives it ROCm's and CUDA's names.
set(parts blas solver fft rand sparse)
set(spellings hipblas rocblas hipsolver rocsolver hipfft rocfft hiprand rocrand hipsparse rocsparse)
set(cuda_spellings cublas cublas_legacy cublas_lt cublas_xt cusolver cusolver_sp cusolver_rf cufft curand cusparse)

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
set(cuda_prototypes ${cuda_spellings})
list(TRANSFORM cuda_prototypes APPEND /functions.h)
foreach(file IN LISTS cuda_prototypes ITEMS cublas/short_names.h)
    cmake_path(GET file PARENT_PATH spelling)
    list(APPEND entry_points ${CMAKE_CURRENT_BINARY_DIR}/${spelling}.c)
    list(APPEND prototypes ${PROJECT_BINARY_DIR}/cuda/include/detail/${file})
    install(FILES ${PROJECT_BINARY_DIR}/cuda/include/detail/${file} DESTINATION cuda/include/detail/${spelling})
endforeach()
list(REMOVE_DUPLICATES entry_points)
add_custom_command(OUTPUT tables.stamp BYPRODUCTS ${entry_points} ${prototypes} coverage.md DEPENDS rh_generate ${tables}
                   COMMAND rh_generate ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR} ${tables}
                   COMMAND ${CMAKE_COMMAND} -E touch tables.stamp COMMENT "Writing the libraries' entry points" VERBATIM)
add_custom_target(rosehip-library-tables DEPENDS tables.stamp)

# What `make package` compiles ahead of time, for machines with no compiler. Even the general variants alone take
# minutes and megabytes, so the tree's own library does without.
set(targets armv8-a)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(targets x86-64-v3)
endif()
find_file(ROSEHIP_LIBDEVICE libdevice.10.bc PATHS ENV CUDA_HOME ENV CUDA_PATH ENV CONDA_PREFIX /usr/local/cuda /opt/cuda
          /usr/lib/cuda /usr/lib/nvidia-cuda-toolkit PATH_SUFFIXES nvvm/libdevice libdevice)
if(ROSEHIP_LIBDEVICE)
    string(APPEND targets ,sm_70)
endif()
set(ROSEHIP_MATHS_AOT ${targets} CACHE STRING "hipcc's --aot for the package of the maths libraries")
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/shipped)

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
    set(shipped ${CMAKE_CURRENT_BINARY_DIR}/shipped/${part}.co)
    add_custom_command(OUTPUT ${shipped} DEPENDS ${output} rosehip-compiler VERBATIM
                       COMMAND hipcc --genco --offload-arch=gfx1030 -O3 --aot=${ROSEHIP_MATHS_AOT} --aot-blocks=none
                               -I${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR}/${part}/kernels.hip -o ${shipped})
    add_test(NAME libraries/${part}.co:ptx COMMAND rosehip-tool inspect --ptx --check ${output})
    set_tests_properties(libraries/${part}.co:ptx PROPERTIES LABELS ptx TIMEOUT 300 SKIP_RETURN_CODE 77)
    if(part STREQUAL blas) # the others would take twice as long each
        add_test(NAME libraries/${part}.co:gfx942 COMMAND rosehip-tool inspect --gfx gfx942 --check ${output})
        set_tests_properties(libraries/${part}.co:gfx942 PROPERTIES LABELS gfx TIMEOUT 300)
    endif()
endforeach()

target_include_directories(rh_libraries_common PUBLIC ${PROJECT_BINARY_DIR}/include)
target_link_libraries(rh_libraries_common PUBLIC rh_cuda_headers)
target_compile_definitions(rh_libraries_common PUBLIC RH_SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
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
add_library(rh_entry_points OBJECT ${entry_points})
target_link_libraries(rh_entry_points PRIVATE rh_libraries_common)
# An entry point only fills in a struct. A parameter may override a field, and some are not needed at all.
set_source_files_properties(${entry_points} PROPERTIES COMPILE_OPTIONS
    "-O1;-Wno-unused-parameter;-Wno-override-init;$<IF:$<C_COMPILER_ID:GNU>,-Wno-discarded-qualifiers,-Wno-incompatible-pointer-types-discards-qualifiers>")
if(ROSEHIP_SANITIZE)
    target_compile_definitions(rh_libraries_common PUBLIC RH_SANITIZED)
endif()

# The library, with the code objects that are in a folder. See RH_KERNEL_FILE.
function(add_maths_target target folder)
    list(TRANSFORM parts REPLACE .+ ${folder}/\\0.co OUTPUT_VARIABLE images)
    set(text [[__asm__(".pushsection .rodata\n.balign 64\n.globl rh_kernels_of_@part@\n.hidden rh_kernels_of_@part@\n"
        "rh_kernels_of_@part@:\n.incbin \"@folder@/@part@.co\"\n.popsection");]])
    set(source "")
    foreach(part IN LISTS parts)
        string(CONFIGURE "${text}\n" image @ONLY)
        string(APPEND source "${image}")
    endforeach()
    file(CONFIGURE OUTPUT ${folder}/images.c CONTENT "${source}" @ONLY)
    set_source_files_properties(${folder}/images.c PROPERTIES OBJECT_DEPENDS "${images}")
    add_library(${target} SHARED ${ARGN} ${folder}/images.c)
    foreach(part IN LISTS parts)
        add_dependencies(${target} rosehip-${part}-kernels)
    endforeach()
    target_link_libraries(${target} PRIVATE rh_entry_points rh_libraries rosehip)
    # Queued work and graphs hold the addresses of its functions, so it is never unloaded.
    target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
    if(NOT ROSEHIP_SANITIZE)
        target_link_options(${target} PRIVATE LINKER:--no-undefined)
    endif()
    set_target_properties(${target} PROPERTIES OUTPUT_NAME rosehip-maths SOVERSION 1 INSTALL_RPATH $ORIGIN
                                               BUILD_WITH_INSTALL_RPATH ON)
endfunction()
add_maths_target(rosehip-maths ${CMAKE_CURRENT_BINARY_DIR})
install(TARGETS rosehip-maths LIBRARY DESTINATION lib)
add_maths_target(rosehip-maths-shipped ${CMAKE_CURRENT_BINARY_DIR}/shipped EXCLUDE_FROM_ALL)
set_target_properties(rosehip-maths-shipped PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/shipped)
