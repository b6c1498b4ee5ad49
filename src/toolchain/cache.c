#include "toolchain/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "util/file.h"
#include "util/log.h"

#define SUFFIX ".code"

enum {
    NAME_SIZE = RH_DIGEST_TEXT_SIZE + 48,
    TRIM_INTERVAL = 16 << 20, /* bytes that a process writes between two looks at the folder's size */
    TOUCH_SECONDS = 3600,     /* an entry's time says when it was last used, to this precision */
};

/* An entry is its bytes, its label and then this, so that loading it moves nothing. */
struct trailer {
    struct rh_digest key;
    struct rh_digest checksum; /* of all that comes before */
};

struct listed {
    char name[NAME_SIZE];
    struct timespec used;
    uint64_t size;
};

static char folder[PATH_MAX - NAME_SIZE];

static void find_folder(void)
{
    const char *own = secure_getenv("ROSEHIP_CACHE_DIR"), *shared = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    char here[PATH_MAX];
    int length = 0;
    if (own && *own && *own != '/' && getcwd(here, sizeof here)) /* the program may change its folder later */
        length = snprintf(folder, sizeof folder, "%s/%s", here, own);
    else if (own)
        length = snprintf(folder, sizeof folder, "%s", own);
    else if (shared && *shared == '/')
        length = snprintf(folder, sizeof folder, "%s/rosehip", shared);
    else if (home && *home == '/')
        length = snprintf(folder, sizeof folder, "%s/.cache/rosehip", home);
    if ((size_t)length >= sizeof folder)
        folder[0] = 0;
}

/* Entries are code that will run, so nobody else may have been able to write them. */
static bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* Returns a descriptor, or -1 with the reason in *problem. */
static int open_folder(bool create, const char **problem)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_folder);
    *problem = "ROSEHIP_CACHE_DIR is empty, or neither it nor HOME is set";
    if (!folder[0])
        return -1;
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 && errno == ENOENT && create && rh_file_make_folders(folder, 0700))
        descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    *problem = descriptor >= 0 || (errno == ENOENT && !create) ? NULL : "the folder cannot be made or opened";
    struct stat status;
    if (descriptor < 0 || (!fstat(descriptor, &status) && is_private(&status)))
        return descriptor;
    *problem = "another user can write to the folder";
    close(descriptor);
    return -1;
}

static void name_entry(const struct rh_digest *key, char name[NAME_SIZE])
{
    rh_digest_format(key, name);
    memcpy(name + RH_DIGEST_TEXT_SIZE - 1, SUFFIX, sizeof SUFFIX);
}

static bool read_entry(int directory, const char *name, struct rh_buffer *contents)
{
    int descriptor = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    struct stat status;
    bool ok = !fstat(descriptor, &status) && S_ISREG(status.st_mode) && is_private(&status) &&
              rh_file_read_descriptor(descriptor, RH_CACHE_LIMIT, contents);
    if (ok && time(NULL) - status.st_mtime > TOUCH_SECONDS)
        futimens(descriptor, NULL);
    close(descriptor);
    return ok;
}

static bool is_whole(const struct rh_buffer *contents, const struct rh_digest *key, size_t label_size)
{
    struct trailer trailer;
    if (contents->size < label_size + sizeof trailer)
        return false;
    size_t size = contents->size - sizeof trailer;
    memcpy(&trailer, contents->bytes + size, sizeof trailer);
    struct rh_digest checksum = rh_hash_bytes(contents->bytes, size + offsetof(struct trailer, checksum));
    return !memcmp(&trailer.key, key, sizeof *key) && !memcmp(&trailer.checksum, &checksum, sizeof checksum);
}

bool rh_cache_load(const struct rh_digest *key, void *label, size_t label_size, void **bytes, size_t *size)
{
    const char *problem;
    int directory = open_folder(false, &problem);
    if (directory < 0)
        return false;
    char name[NAME_SIZE];
    name_entry(key, name);
    struct rh_buffer contents = {0};
    bool ok = read_entry(directory, name, &contents) && is_whole(&contents, key, label_size);
    if (ok) {
        *bytes = contents.bytes;
        *size = contents.size - label_size - sizeof(struct trailer);
        if (label_size)
            memcpy(label, contents.bytes + *size, label_size);
    } else {
        rh_buffer_finish(&contents);
    }
    close(directory);
    return ok;
}

/* What a killed writer left behind counts too. */
static bool is_entry(const char *name)
{
    size_t digits = RH_DIGEST_TEXT_SIZE - 1;
    return strlen(name) < NAME_SIZE && strspn(name, "0123456789abcdef") == digits &&
           !strncmp(name + digits, SUFFIX, strlen(SUFFIX));
}

/* Fills `entries` with struct listed, and returns their total size. */
static uint64_t list_entries(int directory, struct rh_buffer *entries)
{
    DIR *listing = opendir(folder);
    uint64_t total = 0;
    for (const struct dirent *file; listing && (file = readdir(listing));) {
        struct stat status;
        if (!is_entry(file->d_name) || fstatat(directory, file->d_name, &status, AT_SYMLINK_NOFOLLOW))
            continue;
        struct listed entry = {.used = status.st_mtim, .size = (uint64_t)status.st_size};
        memcpy(entry.name, file->d_name, strlen(file->d_name) + 1);
        rh_buffer_append(entries, &entry, sizeof entry);
        total += entry.size;
    }
    if (listing)
        closedir(listing);
    return total;
}

static int oldest_first(const void *left, const void *right)
{
    const struct timespec *a = &((const struct listed *)left)->used, *b = &((const struct listed *)right)->used;
    return a->tv_sec != b->tv_sec ? (a->tv_sec < b->tv_sec ? -1 : 1) : (int)(a->tv_nsec - b->tv_nsec);
}

/* If the entries take `limit` bytes or more, removes the least recently used until a quarter of that is free. */
static bool trim(int directory, uint64_t limit)
{
    struct rh_buffer buffer = {0};
    uint64_t total = list_entries(directory, &buffer);
    struct listed *entries = (struct listed *)buffer.bytes;
    size_t count = total >= limit ? buffer.size / sizeof *entries : 0;
    bool ok = !buffer.failed;
    if (count)
        qsort(entries, count, sizeof *entries, oldest_first);
    for (size_t i = 0; i < count && total >= limit / 4 * 3; i++) {
        ok &= !unlinkat(directory, entries[i].name, 0) || errno == ENOENT;
        total -= entries[i].size;
    }
    rh_buffer_finish(&buffer);
    return ok;
}

static bool write_entry(const struct rh_digest *key, const void *label, size_t label_size, const void *bytes,
                        size_t size)
{
    char name[NAME_SIZE], path[PATH_MAX];
    name_entry(key, name);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    struct trailer trailer = {.key = *key};
    struct rh_buffer contents = {0};
    rh_buffer_append(&contents, bytes, size);
    rh_buffer_append(&contents, label, label_size);
    if (rh_buffer_append(&contents, &trailer, offsetof(struct trailer, checksum))) {
        trailer.checksum = rh_hash_bytes(contents.bytes, contents.size);
        rh_buffer_append(&contents, &trailer.checksum, sizeof trailer.checksum);
    }
    bool ok = !contents.failed && rh_file_replace(path, contents.bytes, contents.size, 0600);
    rh_buffer_finish(&contents);
    return ok;
}

void rh_cache_store(const struct rh_digest *key, const void *label, size_t label_size, const void *bytes, size_t size)
{
    static _Atomic uint64_t written = TRIM_INTERVAL;
    const char *problem;
    int directory = open_folder(true, &problem);
    if (directory < 0) {
        rh_log("jit", "not cached: %s", problem);
        return;
    }
    if (!write_entry(key, label, label_size, bytes, size))
        rh_log("jit", "not cached: cannot write to %s", folder);
    if ((written += size) >= TRIM_INTERVAL) {
        written = 0;
        trim(directory, RH_CACHE_LIMIT);
    }
    close(directory);
}

bool rh_cache_is_writable(void)
{
    const char *problem;
    int directory = open_folder(true, &problem);
    if (directory < 0)
        return false;
    bool is_writable = !faccessat(directory, ".", W_OK, AT_EACCESS);
    close(directory);
    return is_writable;
}

struct rh_cache_status rh_cache_inspect(void)
{
    struct rh_cache_status status = {0};
    int directory = open_folder(false, &status.problem);
    status.folder = folder[0] ? folder : NULL;
    if (directory >= 0) {
        struct rh_buffer entries = {0};
        status.bytes = list_entries(directory, &entries);
        status.entries = entries.size / sizeof(struct listed);
        rh_buffer_finish(&entries);
        close(directory);
    }
    return status;
}

bool rh_cache_clear(void)
{
    const char *problem;
    int directory = open_folder(false, &problem);
    if (directory < 0)
        return !problem || !folder[0];
    bool ok = trim(directory, 0);
    close(directory);
    return ok;
}
