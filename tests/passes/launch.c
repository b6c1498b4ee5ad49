/* Launches one kernel of the tests of passes, and prints a digest of what it wrote.
 *
 * A kernel takes (const int *in, int *out, int n), or one struct that starts like `struct arguments`. `in` holds
 * ELEMENTS numbers from 1 to 1023, `out` as many zeros, and n is 100. */
#include <getopt.h>
#include <hip/hip_runtime_api.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ELEMENTS = 1 << 20, TABLE_SIZE = 32, LEAST_CHANGES = 3 };

struct arguments {
    int *in, *out;
    int n, table[TABLE_SIZE];
};

struct shape {
    unsigned block[3], grid[3];
    bool huge; /* `out` is too large for the caches */
};

static int values[ELEMENTS];

static void must(hipError_t err)
{
    if (!err)
        return;
    fprintf(stderr, "launch: %s\n", hipGetErrorName(err));
    exit(1);
}

static void parse_sizes(char *text, unsigned sizes[static 3])
{
    for (int axis = 0; axis < 3 && *text; axis++, text += *text == ',')
        sizes[axis] = (unsigned)strtoul(text, &text, 10);
}

static struct arguments make_arguments(bool huge)
{
    struct arguments arguments = {.n = 100};
    uint32_t state = 1;
    for (int i = 0; i < ELEMENTS; i++) {
        state = state * 1664525 + 1013904223;
        values[i] = 1 + (int)(state >> 16) % 1023;
    }
    for (int i = 0; i < TABLE_SIZE; i++)
        arguments.table[i] = values[i];
    int cache = 0;
    if (huge)
        must(hipDeviceGetAttribute(&cache, hipDeviceAttributeL2CacheSize, 0));
    must(hipMalloc((void **)&arguments.in, sizeof values));
    must(hipMalloc((void **)&arguments.out, sizeof values + (size_t)cache));
    must(hipMemcpy(arguments.in, values, sizeof values, hipMemcpyHostToDevice));
    must(hipMemset(arguments.out, 0, sizeof values));
    return arguments;
}

static void launch(const char *path, const char *name, const struct shape *shape)
{
    struct arguments arguments = make_arguments(shape->huge);
    hipModule_t module;
    hipFunction_t kernel;
    must(hipModuleLoad(&module, path));
    must(hipModuleGetFunction(&kernel, module, name));
    must(hipModuleLaunchKernel(kernel, shape->grid[0], shape->grid[1], shape->grid[2], shape->block[0], shape->block[1],
                               shape->block[2], 0, NULL, (void *[]){&arguments, &arguments.out, &arguments.n}, NULL));
    must(hipMemcpy(values, arguments.out, sizeof values, hipMemcpyDeviceToHost));
    must(hipFree(arguments.in));
    must(hipFree(arguments.out));
}

static bool print_digest(void)
{
    uint64_t digest = 0;
    int changes = 0, last = 0;
    for (int i = 0; i < ELEMENTS; i++) {
        digest = (digest ^ (uint32_t)values[i]) * UINT64_C(0x100000001b3);
        if (values[i] && values[i] != last) {
            last = values[i];
            changes++;
        }
    }
    printf("%016" PRIx64 "\n", digest);
    if (changes < LEAST_CHANGES)
        fputs("launch: the kernel wrote too little to tell right from wrong\n", stderr);
    return changes >= LEAST_CHANGES;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"block", required_argument, NULL, 'b'},
                                            {"grid", required_argument, NULL, 'g'},
                                            {"huge", no_argument, NULL, 'h'},
                                            {0}};
    struct shape shape = {.block = {256, 1, 1}, .grid = {16, 1, 1}};
    int option;
    while ((option = getopt_long(argc, argv, "", options, NULL)) != -1 && option != '?') {
        if (option == 'h')
            shape.huge = true;
        else
            parse_sizes(optarg, option == 'b' ? shape.block : shape.grid);
    }
    if (option != -1 || argc != optind + 2) {
        fputs("usage: launch [--block X,Y,Z] [--grid X,Y,Z] [--huge] CODE_OBJECT KERNEL\n", stderr);
        return 2;
    }
    launch(argv[optind], argv[optind + 1], &shape);
    return print_digest() ? EXIT_SUCCESS : EXIT_FAILURE;
}
