#include "core/module/launch.h"

#include <stdlib.h>

#include "core/base/checker.h"
#include "core/memory/services.h"
#include "core/module/variant.h"
#include "util/log.h"

size_t rh_launch_shared_limit(const struct rh_device *device)
{
    return RH_MAX(device->info.properties.sharedMemPerBlock, device->info.properties.sharedMemPerBlockOptin);
}

static uint64_t volume(const uint32_t extent[3])
{
    uint64_t product;
    return __builtin_mul_overflow((uint64_t)extent[0] * extent[1], extent[2], &product) ? UINT64_MAX : product;
}

static hipError_t check_shape(const struct rh_launch *launch, const hipDeviceProp_t *limits)
{
    for (int axis = 0; axis < 3; axis++)
        if (!launch->grid[axis] || launch->grid[axis] > (uint32_t)limits->maxGridSize[axis] || !launch->block[axis] ||
            launch->block[axis] > (uint32_t)limits->maxThreadsDim[axis])
            return hipErrorInvalidConfiguration;
    uint64_t threads = volume(launch->block);
    if (threads > (uint64_t)limits->maxThreadsPerBlock || volume(launch->grid) > INT64_MAX)
        return hipErrorInvalidConfiguration;
    const struct rh_object_kernel *kernel = launch->function->kernel;
    if (threads <= kernel->max_threads)
        return hipSuccess;
    rh_log_error("kernel %s was launched with %u threads a block, but its launch bounds allow %u", kernel->name,
                 (unsigned)threads, kernel->max_threads);
    bool is_cuda = launch->function->module->object.architecture;
    return is_cuda ? hipErrorInvalidValue : hipErrorLaunchFailure;
}

static hipError_t gather_buffer(void **extra, const struct rh_object_kernel *kernel, void *arguments)
{
    const void *buffer = NULL;
    const size_t *size = NULL;
    for (; *extra != HIP_LAUNCH_PARAM_END; extra += 2) {
        if (*extra == HIP_LAUNCH_PARAM_BUFFER_POINTER && !buffer)
            buffer = extra[1];
        else if (*extra == HIP_LAUNCH_PARAM_BUFFER_SIZE && !size)
            size = extra[1];
        else
            return hipErrorInvalidValue;
    }
    if (!kernel->argument_size)
        return hipSuccess;
    if (!buffer || !size || *size < kernel->argument_size)
        return hipErrorInvalidValue;
    memcpy(arguments, buffer, kernel->argument_size);
    return hipSuccess;
}

static hipError_t gather_arguments(const struct rh_launch_request *request, char *arguments)
{
    const struct rh_object_kernel *kernel = request->function->kernel;
    if (request->extra)
        return request->parameters ? hipErrorInvalidValue : gather_buffer(request->extra, kernel, arguments);
    memset(arguments, 0, kernel->argument_size);
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        if (!request->parameters || !request->parameters[i])
            return hipErrorInvalidValue;
        memcpy(arguments + kernel->arguments[i].offset, request->parameters[i], kernel->arguments[i].size);
    }
    return hipSuccess;
}

static hipError_t check_resources(const struct rh_launch *launch, const struct rh_device *device,
                                  const struct rh_variant *variant)
{
    if (rh_variant_shared(variant) + launch->dynamic_shared > rh_launch_shared_limit(device))
        return launch->cooperative ? hipErrorCooperativeLaunchTooLarge : hipErrorInvalidValue;
    int threads = (int)volume(launch->block), blocks;
    if (threads > variant->info.max_threads)
        return hipErrorLaunchOutOfResources;
    if (!launch->cooperative)
        return hipSuccess;
    hipError_t err =
        device->backend->occupancy(device->hardware, variant->program, threads, launch->dynamic_shared, &blocks);
    if (!err && volume(launch->grid) > (uint64_t)blocks * (uint64_t)device->info.properties.multiProcessorCount)
        err = hipErrorCooperativeLaunchTooLarge;
    return err;
}

static void explain_spreading(const struct rh_launch *launch, const struct rh_device *device,
                              const struct rh_variant *variant)
{
    const char *chip = device->info.target.processor;
    rh_log_error("kernel %s was compiled for warps of 32 lanes, which may wait for one another. On %s it can then have "
                 "only %d threads a block. Compile it with --offload-arch=%s",
                 launch->name, chip, variant->info.max_threads, chip);
}

static hipError_t find_program(struct rh_launch *launch, struct rh_device *device, bool is_kept)
{
    const struct rh_variant *variant;
    hipError_t err = rh_variant_choose(launch, device, is_kept, &variant);
    if (err)
        return err;
    /* Programs size their launches by the general kernel, and a specialised one can need more registers. */
    if ((err = check_resources(launch, device, variant)) && err != hipErrorInvalidValue && !variant->facts.flat &&
        !(err = rh_variant_general(launch->function, device, &variant))) {
        launch->prospect = NULL;
        err = check_resources(launch, device, variant);
    }
    if (err == hipErrorLaunchOutOfResources && variant->code.spreads)
        explain_spreading(launch, device, variant);
    if (err)
        return err;
    launch->program = variant->program;
    return variant->code.uses_services ? rh_services_get(device, &launch->services) : hipSuccess;
}

hipError_t rh_launch_prepare(const struct rh_launch_request *request, struct rh_device *device, bool is_kept,
                             void *arguments, struct rh_command *command)
{
    const struct rh_object_kernel *kernel = request->function->kernel;
    *command = (struct rh_command){
        .kind = RH_COMMAND_LAUNCH,
        .launch = {.function = request->function,
                   .device = device,
                   .name = request->name ? request->name : kernel->name,
                   .arguments = arguments,
                   .argument_size = kernel->argument_size,
                   .argument_alignment = kernel->argument_alignment,
                   .grid = {request->grid.x, request->grid.y, request->grid.z},
                   .block = {request->block.x, request->block.y, request->block.z},
                   .dynamic_shared = (uint32_t)RH_MIN(request->dynamic_shared, UINT32_MAX),
                   .cooperative = request->cooperative},
    };
    hipError_t err = check_shape(&command->launch, &device->info.properties);
    if (err || (err = gather_arguments(request, arguments)))
        return err;
    return find_program(&command->launch, device, is_kept);
}

hipError_t rh_launch_submit(const struct rh_launch_request *request, struct rh_stream *stream)
{
    _Alignas(16) char small[1024];
    size_t size = request->function->kernel->argument_size;
    char *arguments = size <= sizeof small ? small : malloc(size);
    if (!arguments)
        return hipErrorOutOfMemory;
    struct rh_command command;
    hipError_t err = rh_launch_prepare(request, stream->device, rh_is_capturing(stream), arguments, &command);
    command.launch.is_alone = rh_check_kinds && rh_stream_is_alone(stream);
    if (!err)
        err = rh_stream_submit(stream, &command);
    if (arguments != small)
        free(arguments);
    return err;
}
