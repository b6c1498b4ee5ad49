#include <stdio.h>
#include <stdlib.h>

#include "core/device/device.h"
#include "core/jit/shipped.h"
#include "toolchain/aot_targets.h"
#include "tools/rosehip/commands.h"
#include "util/tree.h"

#define GIB (1024.0 * 1024.0 * 1024.0)

static void print_device(const struct rh_device *device)
{
    const hipDeviceProp_t *properties = &device->info.properties;
    printf("device %d: %s (%s)\n", device->ordinal, properties->name, device->backend->name);
    printf("    %d multiprocessors, warps of %d lanes, %.1f GiB of memory, %zu KiB of shared memory a block\n",
           properties->multiProcessorCount, properties->warpSize, (double)properties->totalGlobalMem / GIB,
           properties->sharedMemPerBlock / 1024);
    printf("    answers as the chip that a program is compiled for, by default %s\n", properties->gcnArchName);
    struct rh_shipped_target best = rh_aot_advice(&device->info.target);
    printf("    to ship code for it: --aot=%s\n", best.name);
    if (device->info.target.kind == RH_TARGET_AMD)
        printf("    its own chip is %s\n", device->info.target.processor);
    if (device->backend->caveat)
        printf("    %s\n", device->backend->caveat);
    if (device->info.target.kind == RH_TARGET_NVIDIA)
        printf("    sm_%u; libdevice: %s\n", device->info.target.sm,
               device->info.libdevice ? device->info.libdevice
                                      : "not found, so kernels that call maths functions will "
                                        "fail; install it, or set ROSEHIP_LIBDEVICE");
}

static void print_unused(const struct rh_backend *backend)
{
    struct rh_device device;
    for (int i = 0; rh_device_look_at(backend, i, &device); i++)
        printf("not in use: %s (%s, %s)\n", device.info.properties.name, backend->name, device.info.target.processor);
    printf("    %s, so only ROSEHIP_DEVICE=%s selects it\n", backend->caveat, backend->name);
}

static void explain_absence(const struct rh_backend *backend)
{
    for (int i = 0; i < rh_device_count(); i++)
        if (rh_device_at(i)->backend == backend)
            return;
    const char *reason = rh_device_absence(backend->name);
    const char *choice = getenv("ROSEHIP_DEVICE");
    if (!reason && backend->caveat && (!choice || strcmp(choice, backend->name) != 0)) {
        print_unused(backend);
        return;
    }
    if (!reason && (choice || getenv("HIP_VISIBLE_DEVICES")))
        reason = "ROSEHIP_DEVICE and HIP_VISIBLE_DEVICES leave it out";
    printf("no %s device: %s\n", backend->name,
           reason ? reason : "a GPU comes first; ROSEHIP_DEVICE=cpu or all adds it");
}

int rh_command_info(int argc, char **argv)
{
    if (argc > 1)
        return rh_command_usage(argv,
                                "usage: rosehip info\n"
                                "Lists the devices that a program would see. The status is 1 if there is none.\n");
    printf("Rosehip " RH_VERSION " (HIP %d.%d) in %s\n", HIP_VERSION_MAJOR, HIP_VERSION_MINOR, rh_tree_root());
    if (!rh_jit_is_available())
        printf("no compiler: only kernels that were built with --aot will run\n");
    fflush(stdout);
    if (rh_device_count() && rh_devices_settle(NULL, NULL))
        return EXIT_FAILURE;
    for (int i = 0; i < rh_device_count(); i++)
        print_device(rh_device_at(i));
    explain_absence(&rh_nvidia_backend);
    explain_absence(&rh_amd_backend);
    explain_absence(&rh_cpu_backend);
    return !rh_device_count();
}
