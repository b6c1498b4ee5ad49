/* Loads kernels. Each is a CUDA module of its own. */
#include "backend/nvidia/program.h"

#include <stdlib.h>
#include <string.h>

#include "abi/ptx.h"

static hipError_t describe(struct rh_gpu *gpu, CUfunction function, struct rh_program_info *info)
{
    int private_size = 0, shared_size = 0;
    const struct {
        int attribute, *value;
    } wanted[] = {
        {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &info->max_threads},
        {CU_FUNC_ATTRIBUTE_NUM_REGS, &info->registers},
        {CU_FUNC_ATTRIBUTE_BINARY_VERSION, &info->binary_version},
        {CU_FUNC_ATTRIBUTE_PTX_VERSION, &info->ptx_version},
        {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, &private_size},
        {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, &shared_size},
    };
    for (size_t i = 0; i < RH_COUNT(wanted); i++) {
        hipError_t err = RH_CU(FuncGetAttribute, wanted[i].value, wanted[i].attribute, function);
        if (err != hipSuccess)
            return err;
    }
    info->private_size = (size_t)private_size;
    /* HIP programs do not ask before they use more than 48 KiB. */
    return RH_CU(FuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                 gpu->shared_limit - shared_size);
}

hipError_t rh_gpu_load(struct rh_gpu_program *program, CUmodule *module, CUfunction *function)
{
    RH_DEFAULT_ARITHMETIC();
    CUmodule made;
    CUfunction entry;
    struct rh_program_info info;
    hipError_t err = RH_CU(ModuleLoadData, &made, program->image);
    if (err)
        return err;
    if ((err = RH_CU(ModuleGetFunction, &entry, made, rh_ptx_entry_name(program->name))) ||
        (err = describe(program->gpu, entry, &info))) {
        rh_cuda.ModuleUnload(made);
        return err;
    }
    program->info = info;
    *module = made;
    *function = entry;
    return hipSuccess;
}

hipError_t rh_nvidia_program_load(struct rh_hardware *hardware, const struct rh_program_source *source,
                                  struct rh_program_info *info, struct rh_program **program)
{
    static const char size_register[] = "%dynamic_smem_size";
    const struct rh_code *code = source->code;
    struct rh_gpu_program *made = malloc(sizeof *made + code->size);
    if (!made)
        return hipErrorOutOfMemory;
    *made = (struct rh_gpu_program){
        .gpu = rh_gpu_of(hardware),
        .name = source->name,
        .data = source->data,
        .moved_shared = code->info.static_shared > RH_PTX_MAX_STATIC_SHARED ? code->info.static_shared : 0,
        .reads_shared_size = memmem(code->bytes, code->size, size_register, strlen(size_register)) != NULL,
        .code = code->info,
    };
    memcpy(made->image, code->bytes, code->size);
    struct rh_gpu_place place;
    hipError_t err = rh_gpu_place(made, RH_NEED_LOADED, &place);
    if (err) {
        free(made);
        return err;
    }
    *info = made->info;
    made->stack_size = RH_MAX(info->private_size, code->info.recurses ? RH_RECURSIVE_STACK_SIZE : 0);
    rh_gpu_vacate(made->gpu, &place);
    *program = (struct rh_program *)made;
    return hipSuccess;
}

void rh_nvidia_program_unload(struct rh_hardware *hardware, struct rh_program *program)
{
    struct rh_gpu_program *self = (struct rh_gpu_program *)program;
    rh_gpu_forget_stray(self);
    if (self->function)
        rh_gpu_discard_module(rh_gpu_of(hardware), self->module);
    free(self);
}

/* On AMD's GPUs a read past the end of shared memory gives zero, and rocPRIM's merges count on that. Here it would
 * fault, so a margin follows. A launch that is larger than AMD allows was made to fit this GPU, and gets none. */
size_t rh_gpu_shared_size(const struct rh_gpu_program *program, size_t dynamic_shared)
{
    enum { MARGIN = 128, AMD_LIMIT = 64 << 10 };
    size_t total = program->code.static_shared + dynamic_shared, own = total - program->code.own_shared;
    /* The driver aligns the dynamic part, which may take as much again. */
    bool has_margin = own && own <= AMD_LIMIT && total + 2 * (size_t)MARGIN <= (size_t)program->gpu->shared_limit &&
                      !program->reads_shared_size;
    return program->moved_shared + dynamic_shared + (has_margin ? MARGIN : 0);
}

hipError_t rh_nvidia_occupancy(struct rh_hardware *hardware, struct rh_program *program, int threads,
                               size_t dynamic_shared, int *blocks)
{
    struct rh_gpu_program *self = (struct rh_gpu_program *)program;
    struct rh_gpu_place place;
    hipError_t err = rh_gpu_place(self, RH_NEED_LOADED, &place);
    if (err)
        return err;
    err = RH_CU(OccupancyMaxActiveBlocksPerMultiprocessor, blocks, place.function, threads,
                rh_gpu_shared_size(self, dynamic_shared));
    rh_gpu_vacate(rh_gpu_of(hardware), &place);
    return err;
}
