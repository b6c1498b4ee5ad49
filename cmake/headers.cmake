# The tree's headers: those of include/ and cuda/include/, shielded from a program's macros, and ROCm's other names for them.
if(IS_SYMLINK ${tree}/include)
    file(REMOVE ${tree}/include)
endif()
file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS include/* cuda/include/*)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE sources)
list(APPEND headers include/hip/detail/hide_macros.h include/hip/detail/restore_macros.h)
list(TRANSFORM headers PREPEND ${tree}/ OUTPUT_VARIABLE copies)
add_custom_command(OUTPUT ${tree}/headers.stamp BYPRODUCTS ${copies} COMMENT "Copying the headers" VERBATIM
                   DEPENDS ${sources} cmake/shield.cmake cmake/shielded-names.txt
                   COMMAND ${CMAKE_COMMAND} -DTREE=${tree} -P ${PROJECT_SOURCE_DIR}/cmake/shield.cmake
                   COMMAND ${CMAKE_COMMAND} -E touch ${tree}/headers.stamp)
add_custom_target(rosehip-headers DEPENDS ${tree}/headers.stamp)
add_dependencies(hipcc rosehip-headers)
foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${tree}/${header} DESTINATION ${folder})
endforeach()

function(add_header_names public)
    foreach(name IN LISTS ARGN)
        add_tree_file(cmake/package/forward.h include/${name})
    endforeach()
endfunction()

foreach(name channel_descriptor hip_bf16 hip_bfloat16 hip_common hip_complex hip_cooperative_groups hip_fp16 hip_fp4
             hip_fp6 hip_fp8 hip_gl_interop hip_math_constants hip_runtime hip_vector_types)
    add_header_names(hip/${name}.h hip/amd_detail/amd_${name}.h)
endforeach()
foreach(name amd_device_functions amd_hip_atomic amd_hip_unsafe_atomics amd_math_functions amd_surface_functions
             amd_warp_functions amd_warp_sync_functions device_library_decls hip_assert hip_ldg math_fwd
             texture_fetch_functions texture_indirect_functions)
    add_header_names(hip/hip_runtime.h hip/amd_detail/${name}.h)
endforeach()
add_header_names(hip/detail/qualifiers.h hip/amd_detail/host_defines.h)
add_header_names(hip/hip_runtime_api.h hip/amd_detail/amd_hip_runtime_pt_api.h)
add_header_names(hip/hip_fp16.h hip/amd_detail/hip_fp16_gcc.h hip/amd_detail/hip_fp16_math_fwd.h)
add_header_names(hip/hip_cooperative_groups.h hip/amd_detail/hip_cooperative_groups_helper.h)
add_header_names(hip/hip_ext.h hip/hip_hcc.h)
add_header_names(roctracer/roctx.h roctx.h)
add_header_names(rocm-core/rocm_version.h rocm_version.h)
add_header_names(hipfft/hipfft.h hipfft/hipfftXt.h hipfft/hiplibxt.h hipfft/hipfft-version.h)
add_header_names(rocfft/rocfft.h rocfft/rocfft-version.h)
add_header_names(hipsolver/hipsolver.h hipsolver/internal/hipsolver-version.h)
add_header_names(rocsolver/rocsolver.h rocsolver/rocsolver-version.h)
add_header_names(hiprand/hiprand.h hiprand/hiprand_version.h)
add_header_names(rocrand/rocrand.h rocrand/rocrand_version.h rocrand/rocrand_discrete_types.h)
foreach(name common discrete log_normal mrg32k3a normal philox4x32_10 poisson scrambled_sobol32 scrambled_sobol64 sobol32
             sobol64 uniform xorwow)
    add_header_names(rocrand/rocrand_kernel.h rocrand/rocrand_${name}.h)
endforeach()
