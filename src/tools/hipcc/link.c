/* The link. Relocatable device code, from objects and from every member of an archive, first becomes one code
 * object, which a small assembly file gives to the host objects that expect it. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "format/host_object.h"
#include "toolchain/relocatable.h"
#include "tools/hipcc/driver.h"
#include "util/tree.h"

/* Finding the device code */

/* A file that cannot be read is the linker's to report. Mapping it reads only the headers of a plain library. */
static bool scan_file(const struct driver *driver, struct rh_device_link *link, const char *path)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return true;
    size_t size = fstat(descriptor, &status) ? 0 : (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes == MAP_FAILED)
        return true;
    const char *reason = rh_device_link_add(link, path, bytes, size);
    shipment_check_input(&driver->options.shipment, path, bytes, size);
    munmap(bytes, size);
    return !reason || fail("%s: %s", path, reason);
}

static void split_at(struct rh_words *words, const char *text, char separator, const char *prefix)
{
    for (const char *end; text && *text; text = end + (*end != 0)) {
        end = strchrnul(text, separator);
        rh_words_printf(words, "%s%.*s", prefix, (int)(end - text), text);
    }
}

/* The link's arguments as the linker will see them, with -L and -l joined to their values. */
static void list_linker_words(const struct options *options, struct rh_words *words)
{
    for (size_t i = 0; i < options->count; i++) {
        const struct argument *argument = &options->arguments[i];
        if (rh_word_matches(argument->text, "-Wl,*"))
            split_at(words, argument->text + strlen("-Wl,"), ',', "");
        else if (!strcmp(argument->text, "-Xlinker"))
            rh_words_add(words, argument->value);
        else if (argument->input || rh_word_matches(argument->text, "-L* -l* -static"))
            rh_words_printf(words, "%s%s", argument->text, argument->value ? argument->value : "");
    }
    split_at(words, getenv("LIBRARY_PATH"), ':', "-L");
}

/* The file that -l<name> means, if it is in a folder that the user named; else NULL. */
static const char *find_library(struct driver *driver, const struct rh_words *words, const char *name,
                                bool archives_only)
{
    for (size_t i = 0; i < words->count; i++) {
        if (!rh_word_matches(words->items[i], "-L*"))
            continue;
        const char *folder = words->items[i] + strlen("-L");
        for (int archive = archives_only; archive < 2; archive++) {
            const char *path = *name == ':'
                                   ? rh_words_printf(&driver->paths, "%s/%s", folder, name + 1)
                                   : rh_words_printf(&driver->paths, "%s/lib%s.%s", folder, name, archive ? "a" : "so");
            if (!access(path, F_OK))
                return path;
        }
    }
    return NULL;
}

static bool scan_inputs(struct driver *driver, struct rh_device_link *link)
{
    struct rh_words words = {0};
    list_linker_words(&driver->options, &words);
    bool scanned = !words.failed || fail("out of memory"), archives_only = false;
    for (size_t i = 0; scanned && i < words.count; i++) {
        const char *word = words.items[i], *path = *word == '-' ? NULL : word;
        if (rh_word_matches(word, "-Bstatic -static -Bdynamic"))
            archives_only = strstr(word, "static");
        else if (rh_word_matches(word, "-l*"))
            path = find_library(driver, &words, word + strlen("-l"), archives_only);
        scanned = !path || scan_file(driver, link, path);
    }
    rh_words_finish(&words);
    for (size_t i = 0; scanned && i < link->flags.count; i++)
        scanned = shipment_take(&driver->options.shipment, link->flags.items[i]);
    return scanned;
}

/* Giving it to the host */

/* The symbols are hidden: each shared library has a code object of its own. Those in an object give way to those of
 * a later link that packs the same files again. */
static void define_symbols(const struct options *options, const struct rh_words *symbols, const char *prefix,
                           struct rh_buffer *text)
{
    for (size_t i = 0; i < symbols->count; i++) {
        const char *name = symbols->items[i];
        if (!strncmp(name, prefix, strlen(prefix)))
            rh_buffer_printf(text, "%s \"%s\"\n.hidden \"%s\"\n\"%s\":\n", options->links_device ? ".weak" : ".globl",
                             name, name, name);
    }
}

static bool write_assembly(struct driver *driver, const struct rh_words *symbols, const char *image, const char *path)
{
    struct rh_buffer text = {0};
    rh_buffer_printf(&text, ".section " RH_SECTION_CODE_OBJECT ",\"a\",%%progbits\n.p2align 4\n");
    define_symbols(&driver->options, symbols, RH_SYMBOL_CODE_OBJECT, &text);
    rh_buffer_printf(&text, ".incbin \"");
    for (const char *next = image; *next; next++)
        rh_buffer_printf(&text, "\\%03o", (unsigned char)*next);
    rh_buffer_printf(&text, "\"\n.bss\n.p2align 3\n");
    define_symbols(&driver->options, symbols, RH_SYMBOL_HANDLE, &text);
    rh_buffer_printf(&text, ".zero 8\n.section .note.GNU-stack,\"\",%%progbits\n");
    bool written = driver_write(driver, path, &text);
    rh_buffer_finish(&text);
    return written;
}

static bool pack_to(struct driver *driver, const struct rh_device_link *link, const char *path)
{
    struct rh_bitcode object = {0};
    char *error = NULL;
    bool packed = rh_device_link_pack(link, &object, &error);
    struct rh_buffer file = {.bytes = (char *)object.bytes, .size = object.size};
    if (packed)
        packed =
            (driver->options.dry_run || ship(&driver->options.shipment, &file)) && driver_write(driver, path, &file);
    else if (error && strstr(error, ": error: "))
        fprintf(stderr, "%s\n", error);
    else
        fail("linking device code: %s", error ? error : "out of memory");
    rh_buffer_finish(&file);
    free(error);
    return packed;
}

/* Adds the assembly file, if any object expects one. */
static bool add_device_code(struct driver *driver, struct rh_words *command)
{
    struct rh_device_link link = {0};
    bool added = scan_inputs(driver, &link);
    if (added && link.symbols.count) {
        const char *image = driver_temporary(driver, "linked.co"), *assembly = driver_temporary(driver, "linked.s");
        added = pack_to(driver, &link, image) && write_assembly(driver, &link.symbols, image, assembly);
        rh_words_add(command, assembly);
    }
    rh_device_link_finish(&link);
    return added;
}

bool link_device_only(struct driver *driver)
{
    struct rh_device_link link = {0};
    bool linked =
        scan_inputs(driver, &link) && pack_to(driver, &link, driver->options.output ? driver->options.output : "a.co");
    rh_device_link_finish(&link);
    return linked;
}

bool link_device_to_object(struct driver *driver)
{
    struct rh_words command = {0};
    rh_clang_begin(&driver->clang, &command);
    RH_WORDS_ADD(&command, "-c", "-Wa,--noexecstack", "-o",
                 driver->options.output ? driver->options.output : "a_dlink.o", "-x", "assembler");
    size_t count = command.count;
    if (!add_device_code(driver, &command)) {
        rh_words_finish(&command);
        return false;
    }
    if (command.count == count)
        rh_words_add(&command, "/dev/null");
    return driver_wait(driver_start(driver, &command, NULL));
}

/* The runtime comes last, and the program finds it where it is now. One that is shipped looks beside itself first. */
static void add_runtime(const struct options *options, struct rh_words *command)
{
    if (options->cuda.architecture)
        rh_words_printf(command, "-L%s/cuda/lib64", rh_tree_root());
    rh_words_printf(command, "-L%s/lib", rh_tree_root());
    if (options->shipment.target_count)
        RH_WORDS_ADD(command, "-Xlinker", "-rpath", "-Xlinker", "$ORIGIN");
    RH_WORDS_ADD(command, "-Xlinker", "-rpath", "-Xlinker");
    rh_words_printf(command, "%s/lib", rh_tree_root());
    rh_words_add(command, "-lrosehip");
}

/* The host's conversions of _Float16 are calls, which libgcc has only from release 12. Clang names its file in two
 * ways. */
static void add_builtins(const struct driver *driver, struct rh_words *command)
{
    struct utsname host;
    static const char *const places[] = {"%s/lib/linux/libclang_rt.builtins-%s.a",
                                         "%s/lib/%s-*/libclang_rt.builtins.a"};
    for (size_t i = 0; i < RH_COUNT(places) && !uname(&host); i++) {
        glob_t found;
        char *pattern = rh_format(places[i], driver->clang.resources, host.machine);
        if (pattern && !glob(pattern, 0, NULL, &found)) {
            rh_words_add(command, found.gl_pathv[0]);
            globfree(&found);
        }
        free(pattern);
    }
}

bool link_inputs(struct driver *driver)
{
    const struct options *options = &driver->options;
    struct rh_words command = {0};
    rh_clang_begin(&driver->clang, &command);
    for (size_t i = 0; i < options->count; i++) {
        const struct argument *argument = &options->arguments[i];
        /* The runtime holds these, and their files in cuda/lib64 would tie the program to this tree's path. */
        if (!options->no_runtime &&
            rh_word_matches(argument->text, "-lcudart -lcudart_static -lcuda -lnvrtc -lnvToolsExt"))
            continue;
        /* Under -save-temps clang would leave the pieces of the assembly file behind. */
        if (argument->input || (argument->steps & STEP_LINK && !strstr(argument->text, "-save-temps")))
            rh_words_add_all(&command, (const char *[]){argument->text, argument->value}, argument->value ? 2 : 1);
    }
    if (!add_device_code(driver, &command)) {
        rh_words_finish(&command);
        return false;
    }
    if (!options->no_runtime) {
        add_runtime(options, &command);
        add_builtins(driver, &command);
    }
    if (options->output)
        RH_WORDS_ADD(&command, "-o", options->output);
    return driver_wait(driver_start(driver, &command, NULL));
}
