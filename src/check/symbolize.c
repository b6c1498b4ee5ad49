/* Looks up the functions and lines of the host's addresses, with one run of addr2line for each module. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check/place.h"
#include "toolchain/clang.h"
#include "toolchain/process.h"
#include "util/file.h"

enum { MOST_AT_ONCE = 2048 }; /* addresses on one command line */

struct address {
    void *value;
    char *module; /* empty for the program; NULL if it is of no interest */
    uintptr_t offset;
    bool is_known;
    struct rh_check_place place;
    struct address *next;
};

static void *addresses;
static struct address *unknown;

bool rh_check_is_runtimes(const void *address)
{
    extern const char __ehdr_start[] __attribute__((visibility("hidden"))),
        __etext[] __attribute__((visibility("hidden")));
    return (uintptr_t)address >= (uintptr_t)__ehdr_start && (uintptr_t)address < (uintptr_t)__etext;
}

static int compare_addresses(const void *first, const void *second)
{
    uintptr_t a = (uintptr_t)((const struct address *)first)->value;
    uintptr_t b = (uintptr_t)((const struct address *)second)->value;
    return (a > b) - (a < b);
}

static void find_module(struct address *address)
{
    Dl_info symbol;
    struct link_map *object;
    if (rh_check_is_runtimes(address->value) || !dladdr1(address->value, &symbol, (void **)&object, RTLD_DL_LINKMAP))
        return;
    const char *name = object->l_name;
    if (strstr(name, "/libc.so") || strstr(name, "/libstdc++.so") || strstr(name, "/librosehip-") ||
        strstr(name, "/ld-linux"))
        return;
    address->module = strdup(name);
    address->offset = (uintptr_t)address->value - 1 - object->l_addr;
    address->place.address =
        rh_format("%s+%#zx", *name ? name : program_invocation_short_name, (size_t)address->offset);
}

static struct address *entry_of(void *value)
{
    struct address **known = tfind(&(struct address){.value = value}, &addresses, compare_addresses);
    struct address *address = known ? *known : calloc(1, sizeof *address);
    if (known || !address)
        return address;
    address->value = value;
    tsearch(address, &addresses, compare_addresses);
    find_module(address);
    if (address->module) {
        address->next = unknown;
        unknown = address;
    }
    return address;
}

void rh_check_address_announce(void *address)
{
    entry_of(address);
}

/* LLVM's reads all that clang writes. The binutils come with the linker. */
static void name_symbolizer(struct rh_words *command)
{
    struct rh_clang clang;
    const char *reason;
    char *beside = rh_clang_init(&clang, &reason) ? rh_format("%s/../../../bin/llvm-addr2line", clang.resources) : NULL;
    char *path = beside ? rh_process_find(beside) : NULL;
    if (path)
        RH_WORDS_ADD(command, path, "--no-debuginfod");
    else if ((path = rh_process_find("addr2line")))
        rh_words_add(command, path);
    free(path);
    free(beside);
    rh_clang_finish(&clang);
}

static void ask(const struct address *batch, struct rh_buffer *answer)
{
    /* Under an emulator, /proc/PID/exe is the program only to the program itself. */
    int own = *batch->module ? -1 : open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    char program[64];
    snprintf(program, sizeof program, "/proc/%d/fd/%d", (int)getpid(), own);
    struct rh_words command = {0};
    name_symbolizer(&command);
    char *scratch = command.count ? rh_scratch_create() : NULL, *file = scratch ? rh_format("%s/lines", scratch) : NULL;
    RH_WORDS_ADD(&command, "-a", "-f", "-i", "-e", *batch->module ? batch->module : program);
    for (const struct address *address = batch; address; address = address->next)
        rh_words_printf(&command, "%#zx", (size_t)address->offset);
    /* The status is lost in a program that ignores SIGCHLD. */
    if (file && rh_process_run(&command, file, "/dev/null") <= 0)
        rh_file_read(file, SIZE_MAX, answer);
    free(file);
    rh_scratch_destroy(scratch);
    rh_words_finish(&command);
    if (own >= 0)
        close(own);
}

/* A file under the working folder is named as a compiler that ran there would have. */
static void fill(struct rh_check_place *place, const char *function, char *where)
{
    static char *folder;
    if (!folder)
        folder = getcwd(NULL, 0);
    if (!strncmp(function, "_Z", 2))
        place->symbol = strdup(function);
    else if (*function != '?')
        place->function =
            strndup(function, strncmp(function, "operator", strlen("operator")) ? strcspn(function, "<") : SIZE_MAX);
    char *colon = strrchr(where, ':');
    if (!colon || !(place->line = strtoul(colon + 1, NULL, 10)))
        return;
    *colon = '\0';
    size_t length = folder ? strlen(folder) : 0;
    place->folder = folder;
    place->file =
        strdup(length && !strncmp(where, folder, length) && where[length] == '/' ? where + length + 1 : where);
}

/* Each address is echoed, and then has two lines for each function: its name, and "file:line". */
static void read_answer(struct address *batch, char *answer)
{
    struct rh_check_place *place = NULL;
    bool is_filled = false;
    for (char *rest = NULL, *line = strtok_r(answer, "\n", &rest), *where; line; line = strtok_r(NULL, "\n", &rest)) {
        if (!strncmp(line, "0x", 2)) {
            place = batch ? &batch->place : NULL;
            batch = batch ? batch->next : NULL;
            is_filled = false;
        } else if ((where = strtok_r(NULL, "\n", &rest)) && place) {
            if (is_filled && (place->caller = malloc(sizeof *place)))
                *place->caller = (struct rh_check_place){.address = place->address};
            if (is_filled && !(place = place->caller))
                continue;
            fill(place, line, where);
            is_filled = true;
        }
    }
}

static void look_up_module(const char *module)
{
    struct address *batch = NULL;
    int count = 0;
    for (struct address **link = &unknown, *address; (address = *link) && count < MOST_AT_ONCE;) {
        if (strcmp(address->module, module) != 0) {
            link = &address->next;
            continue;
        }
        *link = address->next;
        address->next = batch;
        address->is_known = true;
        batch = address;
        count++;
    }
    struct rh_buffer answer = {0};
    if (batch)
        ask(batch, &answer);
    if (answer.bytes)
        read_answer(batch, answer.bytes);
    rh_buffer_finish(&answer);
}

const struct rh_check_place *rh_check_address_lines(void *value)
{
    struct address *address = entry_of(value);
    if (!address || !address->module)
        return NULL;
    while (!address->is_known)
        look_up_module(address->module);
    return &address->place;
}
