/* Compiles a code object's kernels for each target, on all cores. The general variants come first, since what they tell
 * of a kernel decides its others. */
#include "tools/hipcc/ship.h"

#include <stdlib.h>
#include <string.h>

#include "system/workers.h"
#include "toolchain/aot_targets.h"
#include "toolchain/compiler.h"
#include "tools/hipcc/driver.h"
#include "util/libdevice.h"

struct task {
    struct rh_shipped_variant variant;
    bool is_needed; /* some launches can take no other */
    enum rh_outcome outcome;
    char *error;
};

struct batch {
    const struct shipment *shipment;
    const struct rh_code_object *object;
    const char *libdevice;
    struct rh_buffer tasks;
    _Atomic size_t next;
    atomic_bool has_failed;
};

static struct task *task_at(const struct batch *batch, size_t index)
{
    return (struct task *)batch->tasks.bytes + index;
}

static size_t count_tasks(const struct batch *batch)
{
    return batch->tasks.size / sizeof(struct task);
}

static void add_task(struct batch *batch, uint32_t target, uint32_t kernel, const struct rh_facts *facts,
                     bool is_needed)
{
    struct task task = {.variant = {.target = target, .kernel = kernel, .facts = *facts}, .is_needed = is_needed};
    rh_buffer_append(&batch->tasks, &task, sizeof task);
}

/* A guess that the compiler refuses is left out, as it would be at a launch. */
static bool is_fatal(const struct task *task)
{
    return task->outcome && (task->is_needed || task->outcome != RH_OUTCOME_REFUSED);
}

static void work(void *context, unsigned worker)
{
    (void)worker;
    struct batch *batch = context;
    const struct rh_code_object *object = batch->object;
    for (size_t i; !batch->has_failed && !driver_is_interrupted() && (i = batch->next++) < count_tasks(batch);) {
        struct task *task = task_at(batch, i);
        struct rh_compile_request request = {
            .bitcode = object->bitcode,
            .bitcode_size = object->bitcode_size,
            .kernel = object->kernels[task->variant.kernel].name,
            .libdevice = batch->libdevice,
            .target = rh_aot_request(&batch->shipment->targets[task->variant.target], object->wavefront_size),
            .facts = task->variant.facts,
        };
        task->outcome = rh_compiler_compile(&request, &object->digest, &task->variant.code, &task->error);
        if (is_fatal(task))
            batch->has_failed = true;
    }
}

static bool run_tasks(struct batch *batch, size_t first)
{
    if (batch->tasks.failed)
        return fail("out of memory");
    batch->next = first;
    if (first < count_tasks(batch))
        rh_workers_run((unsigned)RH_MIN(count_tasks(batch) - first, rh_worker_count()), work, batch);
    for (size_t i = first; i < count_tasks(batch); i++) {
        const struct task *task = task_at(batch, i);
        if (is_fatal(task))
            return fail("--aot=%s: %s", batch->shipment->targets[task->variant.target].name,
                        task->error ? task->error : "out of memory");
    }
    return !driver_is_interrupted();
}

static bool compile_all(struct batch *batch)
{
    const struct shipment *shipment = batch->shipment;
    for (uint32_t target = 0; target < shipment->target_count; target++)
        for (uint32_t kernel = 0; kernel < batch->object->kernel_count; kernel++)
            add_task(batch, target, kernel, &(struct rh_facts){0}, true);
    size_t general_count = count_tasks(batch);
    if (!run_tasks(batch, 0))
        return false;
    for (size_t i = 0; i < general_count; i++) {
        struct rh_shipped_variant general = task_at(batch, i)->variant;
        struct rh_facts guesses[MAX_GUESSES];
        uint32_t machine = shipment->targets[general.target].machine;
        bool on_cpu = machine != RH_MACHINE_NVIDIA && machine != RH_MACHINE_AMD;
        if (machine == RH_MACHINE_NVIDIA)
            add_task(batch, general.target, general.kernel, &(struct rh_facts){.flat = true}, true);
        size_t count =
            guess_facts(shipment, &batch->object->kernels[general.kernel], on_cpu, &general.code.info, guesses);
        for (size_t j = 0; j < count; j++)
            add_task(batch, general.target, general.kernel, &guesses[j], false);
    }
    return run_tasks(batch, general_count);
}

/* The facts settle a tie, so that the output does not depend on how qsort works. */
static int compare_variants(const void *first, const void *second)
{
    const struct rh_shipped_variant *a = first, *b = second;
    if (a->target != b->target)
        return a->target < b->target ? -1 : 1;
    if (a->kernel != b->kernel)
        return a->kernel < b->kernel ? -1 : 1;
    return memcmp(&a->facts, &b->facts, sizeof a->facts);
}

static bool write_object(const struct batch *batch, struct rh_buffer *file)
{
    struct rh_buffer section = {0};
    struct rh_shipped_variant *variants = calloc(count_tasks(batch) + 1, sizeof *variants);
    if (!variants)
        return fail("out of memory");
    size_t count = 0, start = file->size;
    for (size_t i = 0; i < count_tasks(batch); i++)
        if (!task_at(batch, i)->outcome)
            variants[count++] = task_at(batch, i)->variant;
    qsort(variants, count, sizeof *variants, compare_variants);
    struct rh_code_object object = *batch->object;
    bool written =
        rh_shipped_code_write(batch->shipment->targets, batch->shipment->target_count, variants, count, &section);
    object.shipped = (struct rh_shipped_code){.bytes = section.bytes, .size = section.size};
    written = (written && rh_code_object_write(&object, file)) || fail("out of memory");
    rh_buffer_finish(&section);
    free(variants);
    return written && (file->size - start <= RH_OBJECT_MAX_SIZE || fail("the code object would be larger than 4 GiB"));
}

static bool ship_object(const struct shipment *shipment, const char *libdevice, const void *bytes, size_t size,
                        struct rh_buffer *file)
{
    struct rh_code_object object;
    const char *reason;
    if (rh_code_object_parse(bytes, size, &object, &reason) != RH_OBJECT_OK)
        return fail("cannot read the code object: %s", reason);
    struct batch batch = {.shipment = shipment, .object = &object, .libdevice = libdevice};
    bool shipped = compile_all(&batch) && write_object(&batch, file);
    for (size_t i = 0; i < count_tasks(&batch); i++) {
        free(task_at(&batch, i)->variant.code.bytes);
        free(task_at(&batch, i)->error);
    }
    rh_buffer_finish(&batch.tasks);
    rh_code_object_finish(&object);
    return shipped;
}

bool ship(const struct shipment *shipment, struct rh_buffer *file)
{
    if (!shipment->target_count)
        return true;
    struct rh_buffer result = {0};
    char *libdevice = rh_find_libdevice();
    bool shipped = !file->failed || fail("out of memory");
    for (size_t at = 0, size; shipped && (size = rh_code_object_find(file->bytes, file->size, &at)); at += size)
        shipped = ship_object(shipment, libdevice, file->bytes + at, size, &result);
    free(libdevice);
    rh_buffer_finish(file);
    *file = result;
    return shipped;
}
