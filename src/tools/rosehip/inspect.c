/* `rosehip inspect`: lists what a file's code objects hold, or compiles their kernels with no device at hand. */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/engine/engine.h"
#include "format/code_object.h"
#include "toolchain/aot_targets.h"
#include "toolchain/compiler.h"
#include "toolchain/process.h"
#include "tools/rosehip/commands.h"
#include "tools/rosehip/vet.h"
#include "util/demangle.h"
#include "util/file.h"
#include "util/libdevice.h"
#include "util/log.h"

static const char usage[] =
    "usage: rosehip inspect [OPTION...] FILE\n"
    "Lists the kernels and variables of a program, library or code object, or prints the kernels as:\n"
    "  --ir             optimised LLVM IR for this processor, or for ROSEHIP_CPU_ISA\n"
    "  --asm            assembly for the same\n"
    "  --ptx            PTX, which ptxas checks where it is installed\n"
    "  --gfx CHIP       assembly for an AMD GPU, such as gfx942\n"
    "Options:\n"
    "  --kernel TEXT    only kernels whose name, mangled or not, holds TEXT; a list then has each shipped variant\n"
    "  --block X,Y,Z    as specialised for a large grid of that block, with aligned and distinct pointers\n"
    "  --quick          with --ir or --asm: as the quick code that early launches run\n"
    "  --sm N           with --ptx: for compute capability N/10 (default 90)\n"
    "  --check          with --ptx or --gfx: print a count instead. With --gfx, also link and check each kernel\n";

/* CUDA 12.0's, which every supported driver reads, unless the GPU is newer than that. */
enum { USUAL_PTX = 80, NEWEST_PTX = 90, NEWEST_SM_OF_USUAL_PTX = 90, DEFAULT_SM = 90 };

enum form { TABLE, IR, ASSEMBLY, PTX, GCN };

struct job {
    enum form form;
    struct rh_compile_request request;
    struct rh_digest digest;
    const char *filter, *chip;
    bool check_only;
    char *ptxas, *scratch;
    unsigned objects, shown, failed, skipped;
};

static void compile_kernel(struct job *job, const struct rh_object_kernel *kernel, const char *name)
{
    struct rh_code code;
    char *error;
    if (rh_compiler_compile(&job->request, &job->digest, &code, &error)) {
        /* A check proves what it can on a machine without the CUDA toolkit. */
        if (job->check_only && !job->request.libdevice && error && strstr(error, "ROSEHIP_LIBDEVICE")) {
            job->skipped++;
        } else if (job->check_only && error && strstr(error, RH_NEEDS_PROGRESS)) {
            printf("refused: %s\n", error);
        } else {
            rh_log_error("%s", error ? error : "out of memory");
            job->failed++;
        }
        free(error);
        return;
    }
    if (!job->check_only)
        printf("%s %s\n%s", job->form == IR || job->form == GCN ? ";" : "//", name, (const char *)code.bytes);
    fflush(stdout);
    bool is_sound = job->form == GCN ? !job->check_only || rh_vet_image(kernel, &job->request, &code)
                                     : !job->ptxas || rh_vet_ptx(job->ptxas, job->scratch, &job->request, &code);
    ++*(is_sound ? &job->shown : &job->failed);
    free(code.bytes);
}

static void list_variants(const struct rh_code_object *object, const struct rh_object_kernel *kernel, bool in_full)
{
    const struct rh_shipped_code *shipped = &object->shipped;
    for (uint32_t target = 0; target < shipped->target_count; target++) {
        size_t first, count = rh_shipped_code_find(shipped, target, (uint32_t)(kernel - object->kernels), &first);
        printf("            shipped for %s: %zu variant%s\n", shipped->targets[target].name, count,
               count == 1 ? "" : "s");
        for (size_t i = first; in_full && i < first + count; i++) {
            struct rh_shipped_variant variant = rh_shipped_code_variant(shipped, i);
            struct rh_buffer text = {0};
            if (rh_aot_describe(&variant.facts, &text))
                printf("              %s: %zu bytes\n", text.bytes, variant.code.size);
            rh_buffer_finish(&text);
        }
    }
}

static void list_kernel(struct job *job, const struct rh_code_object *object, const struct rh_object_kernel *kernel,
                        const char *name)
{
    printf("  kernel    %s\n", name);
    if (strcmp(name, kernel->name) != 0)
        printf("            symbol %s\n", kernel->name);
    printf("            arguments: %u, in %u bytes; up to %u threads a block\n", kernel->argument_count,
           kernel->argument_size, kernel->max_threads);
    list_variants(object, kernel, *job->filter);
    job->shown++;
}

static void list_variables(const struct rh_code_object *object)
{
    static const char *const kinds[] = {
        [RH_GLOBAL_DEVICE] = "device", [RH_GLOBAL_CONSTANT] = "constant", [RH_GLOBAL_MANAGED] = "managed"};
    for (const struct rh_object_global *global = object->globals; global < object->globals + object->global_count;
         global++) {
        char *name = rh_demangle(global->name);
        printf("  %-10s%s, %llu bytes\n", kinds[global->kind], name ? name : global->name,
               (unsigned long long)global->size);
        free(name);
    }
}

static void show_kernel(struct job *job, const struct rh_code_object *object, const struct rh_object_kernel *kernel)
{
    char *name = rh_demangle(kernel->name);
    job->request.kernel = kernel->name;
    job->failed += !name;
    if (name && (strstr(kernel->name, job->filter) || strstr(name, job->filter))) {
        if (job->form == TABLE)
            list_kernel(job, object, kernel, name);
        else
            compile_kernel(job, kernel, name);
    }
    free(name);
}

static void show_object(struct job *job, const void *bytes, size_t size)
{
    struct rh_code_object object;
    const char *reason;
    if (rh_code_object_parse(bytes, size, &object, &reason) != RH_OBJECT_OK) {
        rh_log_error("%s", reason);
        job->failed++;
        return;
    }
    const char *wanted = getenv("ROSEHIP_CHIP");
    if (wanted && *wanted && object.chip && object.chip != rh_chip_named(wanted)) {
        rh_code_object_finish(&object);
        return;
    }
    job->digest = object.digest;
    job->request.bitcode = object.bitcode;
    job->request.bitcode_size = object.bitcode_size;
    job->request.target.warp_size = object.wavefront_size;
    job->objects++;
    if (job->form == TABLE && object.architecture && !object.chip)
        printf("code object %u: %zu bytes, for sm_%u\n", job->objects, size, object.architecture);
    else if (job->form == TABLE)
        printf("code object %u: %zu bytes, for %s%swarps of %u lanes\n", job->objects, size,
               object.chip ? object.chip->name : "", object.chip ? " with " : "", object.wavefront_size);
    for (size_t i = 0; i < object.kernel_count; i++)
        show_kernel(job, &object, &object.kernels[i]);
    if (job->form == TABLE && !*job->filter)
        list_variables(&object);
    rh_code_object_finish(&object);
}

static bool show_file(struct job *job, const char *path)
{
    struct rh_buffer file = {0};
    bool was_read = rh_file_read(path, SIZE_MAX, &file);
    if (!was_read)
        rh_log_error("cannot read %s: %s", path, strerror(errno));
    for (size_t at = 0, size; was_read && (size = rh_code_object_find(file.bytes, file.size, &at)); at += size)
        show_object(job, file.bytes + at, size);
    rh_buffer_finish(&file);
    if (!was_read || job->failed)
        return false;
    if (job->check_only && job->form == GCN) {
        printf("%u kernels compiled and linked for %s, and their metadata is right\n", job->shown,
               job->request.target.processor);
        return true;
    }
    if (job->check_only) {
        printf("%u kernels compiled to PTX, and %s\n", job->shown,
               job->ptxas ? "ptxas accepted them" : "ptxas is not installed to check them");
        if (job->skipped)
            printf("%u kernels skipped: they need libdevice, which is not installed\n", job->skipped);
        return true;
    }
    if (job->shown || (job->objects && job->form == TABLE && !*job->filter))
        return true;
    rh_log_error(job->objects ? "%s holds no such kernel" : "%s holds none of Rosehip's code objects", path);
    return false;
}

static bool parse_numbers(const char *text, uint32_t *numbers, size_t most, unsigned long limit)
{
    for (size_t i = 0; i < most; i++) {
        char *end;
        unsigned long number = strtoul(text, &end, 10);
        if (!number || number > limit || (*end && *end != ','))
            return false;
        numbers[i] = (uint32_t)number;
        if (!*end)
            return true;
        text = end + 1;
    }
    return false;
}

static bool parse_option(struct job *job, int option)
{
    struct rh_facts *facts = &job->request.facts;
    switch (option) {
    case IR:
    case ASSEMBLY:
    case PTX:
    case GCN:
        if (job->form != TABLE)
            return false;
        job->form = option;
        job->chip = optarg;
        return true;
    case 'k':
        job->filter = optarg;
        return true;
    case 's':
        return parse_numbers(optarg, &job->request.target.sm, 1, 999);
    case 'b':
        *facts = (struct rh_facts){
            .block = {1, 1, 1}, .quick = facts->quick, .small_grid = true, .aligned = ~0u, .distinct = ~0u};
        return parse_numbers(optarg, facts->block, RH_COUNT(facts->block), 1024);
    case 'q':
        facts->quick = true;
        return true;
    case 'c':
        job->check_only = true;
        return true;
    default:
        return false;
    }
}

static bool show_ptx(struct job *job, const char *path)
{
    char *libdevice = rh_find_libdevice();
    job->request.libdevice = libdevice;
    job->request.target.kind = RH_TARGET_NVIDIA;
    job->request.target.sm = job->request.target.sm ? job->request.target.sm : DEFAULT_SM;
    job->request.target.ptx_version = job->request.target.sm > NEWEST_SM_OF_USUAL_PTX ? NEWEST_PTX : USUAL_PTX;
    job->ptxas = rh_find_ptxas(libdevice);
    job->scratch = rh_scratch_create();
    if (!job->scratch)
        rh_log_error("cannot make a temporary folder: %s", strerror(errno));
    bool succeeded = job->scratch && show_file(job, path);
    rh_scratch_destroy(job->scratch);
    free(job->ptxas);
    free(libdevice);
    return succeeded;
}

static bool show_gcn(struct job *job, const char *path)
{
    const struct rh_chip *chip = rh_chip_named(job->chip);
    if (!chip || !rh_chip_is_target(chip)) {
        rh_log_error("--gfx %s: the chips that Rosehip runs on are " RH_TARGET_CHIPS_IN_WORDS, job->chip);
        return false;
    }
    job->request.target.kind = RH_TARGET_AMD;
    snprintf(job->request.target.processor, sizeof job->request.target.processor, "%s", chip->name);
    job->request.listing = job->check_only ? RH_LISTING_NONE : RH_LISTING_ASSEMBLY;
    return show_file(job, path);
}

static bool run(struct job *job, const char *path)
{
    if (job->form == GCN)
        return show_gcn(job, path);
    if (job->form == PTX)
        return show_ptx(job, path);
    rh_engine_target(&job->request.target);
    job->request.facts.long_rows = job->request.facts.small_arrays = job->request.facts.small_grid;
    job->request.listing = job->form == IR ? RH_LISTING_IR : RH_LISTING_ASSEMBLY;
    return show_file(job, path);
}

int rh_command_inspect(int argc, char **argv)
{
    static const struct option options[] = {
        {"ir", no_argument, NULL, IR},
        {"asm", no_argument, NULL, ASSEMBLY},
        {"ptx", no_argument, NULL, PTX},
        {"kernel", required_argument, NULL, 'k'},
        {"sm", required_argument, NULL, 's'},
        {"block", required_argument, NULL, 'b'},
        {"quick", no_argument, NULL, 'q'},
        {"check", no_argument, NULL, 'c'},
        {"gfx", required_argument, NULL, GCN},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct job job = {.filter = ""};
    rh_compiler_adopt();
    int option;
    while ((option = getopt_long(argc, argv, "", options, NULL)) != -1 && parse_option(&job, option))
        continue;
    if (option != -1 || optind != argc - 1 || (job.form >= PTX ? job.request.facts.quick : job.check_only) ||
        (job.form != PTX && job.request.target.sm)) {
        fputs(usage, option == 'h' ? stdout : stderr);
        return option == 'h' ? EXIT_SUCCESS : 2;
    }
    return run(&job, argv[optind]) ? EXIT_SUCCESS : EXIT_FAILURE;
}
