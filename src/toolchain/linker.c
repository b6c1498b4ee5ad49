#include "toolchain/linker.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "toolchain/clang.h"
#include "toolchain/process.h"
#include "util/file.h"

enum { OBJECT, IMAGE, ERRORS, FILE_COUNT };

/* An older one, as a system may have for its own programs, does not know the code's version. */
static char *find_linker(struct rh_buffer *reason)
{
    const char *chosen = getenv("ROSEHIP_LLD");
    bool is_chosen = chosen && *chosen;
    char *path = is_chosen ? rh_process_find(chosen) : rh_clang_find_tool("ld.lld");
    if (!path && is_chosen)
        rh_buffer_printf(reason, "ROSEHIP_LLD does not name a program");
    else if (!path)
        rh_buffer_printf(reason,
                         "cannot find lld %d, which links code for AMD's GPUs: install it (Debian's package is "
                         "lld-%d), or set ROSEHIP_LLD",
                         RH_LLVM_MAJOR, RH_LLVM_MAJOR);
    return path;
}

static bool run(const char *linker, char *const *paths, struct rh_buffer *result)
{
    struct rh_words command = {0};
    RH_WORDS_ADD(&command, linker, "-shared", "--no-undefined", "--threads=1", paths[OBJECT], "-o", "-");
    int status = rh_process_run(&command, paths[IMAGE], paths[ERRORS]);
    if (status)
        rh_buffer_printf(result, "%s failed: %s", linker, status < 0 ? strerror(errno) : "");
    rh_words_finish(&command);
    return rh_file_read(paths[status ? ERRORS : IMAGE], SIZE_MAX, result) && !status;
}

bool rh_link_image(const void *object, size_t size, struct rh_buffer *result)
{
    char *linker = find_linker(result), *paths[FILE_COUNT] = {0};
    if (!linker)
        return false;
    int files[FILE_COUNT];
    bool is_ready = true;
    for (int i = 0; i < FILE_COUNT; i++)
        is_ready &=
            (files[i] = memfd_create("rosehip", 0)) >= 0 && (paths[i] = rh_format("/proc/self/fd/%d", files[i]));
    is_ready = is_ready && write(files[OBJECT], object, size) == (ssize_t)size;
    if (!is_ready)
        rh_buffer_printf(result, "cannot hand the code to the linker: %s", strerror(errno));
    bool is_linked = is_ready && run(linker, paths, result);
    for (int i = 0; i < FILE_COUNT; i++) {
        if (files[i] >= 0)
            close(files[i]);
        free(paths[i]);
    }
    free(linker);
    return is_linked;
}
