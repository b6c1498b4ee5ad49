/* Makes the stored form of a code object. */
#include <string.h>

#include "format/code_object_format.h"

static void write_kernels(const struct rh_code_object *object, struct rh_buffer *out)
{
    for (size_t i = 0; i < object->kernel_count; i++) {
        const struct rh_object_kernel *kernel = &object->kernels[i];
        struct rh_stored_kernel record = {kernel->argument_count, kernel->argument_alignment, kernel->max_threads};
        rh_buffer_append(out, &record, sizeof record);
    }
}

static void write_arguments(const struct rh_code_object *object, struct rh_buffer *out)
{
    for (size_t i = 0; i < object->kernel_count; i++) {
        const struct rh_object_kernel *kernel = &object->kernels[i];
        rh_buffer_append(out, kernel->arguments, kernel->argument_count * sizeof *kernel->arguments);
    }
}

static void write_globals(const struct rh_code_object *object, struct rh_buffer *out)
{
    for (size_t i = 0; i < object->global_count; i++) {
        const struct rh_object_global *global = &object->globals[i];
        struct rh_stored_global record = {global->offset, global->size, global->pointer_offset, global->alignment,
                                          global->kind};
        rh_buffer_append(out, &record, sizeof record);
    }
}

static void write_relocations(const struct rh_code_object *object, struct rh_buffer *out)
{
    rh_buffer_append(out, object->relocations, object->relocation_count * sizeof *object->relocations);
}

static void write_names(const struct rh_code_object *object, struct rh_buffer *out)
{
    for (size_t i = 0; i < object->kernel_count; i++)
        rh_buffer_append(out, object->kernels[i].name, strlen(object->kernels[i].name) + 1);
    for (size_t i = 0; i < object->global_count; i++)
        rh_buffer_append(out, object->globals[i].name, strlen(object->globals[i].name) + 1);
}

static void write_image(const struct rh_code_object *object, struct rh_buffer *out)
{
    rh_buffer_append(out, object->image, object->image_size);
}

static void write_bitcode(const struct rh_code_object *object, struct rh_buffer *out)
{
    rh_buffer_append(out, object->bitcode, object->bitcode_size);
}

bool rh_code_object_write(const struct rh_code_object *object, struct rh_buffer *stored)
{
    static void (*const writers[RH_SECTION_COUNT])(const struct rh_code_object *, struct rh_buffer *) = {
        write_kernels, write_arguments, write_globals, write_relocations, write_names, write_image, write_bitcode,
    };
    struct rh_stored_header header = {
        .preamble.version = RH_OBJECT_VERSION,
        .llvm_major = RH_LLVM_MAJOR,
        .wavefront_size = object->wavefront_size,
        .data_size = object->data_size,
        .data_alignment = object->data_alignment,
    };
    struct rh_stored_chip chip = {.following = object->following};
    if (object->chip)
        strncpy(chip.name, object->chip->name, sizeof chip.name - 1);
    rh_buffer_align(stored, RH_STORED_ALIGNMENT);
    size_t first = stored->size;
    rh_buffer_extend(stored, sizeof header);
    rh_buffer_append(stored, &chip, sizeof chip);
    struct rh_stored_extension extension = {.shipped_size = object->shipped.size, .architecture = object->architecture};
    rh_buffer_append(stored, &extension, sizeof extension);
    for (int i = 0; i < RH_SECTION_COUNT; i++) {
        rh_buffer_align(stored, RH_STORED_ALIGNMENT);
        size_t start = stored->size;
        writers[i](object, stored);
        header.section_sizes[i] = stored->size - start;
    }
    if (object->shipped.size) {
        rh_buffer_align(stored, RH_STORED_ALIGNMENT);
        rh_buffer_append(stored, object->shipped.bytes, object->shipped.size);
    }
    if (stored->failed)
        return false;
    char *bytes = memcpy(stored->bytes + first, &header, sizeof header);
    memcpy(header.preamble.magic, RH_STORED_MAGIC, sizeof header.preamble.magic);
    header.preamble.size = stored->size - first;
    header.preamble.check = rh_stored_check(&header.preamble);
    header.preamble.digest = rh_stored_digest(bytes, header.preamble.size);
    memcpy(bytes, &header.preamble, sizeof header.preamble);
    return true;
}
