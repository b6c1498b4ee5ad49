/* The mock's agents, and its code. */
#include <elf.h>

#include "rocr.h"

static rocr_status (*event_handler)(const struct rocr_event *, void *);

rocr_status hsa_init(void)
{
    return ROCR_SUCCESS;
}

#ifndef MOCK_IS_OLD
RH_EXPORT rocr_status hsa_amd_portable_close_dmabuf(int file)
{
    (void)file;
    return ROCR_ERROR;
}
#endif

rocr_status hsa_status_string(rocr_status status, const char **text)
{
    return status ? GIVE(const char *, text, "a mock error") : ROCR_ERROR;
}

rocr_status hsa_system_get_info(int attribute, void *value)
{
    INSIST(attribute == ROCR_SYSTEM_TICK_RATE);
    return GIVE(uint64_t, value, 100000000);
}

rocr_status hsa_iterate_agents(rocr_status (*visit)(rocr_agent, void *), void *context)
{
    rocr_status status = ROCR_SUCCESS;
    for (int agent = HOST; !status && agent < FIRST_GPU + mock_setting("MOCK_COUNT", 1); agent++)
        status = visit((rocr_agent)agent, context);
    return status;
}

static rocr_status give_text(void *value, const char *text)
{
    snprintf(value, 64, "%s", text);
    return ROCR_SUCCESS;
}

rocr_status hsa_agent_get_info(rocr_agent agent, int attribute, void *value)
{
    const char *chip = getenv("MOCK_CHIP");
    switch (attribute) {
    case ROCR_AGENT_KIND:
        return GIVE(uint32_t, value, agent == HOST ? ROCR_KIND_HOST : ROCR_KIND_GPU);
    case ROCR_AGENT_NAME:
        return give_text(value, chip ? chip : "gfx1100");
    case ROCR_AGENT_PRODUCT:
        return give_text(value, "AMD Mock");
    case ROCR_AGENT_UUID:
        return give_text(value, agent == FIRST_GPU ? "GPU-0123456789abcdef" : "GPU-fedcba9876543210");
    case ROCR_AGENT_PCI_ADDRESS:
        return GIVE(uint32_t, value, (uint32_t)agent << 8);
    case ROCR_AGENT_COOPERATIVE_UNITS:
        return GIVE(uint32_t, value, MOCK_UNITS);
    case ROCR_AGENT_MEMORY_PROPERTIES: /* bit 1 is for an APU */
        return GIVE(uint8_t, value, chip && !strcmp(chip, "gfx1151") ? 2 : 0);
    case ROCR_AGENT_AVAILABLE_MEMORY:
        return GIVE(uint64_t, value, MOCK_MEMORY - mock_memory_used(agent));
    default:
        return ROCR_INVALID_ARGUMENT;
    }
}

rocr_status hsa_amd_register_system_event_handler(rocr_status (*handler)(const struct rocr_event *, void *),
                                                  void *context)
{
    INSIST(!context);
    event_handler = handler;
    return ROCR_SUCCESS;
}

void mock_report_fault(rocr_agent gpu, uint64_t address)
{
    struct rocr_event event = {.type = ROCR_EVENT_MEMORY_FAULT, .agent = gpu, .address = address};
    INSIST(event_handler && event_handler(&event, NULL) == ROCR_SUCCESS);
}

/* A reader is its image. An executable, a symbol and a kernel are all the kernel's name. */
enum { NAME_SIZE = 256 };

rocr_status hsa_code_object_reader_create_from_memory(const void *image, size_t size, rocr_reader *reader)
{
    INSIST(size > sizeof(Elf64_Ehdr));
    return GIVE(rocr_reader, reader, (uintptr_t)image);
}

rocr_status hsa_code_object_reader_destroy(rocr_reader reader)
{
    return reader ? ROCR_SUCCESS : ROCR_INVALID_ARGUMENT;
}

rocr_status hsa_executable_create_alt(int profile, int rounding, const char *options, rocr_executable *executable)
{
    INSIST(profile == ROCR_PROFILE_FULL && rounding == ROCR_ROUNDING_DEFAULT && !options);
    return GIVE(rocr_executable, executable, (uintptr_t)calloc(1, NAME_SIZE));
}

rocr_status hsa_executable_load_agent_code_object(rocr_executable executable, rocr_agent agent, rocr_reader reader,
                                                  const char *options, void *loaded)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)(uintptr_t)reader;
    INSIST(executable && agent >= FIRST_GPU && !options && !loaded);
    return header->e_machine == EM_AMDGPU && header->e_type == ET_DYN ? ROCR_SUCCESS : ROCR_INVALID_CODE_OBJECT;
}

rocr_status hsa_executable_freeze(rocr_executable executable, const char *options)
{
    INSIST(!options);
    mock_use_gpu();
    return give_text((void *)(uintptr_t)executable, "frozen");
}

rocr_status hsa_executable_get_symbol_by_name(rocr_executable executable, const char *name, const rocr_agent *agent,
                                              rocr_symbol *symbol)
{
    INSIST(agent && !strcmp((char *)(uintptr_t)executable, "frozen"));
    snprintf((char *)(uintptr_t)executable, NAME_SIZE, "%s", name);
    return GIVE(rocr_symbol, symbol, executable);
}

rocr_status hsa_executable_symbol_get_info(rocr_symbol symbol, int attribute, void *value)
{
    INSIST(attribute == ROCR_SYMBOL_KERNEL_OBJECT);
    return GIVE(uint64_t, value, symbol);
}

rocr_status hsa_executable_destroy(rocr_executable executable)
{
    free((void *)(uintptr_t)executable);
    return ROCR_SUCCESS;
}
