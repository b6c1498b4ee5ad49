#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_ATTEMPTS = 100 };

static bool fail(int cause)
{
    errno = cause;
    return false;
}

bool rh_file_read_descriptor(int descriptor, size_t limit, struct rh_buffer *contents)
{
    struct stat status;
    if (!fstat(descriptor, &status) && S_ISREG(status.st_mode) && (size_t)status.st_size > limit)
        return fail(EFBIG);
    char chunk[8192];
    for (size_t total = 0;;) {
        ssize_t count = read(descriptor, chunk, sizeof chunk);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return false;
        if ((total += (size_t)count) > limit)
            return fail(EFBIG);
        if (!rh_buffer_append(contents, chunk, (size_t)count))
            return fail(ENOMEM);
        if (!count)
            return true;
    }
}

bool rh_file_read(const char *path, size_t limit, struct rh_buffer *contents)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool succeeded = rh_file_read_descriptor(descriptor, limit, contents);
    int cause = errno;
    close(descriptor);
    return succeeded || fail(cause);
}

static bool write_and_close(int descriptor, const char *bytes, size_t size)
{
    while (size) {
        ssize_t count = write(descriptor, bytes, size);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0) {
            int cause = errno;
            close(descriptor);
            return fail(cause);
        }
        bytes += count;
        size -= (size_t)count;
    }
    return !close(descriptor);
}

/* mkstemp would ignore the umask, which no thread can read without changing it. */
static int create_beside(const char *path, mode_t mode, char **name)
{
    static atomic_uint serial;
    int descriptor = -1;
    for (int i = 0; i < NAME_ATTEMPTS; i++) {
        free(*name);
        if (!(*name = rh_format("%s.tmp-%d-%u", path, (int)getpid(), serial++)))
            return -1;
        descriptor = open(*name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST)
            break;
    }
    return descriptor;
}

bool rh_file_may_grow_to(size_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) || size <= limit.rlim_cur || fail(EFBIG);
}

bool rh_file_write(const char *path, const void *bytes, size_t size, mode_t mode)
{
    struct stat status;
    if (!stat(path, &status) && !S_ISREG(status.st_mode)) {
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return descriptor >= 0 && write_and_close(descriptor, bytes, size);
    }
    return rh_file_replace(path, bytes, size, mode);
}

bool rh_file_replace(const char *path, const void *bytes, size_t size, mode_t mode)
{
    char *name = NULL;
    int descriptor = rh_file_may_grow_to(size) ? create_beside(path, mode, &name) : -1;
    bool succeeded = descriptor >= 0 && write_and_close(descriptor, bytes, size) && !rename(name, path);
    int cause = errno;
    if (!succeeded && descriptor >= 0)
        unlink(name);
    free(name);
    return succeeded || fail(cause);
}

bool rh_file_make_folders(const char *path, mode_t mode)
{
    char *copy = strdup(path);
    if (!copy)
        return false;
    for (char *slash = copy; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(copy, mode); /* a failure that matters shows in the last one */
        *slash = '/';
    }
    free(copy);
    return !mkdir(path, mode) || errno == EEXIST;
}
