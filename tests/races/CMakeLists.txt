# The race check against a model of it. docs/internals/checker.md says how to run it for longer.
add_executable(fuzz-races EXCLUDE_FROM_ALL main.c model.c)
set_target_properties(fuzz-races PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(fuzz-races PRIVATE rh_runtime)
target_link_options(fuzz-races PRIVATE LINKER:--wrap=rh_check_record)
add_dependencies(tests fuzz-races)
add_test(NAME races/fuzz COMMAND fuzz-races 2000)
