/* Modules: loading, variables and launches; then their variants and the cache, as ROSEHIP_LOG=jit shows them. */
// test-module: modules/kernels.hip
// test-env: ROSEHIP_SPECIALIZE=0
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <hip/hip_runtime_api.h>

#include "compiler.h"
#include "test.h"

#define KERNELS_PATH TEST_BINARY_DIR "/kernels.co"

static hipModule_t load_kernels(void)
{
    hipModule_t module = NULL;
    CHECK_HIP(hipModuleLoad(&module, KERNELS_PATH));
    return module;
}

static hipFunction_t find_kernel(hipModule_t module, const char *name)
{
    hipFunction_t function = NULL;
    CHECK_HIP(hipModuleGetFunction(&function, module, name));
    return function;
}

static hipError_t run_kernel(hipFunction_t function, unsigned grid, unsigned block, void **arguments)
{
    hipError_t err = hipModuleLaunchKernel(function, grid, 1, 1, block, 1, 1, 0, NULL, arguments, NULL);
    return err ? err : hipDeviceSynchronize();
}

static void *managed_memory(size_t size)
{
    void *memory = NULL;
    CHECK_HIP(hipMallocManaged(&memory, size, hipMemAttachGlobal));
    return memory;
}

static char *read_image(size_t *size)
{
    static char image[1 << 20];
    int file = open(KERNELS_PATH, O_RDONLY);
    *size = (size_t)read(file, image, sizeof image);
    close(file);
    return image;
}

static long bump(hipModule_t module, char step)
{
    long *out = managed_memory(sizeof *out);
    CHECK_HIP(run_kernel(find_kernel(module, "bump"), 1, 1, (void *[]){&step, &out}));
    long result = *out;
    CHECK_HIP(hipFree(out));
    return result;
}

TEST(each_load_has_variables_of_its_own)
{
    size_t size;
    char *image = read_image(&size);
    hipModule_t first = load_kernels(), second;
    REQUIRE(CHECK_HIP(hipModuleLoadData(&second, image)));
    memset(image, 0, size);
    CHECK_EQ(bump(first, 2), 46);
    CHECK_EQ(bump(first, 3), 49);
    void *table, *total;
    CHECK_HIP(hipModuleGetGlobal(&table, &size, second, "table"));
    CHECK_EQ(size, 4 * sizeof(int));
    CHECK_HIP(hipMemsetD32(table, 100, 4));
    CHECK_EQ(bump(second, 1), 141);
    CHECK_HIP(hipModuleGetGlobal(&total, NULL, first, "shared_total"));
    CHECK_EQ(*(int *)total, 12);
    CHECK_ERROR(hipFree(table), hipErrorInvalidValue);
    CHECK_HIP(hipDeviceReset());
    CHECK_EQ(bump(first, 0), 44);

    hipFunction_t function = find_kernel(first, "bump");
    CHECK_HIP(hipModuleUnload(first));
    CHECK_HIP(hipModuleUnload(second));
    CHECK_ERROR(hipModuleUnload(first), hipErrorNotFound);
    CHECK_ERROR(run_kernel(function, 1, 1, NULL), hipErrorInvalidHandle);
}

TEST(arguments_come_in_one_buffer_too)
{
    hipModule_t module = load_kernels();
    struct {
        char step;
        long *out;
    } arguments = {5, managed_memory(sizeof(long))};
    size_t size = sizeof arguments;
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &arguments, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     HIP_LAUNCH_PARAM_END};
    hipFunction_t function = find_kernel(module, "bump");
    CHECK_HIP(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*arguments.out, 49);
    CHECK_ERROR(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, extra, extra), hipErrorInvalidValue);
    size--;
    CHECK_ERROR(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra), hipErrorInvalidValue);
    CHECK_ERROR(run_kernel(function, 1, 1, NULL), hipErrorInvalidValue);
    CHECK_ERROR(run_kernel(function, 0, 1, extra), hipErrorInvalidValue);
    CHECK_HIP(hipFree(arguments.out));
    CHECK_HIP(hipModuleUnload(module));
}

TEST(attributes_and_occupancy_are_the_kernels_own)
{
    hipLibrary_t library;
    hipKernel_t kernel;
    unsigned count;
    int value, grid, block;
    REQUIRE(CHECK_HIP(hipLibraryLoadFromFile(&library, KERNELS_PATH, NULL, NULL, 0, NULL, NULL, 0)));
    CHECK_HIP(hipLibraryGetKernelCount(&count, library));
    CHECK_EQ(count, 5);
    CHECK_HIP(hipLibraryGetKernel(&kernel, library, "reverse"));
    hipFunction_t function = (hipFunction_t)kernel;
    CHECK_STR(hipKernelNameRef(function), "reverse");
    CHECK_HIP(hipFuncGetAttribute(&value, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function));
    CHECK_EQ(value, 256);
    CHECK_HIP(hipFuncGetAttribute(&value, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    CHECK_EQ(value, 64);
    CHECK_HIP(hipFuncGetAttribute(&value, HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, function));
    CHECK_EQ(value, 16);
    CHECK_HIP(hipModuleOccupancyMaxPotentialBlockSize(&grid, &block, function, 0, 0));
    CHECK_EQ(block, 64);
    CHECK_HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&value, function, 65, 0));
    CHECK_EQ(value, 0);

    int *out = managed_memory(64 * sizeof *out);
    void *arguments[] = {&out};
    CHECK_HIP(hipModuleLaunchCooperativeKernel(function, (unsigned)grid, 1, 1, 64, 1, 1, 0, NULL, arguments));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(out[0], 63);
    CHECK_ERROR(hipModuleLaunchCooperativeKernel(function, (unsigned)grid + 1, 1, 1, 64, 1, 1, 0, NULL, arguments),
                hipErrorCooperativeLaunchTooLarge);
    CHECK_ERROR(run_kernel(function, 1, 65, arguments), hipErrorLaunchFailure);
    CHECK_HIP(hipFree(out));
    CHECK_HIP(hipLibraryUnload(library));
}

TEST(bad_images_and_names_are_refused)
{
    size_t size;
    char *image = read_image(&size), elf[64] = "\177ELF\2\1\1";
    hipModule_t module;
    hipFunction_t function;
    image[size / 2] ^= 1;
    CHECK_ERROR(hipModuleLoadData(&module, image), hipErrorInvalidImage);
    CHECK_ERROR(hipModuleLoadData(&module, ""), hipErrorInvalidImage);
    CHECK(hipModuleLoadData(&module, elf) != hipSuccess);
    CHECK_ERROR(hipModuleLoad(&module, "/dev/null"), hipErrorInvalidImage);
    CHECK_ERROR(hipModuleLoad(&module, TEST_BINARY_DIR "/absent.co"), hipErrorFileNotFound);
    module = load_kernels();
    CHECK_ERROR(hipModuleGetFunction(&function, module, "counter"), hipErrorNotFound);
    CHECK_ERROR(hipModuleGetGlobal(NULL, &size, module, "bump"), hipErrorNotFound);
    CHECK_HIP(hipModuleUnload(module));
}

TEST(pointers_that_alias_or_lose_their_alignment_late_give_the_same_results)
{
    hipModule_t module = load_kernels();
    hipFunction_t overwrite = find_kernel(module, "overwrite"), copy_quad = find_kernel(module, "copy_quad");
    int *a = managed_memory(256), *b = managed_memory(256);
    for (int i = 0; i < 64; i++)
        b[i] = i;
    for (int i = 0; i < 3; i++)
        CHECK(!run_kernel(overwrite, 1, 1, (void *[]){&a, &(int *){b + 60}}) && a[1] == 1);
    CHECK(!run_kernel(overwrite, 1, 1, (void *[]){&a, &(int *){a + 1}}) && a[1] == 2);
    for (int i = 0; i < 4; i++) {
        CHECK_HIP(run_kernel(copy_quad, 1, 1, (void *[]){&(int *){b + i}, &(int *){a + i / 2}}));
        CHECK(a[i / 2] == i && a[i / 2 + 3] == i + 3);
    }
    CHECK_HIP(hipFree(a));
    CHECK_HIP(hipFree(b));
    CHECK_HIP(hipModuleUnload(module));
}

enum { THREADS = 1 << 16, MAX_COUNT = 8 };

struct summer {
    hipModule_t module;
    int *in, *out;
};

static struct summer start_summing(void)
{
    struct summer summer = {load_kernels(), managed_memory(sizeof(int[THREADS][MAX_COUNT])),
                            managed_memory(sizeof(int[THREADS]))};
    for (int i = 0; i < THREADS * MAX_COUNT; i++)
        summer.in[i] = i;
    return summer;
}

static void check_sum(struct summer *summer, unsigned block, int count)
{
    CHECK_HIP(run_kernel(find_kernel(summer->module, "sum"), THREADS / block, block,
                         (void *[]){&summer->in, &summer->out, &count}));
    int last = (int)(THREADS / block * block) - 1;
    CHECK_EQ(summer->out[last], last * count * count + count * (count - 1) / 2);
}

static void finish_summing(const struct summer *summer)
{
    CHECK_HIP(hipFree(summer->in));
    CHECK_HIP(hipFree(summer->out));
}

TEST_CHILD(sum_once)
{
    struct summer summer = start_summing();
    check_sum(&summer, 128, 3);
    finish_summing(&summer);
    if (find_compiler())
        puts("the compiler was started");
}

TEST_CHILD(sum_steadily_then_change)
{
    struct summer summer = start_summing();
    for (int i = 0; i < 8; i++)
        check_sum(&summer, 128, 5);
    check_sum(&summer, 128, 6);
    finish_summing(&summer);
}

TEST_CHILD(sum_in_every_way)
{
    struct summer summer = start_summing();
    for (int i = 0; i < TEST_SIZE(400, 60); i++)
        check_sum(&summer, 32 + 8 * (unsigned)(i % 20), 1 + i / 10 % MAX_COUNT);
    finish_summing(&summer);
}

/* A new cache, with the log turned on, for the children of one case. */
static char cache[sizeof TEST_BINARY_DIR + 16];

static bool start_cache(void)
{
    strcpy(cache, TEST_BINARY_DIR "/cache-XXXXXX");
    const char *specialise = getenv("ROSEHIP_SPECIALIZE");
    return !specialise && CHECK(mkdtemp(cache)) && !setenv("ROSEHIP_CACHE_DIR", cache, 1) &&
           !setenv("ROSEHIP_LOG", "verify,jit", 1);
}

static int each_entry(int (*visit)(int folder, const char *name))
{
    DIR *folder = opendir(cache);
    int count = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            count += !visit || !visit(dirfd(folder), entry->d_name);
    if (folder)
        closedir(folder);
    return count;
}

static int remove_entry(int folder, const char *name)
{
    return unlinkat(folder, name, 0);
}

static void remove_cache(void)
{
    each_entry(remove_entry);
    CHECK(!rmdir(cache));
}

static const char *log_of(const char *child, const char *variable)
{
    static char output[1 << 15];
    CHECK_THAT(!test_child(child, variable, output, sizeof output), "%s", output);
    return output;
}

#define NEEDS_NEW_CACHE()                                                                                              \
    if (!start_cache())                                                                                                \
    SKIP("the run with specialisation covers it")

static int damage_entry(int folder, const char *name)
{
    int file = openat(folder, name, O_WRONLY);
    ssize_t written = pwrite(file, "damage", 6, 10);
    close(file);
    return written != 6;
}

TEST(a_warm_run_needs_no_compiler_and_a_bad_cache_only_costs_time)
{
    NEEDS_NEW_CACHE();
    CHECK_CONTAINS(log_of("sum_once", NULL), "aligned #0 #1, distinct #0 #1): compiled");
    const char *warm = log_of("sum_once", NULL);
    CHECK(strstr(warm, "read from the cache") && !strstr(warm, "the compiler was started"));
    CHECK_CONTAINS(log_of("sum_once", "ROSEHIP_SPECIALIZE=0"), "sum (general): compiled");
    CHECK_EQ(each_entry(damage_entry), 3); /* with the kernel's identity */
    CHECK_CONTAINS(log_of("sum_once", NULL), "the compiler was started");
    CHECK_CONTAINS(log_of("sum_once", NULL), "read from the cache");
    CHECK(!chmod(cache, 0777));
    const char *exposed = log_of("sum_once", NULL);
    CHECK(strstr(exposed, "another user can write") && !strstr(exposed, "read from the cache"));
    CHECK_CONTAINS(log_of("sum_once", "ROSEHIP_CACHE_DIR=" KERNELS_PATH "/cache"), "cannot be made");
    CHECK_CONTAINS(log_of("sum_once", "ROSEHIP_CACHE_DIR="), "not cached");
    remove_cache();
}

TEST(a_full_cache_loses_its_oldest_entries_and_nothing_else)
{
    NEEDS_NEW_CACHE();
    char path[sizeof cache + 80];
    for (int i = 0; i < 4; i++) { /* sparse, so they take no room */
        snprintf(path, sizeof path, i < 3 ? "%s/%064d.code" : "%s/%d.txt", cache, i);
        int file = creat(path, 0600);
        CHECK(!ftruncate(file, 180 << 20) && !futimens(file, (struct timespec[]){{i, 0}, {i, 0}}));
        close(file);
    }
    log_of("sum_once", NULL);
    CHECK_EQ(each_entry(NULL), 5);
    snprintf(path, sizeof path, "%s/%064d.code", cache, 0);
    CHECK(access(path, F_OK));
    remove_cache();
}

TEST(a_steady_argument_becomes_constant_and_may_still_change)
{
    NEEDS_NEW_CACHE();
    CHECK_CONTAINS(log_of("sum_steadily_then_change", NULL), "constant #2=5): compiled");
    const char *warm = log_of("sum_steadily_then_change", NULL);
    CHECK(strstr(warm, "constant #2=5): read from the cache") && !strstr(warm, "compiled"));
    remove_cache();
}

TEST(variants_are_bounded)
{
    NEEDS_NEW_CACHE();
    CHECK_CONTAINS(log_of("sum_in_every_way", NULL), "any block");
    CHECK(each_entry(NULL) <= 13);
    remove_cache();
}
