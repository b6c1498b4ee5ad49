# The folder cuda/ of the tree, which is laid out as a CUDA toolkit. Its headers are copied with HIP's.
add_tree_link(cuda/bin/nvcc ../../bin/hipcc)
add_tree_link(cuda/include/hip ../../include/hip)

# Programs that another compiler links with CUDA's libraries get no search path, since NVIDIA's are static or the
# system's. So each library here is a linker script that names the anchor. That has no SONAME, so a program records it
# by its path; and it is a filter, whose functions the loader takes from the runtime, which it finds beside itself.
add_custom_command(OUTPUT generated/cuda_anchor.c DEPENDS rosehip cmake/cuda_anchor.cmake VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:rosehip>
                           -DOUTPUT=generated/cuda_anchor.c -P ${PROJECT_SOURCE_DIR}/cmake/cuda_anchor.cmake)
add_library(cuda-anchor SHARED generated/cuda_anchor.c)
target_link_options(cuda-anchor PRIVATE LINKER:--filter=librosehip.so.1)
set_target_properties(cuda-anchor PROPERTIES NO_SONAME ON LIBRARY_OUTPUT_DIRECTORY ${tree}/cuda/lib64
                                             INSTALL_RPATH $ORIGIN/../../lib BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS cuda-anchor LIBRARY DESTINATION cuda/lib64)

# There must never be a libcuda.so.1: that is the name by which the runtime loads NVIDIA's driver.
function(add_cuda_libraries anchor_folder)
    foreach(name IN LISTS ARGN)
        if(IS_SYMLINK ${tree}/cuda/lib64/${name})
            file(REMOVE ${tree}/cuda/lib64/${name})
        endif()
        add_tree_file(cmake/package/cuda-library.ld cuda/lib64/${name})
    endforeach()
endfunction()
add_cuda_libraries("" libcudart.so libcudart_static.a libcuda.so libnvrtc.so libnvToolsExt.so)
add_cuda_libraries(../ stubs/libcuda.so)
add_tree_link(cuda/lib64/librosehip.so.1 ../../lib/libamdhip64.so.7)

# What build systems link beside those, and which has nothing to add here.
foreach(name cudadevrt culibos)
    add_tree_file(cmake/package/empty-archive cuda/lib64/lib${name}.a)
endforeach()

file(STRINGS src/format/cuda.h cuda_version REGEX "^#define RH_CUDA_M")
string(REGEX REPLACE "^[^;]* ([0-9]+);.* ([0-9]+)$" "\\1.\\2.0" cuda_version "${cuda_version}")
add_tree_file(cmake/package/cuda-version.json cuda/version.json)
