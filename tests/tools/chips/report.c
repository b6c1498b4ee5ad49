/* Prints what the device says that it is, and what the parts saw. With `before LIBRARY` or `after LIBRARY`, the first
 * part is in a library that is loaded before or after the question. */
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <string.h>

__attribute__((weak)) int first(void), second(void);

static void show(int (*part)(void))
{
    int seen = part ? part() : 0;
    if (seen < 0)
        printf(" %s", hipGetErrorName((hipError_t)-seen));
    else if (part)
        printf(" %x:%d", seen >> 8, seen & 0xff);
}

static int attribute(hipDeviceAttribute_t which)
{
    int value;
    return hipDeviceGetAttribute(&value, which, 0) ? -1 : value;
}

int main(int argc, char **argv)
{
    int count;
    hipDeviceProp_t is;
    if (hipGetDeviceCount(&count) || (argc > 2 && !strcmp(argv[1], "before") && !dlopen(argv[2], RTLD_NOW)) ||
        hipGetDeviceProperties(&is, 0))
        return 1;
    if (attribute(hipDeviceAttributeWarpSize) != is.warpSize || strstr(is.name, "gfx") ||
        attribute(hipDeviceAttributeComputeCapabilityMajor) != is.major ||
        attribute(hipDeviceAttributeComputeCapabilityMinor) != is.minor)
        return 2;
    printf("%s %d.%d %d", is.gcnArchName, is.major, is.minor, is.warpSize);
    show(argc > 2 ? (int (*)(void))dlsym(dlopen(argv[2], RTLD_NOW), "first") : first);
    show(second);
    puts("");
    return 0;
}
