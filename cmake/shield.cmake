# Copies include/ and cuda/include/ to TREE, shielded from the macros of the program that includes it, such as N, size or min.
#
# Whichever header the program includes puts aside each macro whose name any of them uses, and brings it back at its
# end. While it is aside, __ROSEHIP_HIDDEN_<name> is defined. Two generated headers do this, hide_macros.h and
# restore_macros.h, so the sources can use plain names. In a CUDA program it also has HIP's macros for that long.
cmake_minimum_required(VERSION 3.25)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

# What must keep its meaning in the headers: the standard macros, the words that a build may define for an old
# compiler, and HIP's own names, which a program can define to rename them.
set(standard "assert|bool|true|false|NULL|nullptr|offsetof|static_assert|alignas|alignof|inline|restrict")
set(operators "and|or|xor|not|defined") # which no macro can be called
set(own "i?hip.*|HIP.*|ROSEHIP_.*|ROCM_.*|ROC(TX|BLAS|SOLVER|FFT|RAND|SPARSE)_.*|roc(t|blas|solver|fft|rand|sparse).*|(make_)?(u?(char|short|int|long|longlong)|float|double|dim)[1-4]")
set(kept "^(_.*|[0-9].*|${standard}|${operators}|${own}|[A-Z0-9]+_(MAX|MIN|BIT))$")

# Writes only what has changed, so that what includes the file is not rebuilt.
function(write path text)
    if(EXISTS "${TREE}/${path}")
        file(READ "${TREE}/${path}" before)
    endif()
    if(NOT text STREQUAL before)
        file(WRITE "${TREE}/${path}" "${text}")
    endif()
endfunction()

# The lines go inside the include guard, where they cost nothing the second time. As a system header it is spared the
# warnings that a program asks for, such as -Wshadow.
function(copy_shielded path text)
    if(text MATCHES "\n#ifndef ([A-Z0-9_]+_H_?)\n#define ")
        set(guard ${CMAKE_MATCH_1})
        set(is_cuda "defined(__ROSEHIP_NVCC__)")
        if(path MATCHES "^cuda/")
            set(is_cuda 1)
        endif()
        string(REPLACE "\n#define ${guard}\n" "\n#define ${guard}
#pragma GCC system_header
#ifndef __ROSEHIP_SHIELDED
#define __ROSEHIP_OUTERMOST_${guard}
#include <hip/detail/hide_macros.h>
#if ${is_cuda}
#include <hip/detail/enter_hip.h>
#endif
#endif\n" text "${text}")
        string(REGEX REPLACE "#endif\n$" "#ifdef __ROSEHIP_OUTERMOST_${guard}
#undef __ROSEHIP_OUTERMOST_${guard}
#if ${is_cuda}
#include <hip/detail/leave_hip.h>
#endif
#include <hip/detail/restore_macros.h>
#endif
#endif\n" text "${text}")
    endif()
    write(${path} "${text}")
endfunction()

file(GLOB_RECURSE headers RELATIVE ${root} ${root}/include/* ${root}/cuda/include/*)
foreach(header IN LISTS headers)
    file(READ ${root}/${header} text)
    copy_shielded(${header} "${text}")
    string(REGEX REPLACE "/\\*[^*]*\\*+([^/*][^*]*\\*+)*/|// [^\n]*|\"[^\"\n]*\"|#include[^\n]*" " " text "${text}")
    string(REGEX MATCHALL "[A-Za-z0-9_]+" words "${text}")
    list(REMOVE_DUPLICATES words)
    list(APPEND names ${words})
    # Nor can what the headers test or define be hidden.
    string(REGEX MATCHALL "#(define|undef|ifdef|ifndef) [A-Za-z0-9_]+|#(el)?if [^\n]*" lines "${text}")
    string(REGEX REPLACE "#[a-z]+|__has_include\\(<[^>]*>\\)" "" lines "${lines}")
    string(REGEX MATCHALL "[A-Za-z0-9_]+" words "${lines}")
    list(APPEND switches ${words})
endforeach()
list(FILTER names EXCLUDE REGEX "${kept}")
list(FILTER names EXCLUDE REGEX "^(cu(da|[A-Z]|blas|fft|rand|solver|sparse)|CU|THRUST_|nv(rtc|tx)|NV(RTC|TX))") # CUDA's own names
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/shielded-names.txt lines REGEX "^[^#]")
string(REPLACE " " ";" lines "${lines}")
list(REMOVE_DUPLICATES switches)
list(REMOVE_ITEM names ${switches})
list(APPEND names ${lines})
list(REMOVE_DUPLICATES names)
list(SORT names)

set(hide "/* Puts aside a program's macros whose names the headers use. Generated. */\n#define __ROSEHIP_SHIELDED\n")
set(restore "/* Undoes hide_macros.h. Generated. */\n#undef __ROSEHIP_SHIELDED\n")
foreach(name IN LISTS names)
    set(mark __ROSEHIP_HIDDEN_${name})
    string(APPEND hide "#ifdef ${name}\n#pragma push_macro(\"${name}\")\n#undef ${name}\n#define ${mark}\n#endif\n")
    string(APPEND restore "#ifdef ${mark}\n#undef ${mark}\n#pragma pop_macro(\"${name}\")\n#endif\n")
endforeach()
write(include/hip/detail/hide_macros.h "${hide}")
write(include/hip/detail/restore_macros.h "${restore}")
