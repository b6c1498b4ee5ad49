/* The headers against HIP's values and layouts, and the library against its list of entry points. */
#include <dlfcn.h>

#include <hip/hip_deprecated.h>
#include <hip/hip_gl_interop.h>
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>

#include "test.h"

struct fact {
    const char *name;
    long long actual, expected;
};

static void check_facts(const struct fact *facts, size_t count)
{
    for (const struct fact *fact = facts; fact < facts + count; fact++)
        CHECK_THAT(fact->actual == fact->expected, "%s is %lld, not %lld", fact->name, fact->actual, fact->expected);
}

TEST(constants_have_their_values)
{
#define VALUE(name, value) {#name, (long long)(name), value}, // NOLINT(bugprone-casting-through-void)
    const struct fact facts[] = {
#include "abi/values.def"
    };
    check_facts(facts, sizeof facts / sizeof *facts);
}

static long long arch_word(hipDeviceArch_t arch)
{
    unsigned word;
    memcpy(&word, &arch, sizeof word);
    return word;
}

TEST(types_have_their_layouts)
{
#define TYPE(type, size, alignment)                                                                                    \
    {"size of " #type, sizeof(type), size}, {"alignment of " #type, _Alignof(type), alignment},
#define FIELD(type, field, offset, size)                                                                               \
    {"offset of " #type "." #field, offsetof(type, field), offset},                                                    \
        {"size of " #type "." #field, sizeof(((type *)0)->field), size},
#define BIT(field, bit) {#field, arch_word((hipDeviceArch_t){.field = 1}) & 0x1ffff, 1 << (bit)},
    const struct fact facts[] = {
#include "abi/layouts.def"
    };
    check_facts(facts, sizeof facts / sizeof *facts);
}

TEST(every_entry_point_is_exported_and_found_by_name)
{
    uint32_t id = 1;
    for (const char *name; strcmp(name = hipApiName(id), "unknown") != 0; id++) {
        void *address = NULL;
        CHECK_HIP(hipGetProcAddress(name, &address, 702, 0, NULL));
        CHECK_THAT(address && address == dlsym(RTLD_DEFAULT, name), "%s is not exported", name);
    }
    CHECK(id > 500);
    CHECK(!dlsym(RTLD_DEFAULT, "rh_result"));
}

TEST(a_name_resolves_by_version_and_stream)
{
    void *address;
    hipDriverProcAddressQueryResult result;
    CHECK_HIP(hipGetProcAddress("hipGetDeviceProperties", &address, 500, 0, &result));
    CHECK(address == dlsym(RTLD_DEFAULT, "hipGetDevicePropertiesR0000"));
    CHECK_HIP(hipGetProcAddress("hipGetDeviceProperties", &address, 600, 0, &result));
    CHECK(address == dlsym(RTLD_DEFAULT, "hipGetDevicePropertiesR0600"));
    CHECK_HIP(hipGetDriverEntryPoint_spt("hipMemcpy", &address, hipEnableDefault, NULL));
    CHECK(address == dlsym(RTLD_DEFAULT, "hipMemcpy_spt"));
    CHECK_ERROR(hipGetProcAddress("hipNothing", &address, 700, 0, &result), hipErrorInvalidValue);
    CHECK_EQ(result, HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

TEST(what_is_not_built_says_so)
{
    unsigned count;
    int device;
    CHECK_ERROR(hipGLGetDevices(&count, &device, 1, hipGLDeviceListAll), hipErrorNotSupported);
    CHECK_ERROR(hipGetLastError(), hipErrorNotSupported);
}
