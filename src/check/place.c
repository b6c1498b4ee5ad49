#include "check/place.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "abi/check.h"
#include "toolchain/clang.h"
#include "toolchain/process.h"
#include "util/file.h"

enum { OWN_FRAMES = 12, MAX_ANSWER = 1 << 20 };

struct rh_check_stack {
    void *frames[RH_CHECK_FRAMES]; /* return addresses, innermost first; NULL past the last */
    struct rh_check_place place;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *stacks;

static int compare_stacks(const void *a, const void *b)
{
    return memcmp(a, b, RH_CHECK_FRAMES * sizeof(void *));
}

static struct rh_check_place *intern(const struct rh_check_stack *wanted)
{
    pthread_mutex_lock(&lock);
    struct rh_check_stack **known = tfind(wanted, &stacks, compare_stacks), *stack = known ? *known : NULL;
    if (!stack && (stack = malloc(sizeof *stack))) {
        *stack = *wanted;
        stack->place.stack = stack;
        tsearch(stack, &stacks, compare_stacks);
    }
    pthread_mutex_unlock(&lock);
    return stack ? &stack->place : NULL;
}

static bool is_runtimes(const void *address)
{
    extern const char __ehdr_start[] __attribute__((visibility("hidden"))),
        __etext[] __attribute__((visibility("hidden")));
    return (uintptr_t)address >= (uintptr_t)__ehdr_start && (uintptr_t)address < (uintptr_t)__etext;
}

struct rh_check_place *rh_check_place_here(const void *fault)
{
    void *frames[OWN_FRAMES + RH_CHECK_FRAMES];
    int count = backtrace(frames, RH_COUNT(frames)), first = 0;
    while (first < count && (fault ? frames[first] != fault : is_runtimes(frames[first])))
        first++;
    struct rh_check_stack stack = {.frames = {0}};
    memcpy(stack.frames, frames + first, RH_MIN(count - first, RH_CHECK_FRAMES) * sizeof *frames);
    if (fault)
        stack.frames[0] = (char *)fault + 1;
    return intern(&stack);
}

bool rh_check_place_passes(const struct rh_check_place *place, const char *library)
{
    Dl_info symbol;
    for (int i = 0; place && i < RH_CHECK_FRAMES && place->stack->frames[i]; i++)
        if (dladdr(place->stack->frames[i], &symbol) && strstr(symbol.dli_fname, library))
            return true;
    return false;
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

/* Gives a line of "file:line" for the address, and one for each call that it was inlined into. */
static void symbolize(const char *module, uintptr_t offset, struct rh_buffer *answer)
{
    struct rh_words command = {0};
    name_symbolizer(&command);
    char *scratch = command.count ? rh_scratch_create() : NULL, *file = scratch ? rh_format("%s/lines", scratch) : NULL;
    RH_WORDS_ADD(&command, "-i", "-e", module);
    rh_words_printf(&command, "%#zx", (size_t)offset);
    if (file && !rh_process_run(&command, file, "/dev/null"))
        rh_file_read(file, MAX_ANSWER, answer);
    free(file);
    rh_scratch_destroy(scratch);
    rh_words_finish(&command);
}

const char *rh_check_tidy_path(const char *path)
{
    while (!strncmp(path, "./", 2))
        path += 2;
    return path;
}

/* A file under the working folder is named as a compiler that ran there would have. */
static void set_line(struct rh_check_place *place, const char *path, unsigned line)
{
    char *folder = getcwd(NULL, 0);
    size_t length = folder ? strlen(folder) : 0;
    bool below = length && !strncmp(path, folder, length) && path[length] == '/';
    place->folder = folder;
    place->file = strdup(rh_check_tidy_path(below ? path + length + 1 : path));
    place->line = line;
}

static void pick_line(struct rh_check_place *place, char *lines)
{
    for (char *rest = NULL, *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *colon = strrchr(line, ':');
        unsigned number = colon ? strtoul(colon + 1, NULL, 10) : 0;
        if (!number || rh_check_is_system_file(line))
            continue;
        *colon = '\0';
        set_line(place, line, number);
        return;
    }
}

static void look_up(struct rh_check_place *place, void *frame)
{
    Dl_info symbol;
    struct link_map *object;
    if (is_runtimes(frame) || !dladdr1(frame, &symbol, (void **)&object, RTLD_DL_LINKMAP))
        return;
    const char *name = object->l_name;
    if (strstr(name, "/libc.so") || strstr(name, "/libstdc++.so") || strstr(name, "/librosehip-maths.so"))
        return;
    /* Under an emulator, /proc/PID/exe is the program only to the program itself. */
    int own = *name ? -1 : open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    char program[64];
    snprintf(program, sizeof program, "/proc/%d/fd/%d", (int)getpid(), own);
    uintptr_t offset = (uintptr_t)frame - 1 - object->l_addr;
    if (!place->address)
        place->address = rh_format("%s+%#zx", *name ? name : program_invocation_short_name, (size_t)offset);
    struct rh_buffer answer = {0};
    symbolize(*name ? name : program, offset, &answer);
    if (own >= 0)
        close(own);
    if (answer.bytes)
        pick_line(place, answer.bytes);
    rh_buffer_finish(&answer);
}

void rh_check_place_resolve(struct rh_check_place *place)
{
    if (!place || !place->stack || place->is_resolved)
        return;
    for (int i = 0; i < RH_CHECK_FRAMES && place->stack->frames[i] && !place->file; i++)
        look_up(place, place->stack->frames[i]);
    place->is_resolved = true;
}

bool rh_check_place_equal(const struct rh_check_place *a, const struct rh_check_place *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->file && b->file)
        return a->line == b->line && !strcmp(a->file, b->file);
    return !a->file && !b->file && a->address && b->address && !strcmp(a->address, b->address);
}

static FILE *open_source(const struct rh_check_place *place)
{
    char *path = place->folder && *place->file != '/' ? rh_format("%s/%s", place->folder, place->file) : NULL;
    FILE *file = path ? fopen(path, "re") : NULL;
    free(path);
    return file ? file : fopen(place->file, "re");
}

char *rh_check_place_source(const struct rh_check_place *place)
{
    FILE *file = place && place->file ? open_source(place) : NULL;
    if (!file)
        return NULL;
    char *text = NULL;
    size_t capacity = 0;
    unsigned line = 0;
    while (line < place->line && getline(&text, &capacity, file) >= 0)
        line++;
    fclose(file);
    const char *start = line == place->line && text ? text + strspn(text, " \t") : NULL;
    char *source = start ? strndup(start, strcspn(start, "\r\n")) : NULL;
    free(text);
    return source;
}
