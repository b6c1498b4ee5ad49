/* The options --aot and --aot-blocks. */
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "toolchain/aot_targets.h"
#include "tools/hipcc/driver.h"

enum { MAX_THREADS = 1024 };

bool is_shipment_flag(const char *flag)
{
    return rh_word_matches(flag, "--aot --aot=* --aot-blocks --aot-blocks=*");
}

static bool has_target(const struct rh_shipped_target *targets, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (!strcmp(targets[i].name, name))
            return true;
    return false;
}

static bool add_target(struct shipment *shipment, const char *name)
{
    struct rh_shipped_target target;
    if (!rh_aot_target_named(name, &target))
        return fail("--aot: '%s' is none of the targets " RH_AOT_TARGETS_IN_WORDS, name);
    if (has_target(shipment->targets, shipment->target_count, name))
        return true;
    if (shipment->target_count == MAX_TARGETS)
        return fail("--aot names more than %d targets", MAX_TARGETS);
    shipment->targets[shipment->target_count++] = target;
    return true;
}

static bool parse_block(const char *text, struct block *block)
{
    unsigned long threads = 1;
    *block = (struct block){{1, 1, 1}};
    for (size_t axis = 0; axis < RH_COUNT(block->size); axis++) {
        char *end;
        unsigned long size = strtoul(text, &end, 10);
        if (!size || size > MAX_THREADS || (threads *= size) > MAX_THREADS)
            return false;
        block->size[axis] = (uint32_t)size;
        if (*end != 'x')
            return !*end;
        text = end + 1;
    }
    return false;
}

static bool add_block(struct shipment *shipment, const char *text)
{
    struct block block;
    if (!strcmp(text, "none"))
        return shipment->only_general = true;
    if (!parse_block(text, &block))
        return fail("--aot-blocks: '%s' is not none, or a block of up to %d threads, such as 256 or 16x16", text,
                    MAX_THREADS);
    for (size_t i = 0; i < shipment->block_count; i++)
        if (!memcmp(&shipment->blocks[i], &block, sizeof block))
            return true;
    if (shipment->block_count == MAX_BLOCKS)
        return fail("--aot-blocks names more than %d blocks", MAX_BLOCKS);
    shipment->blocks[shipment->block_count++] = block;
    return true;
}

bool shipment_take(struct shipment *shipment, const char *flag)
{
    static const char separators[] = ",; ";
    bool is_blocks = rh_word_matches(flag, "--aot-blocks*"), taken = true;
    const char *next = strchrnul(flag, '=');
    next += *next != 0;
    if (!next[strspn(next, separators)])
        return fail("%s needs a list, as in %s", flag, is_blocks ? "--aot-blocks=256,16x16" : "--aot=x86-64-v3,sm_80");
    while (taken && *(next += strspn(next, separators))) {
        char item[64];
        int length = (int)strcspn(next, separators);
        snprintf(item, sizeof item, "%.*s", length, next);
        taken = is_blocks ? add_block(shipment, item) : add_target(shipment, item);
        next += length;
    }
    return taken;
}

void shipment_print(const struct shipment *shipment, struct rh_buffer *flags)
{
    for (size_t i = 0; i < shipment->target_count; i++)
        rh_buffer_printf(flags, "--aot=%s ", shipment->targets[i].name);
    for (const struct block *block = shipment->blocks; block < shipment->blocks + shipment->block_count; block++)
        rh_buffer_printf(flags, "--aot-blocks=%ux%ux%u ", block->size[0], block->size[1], block->size[2]);
    if (shipment->only_general)
        rh_buffer_printf(flags, "--aot-blocks=none ");
}

static const char *missing_target(const struct shipment *shipment, const void *bytes, size_t size)
{
    struct rh_code_object object;
    const char *reason, *missing = NULL;
    rh_code_object_parse(bytes, size, &object, &reason);
    for (size_t i = 0; object.kernel_count && !missing && i < shipment->target_count; i++)
        if (!has_target(object.shipped.targets, object.shipped.target_count, shipment->targets[i].name))
            missing = shipment->targets[i].name;
    rh_code_object_finish(&object);
    return missing;
}

/* A shared library is no part of the output, and another may take its place where that runs. */
static bool is_shared_library(const void *bytes, size_t size)
{
    const Elf64_Ehdr *header = bytes;
    return size >= sizeof *header && !memcmp(header->e_ident, ELFMAG, SELFMAG) && header->e_type == ET_DYN;
}

void shipment_check_input(const struct shipment *shipment, const char *path, const void *bytes, size_t size)
{
    const char *missing = NULL;
    if (!shipment->target_count || is_shared_library(bytes, size))
        return;
    for (size_t at = 0, length; !missing && (length = rh_code_object_find(bytes, size, &at)); at += length)
        missing = missing_target(shipment, (const char *)bytes + at, length);
    if (missing)
        fprintf(stderr,
                "hipcc: warning: %s was compiled without --aot=%s, so its kernels will need the compiler when they "
                "run\n",
                path, missing);
}
