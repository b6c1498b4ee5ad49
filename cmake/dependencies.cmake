# Finds LLVM (rh_llvm, ROSEHIP_CLANG_PATH), SLEEF (rh_sleef) and threads.
find_package(Threads REQUIRED)

find_program(ROSEHIP_LLVM_CONFIG NAMES llvm-config-${ROSEHIP_LLVM_MAJOR} llvm-config REQUIRED)
foreach(item version includedir libdir bindir)
    execute_process(COMMAND ${ROSEHIP_LLVM_CONFIG} --${item} OUTPUT_VARIABLE llvm_${item}
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
endforeach()
if(NOT llvm_version MATCHES "^${ROSEHIP_LLVM_MAJOR}\\.")
    message(FATAL_ERROR "Rosehip needs LLVM ${ROSEHIP_LLVM_MAJOR}, but ${ROSEHIP_LLVM_CONFIG} is ${llvm_version}")
endif()
find_library(ROSEHIP_LLVM_LIBRARY NAMES LLVM-${ROSEHIP_LLVM_MAJOR} LLVM HINTS ${llvm_libdir} REQUIRED)
find_program(ROSEHIP_CLANG_PATH NAMES clang-${ROSEHIP_LLVM_MAJOR} clang HINTS ${llvm_bindir} REQUIRED)
add_library(rh_llvm INTERFACE)
target_include_directories(rh_llvm SYSTEM INTERFACE ${llvm_includedir})
target_link_libraries(rh_llvm INTERFACE ${ROSEHIP_LLVM_LIBRARY})

find_library(ROSEHIP_SLEEF_LIBRARY NAMES sleef REQUIRED)

# The libraries look for it by its usual name first, and building them does not need it.
find_library(ROSEHIP_OPENBLAS_LIBRARY NAMES libopenblas.so.0 openblas)
