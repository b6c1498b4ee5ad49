#include "system/shared_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/file.h"

int rh_shared_file_create(size_t size)
{
    int descriptor = rh_file_may_grow_to(size) ? memfd_create("rosehip", MFD_CLOEXEC) : -1;
    if (descriptor >= 0 && ftruncate(descriptor, (off_t)size)) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

struct rh_shared_file_name rh_shared_file_name(int descriptor)
{
    struct stat status = {0};
    fstat(descriptor, &status);
    return (struct rh_shared_file_name){getpid(), descriptor, status.st_dev, status.st_ino};
}

int rh_shared_file_open(const struct rh_shared_file_name *name, size_t size)
{
    char path[48];
    struct stat status;
    snprintf(path, sizeof path, "/proc/%d/fd/%d", name->process, name->descriptor);
    if (stat(path, &status) || !S_ISREG(status.st_mode) || status.st_dev != name->device ||
        status.st_ino != name->inode || (uint64_t)status.st_size < size)
        return -1;
    return open(path, O_RDWR | O_CLOEXEC);
}
