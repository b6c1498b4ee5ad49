# The properties ROSEHIP_AOT and ROSEHIP_AOT_BLOCKS of a target are the lists for hipcc's --aot and --aot-blocks. A
# variable of the same name gives all targets a default. Safe to include twice.
foreach(_rosehip_name ROSEHIP_AOT ROSEHIP_AOT_BLOCKS)
    define_property(TARGET PROPERTY ${_rosehip_name} INHERITED BRIEF_DOCS "A list for hipcc"
                    FULL_DOCS "See docs/shipping.md of Rosehip")
    if(${_rosehip_name})
        set_property(GLOBAL PROPERTY ${_rosehip_name} "${${_rosehip_name}}")
    endif()
endforeach()
unset(_rosehip_name)

# Generator expressions for the flags, if `condition` holds. `owner` is a target and a comma, or empty for the target
# that is being built.
function(_rosehip_aot_flags owner condition result)
    set(targets "$<TARGET_PROPERTY:${owner}ROSEHIP_AOT>")
    set(blocks "$<TARGET_PROPERTY:${owner}ROSEHIP_AOT_BLOCKS>")
    set(${result} "$<$<BOOL:${targets}>:$<${condition}:--aot=$<JOIN:${targets},$<COMMA>>>>"
                  "$<$<BOOL:${blocks}>:$<${condition}:--aot-blocks=$<JOIN:${blocks},$<COMMA>>>>" PARENT_SCOPE)
endfunction()
