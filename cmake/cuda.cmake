# The folder cuda/ of the tree, which is laid out as a CUDA toolkit. Its headers are copied with HIP's.
add_tree_link(cuda/bin/nvcc ../../bin/hipcc)
add_tree_link(cuda/include/hip ../../include/hip)
add_tree_link(cuda/include/rocrand ../../include/rocrand)

# Programs that another compiler links with CUDA's libraries get no search path, since NVIDIA's are static or the
# system's. So each library here is a linker script that names the anchor. That has no SONAME, so a program records it
# by its path; and it is a filter, whose functions the loader takes from the runtime, which it finds beside itself.
function(add_anchor name library dependencies)
    add_custom_command(OUTPUT generated/${name}.c DEPENDS ${dependencies} cmake/cuda_anchor.cmake VERBATIM
                       COMMAND ${CMAKE_COMMAND} ${ARGN} -DOUTPUT=generated/${name}.c
                               -P ${PROJECT_SOURCE_DIR}/cmake/cuda_anchor.cmake)
    add_library(${name} SHARED generated/${name}.c)
    target_link_options(${name} PRIVATE LINKER:--filter=${library})
    set_target_properties(${name} PROPERTIES NO_SONAME ON LIBRARY_OUTPUT_DIRECTORY ${tree}/cuda/lib64
                                             INSTALL_RPATH $ORIGIN/../../lib BUILD_WITH_INSTALL_RPATH ON)
    install(TARGETS ${name} LIBRARY DESTINATION cuda/lib64)
endfunction()
add_anchor(cuda-anchor librosehip.so.1 rosehip -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:rosehip>)
add_anchor(cuda-maths-anchor librosehip-maths.so.1 "rosehip-library-tables;${tree}/src/libraries/tables.stamp"
           -DPROTOTYPES=${tree}/cuda/include/detail)
add_dependencies(rosehip-maths cuda-maths-anchor)

# There must never be a libcuda.so.1: that is the name by which the runtime loads NVIDIA's driver. Nor may a maths
# library have a version in its name, as NVIDIA's have, which are loaded as providers.
function(add_cuda_libraries anchor)
    foreach(name IN LISTS ARGN)
        if(IS_SYMLINK ${tree}/cuda/lib64/${name})
            file(REMOVE ${tree}/cuda/lib64/${name})
        endif()
        add_tree_file(cmake/package/cuda-library.ld cuda/lib64/${name})
    endforeach()
endfunction()
add_cuda_libraries(libcuda-anchor.so libcudart.so libcudart_static.a libcuda.so libnvrtc.so libnvToolsExt.so)
add_cuda_libraries(../libcuda-anchor.so stubs/libcuda.so)
foreach(name cublas cublasLt cusolver cufft curand cusparse)
    add_cuda_libraries(libcuda-maths-anchor.so lib${name}.so lib${name}_static.a)
endforeach()
add_tree_link(cuda/lib64/librosehip-maths.so.1 ../../lib/librosehip-maths.so.1)
add_tree_link(cuda/lib64/librosehip.so.1 ../../lib/libamdhip64.so.7)

# What build systems link beside those, and which has nothing to add here.
foreach(name cudadevrt culibos)
    add_tree_file(cmake/package/empty-archive cuda/lib64/lib${name}.a)
endforeach()

file(STRINGS src/format/cuda.h cuda_version REGEX "^#define RH_CUDA_M")
string(REGEX REPLACE "^[^;]* ([0-9]+);.* ([0-9]+)$" "\\1.\\2.0" cuda_version "${cuda_version}")
add_tree_file(cmake/package/cuda-version.json cuda/version.json)
