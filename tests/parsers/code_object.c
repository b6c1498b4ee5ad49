/* Code objects, as they come and with their lengths and checksums made right, so that the tables are reached. */
#include "format/code_object_format.h"
#include "target.h"

static void use(const struct rh_code_object *object)
{
    for (size_t i = 0; i < object->kernel_count; i++) {
        const struct rh_object_kernel *kernel = &object->kernels[i];
        HOLDS(rh_code_object_kernel(object, kernel->name) == kernel);
        for (size_t j = 0; j < kernel->argument_count; j++)
            HOLDS((uint64_t)kernel->arguments[j].offset + kernel->arguments[j].size <= kernel->argument_size);
    }
    for (size_t i = 0; i < object->global_count; i++) {
        const struct rh_object_global *global = &object->globals[i];
        HOLDS(rh_code_object_global(object, global->name) == global);
        HOLDS((unsigned __int128)global->offset + global->size <= object->data_size);
    }
    for (size_t i = 0, first; i < object->shipped.variant_count; i++) {
        struct rh_shipped_variant variant = rh_shipped_code_variant(&object->shipped, i);
        size_t count = rh_shipped_code_find(&object->shipped, variant.target, variant.kernel, &first);
        HOLDS(first <= i && i < first + count && variant.kernel < object->kernel_count);
        free(copy_of(variant.code.bytes, variant.code.size));
    }
    void *image = copy_of(object->image, object->image_size);
    rh_code_object_relocate(object, UINT64_C(1) << 40, image);
    free(image);
}

static void parse(const void *bytes, size_t size)
{
    struct rh_code_object object;
    const char *reason = NULL;
    if (rh_code_object_parse(bytes, size, &object, &reason) == RH_OBJECT_OK)
        use(&object);
    else
        HOLDS(reason && *reason && !object.bytes);
    rh_code_object_finish(&object);
}

static void seal(struct rh_stored_header *header, size_t size)
{
    uint64_t offset = rh_stored_headers_size(header->preamble.version);
    for (int i = 0; i < RH_SECTION_BITCODE; i++)
        offset = rh_align_up(offset + header->section_sizes[i], RH_STORED_ALIGNMENT);
    uint64_t *last = &header->section_sizes[RH_SECTION_BITCODE];
    struct rh_stored_extension *extension = (void *)((char *)header + rh_stored_headers_size(2));
    if (header->preamble.version > 2 && size >= rh_stored_headers_size(3) && extension->shipped_size) {
        offset = rh_align_up(offset + *last, RH_STORED_ALIGNMENT);
        last = &extension->shipped_size;
    }
    if (offset <= size)
        *last = size - offset;
    header->preamble.size = size;
    header->preamble.check = rh_stored_check(&header->preamble);
    header->preamble.digest = rh_stored_digest(header, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t position = 0, length; (length = rh_code_object_find(data, size, &position)); position += length)
        HOLDS(position + length <= size);
    parse(data, size);
    struct rh_object_list list;
    rh_code_object_list(data, size, &list);
    HOLDS(list.fault <= size);
    for (size_t i = 0; i < list.count; i++) {
        HOLDS(list.entries[i].offset < size);
        parse(data + list.entries[i].offset, size - list.entries[i].offset);
    }
    if (size >= sizeof(struct rh_stored_header)) {
        struct rh_stored_header *sealed = copy_of(data, size);
        seal(sealed, size);
        parse(sealed, size);
        free(sealed);
    }
    return 0;
}
