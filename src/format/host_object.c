#include "format/host_object.h"

#include <elf.h>
#include <string.h>

enum { CONTENTS_ALIGNMENT = 16 };

/* Records are copied out, since a member of an archive is aligned to two bytes only. */
struct elf {
    const char *bytes;
    size_t size;
    size_t table, section_count;
    Elf64_Shdr section_names;
};

struct symbols {
    size_t offset, count;
    Elf64_Shdr names;
};

static bool fits(const struct elf *elf, uint64_t offset, uint64_t size)
{
    return offset <= elf->size && size <= elf->size - offset;
}

static size_t header_offset(const struct elf *elf, size_t index)
{
    return elf->table + index * sizeof(Elf64_Shdr);
}

/* One that is missing, or reaches outside the file, comes back empty. */
static Elf64_Shdr section_at(const struct elf *elf, size_t index)
{
    Elf64_Shdr section = {0};
    if (index < elf->section_count)
        memcpy(&section, elf->bytes + header_offset(elf, index), sizeof section);
    return fits(elf, section.sh_offset, section.sh_size) ? section : (Elf64_Shdr){0};
}

static const char *string_at(const struct elf *elf, const Elf64_Shdr *strings, size_t offset)
{
    if (offset >= strings->sh_size)
        return "";
    const char *text = elf->bytes + strings->sh_offset + offset;
    return memchr(text, 0, strings->sh_size - offset) ? text : "";
}

/* What is not an object has no sections. */
static struct elf open_elf(const void *bytes, size_t size)
{
    struct elf elf = {.bytes = bytes, .size = size};
    Elf64_Ehdr header;
    Elf64_Shdr first;
    if (size < sizeof header)
        return elf;
    memcpy(&header, bytes, sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB || header.e_type != ET_REL || !fits(&elf, header.e_shoff, sizeof first))
        return elf;
    /* Numbers too large for the header are kept in the first section's. */
    memcpy(&first, elf.bytes + header.e_shoff, sizeof first);
    size_t count = header.e_shnum ? header.e_shnum : first.sh_size;
    if (count > (size - header.e_shoff) / sizeof first)
        return elf;
    elf.table = header.e_shoff;
    elf.section_count = count;
    elf.section_names = section_at(&elf, header.e_shstrndx == SHN_XINDEX ? first.sh_link : header.e_shstrndx);
    return elf;
}

static size_t find_section(const struct elf *elf, const char *name)
{
    for (size_t i = 1; i < elf->section_count; i++)
        if (!strcmp(string_at(elf, &elf->section_names, section_at(elf, i).sh_name), name))
            return i;
    return 0;
}

static struct symbols find_symbols(const struct elf *elf)
{
    Elf64_Shdr table = section_at(elf, find_section(elf, ".symtab"));
    size_t count = table.sh_type == SHT_SYMTAB ? table.sh_size / sizeof(Elf64_Sym) : 0;
    return (struct symbols){table.sh_offset, count, section_at(elf, table.sh_link)};
}

static Elf64_Sym symbol_at(const struct elf *elf, const struct symbols *symbols, size_t index)
{
    Elf64_Sym symbol;
    memcpy(&symbol, elf->bytes + symbols->offset + index * sizeof symbol, sizeof symbol);
    return symbol;
}

static bool is_global_named(const struct elf *elf, const struct symbols *symbols, Elf64_Sym symbol, const char *prefix)
{
    return ELF64_ST_BIND(symbol.st_info) != STB_LOCAL &&
           !strncmp(string_at(elf, &symbols->names, symbol.st_name), prefix, strlen(prefix));
}

bool rh_host_object_is(const void *bytes, size_t size)
{
    return open_elf(bytes, size).section_count != 0;
}

const char *rh_host_object_section(const void *bytes, size_t size, const char *name, size_t *section_size)
{
    struct elf elf = open_elf(bytes, size);
    size_t index = find_section(&elf, name);
    Elf64_Shdr section = section_at(&elf, index);
    *section_size = section.sh_size;
    return index ? elf.bytes + section.sh_offset : NULL;
}

void rh_host_object_fill(struct rh_buffer *object, const char *name, const void *contents, size_t size)
{
    struct elf elf = open_elf(object->bytes, object->size);
    size_t index = find_section(&elf, name);
    if (!index)
        return;
    Elf64_Shdr section = section_at(&elf, index);
    struct symbols symbols = find_symbols(&elf);
    for (size_t i = 0; index < SHN_LORESERVE && i < symbols.count; i++) {
        Elf64_Sym symbol = symbol_at(&elf, &symbols, i);
        if (symbol.st_shndx == index && symbol.st_size == section.sh_size) {
            symbol.st_size = size;
            memcpy(object->bytes + symbols.offset + i * sizeof symbol, &symbol, sizeof symbol);
        }
    }
    section.sh_offset = rh_align_up(object->size, CONTENTS_ALIGNMENT);
    section.sh_size = size;
    section.sh_addralign = RH_MIN(section.sh_addralign, CONTENTS_ALIGNMENT);
    memcpy(object->bytes + header_offset(&elf, index), &section, sizeof section);
    rh_buffer_align(object, CONTENTS_ALIGNMENT);
    rh_buffer_append(object, contents, size);
}

void rh_host_object_symbols(const void *bytes, size_t size, const char *prefix, bool defined, struct rh_words *names)
{
    struct elf elf = open_elf(bytes, size);
    struct symbols symbols = find_symbols(&elf);
    for (size_t i = 0; i < symbols.count; i++) {
        Elf64_Sym symbol = symbol_at(&elf, &symbols, i);
        const char *name = string_at(&elf, &symbols.names, symbol.st_name);
        if (is_global_named(&elf, &symbols, symbol, prefix) && (symbol.st_shndx != SHN_UNDEF) == defined &&
            !rh_words_has(names, name))
            rh_words_add(names, name);
    }
}

void rh_host_object_weaken(struct rh_buffer *object, const char *prefix)
{
    struct elf elf = open_elf(object->bytes, object->size);
    struct symbols symbols = find_symbols(&elf);
    for (size_t i = 0; i < symbols.count; i++) {
        Elf64_Sym symbol = symbol_at(&elf, &symbols, i);
        if (is_global_named(&elf, &symbols, symbol, prefix)) {
            symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
            memcpy(object->bytes + symbols.offset + i * sizeof symbol, &symbol, sizeof symbol);
        }
    }
}

/* Constructors */

static bool find_symbol(const struct elf *elf, const struct symbols *symbols, const char *name, Elf64_Sym *symbol)
{
    for (size_t i = 0; i < symbols->count; i++) {
        *symbol = symbol_at(elf, symbols, i);
        if (!strcmp(string_at(elf, &symbols->names, symbol->st_name), name))
            return symbol->st_shndx < SHN_LORESERVE;
    }
    return false;
}

/* An entry of an array of constructors, and the relocation that fills it. */
struct entry {
    size_t table_index, position;
    Elf64_Shdr table;
    Elf64_Rela relocation;
};

static bool find_entry(const struct elf *elf, const char *function, struct entry *entry)
{
    struct symbols symbols = find_symbols(elf);
    Elf64_Sym wanted;
    if (!find_symbol(elf, &symbols, function, &wanted))
        return false;
    for (entry->table_index = 1; entry->table_index < elf->section_count; entry->table_index++) {
        entry->table = section_at(elf, entry->table_index);
        if (entry->table.sh_type != SHT_RELA || section_at(elf, entry->table.sh_info).sh_type != SHT_INIT_ARRAY)
            continue;
        for (entry->position = 0; entry->position < entry->table.sh_size / sizeof(Elf64_Rela); entry->position++) {
            Elf64_Rela *relocation = &entry->relocation;
            memcpy(relocation, elf->bytes + entry->table.sh_offset + entry->position * sizeof *relocation,
                   sizeof *relocation);
            size_t index = ELF64_R_SYM(relocation->r_info);
            Elf64_Sym base = index < symbols.count ? symbol_at(elf, &symbols, index) : (Elf64_Sym){0};
            if (base.st_shndx == wanted.st_shndx && base.st_value + relocation->r_addend == wanted.st_value)
                return true;
        }
    }
    return false;
}

/* The entries are zero until they are relocated, so only the relocations need to move up. */
static void remove_entry(char *bytes, const struct entry *entry, Elf64_Shdr *sections)
{
    char *next = bytes + entry->table.sh_offset;
    for (size_t i = 0; i < entry->table.sh_size / sizeof(Elf64_Rela); i++) {
        Elf64_Rela relocation;
        memcpy(&relocation, bytes + entry->table.sh_offset + i * sizeof relocation, sizeof relocation);
        if (relocation.r_offset > entry->relocation.r_offset)
            relocation.r_offset -= sizeof(Elf64_Addr);
        if (i != entry->position)
            next = mempcpy(next, &relocation, sizeof relocation);
    }
    sections[entry->table_index].sh_size -= sizeof(Elf64_Rela);
    sections[entry->table.sh_info].sh_size -= sizeof(Elf64_Addr);
}

static void append_contents(struct rh_buffer *object, Elf64_Shdr *section, const void *contents, size_t size)
{
    rh_buffer_align(object, CONTENTS_ALIGNMENT);
    section->sh_offset = object->size;
    section->sh_size = size;
    rh_buffer_append(object, contents, size);
}

void rh_host_object_hasten(struct rh_buffer *object, const char *constructor)
{
    static const char name[] = ".rela.init_array.00100"; /* programs' own priorities start at 101 */
    struct elf elf = open_elf(object->bytes, object->size);
    struct entry entry;
    Elf64_Ehdr header;
    size_t count = elf.section_count;
    if (count + 2 >= SHN_LORESERVE || !find_entry(&elf, constructor, &entry))
        return;
    memcpy(&header, object->bytes, sizeof header);
    struct rh_buffer table = {0}, names = {0};
    rh_buffer_append(&table, object->bytes + elf.table, count * sizeof(Elf64_Shdr));
    rh_buffer_append(&names, object->bytes + elf.section_names.sh_offset, elf.section_names.sh_size);
    if (rh_buffer_extend(&table, 2 * sizeof(Elf64_Shdr)) && rh_buffer_append(&names, name, sizeof name)) {
        Elf64_Shdr *sections = (Elf64_Shdr *)table.bytes, *array = &sections[count], *relocations = array + 1;
        remove_entry(object->bytes, &entry, sections);
        *array = sections[entry.table.sh_info];
        *relocations = entry.table;
        relocations->sh_name = elf.section_names.sh_size;
        array->sh_name = relocations->sh_name + strlen(".rela");
        relocations->sh_info = count;
        entry.relocation.r_offset = 0;
        append_contents(object, array, &(Elf64_Addr){0}, sizeof(Elf64_Addr));
        append_contents(object, relocations, &entry.relocation, sizeof entry.relocation);
        append_contents(object, &sections[header.e_shstrndx], names.bytes, names.size);
        rh_buffer_align(object, CONTENTS_ALIGNMENT);
        header.e_shoff = object->size;
        header.e_shnum = count + 2;
        memcpy(object->bytes, &header, sizeof header);
        rh_buffer_append(object, table.bytes, table.size);
    }
    object->failed |= table.failed || names.failed;
    rh_buffer_finish(&table);
    rh_buffer_finish(&names);
}
