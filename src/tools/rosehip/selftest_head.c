/* The head of the selftest's report: the software, its settings and the devices. */
#include <gnu/libc-version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "core/device/device.h"
#include "tools/rosehip/selftest.h"

#define OWN_CHIP ", real chip "

void rh_selftest_print_system(void)
{
    struct utsname system = {0};
    uname(&system);
    printf("Rosehip " RH_VERSION " (HIP %d.%d), LLVM %d\n", HIP_VERSION_MAJOR, HIP_VERSION_MINOR, RH_LLVM_MAJOR);
    printf("%s %s on %s, glibc %s\n", system.sysname, system.release, system.machine, gnu_get_libc_version());
    for (char **variable = environ; *variable; variable++)
        if (rh_word_matches(*variable, "ROSEHIP_* HSA_* HIP_VISIBLE_DEVICES=* ROCR_VISIBLE_DEVICES=* "
                                       "CUDA_VISIBLE_DEVICES=*"))
            puts(*variable);
}

int rh_selftest_print_devices(void)
{
    for (int i = 0; i < rh_device_count(); i++) {
        const struct rh_device *device = rh_device_at(i);
        const struct rh_hardware_info *info = &device->info;
        printf("device %d: %s (%s)", i, info->properties.name, device->backend->name);
        if (info->target.kind == RH_TARGET_AMD)
            printf(OWN_CHIP "%s", info->target.processor);
        if (info->target.kind == RH_TARGET_NVIDIA)
            printf(OWN_CHIP "sm_%u", info->target.sm);
        printf(", %d multiprocessors, %zu MiB\n", info->properties.multiProcessorCount,
               info->properties.totalGlobalMem >> 20);
        if (info->target.kind != RH_TARGET_CPU && info->identity && *info->identity)
            printf("    %s\n", info->identity);
    }
    return rh_device_count() ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct rh_chip *rh_selftest_own_chip(const char *devices)
{
    const char *line = strstr(devices, "device 0: "), *chip = line ? strstr(line, OWN_CHIP) : NULL;
    return chip && chip < strchrnul(line, '\n') ? rh_chip_named(chip + strlen(OWN_CHIP)) : NULL;
}
