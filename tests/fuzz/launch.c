#include "launch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../support/idle.h"

enum {
    STEADY_LAUNCHES = 3, /* after which the runtime starts to specialise a kernel on its arguments */
    GUARD = 256,         /* bytes on each side of an array, which must keep their pattern */
    GUARD_BYTE = 0xa5,
    MAX_PARAMETERS = ARGUMENT_COUNT + ARRAY_COUNT + MAX_MEMBERS + 2,
};

struct buffer {
    size_t size; /* with the guards; 0 for an array that is not in global memory */
    uint8_t *initial, *expected, *got;
    uint8_t *allocation, *device;
};

struct trial {
    struct program program;
    hipFunction_t kernel;
    int warp_size, launches;
    struct buffer buffers[ARRAY_COUNT];
    void *table; /* on the device: the address of each array */
    struct verdict *verdict;
};

void check(hipError_t error, const char *step, struct verdict *verdict)
{
    if (error == hipSuccess)
        return;
    snprintf(verdict->reason, sizeof verdict->reason, "%s gave %s", step, hipGetErrorName(error));
    _exit(1);
}

static void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        abort();
    return memset(memory, GUARD_BYTE, size);
}

static void pack(const struct array *array, const uint64_t *values, uint8_t *bytes)
{
    for (int k = 0; k < array->size; k++)
        value_write(array->type, values[k], bytes + GUARD + k * type_size(array->type));
}

static void predict(struct trial *trial)
{
    const struct program *program = &trial->program;
    uint64_t *values[ARRAY_COUNT] = {0};
    for (int k = 0; k < ARRAY_COUNT; k++) {
        if (!trial->buffers[k].size)
            continue;
        values[k] = allocate(program->arrays[k].size * sizeof *values[k]);
        for (int index = 0; index < program->arrays[k].size; index++)
            values[k][index] = program_initial(program, k, index);
        pack(&program->arrays[k], values[k], trial->buffers[k].initial);
    }
    program_evaluate(program, trial->warp_size, values);
    for (int k = 0; k < ARRAY_COUNT; k++) {
        if (values[k])
            pack(&program->arrays[k], values[k], trial->buffers[k].expected);
        free(values[k]);
    }
}

static void create_buffers(struct trial *trial)
{
    void *addresses[ARRAY_COUNT] = {0};
    for (int k = 0; k < ARRAY_COUNT; k++) {
        const struct array *array = &trial->program.arrays[k];
        struct buffer *buffer = &trial->buffers[k];
        if (!array->size || !array_is_global(k))
            continue;
        size_t shift = trial->program.misaligned && k != RECORDS ? type_size(array->type) : 0;
        buffer->size = array->size * type_size(array->type) + 2 * GUARD;
        buffer->initial = allocate(buffer->size);
        buffer->expected = allocate(buffer->size);
        buffer->got = allocate(buffer->size);
        check(hipMalloc((void **)&buffer->allocation, shift + buffer->size), "an allocation", trial->verdict);
        buffer->device = buffer->allocation + shift;
        addresses[k] = buffer->device + GUARD;
    }
    check(hipMalloc(&trial->table, sizeof addresses), "an allocation", trial->verdict);
    check(hipMemcpy(trial->table, addresses, sizeof addresses, hipMemcpyHostToDevice), "a copy", trial->verdict);
}

static void destroy_buffers(struct trial *trial)
{
    for (struct buffer *buffer = trial->buffers; buffer < trial->buffers + ARRAY_COUNT; buffer++) {
        check(hipFree(buffer->allocation), "freeing", trial->verdict);
        free(buffer->initial);
        free(buffer->expected);
        free(buffer->got);
    }
    check(hipFree(trial->table), "freeing", trial->verdict);
}

/* A record's padding may hold anything. */
static uint64_t read_element(const struct program *program, int array, const uint8_t *bytes, long at)
{
    uint64_t value = value_read(program->arrays[array].type, bytes + at);
    if (array != RECORDS || at < GUARD || at >= GUARD + program->arrays[array].size)
        return value;
    return value & record_value_bits(&program->record, (int)((at - GUARD) % program->record.size));
}

static void compare(const struct trial *trial, int array)
{
    const struct program *program = &trial->program;
    const struct buffer *buffer = &trial->buffers[array];
    struct verdict *verdict = trial->verdict;
    if (verdict->failed || !memcmp(buffer->got, buffer->expected, buffer->size))
        return;
    long first = 0, wrong = 0, step = (long)type_size(program->arrays[array].type);
    for (long at = 0; at < (long)buffer->size; at += step)
        if (read_element(program, array, buffer->got, at) != read_element(program, array, buffer->expected, at) &&
            wrong++ == 0)
            first = at;
    if (wrong == 0)
        return;
    verdict->failed = true;
    snprintf(verdict->reason, sizeof verdict->reason,
             "%s[%ld] is %#" PRIx64 ", not %#" PRIx64 "; %ld differ in launch %d", program_array_name(array),
             (first - GUARD) / step, read_element(program, array, buffer->got, first),
             read_element(program, array, buffer->expected, first), wrong, trial->launches);
}

/* Where waves have 64 lanes, a warp of 32 that waits for another takes a whole one. */
static bool may_be_too_large(const struct trial *trial)
{
    const struct program *program = &trial->program;
    return trial->warp_size == 32 && program_threads(program) > 512 &&
           (program_has(program, WAITS) || program_has(program, SPIN_LOCKS));
}

/* The arguments are in the order of print.c's parameters. */
static void launch(struct trial *trial)
{
    static const enum type types[ARGUMENT_COUNT] = {I32, U32, I64, F32};
    const struct program *program = &trial->program;
    const struct record *record = &program->record;
    uint64_t scalars[ARGUMENT_COUNT];
    uint8_t *pointers[ARRAY_COUNT], bytes[MAX_RECORD_SIZE];
    void *arguments[MAX_PARAMETERS], **next = arguments;
    for (int k = 0; k < ARGUMENT_COUNT; k++)
        value_write(types[k], program->arguments[k], *next++ = &scalars[k]);
    for (int k = 0; k < ARRAY_COUNT; k++) {
        pointers[k] = trial->buffers[k].size ? trial->buffers[k].device + GUARD : NULL;
        if (pointers[k] && k != RECORDS)
            *next++ = &pointers[k];
    }
    if (program_has(program, HIDDEN_POINTERS))
        *next++ = &trial->table;
    for (int k = 0; k < record->size; k++)
        bytes[k] = (uint8_t)program->record_argument[k];
    for (int k = 0; k < record->member_count; k++)
        if (record->members[k].length == 1)
            *next++ = bytes + record->members[k].offset;
    if (record->size) {
        *next++ = bytes;
        *next++ = &pointers[RECORDS];
    }
    const struct array *dynamic = &program->arrays[DYNAMIC_SHARED];
    hipError_t error = hipModuleLaunchKernel(
        trial->kernel, program->grid[0], program->grid[1], 1 + program->idle_layers, program->block[0],
        program->block[1], program->block[2], dynamic->size * type_size(dynamic->type), NULL, arguments, NULL);
    trial->verdict->skipped = error == hipErrorLaunchOutOfResources && may_be_too_large(trial);
    check(trial->verdict->skipped ? hipSuccess : error, "the launch", trial->verdict);
}

static void launch_and_compare(struct trial *trial)
{
    struct verdict *verdict = trial->verdict;
    if (verdict->failed)
        return;
    for (const struct buffer *buffer = trial->buffers; buffer < trial->buffers + ARRAY_COUNT; buffer++)
        if (buffer->size)
            check(hipMemcpy(buffer->device, buffer->initial, buffer->size, hipMemcpyHostToDevice), "a copy", verdict);
    launch(trial);
    trial->launches++;
    if (verdict->skipped)
        return;
    check(hipDeviceSynchronize(), "the kernel", verdict);
    for (int k = 0; k < ARRAY_COUNT; k++) {
        const struct buffer *buffer = &trial->buffers[k];
        if (!buffer->size)
            continue;
        check(hipMemcpy(buffer->got, buffer->device, buffer->size, hipMemcpyDeviceToHost), "a copy", verdict);
        compare(trial, k);
    }
}

/* The launch after the wait takes the variant with constant arguments, and the one with other arguments must not. */
static void specialise(struct trial *trial, int seconds)
{
    while (trial->launches < STEADY_LAUNCHES && !trial->verdict->failed)
        launch_and_compare(trial);
    for (int k = 0; k < 2; k++) { /* the first variant may name more arguments that steer */
        wait_until_idle(seconds);
        launch_and_compare(trial);
    }
    if (program_has(&trial->program, BROAD))
        return;
    memcpy(trial->program.arguments, trial->program.later_arguments, sizeof trial->program.arguments);
    predict(trial);
    launch_and_compare(trial);
}

void launch_program(const struct program *program, hipModule_t module, int seconds, struct verdict *verdict)
{
    static hipDeviceProp_t device;
    if (!device.warpSize)
        check(hipGetDeviceProperties(&device, 0), "asking for the device's properties", verdict);
    verdict->skipped = program->cpu_only && strncmp(device.name, "CPU", 3) != 0;
    if (verdict->skipped)
        return;
    struct trial trial = {.program = *program, .warp_size = device.warpSize, .verdict = verdict};
    create_buffers(&trial);
    predict(&trial);
    alarm(seconds);
    check(hipModuleGetFunction(&trial.kernel, module, program->name), "finding the kernel", verdict);
    launch_and_compare(&trial);
    if (program->idle_layers > 0 && !verdict->skipped)
        specialise(&trial, seconds);
    destroy_buffers(&trial);
    alarm(0);
}
