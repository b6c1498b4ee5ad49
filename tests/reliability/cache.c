/* The cache on a bad day. tests/runtime/modules.c has damaged entries, folders that others can write, and its size. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "util/macros.h"
#include "work.h"

static char folder[sizeof TEST_BINARY_DIR + 16];
static enum { SOUND, FULL, READ_ONLY, KILLED } disk;

/* Rosehip calls these in place of the C library's, whoever the user is. */
RH_EXPORT ssize_t write(int descriptor, const void *bytes, size_t size) // NOLINT
{
    static int calls;
    if (disk == SOUND || descriptor <= STDERR_FILENO)
        return syscall(SYS_write, descriptor, bytes, size);
    if (!calls++)
        return syscall(SYS_write, descriptor, bytes, size / 2);
    if (disk == KILLED)
        raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

RH_EXPORT int open(const char *path, int flags, ...) // NOLINT
{
    if (disk != READ_ONLY || !(flags & O_CREAT))
        return openat(AT_FDCWD, path, flags, 0600);
    errno = EROFS;
    return -1;
}

static enum { NOTHING, NEW_LLVM, NEW_ROSEHIP } upgrade;

RH_EXPORT int stat(const char *path, struct stat *status) // NOLINT
{
    int result = fstatat(AT_FDCWD, path, status, 0);
    if (!result && upgrade == NEW_LLVM && strstr(path, "libLLVM"))
        status->st_mtime++;
    return result;
}

/* Changes the build id in the compiler library's notes. */
RH_EXPORT ssize_t pread(int descriptor, void *bytes, size_t size, off_t offset) // NOLINT
{
    ssize_t count = syscall(SYS_pread64, descriptor, bytes, size, offset);
    char *note = upgrade == NEW_ROSEHIP && count > 0 ? memmem(bytes, count, "\3\0\0\0GNU", 8) : NULL;
    if (note)
        note[8] ^= 1;
    return count;
}

static int count_files(const char *ending, bool remove_them)
{
    DIR *listing = opendir(folder);
    int count = 0;
    for (const struct dirent *file; listing && (file = readdir(listing));) {
        const char *name = file->d_name;
        if (*name != '.' && !strcmp(name + strlen(name) - strlen(ending), ending))
            count += !remove_them || !unlinkat(dirfd(listing), name, 0);
    }
    if (listing)
        closedir(listing);
    return count;
}

static void start_cache(void)
{
    strcpy(folder, TEST_BINARY_DIR "/cache-XXXXXX");
    CHECK(mkdtemp(folder) && !setenv("ROSEHIP_CACHE_DIR", folder, 1) && !setenv("ROSEHIP_LOG", "verify,jit", 1));
}

static void end_cache(void)
{
    count_files("", true);
    CHECK(!rmdir(folder));
}

TEST_CHILD(run)
{
    check_that_a_kernel_runs();
}

TEST_CHILD(run_on_a_full_disk)
{
    disk = FULL;
    check_that_a_kernel_runs();
    disk = SOUND;
}

TEST_CHILD(run_on_a_read_only_disk)
{
    disk = READ_ONLY;
    check_that_a_kernel_runs();
}

enum { ENTRIES = 2 }; /* of a kernel: its identity, and its code */

TEST_CHILD(run_with_a_limit_on_files)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){50, 50});
    check_that_a_kernel_runs();
}

TEST(a_disk_that_takes_nothing_only_costs_time)
{
    start_cache();
    CHECK_CONTAINS(output_of("run_on_a_full_disk", NULL), "not cached: cannot write");
    CHECK_CONTAINS(output_of("run_on_a_read_only_disk", NULL), "not cached: cannot write");
    CHECK_CONTAINS(output_of("run_with_a_limit_on_files", NULL), "not cached: cannot write");
    CHECK_EQ(count_files("", false), 0);
    output_of("run", NULL);
    CHECK_CONTAINS(output_of("run_on_a_read_only_disk", NULL), "read from the cache");
    end_cache();
}

TEST(an_entry_that_is_no_plain_file_is_ignored)
{
    start_cache();
    output_of("run", NULL);
    DIR *listing = opendir(folder);
    for (const struct dirent *file; listing && (file = readdir(listing));)
        if (file->d_type == DT_REG)
            CHECK(!unlinkat(dirfd(listing), file->d_name, 0) && !mkfifoat(dirfd(listing), file->d_name, 0600));
    if (listing)
        closedir(listing);
    CHECK_CONTAINS(output_of("run", NULL), "compiled");
    CHECK_CONTAINS(output_of("run", NULL), "read from the cache");
    end_cache();
}

TEST_CHILD(run_without_a_home)
{
    CHECK(!unsetenv("HOME") && !unsetenv("XDG_CACHE_HOME") && !unsetenv("ROSEHIP_CACHE_DIR"));
    check_that_a_kernel_runs();
}

TEST(a_missing_folder_is_made_and_a_missing_home_is_done_without)
{
    start_cache();
    CHECK_CONTAINS(output_of("run_without_a_home", NULL), "neither it nor HOME is set");
    struct stat status;
    CHECK(!rmdir(folder));
    output_of("run", NULL);
    CHECK(!stat(folder, &status) && (status.st_mode & 0777) == 0700 && count_files(".code", false) == ENTRIES);
    end_cache();
}

TEST_CHILD(die_while_writing)
{
    disk = KILLED;
    check_that_a_kernel_runs();
}

TEST(a_killed_writer_leaves_no_entry)
{
    char output[1024];
    start_cache();
    CHECK_EQ(test_child("die_while_writing", NULL, output, sizeof output), 128 + SIGKILL);
    CHECK(count_files("", false) == 1 && count_files(".code", false) == 0);
    CHECK_CONTAINS(output_of("run", NULL), "compiled");
    CHECK_CONTAINS(output_of("run", NULL), "read from the cache");
    end_cache();
}

TEST(sixteen_processes_compile_one_kernel)
{
    start_cache();
    fflush(NULL);
    for (int i = 0; i < 16; i++)
        if (!fork()) {
            output_of("run", NULL);
            _exit(test_state.failures != 0);
        }
    int passed = 0;
    for (int status; wait(&status) > 0;)
        passed += status == 0;
    CHECK_EQ(passed, 16);
    CHECK_EQ(count_files("", false), ENTRIES);
    CHECK_CONTAINS(output_of("run", NULL), "read from the cache");
    end_cache();
}

TEST(an_entry_is_for_one_target_and_one_mode)
{
#if defined(__x86_64__)
    const char *baseline = "ROSEHIP_CPU_ISA=x86-64";
#else
    const char *baseline = "ROSEHIP_CPU_ISA=armv8-a";
#endif
    const char *settings[] = {NULL, baseline, "ROSEHIP_WARP_SIZE=64", "ROSEHIP_CPU_MODE=lanes", "ROSEHIP_SPECIALIZE=0"};
    start_cache();
    for (size_t i = 0; i < RH_COUNT(settings); i++)
        CHECK_CONTAINS(output_of("run", settings[i]), "): compiled");
    for (size_t i = 0; i < RH_COUNT(settings); i++)
        CHECK_CONTAINS(output_of("run", settings[i]), "read from the cache");
    end_cache();
}

TEST_CHILD(run_with_another_llvm)
{
    upgrade = NEW_LLVM;
    check_that_a_kernel_runs();
}

TEST_CHILD(run_with_another_rosehip)
{
    upgrade = NEW_ROSEHIP;
    check_that_a_kernel_runs();
}

TEST(an_entry_is_for_one_build_of_rosehip_and_of_llvm)
{
    start_cache();
    output_of("run", NULL);
    CHECK_CONTAINS(output_of("run_with_another_llvm", NULL), "): compiled");
    CHECK_CONTAINS(output_of("run_with_another_rosehip", NULL), "): compiled");
    CHECK_CONTAINS(output_of("run", NULL), "read from the cache");
    end_cache();
}
