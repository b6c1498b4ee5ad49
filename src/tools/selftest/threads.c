/* Checks of what a thread and a block have: coordinates, arguments, shared memory, a stack and variables. */
#include <string.h>

#include "tools/selftest/selftest.h"

static unsigned place_of(size_t index, dim3 size)
{
    return index % size.x | index / size.x % size.y << 10 | index / size.x / size.y << 20;
}

static void try_shape(dim3 grid, dim3 block)
{
    step("%ux%ux%u blocks of %ux%ux%u", grid.x, grid.y, grid.z, block.x, block.y, block.z);
    size_t threads = (size_t)block.x * block.y * block.z, count = threads * grid.x * grid.y * grid.z;
    size_t words = 2 * count + 128; /* no thread may write the last ones */
    unsigned *wanted = noise(words), *out = sent(wanted, words * sizeof *out);
    launch("coordinates", grid, block, 0, NULL, (void *[]){&out});
    for (size_t i = 0; i < count; i++) {
        wanted[2 * i] = place_of(i % threads, block);
        wanted[2 * i + 1] = place_of(i / threads, grid);
    }
    expect_words(out, wanted, words);
}

void check_launch(void)
{
    try_shape((dim3){1, 1, 1}, (dim3){1, 1, 1});
    try_shape((dim3){3, 4, 2}, (dim3){5, 3, 7});
    try_shape((dim3){2, 1, 1}, (dim3){1024, 1, 1});
    try_shape((dim3){1, 300, 1}, (dim3){1, 33, 1});

    step("arguments");
    struct parcel parcel = {.letter = 'p', .real = 0.1};
    memcpy(parcel.words, noise(sizeof parcel.words), sizeof parcel.words);
    struct arguments *out = on_device(sizeof *out);
    RUN("take_arguments", 1, 1, &(signed char){-7}, &(double){1e100}, &(short){-300}, &parcel, &(float){2.5f},
        &(long long){-5000000000}, &out);
    out = fetched(out, sizeof *out);
    expect("argument", 0, out->narrow, -7);
    expect_near("argument", 1, out->real, 1e100, 0);
    expect("argument", 2, out->middle, -300);
    expect("the char of argument", 3, out->parcel.letter, 'p');
    expect_near("the double of argument", 3, out->parcel.real, 0.1, 0);
    expect_bytes(out->parcel.words, parcel.words, sizeof parcel.words);
    expect_near("argument", 4, out->single, 2.5, 0);
    expect("argument", 5, out->wide, -5000000000);
    expect("warpSize on device", 0, out->warp_size, attribute(hipDeviceAttributeWarpSize));
}

static void try_sharing(unsigned blocks, unsigned threads, unsigned dynamic_count)
{
    step("blocks of %u threads with %u dynamic words", threads, dynamic_count);
    int rounds = 3;
    size_t count = (size_t)blocks * threads, size = count * sizeof(unsigned);
    unsigned *given = noise(count), *in = sent(given, size), *out = on_device(size), *wanted = on_host(size);
    launch("share", (dim3){blocks, 1, 1}, (dim3){threads, 1, 1}, dynamic_count * sizeof(unsigned), NULL,
           (void *[]){&out, &in, &dynamic_count, &rounds});
    for (unsigned i = 0; i < count; i++) {
        unsigned block = i / threads, own = i % threads;
        wanted[i] = given[i - own + threads - 1 - own] + rounds + (dynamic_count - 1 - own) * 7 + block +
                    rh_divide_up(threads, 3);
    }
    expect_words(out, wanted, count);
}

void check_shared(void)
{
    try_sharing(12, 100, 100);
    try_sharing(2, 1024, 10000);
}

static unsigned descend(unsigned depth, unsigned value) // NOLINT(misc-no-recursion)
{
    return depth ? descend(depth - 1, value + 1) * 3 ^ descend(depth / 2, value) : value;
}

void check_stack(void)
{
    enum { BLOCKS = 3, THREADS = 96, COUNT = BLOCKS * THREADS, SIZE = COUNT * sizeof(unsigned) };
    step("a private array");
    unsigned *given = noise(COUNT), *in = sent(given, SIZE), *out = on_device(SIZE), wanted[COUNT];
    RUN("keep_private", BLOCKS, THREADS, &out, &in);
    for (size_t i = 0; i < COUNT; i++)
        wanted[i] =
            (given[i] / 7 % PRIVATE_SIZE + PRIVATE_SIZE - given[i] % 1000 % PRIVATE_SIZE) % PRIVATE_SIZE * given[i];
    expect_words(out, wanted, COUNT);

    step("recursion and pointers to functions");
    RUN("call", BLOCKS, THREADS, &out, &in);
    for (size_t i = 0; i < COUNT; i++)
        wanted[i] = (given[i] >> 9 & 1 ? ~given[i] : given[i] * given[i]) + descend(given[i] % 4, given[i]);
    expect_words(out, wanted, COUNT);
}

void check_variables(void)
{
    hipDeviceptr_t table, tally;
    unsigned *out = on_device(TABLE_SIZE * sizeof *out), *values = (unsigned[TABLE_SIZE]){11, 22, 33};
    TRY(hipModuleGetGlobal(&table, NULL, module(), "table"));
    TRY(hipModuleGetGlobal(&tally, NULL, module(), "tally"));
    for (unsigned round = 0; round < 3; round++) {
        step(round ? "values from the host" : "initial values");
        if (round)
            TRY(hipMemcpyHtoD(table, values = noise(TABLE_SIZE), TABLE_SIZE * sizeof *values));
        RUN("use_variables", 1, TABLE_SIZE, &out);
        unsigned wanted[TABLE_SIZE];
        for (size_t i = 0; i < TABLE_SIZE; i++)
            wanted[i] = values[i] + values[1];
        expect_words(out, wanted, TABLE_SIZE);
        expect_words(tally, &(unsigned){1000 + (round + 1) * TABLE_SIZE}, 1);
    }
}
