# Writes docs/coverage.md from the list of entry points; with CHECK set, fails if the page is out of date.
file(STRINGS ${ROOT}/src/api/entry_points.def entries REGEX "^RH_")
set(built_in_all 0)
set(listed_in_all 0)
foreach(entry IN LISTS entries ITEMS "RH_GROUP(\"\")")
    if(entry MATCHES "^RH_GROUP\\(\"(.*)\"\\)")
        if(title)
            list(JOIN missing ", " missing)
            string(APPEND rows "| ${title} | ${built} of ${listed} | ${missing} |\n")
            math(EXPR built_in_all "${built_in_all} + ${built}")
            math(EXPR listed_in_all "${listed_in_all} + ${listed}")
        endif()
        set(title "${CMAKE_MATCH_1}")
        set(built 0)
        set(listed 0)
        set(missing "")
        continue()
    endif()
    math(EXPR listed "${listed} + 1")
    if(entry MATCHES "^RH_UNSUPPORTED\\((.*)\\)")
        list(APPEND missing "`${CMAKE_MATCH_1}`")
    else()
        math(EXPR built "${built} + 1")
    endif()
endforeach()

file(READ ${LIBRARIES} libraries)
file(READ ${CUDA} cuda)
set(page "# API coverage

The library exports ${listed_in_all} functions of HIP 7.2, of which ${built_in_all} are built. The others return
`hipErrorNotSupported`. [The runtime](runtime.md) says where one that is built differs from ROCm's.

| group | built | not supported |
|---|---|---|
${rows}
## CUDA

A function of CUDA's runtime or driver API that is not built prints its name, and returns `cudaErrorNotSupported` or
`CUDA_ERROR_NOT_SUPPORTED`. Those of the driver for texture references, green contexts, core dumps and checkpoints, and those
for NvSci, are not declared.

| API | group | built | not supported |
|---|---|---|---|
${cuda}
## The maths libraries

A function of [these libraries](libraries.md) that is not built prints its name, and returns the library's own code for
that. Each name below stands for a family: all its types, and its batched and 64-bit forms. [A few of
CUDA's](libraries.md#cudas-spellings) are not declared.

| library | built | not supported |
|---|---|---|
${libraries}
`cmake --build build --target coverage` writes this page from the tables in `src/api` and `src/libraries`.
")

if(NOT CHECK)
    file(WRITE ${ROOT}/docs/coverage.md "${page}")
    return()
endif()
file(READ ${ROOT}/docs/coverage.md current)
if(NOT current STREQUAL page)
    message(FATAL_ERROR "docs/coverage.md is out of date: build the target `coverage`")
endif()
