#include "toolchain/relocatable.h"

#include <stdlib.h>
#include <string.h>

#include "format/archive.h"
#include "format/code_object.h"
#include "format/host_object.h"
#include "toolchain/compiler.h"
#include "util/file.h"

/* A byte for the version follows. In the first, code saw no chip. A record of flags has a letter there. */
#define RECORD_MAGIC "\177RHUNIT"
#define OUT_OF_MEMORY "there is not enough memory"
#define DAMAGED "its device code is damaged, or was not made by this version of Rosehip"

enum { RECORD_ALIGNMENT = 16, BITCODE = '2', OLD_BITCODE = '1', FLAGS = 'F' };

/* Users keep these in their libraries. The bitcode follows, padded to RECORD_ALIGNMENT; `ld -r` strings them together.
 */
struct record {
    char magic[8];
    uint64_t size;
    struct rh_digest digest;
};

static bool wrap(char version, const void *bytes, size_t size, struct rh_buffer *record)
{
    struct record header = {RECORD_MAGIC, size, rh_hash_bytes(bytes, size)};
    header.magic[sizeof header.magic - 1] = version;
    rh_buffer_append(record, &header, sizeof header);
    rh_buffer_append(record, bytes, size);
    return rh_buffer_align(record, RECORD_ALIGNMENT);
}

bool rh_relocatable_wrap(const void *bitcode, size_t size, struct rh_buffer *record)
{
    return wrap(BITCODE, bitcode, size, record);
}

bool rh_relocatable_wrap_flags(const char *flags, struct rh_buffer *record)
{
    return wrap(FLAGS, flags, strlen(flags), record);
}

size_t rh_device_link_count(const struct rh_device_link *link)
{
    return link->inputs.size / sizeof(struct rh_bitcode);
}

/* An archive may be named twice, and an object may be in two of them. */
static const char *add_bitcode(struct rh_device_link *link, const void *bytes, size_t size, struct rh_digest digest,
                               bool predates_chips)
{
    link->seen++;
    for (size_t at = 0; at < link->digests.size; at += sizeof digest)
        if (!memcmp(link->digests.bytes + at, &digest, sizeof digest))
            return NULL;
    void *copy = malloc(size + 1);
    struct rh_bitcode input = {copy ? memcpy(copy, bytes, size) : NULL, size, predates_chips};
    if (copy && rh_buffer_append(&link->digests, &digest, sizeof digest) &&
        rh_buffer_append(&link->inputs, &input, sizeof input))
        return NULL;
    free(copy);
    return OUT_OF_MEMORY;
}

static const char *add_flags(struct rh_device_link *link, const char *bytes, size_t size)
{
    char *text = strndup(bytes, size);
    if (!text)
        return OUT_OF_MEMORY;
    rh_words_split(&link->flags, text);
    free(text);
    return link->flags.failed ? OUT_OF_MEMORY : NULL;
}

static const char *add_records(struct rh_device_link *link, const char *bytes, size_t size)
{
    const char *reason = NULL;
    for (size_t at = 0; at < size && !reason;) {
        struct record header;
        if (size - at < sizeof header)
            return DAMAGED;
        memcpy(&header, bytes + at, sizeof header);
        at += sizeof header;
        char version = header.magic[sizeof header.magic - 1];
        if (memcmp(header.magic, RECORD_MAGIC, sizeof header.magic - 1) != 0 ||
            (version != OLD_BITCODE && version != BITCODE && version != FLAGS) || header.size > size - at)
            return DAMAGED;
        struct rh_digest digest = rh_hash_bytes(bytes + at, header.size);
        if (memcmp(&digest, &header.digest, sizeof digest) != 0)
            return DAMAGED;
        reason = version == FLAGS ? add_flags(link, bytes + at, header.size)
                                  : add_bitcode(link, bytes + at, header.size, digest, version == OLD_BITCODE);
        at += rh_align_up(header.size, RECORD_ALIGNMENT);
    }
    return reason;
}

static bool starts(const void *bytes, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && !memcmp(bytes, prefix, strlen(prefix));
}

static const char *add_object(struct rh_device_link *link, const void *bytes, size_t size)
{
    size_t section_size;
    const char *section = rh_host_object_section(bytes, size, RH_SECTION_RELOCATABLE, &section_size);
    /* The section's name is LLVM's: OpenMP offloading keeps its own images there. */
    if (!section || !starts(section, section_size, "\177RH"))
        return NULL;
    /* What `hipcc -r` made has its code object already. */
    struct rh_words defined = {0};
    rh_host_object_symbols(bytes, size, RH_SYMBOL_CODE_OBJECT, true, &defined);
    bool linked = defined.count;
    rh_words_finish(&defined);
    if (linked)
        return NULL;
    rh_host_object_symbols(bytes, size, RH_SYMBOL_CODE_OBJECT, false, &link->symbols);
    rh_host_object_symbols(bytes, size, RH_SYMBOL_HANDLE, false, &link->symbols);
    return add_records(link, section, section_size);
}

/* Under -flto a host object is bitcode too. The triple lies in the clear, in the file's table of strings. */
static const char *add_member(struct rh_device_link *link, const void *bytes, size_t size)
{
    static const char triple[] = "amdgcn-amd-amdhsa";
    if (starts(bytes, size, "BC\xc0\xde") && memmem(bytes, size, triple, strlen(triple)))
        return add_bitcode(link, bytes, size, rh_hash_bytes(bytes, size), false);
    return add_object(link, bytes, size);
}

static const char *add_thin_member(struct rh_device_link *link, const char *archive, const struct rh_member *member)
{
    const char *slash = archive && member->name_size && *member->name != '/' ? strrchr(archive, '/') : NULL;
    char *path = rh_format("%.*s%.*s", slash ? (int)(slash + 1 - archive) : 0, slash ? archive : "",
                           (int)member->name_size, member->name);
    struct rh_buffer file = {0};
    const char *reason = archive && path && rh_file_read(path, RH_OBJECT_MAX_SIZE, &file)
                             ? add_member(link, file.bytes, file.size)
                             : "a member of this thin archive cannot be read";
    rh_buffer_finish(&file);
    free(path);
    return reason;
}

const char *rh_device_link_add(struct rh_device_link *link, const char *path, const void *bytes, size_t size)
{
    struct rh_archive archive;
    if (!rh_archive_open(bytes, size, &archive))
        return add_member(link, bytes, size);
    const char *reason = NULL;
    for (struct rh_member member; !reason && rh_archive_next(&archive, &member);)
        reason = member.bytes ? add_member(link, member.bytes, member.size) : add_thin_member(link, path, &member);
    return archive.damaged ? "the archive is damaged" : reason;
}

bool rh_device_link_pack(const struct rh_device_link *link, struct rh_bitcode *object, char **error)
{
    return !rh_compiler_pack((const struct rh_bitcode *)link->inputs.bytes, rh_device_link_count(link), object, error);
}

void rh_device_link_finish(struct rh_device_link *link)
{
    for (size_t i = 0; i < rh_device_link_count(link); i++)
        free((void *)((struct rh_bitcode *)link->inputs.bytes)[i].bytes);
    rh_buffer_finish(&link->inputs);
    rh_buffer_finish(&link->digests);
    rh_words_finish(&link->flags);
    rh_words_finish(&link->symbols);
}
