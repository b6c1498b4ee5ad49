/* The table of kernels: where each argument lies, and the launch bounds. */
#include <stdlib.h>
#include <string.h>

#include "compiler/ir/parameters.h"
#include "compiler/pack/steps.h"

enum { DEFAULT_MAX_THREADS = 1024 };

/* Empty if the function has none of that name. */
static uint32_t max_threads(LLVMValueRef function)
{
    const char *comma = strchr(rh_pack_attribute(function, "amdgpu-flat-work-group-size"), ',');
    unsigned long bound = comma ? strtoul(comma + 1, NULL, 10) : 0;
    return bound && bound < DEFAULT_MAX_THREADS ? (uint32_t)bound : DEFAULT_MAX_THREADS;
}

static enum rh_argument_kind argument_kind(LLVMTypeRef type, uint64_t size)
{
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind && size == 8)
        return RH_ARGUMENT_POINTER;
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && size <= 8 ? RH_ARGUMENT_INTEGER : RH_ARGUMENT_OTHER;
}

static bool describe_kernel(struct rh_unit *unit, LLVMValueRef function, struct rh_object_kernel *kernel)
{
    unit->kernel = function;
    rh_note_alignments(unit);
    unsigned count = LLVMCountParams(function);
    struct rh_object_argument *arguments = RH_NEW(&unit->arena, struct rh_object_argument, count);
    *kernel = (struct rh_object_kernel){rh_name(function), arguments, count, 0, 1, max_threads(function)};
    for (unsigned i = 0; i < count; i++) {
        struct rh_parameter place = rh_place_parameter(unit, i, kernel->argument_size);
        if (place.offset + place.size > RH_OBJECT_MAX_ARGUMENT_BYTES || place.alignment > RH_OBJECT_MAX_ALIGNMENT)
            return rh_unit_fail(unit, "the arguments of %s take more than %u bytes",
                                rh_pack_source_name(unit, function), RH_OBJECT_MAX_ARGUMENT_BYTES);
        enum rh_argument_kind kind =
            place.is_byref ? RH_ARGUMENT_OTHER : argument_kind(LLVMTypeOf(LLVMGetParam(function, i)), place.size);
        arguments[i] = (struct rh_object_argument){place.offset, place.size, kind};
        kernel->argument_size = place.offset + place.size;
        kernel->argument_alignment = RH_MAX(kernel->argument_alignment, place.alignment);
    }
    return true;
}

static int compare_kernels(const void *a, const void *b)
{
    return strcmp(((const struct rh_object_kernel *)a)->name, ((const struct rh_object_kernel *)b)->name);
}

bool rh_pack_describe_kernels(struct rh_unit *unit, struct rh_code_object *object)
{
    struct rh_object_kernel *kernels = NULL;
    size_t count = 0, wide = 0;
    RH_EACH_FUNCTION (function, unit->module) {
        if (!rh_pack_is_kernel(function))
            continue;
        RH_PUSH(&unit->arena, kernels, count, (struct rh_object_kernel){0});
        if (!describe_kernel(unit, function, &kernels[count - 1]))
            return false;
        uint32_t architecture = (uint32_t)strtoul(rh_pack_attribute(function, RH_CUDA_ATTRIBUTE), NULL, 10);
        object->architecture = RH_MAX(object->architecture, architecture);
        const struct rh_chip *own = rh_chip_named(rh_pack_attribute(function, "target-cpu"));
        wide +=
            (own && own->warp_size == 64) || strstr(rh_pack_attribute(function, "target-features"), "+wavefrontsize64");
    }
    if (count)
        qsort(kernels, count, sizeof *kernels, compare_kernels);
    object->kernels = kernels;
    object->kernel_count = count;
    object->wavefront_size = wide ? 64 : object->chip && !count ? object->chip->warp_size : 32;
    if ((wide && wide < count) || (object->chip && object->chip->warp_size > object->wavefront_size))
        return rh_unit_fail(unit, "only some files were compiled for 64-lane warps; give them all the same "
                                  "--offload-arch, and -mwavefrontsize64 to all or none");
    return true;
}
