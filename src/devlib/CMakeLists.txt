# The device library: C compiled to bitcode, bundled once for each target and embedded in the compiler.
# host/ is its counterpart in the runtime.
add_executable(rh_bundle bundle/bundle.c)
target_link_libraries(rh_bundle PRIVATE rh_llvm)
set_target_properties(rh_bundle PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Sets `result` to the bitcode files of the sources that match the patterns, with RH_<variant> defined. No pass runs
# here: clang's pipeline would tune the code for AMD's chips.
function(compile_device_sources result variant)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
    foreach(source ${sources})
        string(REPLACE / _ name ${source})
        set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.${variant}.bc)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${ROSEHIP_CLANG_PATH} -I${PROJECT_SOURCE_DIR}/src @compile_flags.txt -DRH_${variant}
                    $<$<BOOL:${ROSEHIP_WERROR}>:-Werror>
                    -O2 -Xclang -disable-llvm-passes -emit-llvm -MD -MF ${output}.d
                    -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${output}
            DEPENDS ${source} compile_flags.txt
            DEPFILE ${output}.d
            WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
            COMMENT "Building device code ${source}"
            COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND outputs ${output})
    endforeach()
    set(${result} ${outputs} PARENT_SCOPE)
endfunction()

# The same for a folder whose files are written once for floats and doubles: see real/real.h.
function(compile_real_sources result folder)
    compile_device_sources(floats FLOAT ${folder}/*.c)
    compile_device_sources(doubles DOUBLE ${folder}/*.c)
    set(${result} ${floats} ${doubles} PARENT_SCOPE)
endfunction()

compile_device_sources(shared PLAIN *.c amd/*.c math/*.c ptx/*.c)
compile_real_sources(real real)
compile_device_sources(gpu PLAIN gpu/*.c)
foreach(target cpu gcn nvidia)
    compile_device_sources(own PLAIN ${target}/*.c ${target}/maths/*.c)
    compile_real_sources(own_real ${target}/real)
    # Each group replaces definitions of those before it. NVIDIA has libdevice in place of real/.
    set(groups ${shared} -- ${real} -- ${own} ${own_real})
    if(NOT target STREQUAL cpu)
        list(APPEND groups ${gpu})
    endif()
    if(target STREQUAL nvidia)
        list(REMOVE_ITEM groups ${real})
    endif()
    set(inputs ${groups})
    list(REMOVE_ITEM inputs --)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/devlib_${target})
    add_custom_command(
        OUTPUT ${stem}.c ${stem}.bc
        COMMAND rh_bundle rh_devlib_${target} ${stem}.c ${stem}.bc ${groups}
        DEPENDS rh_bundle ${inputs}
        COMMENT "Bundling the device library for ${target}"
        VERBATIM)
    list(APPEND bundles ${stem}.c)
endforeach()
add_library(rh_devlib_bitcode STATIC ${bundles})
