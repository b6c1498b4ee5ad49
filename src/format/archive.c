#include "format/archive.h"

#include <ar.h>
#include <ctype.h>
#include <stdint.h>
#include <string.h>

#define THIN_MAGIC "!<thin>\n"
#define BSD_LONG_NAME "#1/"

bool rh_archive_open(const void *bytes, size_t size, struct rh_archive *archive)
{
    if (size < SARMAG)
        return false;
    *archive = (struct rh_archive){.bytes = bytes, .size = size, .position = SARMAG};
    archive->thin = !memcmp(bytes, THIN_MAGIC, SARMAG);
    return archive->thin || !memcmp(bytes, ARMAG, SARMAG);
}

/* SIZE_MAX if the field does not start with a digit. No field has enough digits to overflow. */
static size_t read_number(const char *field, size_t width)
{
    size_t value = 0, i = 0;
    for (; i < width && isdigit((unsigned char)field[i]); i++)
        value = 10 * value + (size_t)(field[i] - '0');
    return i ? value : SIZE_MAX;
}

static bool fail(struct rh_archive *archive)
{
    archive->damaged = true;
    return false;
}

static bool name_thin_member(struct rh_archive *archive, const struct ar_hdr *header, struct rh_member *member)
{
    size_t offset = read_number(header->ar_name + 1, sizeof header->ar_name - 1);
    if (offset >= archive->long_names_size)
        return fail(archive);
    const char *name = archive->long_names + offset;
    const char *end = memmem(name, archive->long_names_size - offset, "/\n", 2);
    *member = (struct rh_member){.name = name, .name_size = end ? (size_t)(end - name) : 0};
    return end || fail(archive);
}

static bool skip_bsd_name(struct rh_archive *archive, const struct ar_hdr *header, struct rh_member *member)
{
    size_t prefix = strlen(BSD_LONG_NAME);
    if (memcmp(header->ar_name, BSD_LONG_NAME, prefix) != 0)
        return true;
    size_t length = read_number(header->ar_name + prefix, sizeof header->ar_name - prefix);
    if (length > member->size)
        return fail(archive);
    member->bytes += length;
    member->size -= length;
    return true;
}

bool rh_archive_next(struct rh_archive *archive, struct rh_member *member)
{
    while (archive->position < archive->size) {
        const struct ar_hdr *header = (const void *)(archive->bytes + archive->position);
        if (archive->size - archive->position < sizeof *header || memcmp(header->ar_fmag, ARFMAG, 2) != 0)
            return fail(archive);
        archive->position += sizeof *header;
        /* The tables of symbols and of long names are "/", "/SYM64/" and "//"; a long name is "/" and a number. */
        bool table = header->ar_name[0] == '/' && !isdigit((unsigned char)header->ar_name[1]);
        if (archive->thin && !table)
            return name_thin_member(archive, header, member);

        size_t size = read_number(header->ar_size, sizeof header->ar_size);
        if (size > archive->size - archive->position)
            return fail(archive);
        *member = (struct rh_member){.bytes = archive->bytes + archive->position, .size = size};
        archive->position += size + size % 2;
        if (!table)
            return skip_bsd_name(archive, header, member);
        if (header->ar_name[1] == '/') {
            archive->long_names = member->bytes;
            archive->long_names_size = size;
        }
    }
    return false;
}
