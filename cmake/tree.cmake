# What the tree holds besides programs and libraries: headers, other names, and the files that build systems read.
# The build tree is laid out as an installed one, and neither holds its own path, so both can be moved.
set(tree ${PROJECT_BINARY_DIR})

file(STRINGS include/hip/hip_version.h lines REGEX "^#define HIP_VERSION_(MAJOR|MINOR|PATCH) ")
foreach(line IN LISTS lines)
    string(REPLACE " " ";" words ${line})
    list(POP_FRONT words directive name value)
    set(${name} ${value})
endforeach()
set(HIP_VERSION ${HIP_VERSION_MAJOR}.${HIP_VERSION_MINOR}.${HIP_VERSION_PATCH})

function(add_tree_file source path)
    configure_file(${source} ${tree}/${path} @ONLY)
    cmake_path(GET path PARENT_PATH folder)
    install(FILES ${tree}/${path} DESTINATION ${folder})
endfunction()

function(add_tree_link path target)
    cmake_path(GET path PARENT_PATH folder)
    file(MAKE_DIRECTORY ${tree}/${folder})
    file(CREATE_LINK ${target} ${tree}/${path} SYMBOLIC)
    install(FILES ${tree}/${path} DESTINATION ${folder})
endfunction()

include(cmake/headers.cmake)

add_tree_link(lib/libamdhip64.so librosehip.so)
add_tree_link(lib/libhiprtc.so librosehip.so)
# CMake's HIP language refuses a compiler named hipcc.
foreach(name clang clang++ amdclang amdclang++)
    add_tree_link(lib/rosehip/bin/${name} ../../../bin/hipcc)
endforeach()
add_tree_link(bin/amdclang hipcc)
add_tree_link(bin/amdclang++ hipcc)
# Makefiles look for $(ROCM_PATH)/llvm/bin/clang++. In a shared prefix that may be another LLVM's, which then stays.
file(CREATE_LINK lib/rosehip ${tree}/llvm SYMBOLIC)
install(CODE [[
    if(NOT EXISTS "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/llvm")
        file(MAKE_DIRECTORY "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
        file(CREATE_LINK lib/rosehip "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/llvm" SYMBOLIC)
    endif()]])

foreach(package hip hip-lang hiprtc)
    add_tree_file(cmake/package/${package}-config.cmake lib/cmake/${package}/${package}-config.cmake)
    add_tree_file(cmake/package/version.cmake lib/cmake/${package}/${package}-config-version.cmake)
endforeach()
foreach(file FindHIP.cmake rosehip-targets.cmake rosehip-functions.cmake)
    add_tree_file(cmake/package/${file} lib/cmake/hip/${file})
endforeach()
foreach(package rosehip hip hiprtc)
    set(package_version ${HIP_VERSION})
    if(package STREQUAL rosehip)
        set(package_version ${PROJECT_VERSION})
    endif()
    add_tree_file(cmake/package/package.pc lib/pkgconfig/${package}.pc)
endforeach()
add_tree_file(cmake/package/version share/hip/version)
add_tree_file(LICENSE share/doc/rosehip/copyright)
foreach(program hipcc hipconfig rosehip rocm_agent_enumerator)
    add_tree_file(docs/man/${program}.1 share/man/man1/${program}.1)
endforeach()

# Otherwise CMake reserves room in the search path with empty entries, each of which means the current folder.
set_target_properties(hipcc hipconfig rosehip-tool rocm_agent_enumerator rosehip rosehip-compiler rosehip-calls
                      PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS hipcc hipconfig rosehip-tool rocm_agent_enumerator RUNTIME DESTINATION bin)
install(TARGETS rosehip LIBRARY DESTINATION lib)
install(TARGETS rosehip-compiler rosehip-calls LIBRARY DESTINATION lib/rosehip)

# All that hipcc needs to build a program, and the program to run.
add_custom_target(rosehip-tree)
add_dependencies(rosehip-tree rosehip rosehip-compiler hipcc hipconfig rosehip-tool rocm_agent_enumerator)
