/* rocminfo: lists the host and the devices in the layout of ROCm's program, which build scripts search for a chip. */
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char help[] = "usage: rocminfo [--help] [--version]\n"
                           "\n"
                           "Lists the host, and then each device as the chip in ROSEHIP_CHIP, or else gfx1030.\n"
                           "Under ROSEHIP_DEVICE=amd it is the GPU's own, unless ROSEHIP_CHIP names one.\n"
                           "`rosehip info` says more about the devices.\n";

static void print_text(int indent, const char *label, const char *text)
{
    printf("%*s%-24s %s\n", indent, "", label, text);
}

static void print_count(const char *label, long count)
{
    printf("  %-24s %ld\n", label, count);
}

static void print_size(int indent, const char *label, size_t size, const char *unit)
{
    printf("%*s%-24s %zu(0x%zx)%s\n", indent, "", label, size, size, unit);
}

static void begin_agent(int node, const char *name, const char *uuid, const char *title, const char *vendor)
{
    printf("*******\nAgent %d\n*******\n", node + 1);
    print_text(2, "Name:", name);
    print_text(2, "Uuid:", uuid);
    print_text(2, "Marketing Name:", title);
    print_text(2, "Vendor Name:", vendor);
    print_text(2, "Feature:", node ? "KERNEL_DISPATCH" : "None specified");
    print_count("Node:", node);
    print_text(2, "Device Type:", node ? "GPU" : "CPU");
}

static void print_pool(int number, const char *segment, size_t bytes)
{
    printf("    Pool %d\n", number);
    print_text(6, "Segment:", segment);
    print_size(6, "Size:", bytes / 1024, " KB");
}

static void print_axes(const char *title, const int sizes[3])
{
    printf("  %s Max Size per Dimension:\n", title);
    for (int i = 0; i < 3; i++)
        print_size(4, (char[]){(char)('x' + i), 0}, (size_t)sizes[i], "");
}

static void print_device(int ordinal, const hipDeviceProp_t *device)
{
    char chip[sizeof device->gcnArchName], uuid[sizeof "GPU-" + 2 * sizeof device->uuid.bytes] = "GPU-";
    snprintf(chip, sizeof chip, "%.*s", (int)strcspn(device->gcnArchName, ":"), device->gcnArchName);
    for (size_t i = 0; i < sizeof device->uuid.bytes; i++)
        snprintf(uuid + strlen(uuid), sizeof "00", "%02x", (unsigned char)device->uuid.bytes[i]);
    begin_agent(ordinal + 1, chip, uuid, device->name, "AMD");
    print_count("Max Clock Freq. (MHz):", device->clockRate / 1000);
    print_count("Compute Unit:", device->multiProcessorCount);
    print_size(2, "Wavefront Size:", (size_t)device->warpSize, "");
    print_size(2, "Workgroup Max Size:", (size_t)device->maxThreadsPerBlock, "");
    print_axes("Workgroup", device->maxThreadsDim);
    print_size(2, "Max Waves Per CU:", (size_t)(device->maxThreadsPerMultiProcessor / device->warpSize), "");
    print_size(2, "Max Work-item Per CU:", (size_t)device->maxThreadsPerMultiProcessor, "");
    print_axes("Grid", device->maxGridSize);
    puts("  Pool Info:");
    print_pool(1, "GLOBAL; FLAGS: COARSE GRAINED", device->totalGlobalMem);
    print_pool(2, "GROUP", device->sharedMemPerBlock);
    printf("  ISA Info:\n    ISA 1\n      %-24s amdgcn-amd-amdhsa--%s\n", "Name:", device->gcnArchName);
}

static int fail(hipError_t err)
{
    fprintf(stderr, "rocminfo: %s; `rosehip info` says why\n", hipGetErrorString(err));
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc > 1 && (!strcmp(argv[1], "-h") || !strcmp(argv[1], "--help")))
        return fputs(help, stdout) < 0;
    if (argc > 1 && !strcmp(argv[1], "--version"))
        return puts("Rosehip " RH_VERSION) < 0;
    if (argc > 1) {
        fprintf(stderr, "rocminfo: unknown option '%s'\n%s", argv[1], help);
        return 2;
    }
    int count;
    hipError_t err = hipGetDeviceCount(&count);
    if (err)
        return fail(err);
    puts("=====================\nHSA System Attributes\n=====================");
    print_text(0, "Machine Model:", "LARGE");
    print_text(0, "System Endianness:", "LITTLE");
    puts("\n==========\nHSA Agents\n==========");
    begin_agent(0, "host", "CPU-XX", "host", "CPU");
    print_count("Compute Unit:", sysconf(_SC_NPROCESSORS_ONLN));
    for (int i = 0; i < count; i++) {
        hipDeviceProp_t device;
        if ((err = hipGetDeviceProperties(&device, i)))
            return fail(err);
        print_device(i, &device);
    }
    return puts("*** Done ***") < 0;
}
