/* Where in the source each site stands. */
#include <llvm-c/DebugInfo.h>

#include "compiler/instrument/steps.h"

static LLVMMetadataRef file_of(LLVMMetadataRef location)
{
    return LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
}

static bool is_programs_own(struct rh_arena *arena, LLVMMetadataRef location)
{
    unsigned length = 0;
    const char *name = file_of(location) ? LLVMDIFileGetFilename(file_of(location), &length) : NULL;
    if (!length || !LLVMDILocationGetLine(location))
        return false;
    char *path = RH_NEW(arena, char, length + 2);
    path[0] = '/'; /* it may be relative */
    memcpy(path + 1, name, length);
    return !rh_check_is_system_file(path);
}

static uint32_t add_location(struct rh_checks *checks, struct rh_check_location location)
{
    RH_PUSH(&checks->unit->arena, checks->locations, checks->table.location_count, location);
    return checks->table.location_count - 1;
}

static struct rh_check_location name_file(struct rh_checks *checks, LLVMMetadataRef file)
{
    uint64_t known = rh_map_get(&checks->files, file).number;
    if (known)
        return checks->locations[known - 1];
    rh_map_at(&checks->files, file)->number = checks->table.location_count + 1;
    unsigned folder_length = 0, name_length = 0;
    const char *folder = LLVMDIFileGetDirectory(file, &folder_length);
    const char *name = LLVMDIFileGetFilename(file, &name_length);
    struct rh_check_location location = {.folder = rh_add_check_text(checks, folder, folder_length)};
    location.file = rh_add_check_text(checks, name, name_length);
    return location;
}

uint32_t rh_locate(struct rh_checks *checks, LLVMValueRef instruction)
{
    LLVMMetadataRef source = LLVMInstructionGetDebugLoc(instruction);
    while (source && LLVMDILocationGetInlinedAt(source) && !is_programs_own(&checks->unit->arena, source))
        source = LLVMDILocationGetInlinedAt(source);
    if (!source || !file_of(source) || !LLVMDILocationGetLine(source))
        return add_location(checks, (struct rh_check_location){0});
    struct rh_check_location location = name_file(checks, file_of(source));
    location.line = LLVMDILocationGetLine(source);
    union rh_word *known = rh_map_at(&checks->lines, (void *)((uintptr_t)location.file << 32 | location.line));
    if (!known->number)
        known->number = add_location(checks, location) + 1;
    return known->number - 1;
}
