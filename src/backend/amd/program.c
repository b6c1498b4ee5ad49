/* Loads kernels. Each is an executable of its own. */
#include "backend/amd/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/gcn.h"
#include "system/float_modes.h"
#include "util/log.h"

static struct rh_amd_program *_Atomic stranded; /* those that can never be unloaded */

static hipError_t find_descriptor(const struct rh_amd_gpu *gpu, struct rh_amd_program *program, const char *kernel)
{
    char *name;
    rocr_symbol symbol;
    if (asprintf(&name, "%s.kd", kernel) < 0)
        return hipErrorOutOfMemory;
    hipError_t err = RH_HSA(executable_get_symbol_by_name, program->executable, name, &gpu->agent, &symbol);
    free(name);
    return err ? err : RH_HSA(executable_symbol_get_info, symbol, ROCR_SYMBOL_KERNEL_OBJECT, &program->descriptor);
}

/* ROCr has the GPU copy the code and empty its caches, and waits for that. */
static void place(void *context)
{
    struct rh_amd_program *program = context;
    rh_float_modes modes = rh_float_modes_reset();
    program->status =
        rh_rocr.executable_load_agent_code_object(program->executable, program->agent, program->reader, NULL, NULL);
    if (!program->status)
        program->status = rh_rocr.executable_freeze(program->executable, NULL);
    rh_float_modes_restore(&modes);
}

static hipError_t load(const struct rh_amd_gpu *gpu, struct rh_amd_program *program, size_t size, const char *name)
{
    if (!rh_gcn_image_read(program->image, size, &program->kernel) || !program->kernel.wave_size) {
        rh_log_error("the code of kernel %s is no image for an AMD GPU", name);
        return hipErrorInvalidImage;
    }
    hipError_t err = RH_HSA(code_object_reader_create_from_memory, program->image, size, &program->reader);
    if (!err)
        err = RH_HSA(executable_create_alt, ROCR_PROFILE_FULL, ROCR_ROUNDING_DEFAULT, NULL, &program->executable);
    if (!err)
        err = rh_amd_risk(place, program) ? rh_rocr_check(program->status, "loading a kernel") : rh_amd_loss();
    return err ? err : find_descriptor(gpu, program, name);
}

static struct rh_program_info describe(const struct rh_chip *chip, const struct rh_amd_program *program)
{
    const struct rh_gcn_kernel *kernel = &program->kernel;
    unsigned work_items = RH_MIN(kernel->max_work_items, rh_amd_resident_waves(chip, kernel) * kernel->wave_size);
    int version = 10 * chip->major + chip->minor;
    return (struct rh_program_info){
        .max_threads = (int)(program->spreads ? RH_MIN(work_items / 64 * 32, RH_GCN_MAX_SPREAD_THREADS) : work_items),
        .registers = (int)kernel->vector_registers,
        .private_size = kernel->private_size,
        .binary_version = version,
        .ptx_version = version, /* as on ROCm */
    };
}

hipError_t rh_amd_program_load(struct rh_hardware *hardware, const struct rh_program_source *source,
                               struct rh_program_info *info, struct rh_program **program)
{
    struct rh_amd_gpu *gpu = rh_amd_gpu_of(hardware);
    const struct rh_code *code = source->code;
    hipError_t err = rh_amd_check(gpu);
    struct rh_amd_program *made = err ? NULL : malloc(sizeof *made + code->size);
    if (!made)
        return err ? err : hipErrorOutOfMemory;
    *made = (struct rh_amd_program){
        .agent = gpu->agent, .data = source->data, .spreads = code->info.spreads, .may_wait = code->info.may_wait};
    memcpy(made->image, code->bytes, code->size);
    rh_float_modes modes = rh_float_modes_reset();
    err = load(gpu, made, code->size, source->name);
    rh_float_modes_restore(&modes);
    if (err) {
        rh_amd_program_unload(hardware, (struct rh_program *)made);
        return err;
    }
    *info = describe(gpu->chip, made);
    *program = (struct rh_program *)made;
    return hipSuccess;
}

void rh_amd_program_unload(struct rh_hardware *hardware, struct rh_program *program)
{
    (void)hardware;
    struct rh_amd_program *self = (struct rh_amd_program *)program;
    if (rh_amd_loss()) { /* an abandoned load may hold ROCr's lock, and be reading the program */
        self->next = atomic_exchange(&stranded, self);
        return;
    }
    if (self->executable)
        RH_HSA(executable_destroy, self->executable);
    if (self->reader)
        RH_HSA(code_object_reader_destroy, self->reader);
    free(self);
}

hipError_t rh_amd_occupancy(struct rh_hardware *hardware, struct rh_program *program, int threads,
                            size_t dynamic_shared, int *blocks)
{
    const struct rh_amd_gpu *gpu = rh_amd_gpu_of(hardware);
    const struct rh_amd_program *self = (const struct rh_amd_program *)program;
    if (threads <= 0)
        return hipErrorInvalidValue;
    unsigned work_items = self->spreads ? rh_gcn_spread_size((uint32_t)threads) : (unsigned)threads;
    *blocks = threads > describe(gpu->chip, self).max_threads
                  ? 0
                  : (int)rh_amd_resident_workgroups(gpu, &self->kernel, work_items, dynamic_shared);
    return hipSuccess;
}
