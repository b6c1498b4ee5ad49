/* Entries of the cache: whatever has happened to the file, a load gives what was stored or nothing. */
#include <sys/stat.h>

#include "abi/request.h"
#include "target.h"
#include "toolchain/cache.h"
#include "util/file.h"

static const struct rh_digest key = {{1}};
static const char path[] = "0100000000000000000000000000000000000000000000000000000000000000.code";

/* An input starts with this, and the rest is the code. */
struct damage {
    uint8_t kind, offset[2], value;
};

enum { CHANGE, CUT, EXTEND, REPLACE, KINDS };

static bool loads_as(const struct rh_code *stored)
{
    struct rh_code code;
    if (!rh_cache_load(&key, &code.info, sizeof code.info, &code.bytes, &code.size))
        return false;
    HOLDS(code.size == stored->size && !memcmp(code.bytes, stored->bytes, code.size));
    HOLDS(!memcmp(&code.info, &stored->info, sizeof code.info));
    free(code.bytes);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size <= sizeof(struct damage))
        return 0;
    setenv("ROSEHIP_CACHE_DIR", ".", 1);
    umask(077);
    chmod(".", 0700);
    const struct damage *damage = (const void *)data;
    struct rh_code code = {{.private_size = damage->value}, (void *)(damage + 1), size - sizeof *damage};
    remove(path);
    rh_cache_store(&key, &code.info, sizeof code.info, code.bytes, code.size);
    HOLDS(loads_as(&code));

    struct rh_buffer file = {0};
    HOLDS(rh_file_read(path, SIZE_MAX, &file));
    size_t offset = (size_t)(damage->offset[0] | damage->offset[1] << 8) % file.size;
    int kind = damage->kind % KINDS;
    if (kind == CHANGE)
        file.bytes[offset] = (char)(file.bytes[offset] ^ (damage->value ? damage->value : 1));
    else
        file.size = kind == CUT ? offset : kind == REPLACE ? 0 : file.size;
    if (kind == EXTEND || kind == REPLACE)
        rh_buffer_append(&file, code.bytes, code.size);
    write_file(path, file.bytes, file.size);
    HOLDS(!loads_as(&code));
    rh_buffer_finish(&file);
    return 0;
}
