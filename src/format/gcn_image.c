/* The kernel is described in a note of the ELF file, as MessagePack. An image has one kernel, and the keys that matter
 * are used nowhere else, so the document is read as a flat run of items in which a value follows its key. */
#include "format/gcn_image.h"

#include <elf.h>
#include <string.h>

#include "util/macros.h"

enum { METADATA_NOTE = 32 };
#define NOTE_OWNER "AMDGPU"

#define FIELD(key, member) {key, offsetof(struct rh_gcn_kernel, member)}
static const struct field {
    const char *key;
    size_t offset;
} fields[] = {
    FIELD(".kernarg_segment_size", argument_size),
    FIELD(".group_segment_fixed_size", shared_size),
    FIELD(".private_segment_fixed_size", private_size),
    FIELD(".uses_dynamic_stack", has_dynamic_stack),
    FIELD(".max_flat_workgroup_size", max_work_items),
    FIELD(".wavefront_size", wave_size),
    FIELD(".vgpr_count", vector_registers),
    FIELD(".agpr_count", accumulators),
    FIELD(".sgpr_count", scalar_registers),
    FIELD(".vgpr_spill_count", vector_spills),
    FIELD(".sgpr_spill_count", scalar_spills),
};

struct span {
    const unsigned char *start;
    size_t size;
};

/* Takes so many bytes from the front, or returns NULL. */
static const unsigned char *take(struct span *span, uint64_t size)
{
    if (size > span->size)
        return NULL;
    span->start += size;
    span->size -= size;
    return span->start - size;
}

static bool take_copy(struct span *span, void *copy, size_t size)
{
    const unsigned char *start = take(span, size);
    return start && memcpy(copy, start, size);
}

/* A string has `text`, and its length as its number. The number of a map or an array is its count. */
struct item {
    uint64_t number;
    const unsigned char *text;
};

/* Knows the kinds that LLVM writes: unsigned integers, booleans, strings, maps and arrays. */
static bool take_item(struct span *span, struct item *item)
{
    unsigned char tag;
    if (!take_copy(span, &tag, 1))
        return false;
    unsigned length = 0;
    *item = (struct item){0};
    if (tag < 0xc0)
        item->number = tag & (tag < 0x80 ? 0x7f : tag < 0xa0 ? 0x0f : 0x1f);
    else if (tag == 0xc2 || tag == 0xc3)
        item->number = tag & 1;
    else if (tag >= 0xcc && tag <= 0xcf)
        length = 1u << (tag - 0xcc);
    else if (tag >= 0xd9 && tag <= 0xdb)
        length = 1u << (tag - 0xd9);
    else if (tag >= 0xdc && tag <= 0xdf)
        length = 2u << (tag & 1);
    else
        return false;
    const unsigned char *digits = take(span, length);
    for (unsigned i = 0; digits && i < length; i++)
        item->number = item->number << 8 | digits[i];
    bool is_string = (tag >= 0xa0 && tag < 0xc0) || (tag >= 0xd9 && tag <= 0xdb);
    return digits && (!is_string || (item->text = take(span, item->number)));
}

static bool read_metadata(struct span span, struct rh_gcn_kernel *kernel)
{
    for (struct item key = {0}, value; span.size; key = value) {
        if (!take_item(&span, &value))
            return false;
        for (const struct field *field = fields; key.text && field < fields + RH_COUNT(fields); field++)
            if (!value.text && key.number == strlen(field->key) && !memcmp(key.text, field->key, key.number))
                memcpy((char *)kernel + field->offset, &(uint32_t){(uint32_t)value.number}, sizeof(uint32_t));
    }
    return kernel->wave_size && kernel->max_work_items;
}

static bool read_notes(struct span notes, struct rh_gcn_kernel *kernel)
{
    for (Elf64_Nhdr note; take_copy(&notes, &note, sizeof note);) {
        const unsigned char *owner = take(&notes, rh_align_up(note.n_namesz, 4));
        const unsigned char *contents = owner ? take(&notes, rh_align_up(note.n_descsz, 4)) : NULL;
        if (!contents)
            return false;
        if (note.n_type == METADATA_NOTE && note.n_namesz == sizeof NOTE_OWNER &&
            !memcmp(owner, NOTE_OWNER, sizeof NOTE_OWNER))
            return read_metadata((struct span){contents, note.n_descsz}, kernel);
    }
    return false;
}

bool rh_gcn_image_read(const void *bytes, size_t size, struct rh_gcn_kernel *kernel)
{
    const struct span image = {bytes, size};
    struct span rest = image, table = image;
    Elf64_Ehdr header;
    *kernel = (struct rh_gcn_kernel){0};
    if (!take_copy(&rest, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_machine != EM_AMDGPU || header.e_type != ET_DYN || !take(&table, header.e_phoff))
        return false;
    Elf64_Phdr segment;
    for (unsigned i = 0; i < header.e_phnum && take_copy(&table, &segment, sizeof segment); i++) {
        rest = image;
        if (segment.p_type == PT_NOTE && take(&rest, segment.p_offset) && segment.p_filesz <= rest.size)
            return read_notes((struct span){rest.start, segment.p_filesz}, kernel);
    }
    return false;
}
