/* Maps an ELF object from the compiler, so that cached kernels run without LLVM or a linker. The object is our own
 * and comes checksummed from the cache, so only its kind is checked, not each offset in it. */
#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/cpu/engine/program.h"
#include "check/check.h"
#include "util/log.h"

struct loader {
    char *file; /* an aligned copy, with the kernel's name after it */
    size_t file_size;
    Elf64_Shdr *sections, *name_section;
    size_t section_count;
    Elf64_Sym *symbols;
    size_t symbol_count;
    const char *names;
    size_t *offsets;         /* of each section in the mapping */
    size_t stubs, slots;     /* likewise */
    size_t fixed_size, size; /* code and constants come first, and what is written to last */
    char *mapping;
};

static bool read_tables(struct loader *loader, size_t size)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)loader->file;
    if (size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_type != ET_REL ||
        header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) > size) {
        rh_log_error("a compiled kernel is not an ELF object");
        return false;
    }
    if (header->e_machine != rh_elf_machine()) {
        rh_log_error("a kernel was compiled for an architecture that this process cannot load (ELF machine %u)",
                     header->e_machine);
        return false;
    }
    loader->sections = (Elf64_Shdr *)(loader->file + header->e_shoff);
    loader->section_count = header->e_shnum;
    for (const Elf64_Shdr *section = loader->sections; section < loader->sections + header->e_shnum; section++)
        if (section->sh_type == SHT_SYMTAB) {
            loader->symbols = (Elf64_Sym *)(loader->file + section->sh_offset);
            loader->symbol_count = section->sh_size / sizeof(Elf64_Sym);
            loader->name_section = &loader->sections[section->sh_link];
            loader->names = loader->file + loader->name_section->sh_offset;
        }
    return loader->symbols;
}

static size_t place_sections(struct loader *loader, size_t end, uint64_t writable)
{
    for (size_t i = 0; i < loader->section_count; i++) {
        const Elf64_Shdr *section = &loader->sections[i];
        if ((section->sh_flags & (SHF_ALLOC | SHF_WRITE)) == (SHF_ALLOC | writable)) {
            loader->offsets[i] = rh_align_up(end, RH_MAX(section->sh_addralign, 64));
            end = loader->offsets[i] + section->sh_size;
        }
    }
    return end;
}

static void lay_out(struct loader *loader)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    loader->stubs = rh_align_up(place_sections(loader, 0, 0), RH_STUB_SIZE);
    loader->slots = loader->stubs + loader->symbol_count * RH_STUB_SIZE;
    loader->fixed_size = rh_align_up(loader->slots + loader->symbol_count * sizeof(void *), page);
    loader->size = rh_align_up(place_sections(loader, loader->fixed_size, SHF_WRITE), page);
}

static char **slot_of(const struct loader *loader, size_t symbol)
{
    return (char **)(loader->mapping + loader->slots) + symbol;
}

static char *stub_of(const struct loader *loader, size_t symbol)
{
    return loader->mapping + loader->stubs + symbol * RH_STUB_SIZE;
}

static bool resolve(const struct loader *loader, char *data, struct rh_engine_program *program)
{
    for (size_t i = 1; i < loader->symbol_count; i++) {
        const Elf64_Sym *symbol = &loader->symbols[i];
        const char *name = loader->names + symbol->st_name;
        char *address = NULL;
        if (symbol->st_shndx != SHN_UNDEF) {
            if (symbol->st_shndx < loader->section_count)
                address = loader->mapping + loader->offsets[symbol->st_shndx] + symbol->st_value;
        } else if (!strncmp(name, RH_CPU_DATA_PREFIX, strlen(RH_CPU_DATA_PREFIX))) {
            address = data + strtoull(name + strlen(RH_CPU_DATA_PREFIX), NULL, 10);
        } else if (!(address = rh_engine_symbol(name))) {
            rh_log_error("a kernel calls %s, which this machine's libraries lack", name);
            return false;
        }
        *slot_of(loader, i) = address;
        rh_write_stub(stub_of(loader, i), (char *)slot_of(loader, i));
        if (!strcmp(name, RH_CPU_ENTRY))
            program->entry.address = address;
        else if (address && !strcmp(name, RH_CPU_HEADER))
            memcpy(&program->header, address, sizeof program->header);
        else if (!strcmp(name, RH_CHECK_TABLE))
            program->checks = (const struct rh_check_table *)address;
    }
    return program->entry.address && program->header.width;
}

static bool relocate(const struct loader *loader, const Elf64_Shdr *table)
{
    const Elf64_Rela *entries = (const Elf64_Rela *)(loader->file + table->sh_offset);
    for (const Elf64_Rela *entry = entries; entry < entries + table->sh_size / sizeof *entry; entry++) {
        size_t symbol = ELF64_R_SYM(entry->r_info);
        struct rh_relocation relocation = {.type = ELF64_R_TYPE(entry->r_info),
                                           .place = loader->mapping + loader->offsets[table->sh_info] + entry->r_offset,
                                           .addend = entry->r_addend,
                                           .symbol = *slot_of(loader, symbol),
                                           .slot = (char *)slot_of(loader, symbol),
                                           .stub = stub_of(loader, symbol)};
        if (!rh_relocate(&relocation)) {
            rh_log_error("cannot apply a kernel's relocation of type %u against '%s'", relocation.type,
                         loader->names + loader->symbols[symbol].st_name);
            return false;
        }
    }
    return true;
}

static bool bind(const struct loader *loader, void *data, struct rh_engine_program *program)
{
    const Elf64_Shdr *sections = loader->sections;
    for (size_t i = 0; i < loader->section_count; i++)
        if (sections[i].sh_flags & SHF_ALLOC && sections[i].sh_type != SHT_NOBITS)
            memcpy(loader->mapping + loader->offsets[i], loader->file + sections[i].sh_offset, sections[i].sh_size);
    if (!resolve(loader, data, program))
        return false;
    for (size_t i = 0; i < loader->section_count; i++)
        if (sections[i].sh_type == SHT_RELA && sections[sections[i].sh_info].sh_flags & SHF_ALLOC &&
            !relocate(loader, &sections[i]))
            return false;
    __builtin___clear_cache(loader->mapping, loader->mapping + loader->fixed_size);
    if (mprotect(loader->mapping, loader->fixed_size, PROT_READ | PROT_EXEC) == 0)
        return true;
    rh_log_error("this process may not make memory executable, so it cannot run kernels on the CPU");
    return false;
}

/* Turns the file into a picture of what was loaded, and gives it to the program. The entry of vector code holds the
 * kernel, and takes its name. */
static void announce(struct loader *loader, size_t name_offset, struct rh_engine_program *program)
{
    for (size_t i = 0; i < loader->section_count; i++)
        if (loader->sections[i].sh_flags & SHF_ALLOC)
            loader->sections[i].sh_addr = (uintptr_t)loader->mapping + loader->offsets[i];
    loader->name_section->sh_size = loader->file_size - loader->name_section->sh_offset;
    for (size_t i = 1; i < loader->symbol_count; i++) {
        Elf64_Sym *symbol = &loader->symbols[i];
        char *address = *slot_of(loader, i);
        if (address == program->entry.address && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
            !(program->header.flags & RH_CPU_FIBERS))
            symbol->st_name = name_offset - loader->name_section->sh_offset;
        if (symbol->st_shndx == SHN_UNDEF) {
            symbol->st_shndx = SHN_ABS;
            symbol->st_value = (uintptr_t)address;
        } else if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC) {
            rh_announce_function(loader->names + symbol->st_name, address, symbol->st_size);
        }
    }
    program->announcement = (struct rh_announcement){.image = loader->file, .size = loader->file_size};
    loader->file = NULL;
    rh_announce_image(&program->announcement);
}

static enum rh_engine_status load(struct loader *loader, const struct rh_code *code, const char *name, void *data,
                                  struct rh_engine_program *program)
{
    loader->file_size = code->size + strlen(name) + 1;
    if (!(loader->file = malloc(loader->file_size)))
        return RH_ENGINE_OUT_OF_MEMORY;
    memcpy(loader->file, code->bytes, code->size);
    memcpy(loader->file + code->size, name, strlen(name) + 1);
    if (!read_tables(loader, code->size))
        return RH_ENGINE_BAD_CODE;
    if (!(loader->offsets = calloc(loader->section_count, sizeof *loader->offsets)))
        return RH_ENGINE_OUT_OF_MEMORY;
    lay_out(loader);
    loader->mapping = mmap(NULL, loader->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (loader->mapping == MAP_FAILED)
        return RH_ENGINE_OUT_OF_MEMORY;
    program->mapping = loader->mapping;
    program->mapping_size = loader->size;
    if (!bind(loader, data, program))
        return RH_ENGINE_BAD_CODE;
    announce(loader, code->size, program);
    return RH_ENGINE_OK;
}

enum rh_engine_status rh_engine_load(const struct rh_code *code, const char *name, void *data,
                                     struct rh_engine_program **program)
{
    struct loader loader = {0};
    *program = calloc(1, sizeof **program);
    enum rh_engine_status status = *program ? load(&loader, code, name, data, *program) : RH_ENGINE_OUT_OF_MEMORY;
    free(loader.file);
    free(loader.offsets);
    if (status != RH_ENGINE_OK) {
        rh_engine_unload(*program);
        *program = NULL;
    }
    return status;
}

void rh_engine_unload(struct rh_engine_program *program)
{
    if (program)
        rh_retract_image(&program->announcement);
    if (program && program->mapping)
        munmap(program->mapping, program->mapping_size);
    free(program);
}

struct rh_check_kernel *rh_engine_checks(const struct rh_engine_program *program, const char *name)
{
    return rh_check_kernel_create(name, program->checks, &program->header, program->mapping, program->mapping_size);
}
