/* Static libraries and the host objects in them, as the link of relocatable code reads them. */
#include "format/archive.h"
#include "target.h"
#include "toolchain/relocatable.h"

static bool lies_in(const char *part, size_t part_size, const struct rh_archive *archive)
{
    return part >= archive->bytes && part_size <= archive->size - (size_t)(part - archive->bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct rh_archive archive;
    if (rh_archive_open(data, size, &archive))
        for (struct rh_member member; rh_archive_next(&archive, &member);)
            HOLDS(member.bytes ? lies_in(member.bytes, member.size, &archive)
                               : lies_in(member.name, member.name_size, &archive));

    /* With no path, the members of a thin archive are not opened. */
    struct rh_device_link link = {0};
    const char *reason = rh_device_link_add(&link, NULL, data, size);
    HOLDS(!reason || *reason);
    HOLDS(rh_device_link_count(&link) <= link.seen);
    rh_device_link_finish(&link);
    return 0;
}
