/* Reads code objects. The checksums catch accidents; the tables are checked as well, so that no input, however
 * it was made, leads outside the object or its data segment. The bitcode is trusted, as a shared library is. */
#include "format/code_object.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "format/code_object_format.h"
#include "format/text_form.h"

struct span {
    const char *bytes;
    size_t size;
};

struct parser {
    struct rh_code_object *object;
    struct span sections[RH_SECTION_COUNT], shipped;
    enum rh_object_status status;
    const char *reason;
};

static bool fail(struct parser *parser, enum rh_object_status status, const char *reason)
{
    parser->status = status;
    parser->reason = reason;
    return false;
}

static bool invalid(struct parser *parser, const char *reason)
{
    return fail(parser, RH_OBJECT_INVALID, reason);
}

/* Returns how much it copied. Where the length is unknown the kernel does the copying, so that an image cut short
 * at the end of its mapping is an error and not a fault. */
static size_t copy_in(void *to, size_t wanted, const void *from, size_t available)
{
    if (available == RH_OBJECT_SIZE_UNKNOWN) {
        size_t done = 0;
        ssize_t count;
        do {
            struct iovec local = {(char *)to + done, wanted - done}, remote = {(char *)from + done, wanted - done};
            count = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
        } while (count > 0 && (done += (size_t)count) < wanted);
        if (count >= 0 || errno == EFAULT)
            return done;
    }
    size_t size = RH_MIN(wanted, available);
    memcpy(to, from, size);
    return size;
}

static bool starts(struct span span, const char *prefix)
{
    return span.size >= strlen(prefix) && !memcmp(span.bytes, prefix, strlen(prefix));
}

/* PTX starts with comments, or with its version. */
static bool is_ptx(struct span head)
{
    for (; starts(head, " ") || starts(head, "\n") || starts(head, "\t") || starts(head, "\r"); head.size--)
        head.bytes++;
    return starts(head, "//") || starts(head, "/*") || starts(head, ".version");
}

bool rh_code_object_is_text(const void *bytes, size_t size)
{
    char head[64];
    return bytes && rh_is_text_form(head, copy_in(head, sizeof head, bytes, size));
}

#define REMEDY "; compile its source with Rosehip's nvcc or hipcc"

static bool refuse_stranger(struct parser *parser, struct span head)
{
    uint16_t machine = 0;
    if (starts(head, ELFMAG) && head.size >= sizeof(Elf64_Ehdr))
        memcpy(&machine, head.bytes + offsetof(Elf64_Ehdr, e_machine), sizeof machine);
    if (machine == EM_AMDGPU || starts(head, "__CLANG_OFFLOAD_BUNDLE__") || starts(head, "CCOB"))
        return fail(parser, RH_OBJECT_FOREIGN, "it was compiled by ROCm; compile its source with Rosehip's hipcc");
    if (machine == EM_CUDA)
        return fail(parser, RH_OBJECT_FOREIGN, "it is a cubin, compiled for CUDA by NVIDIA's tools" REMEDY);
    if (starts(head, "\x50\xed\x55\xba") || starts(head, "\xb1\x43\x62\x46"))
        return fail(parser, RH_OBJECT_FOREIGN, "it is a fatbin, compiled for CUDA by NVIDIA's tools" REMEDY);
    if (is_ptx(head))
        return fail(parser, RH_OBJECT_FOREIGN, "it is PTX, which only NVIDIA's driver reads" REMEDY);
    return invalid(parser, "it is not a code object");
}

static bool copy_object(struct parser *parser, const void *bytes, size_t size)
{
    struct rh_stored_preamble preamble;
    struct span head = {(const char *)&preamble, bytes ? copy_in(&preamble, sizeof preamble, bytes, size) : 0};
    if (!starts(head, RH_STORED_MAGIC))
        return refuse_stranger(parser, head);
    if (head.size < sizeof preamble)
        return invalid(parser, "it is truncated");
    if (preamble.check != rh_stored_check(&preamble) || preamble.reserved || !preamble.version)
        return invalid(parser, "its header is damaged");
    if (preamble.version > RH_OBJECT_VERSION)
        return fail(parser, RH_OBJECT_FOREIGN, "its format is that of a newer Rosehip");
    if (preamble.size < rh_stored_headers_size(preamble.version) || preamble.size > RH_OBJECT_MAX_SIZE)
        return invalid(parser, "its length is out of range");
    if (preamble.size > size)
        return invalid(parser, "it is truncated");

    struct rh_code_object *object = parser->object;
    object->size = preamble.size;
    if (!(object->bytes = malloc(object->size)))
        return fail(parser, RH_OBJECT_OUT_OF_MEMORY, "there is no memory for it");
    if (copy_in(object->bytes, object->size, bytes, size) < object->size)
        return invalid(parser, "it is truncated");
    object->digest = rh_stored_digest(object->bytes, object->size);
    return !memcmp(&object->digest, &preamble.digest, sizeof preamble.digest) ||
           invalid(parser, "its checksum is wrong: it is damaged or truncated");
}

static bool is_alignment(uint64_t value)
{
    return value && !(value & (value - 1)) && value <= RH_OBJECT_MAX_ALIGNMENT;
}

static bool fits(uint64_t offset, uint64_t size, uint64_t whole)
{
    return offset <= whole && size <= whole - offset;
}

/* Returns whether the name is known. */
static bool read_chip(const struct rh_stored_chip *stored, const struct rh_chip **chip)
{
    *chip = stored->name[sizeof stored->name - 1] ? NULL : rh_chip_named(stored->name);
    return *chip || !*stored->name;
}

static bool place_section(struct parser *parser, uint64_t size, size_t record_size, uint64_t *offset, struct span *span)
{
    *offset = rh_align_up(*offset, RH_STORED_ALIGNMENT);
    if (!fits(*offset, size, parser->object->size) || size % record_size)
        return invalid(parser, "a section's length is wrong");
    *span = (struct span){(const char *)parser->object->bytes + *offset, size};
    *offset += size;
    return true;
}

static bool parse_header(struct parser *parser)
{
    static const size_t record_sizes[RH_SECTION_COUNT] = {
        sizeof(struct rh_stored_kernel),
        sizeof(struct rh_object_argument),
        sizeof(struct rh_stored_global),
        sizeof(struct rh_object_relocation),
        1,
        1,
        4,
    };
    struct rh_code_object *object = parser->object;
    const struct rh_stored_header *header = object->bytes;
    if (header->llvm_major > RH_LLVM_MAJOR)
        return fail(parser, RH_OBJECT_FOREIGN, "its bitcode is that of a newer LLVM, and needs a newer Rosehip");
    if (header->wavefront_size != 32 && header->wavefront_size != 64)
        return invalid(parser, "its wavefront size is neither 32 nor 64");
    if (header->data_size > RH_OBJECT_MAX_DATA || !is_alignment(header->data_alignment))
        return invalid(parser, "its data segment's size or alignment is out of range");
    if (header->preamble.version > 1) {
        const struct rh_stored_chip *stored = (const void *)(header + 1);
        if (!read_chip(stored, &object->chip))
            return fail(parser, RH_OBJECT_FOREIGN, "it is for a chip that needs a newer Rosehip");
        if ((object->following = stored->following) >= RH_MAX_CHIPS)
            return invalid(parser, "its file has too many parts");
    }
    object->wavefront_size = header->wavefront_size;
    object->data_size = header->data_size;
    object->data_alignment = (uint32_t)header->data_alignment;

    uint64_t offset = rh_stored_headers_size(header->preamble.version);
    for (int i = 0; i < RH_SECTION_COUNT; i++)
        if (!place_section(parser, header->section_sizes[i], record_sizes[i], &offset, &parser->sections[i]))
            return false;
    const struct rh_stored_extension *extension = (const void *)((const char *)header + rh_stored_headers_size(2));
    object->architecture = header->preamble.version > 3 ? extension->architecture : 0;
    if (header->preamble.version > 2 && extension->shipped_size &&
        !place_section(parser, extension->shipped_size, 1, &offset, &parser->shipped))
        return false;
    return offset == object->size || invalid(parser, "its sections do not fill it");
}

static const void *take(struct parser *parser, enum rh_stored_section section, size_t size)
{
    struct span *span = &parser->sections[section];
    if (size > span->size)
        return NULL;
    span->bytes += size;
    span->size -= size;
    return span->bytes - size;
}

/* NULL unless it sorts after `previous`. */
static const char *take_name(struct parser *parser, const char *previous)
{
    struct span names = parser->sections[RH_SECTION_NAMES];
    const char *name = take(parser, RH_SECTION_NAMES, strnlen(names.bytes, names.size) + 1);
    return name && strcmp(previous, name) < 0 ? name : NULL;
}

static bool measure_arguments(struct rh_object_kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        struct rh_object_argument argument = kernel->arguments[i];
        if (argument.offset < kernel->argument_size || argument.kind > RH_ARGUMENT_POINTER ||
            !fits(argument.offset, argument.size, RH_OBJECT_MAX_ARGUMENT_BYTES) ||
            (argument.kind == RH_ARGUMENT_POINTER && argument.size != 8) ||
            (argument.kind == RH_ARGUMENT_INTEGER && (!argument.size || argument.size > 8)))
            return false;
        kernel->argument_size = argument.offset + argument.size;
    }
    return true;
}

static bool parse_kernels(struct parser *parser)
{
    const struct rh_stored_kernel *records = (const void *)parser->sections[RH_SECTION_KERNELS].bytes;
    size_t count = parser->sections[RH_SECTION_KERNELS].size / sizeof *records;
    struct rh_object_kernel *kernels = calloc(count + 1, sizeof *kernels);
    if (!kernels)
        return fail(parser, RH_OBJECT_OUT_OF_MEMORY, "there is no memory for its kernels");
    parser->object->kernels = kernels;
    parser->object->kernel_count = count;
    for (size_t i = 0; i < count; i++) {
        struct rh_object_kernel *kernel = &kernels[i];
        kernel->name = take_name(parser, i ? kernels[i - 1].name : "");
        kernel->argument_count = records[i].argument_count;
        kernel->arguments = take(parser, RH_SECTION_ARGUMENTS, kernel->argument_count * sizeof *kernel->arguments);
        kernel->argument_alignment = records[i].argument_alignment;
        kernel->max_threads = records[i].max_threads;
        if (!kernel->name || !kernel->arguments || !measure_arguments(kernel) ||
            !is_alignment(kernel->argument_alignment) || !kernel->max_threads)
            return invalid(parser, "its table of kernels is wrong");
    }
    return !parser->sections[RH_SECTION_ARGUMENTS].size || invalid(parser, "it has arguments of no kernel");
}

static bool is_in_segment(const struct rh_code_object *object, const struct rh_object_global *global)
{
    return fits(global->offset, global->size, object->data_size) && is_alignment(global->alignment) &&
           global->alignment <= object->data_alignment && global->offset % global->alignment == 0 &&
           (global->kind == RH_GLOBAL_MANAGED ? fits(global->pointer_offset, 8, object->data_size)
                                              : !global->pointer_offset);
}

static bool parse_globals(struct parser *parser)
{
    const struct rh_stored_global *records = (const void *)parser->sections[RH_SECTION_GLOBALS].bytes;
    size_t count = parser->sections[RH_SECTION_GLOBALS].size / sizeof *records;
    struct rh_object_global *globals = calloc(count + 1, sizeof *globals);
    if (!globals)
        return fail(parser, RH_OBJECT_OUT_OF_MEMORY, "there is no memory for its variables");
    parser->object->globals = globals;
    parser->object->global_count = count;
    for (size_t i = 0; i < count; i++) {
        globals[i] = (struct rh_object_global){
            .name = take_name(parser, i ? globals[i - 1].name : ""),
            .offset = records[i].offset,
            .size = records[i].size,
            .pointer_offset = records[i].pointer_offset,
            .alignment = records[i].alignment,
            .kind = records[i].kind,
        };
        if (!globals[i].name || globals[i].kind > RH_GLOBAL_MANAGED || !is_in_segment(parser->object, &globals[i]))
            return invalid(parser, "its table of variables is wrong");
    }
    return !parser->sections[RH_SECTION_NAMES].size || invalid(parser, "it has names of nothing");
}

static bool parse_contents(struct parser *parser)
{
    struct rh_code_object *object = parser->object;
    const struct span *sections = parser->sections;
    object->image = sections[RH_SECTION_IMAGE].bytes;
    object->image_size = sections[RH_SECTION_IMAGE].size;
    object->relocations = (const void *)sections[RH_SECTION_RELOCATIONS].bytes;
    object->relocation_count = sections[RH_SECTION_RELOCATIONS].size / sizeof *object->relocations;
    object->bitcode = sections[RH_SECTION_BITCODE].bytes;
    object->bitcode_size = sections[RH_SECTION_BITCODE].size;
    if (object->image_size > object->data_size)
        return invalid(parser, "its image is larger than its data segment");
    for (size_t i = 0; i < object->relocation_count; i++)
        if (!fits(object->relocations[i].offset, 8, object->image_size))
            return invalid(parser, "a relocation lies outside its image");
    if (!rh_shipped_code_parse(parser->shipped.bytes, parser->shipped.size, object, &object->shipped))
        return invalid(parser, "its table of shipped code is wrong");
    return starts(sections[RH_SECTION_BITCODE], "BC\xc0\xde") || invalid(parser, "it holds no bitcode");
}

enum rh_object_status rh_code_object_parse(const void *bytes, size_t size, struct rh_code_object *object,
                                           const char **reason)
{
    struct parser parser = {.object = object};
    *object = (struct rh_code_object){0};
    if (!(copy_object(&parser, bytes, size) && parse_header(&parser) && parse_kernels(&parser) &&
          parse_globals(&parser) && parse_contents(&parser))) {
        rh_code_object_finish(object);
        *reason = parser.reason;
    }
    return parser.status;
}

void rh_code_object_finish(struct rh_code_object *object)
{
    free((void *)object->kernels);
    free((void *)object->globals);
    free(object->bytes);
    *object = (struct rh_code_object){0};
}

void rh_code_object_list(const void *bytes, size_t size, struct rh_object_list *list)
{
    list->count = list->fault = 0;
    for (size_t offset = 0, parts = 1; parts <= RH_MAX_CHIPS; parts++) {
        struct {
            struct rh_stored_header header;
            struct rh_stored_chip chip;
            struct rh_stored_extension extension;
        } start = {0};
        const struct rh_stored_preamble *preamble = &start.header.preamble;
        size_t got = bytes && offset < size
                         ? copy_in(&start, sizeof start, (const char *)bytes + offset, rh_object_rest(size, offset))
                         : 0;
        if (got < rh_stored_headers_size(preamble->version) || preamble->check != rh_stored_check(preamble) ||
            preamble->version > RH_OBJECT_VERSION || preamble->size < got || preamble->size > RH_OBJECT_MAX_SIZE) {
            *list = (struct rh_object_list){.fault = RH_MIN(offset, size)};
            return;
        }
        if (preamble->version == 1)
            start.chip = (struct rh_stored_chip){0};
        struct rh_object_entry *entry = &list->entries[list->count];
        *entry = (struct rh_object_entry){offset,
                                          preamble->size,
                                          NULL,
                                          start.header.wavefront_size,
                                          start.header.section_sizes[RH_SECTION_KERNELS] != 0,
                                          preamble->version > 3 ? start.extension.architecture : 0};
        list->count += read_chip(&start.chip, &entry->chip);
        if (!start.chip.following)
            return;
        offset += rh_align_up(preamble->size, RH_STORED_ALIGNMENT);
    }
}

/* Both kinds of record start with their name. */
static int compare_name(const void *name, const void *record)
{
    return strcmp(name, *(const char *const *)record);
}

const struct rh_object_kernel *rh_code_object_kernel(const struct rh_code_object *object, const char *name)
{
    return bsearch(name, object->kernels, object->kernel_count, sizeof *object->kernels, compare_name);
}

const struct rh_object_global *rh_code_object_global(const struct rh_code_object *object, const char *name)
{
    return bsearch(name, object->globals, object->global_count, sizeof *object->globals, compare_name);
}

void rh_code_object_relocate(const struct rh_code_object *object, uint64_t base, void *image)
{
    if (object->image_size)
        memcpy(image, object->image, object->image_size);
    for (size_t i = 0; i < object->relocation_count; i++) {
        uint64_t address = base + (uint64_t)object->relocations[i].target;
        memcpy((char *)image + object->relocations[i].offset, &address, sizeof address);
    }
}

size_t rh_code_object_find(const void *file, size_t file_size, size_t *position)
{
    struct rh_stored_preamble preamble;
    for (; fits(*position, sizeof preamble, file_size); ++*position) {
        const char *found =
            memmem((const char *)file + *position, file_size - *position, RH_STORED_MAGIC, sizeof preamble.magic);
        if (!found || !fits(*position = (size_t)(found - (const char *)file), sizeof preamble, file_size))
            break;
        memcpy(&preamble, found, sizeof preamble);
        if (preamble.check == rh_stored_check(&preamble) && preamble.size && fits(*position, preamble.size, file_size))
            return preamble.size;
    }
    return 0;
}
