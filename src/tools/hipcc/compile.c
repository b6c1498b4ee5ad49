/* Compiles one source. HIP takes a pass of clang for each chip and, side by side with those, one for the host. That
 * embeds a placeholder, and the code object takes its place in the finished ELF file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/host_object.h"
#include "format/text_form.h"
#include "toolchain/relocatable.h"
#include "toolchain/respell.h"
#include "tools/hipcc/driver.h"
#include "tools/hipcc/keywords.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/tree.h"

struct pass {
    enum step step;
    const struct rh_chip *chip; /* of a device pass */
    const char *output, *errors, *rule;
    pid_t process;
};

struct job {
    struct driver *driver;
    const struct options *options;
    const char *source, *language;
    const char *output; /* where the goal's file goes */
    const char *target; /* what a rule for make calls it */
    char unit_id[RH_DIGEST_TEXT_SIZE];
    struct pass host, devices[RH_MAX_CHIPS];
    size_t device_count;
    bool fixes_warp_size;
    struct rh_respelling respelling;
    struct keywords keywords;
    char *refusal; /* why the device code could not be packed */
};

/* Commands */

static const char *goal_flag(enum goal goal)
{
    return goal <= GOAL_PREPROCESS ? "-E" : goal == GOAL_SYNTAX ? "-fsyntax-only" : goal == GOAL_ASSEMBLY ? "-S" : "-c";
}

static void add_dependency_flags(const struct job *job, struct pass *pass, struct rh_words *command)
{
    const struct options *options = job->options;
    if (!options->dependency_flag || rh_word_matches(job->language, "assembler cpp-output c++-cpp-output"))
        return;
    pass->rule = driver_temporary(job->driver, "rule.d");
    /* Clang's driver would not ask the device pass for a rule. */
    RH_WORDS_ADD(command, "-Xclang", "-dependency-file", "-Xclang", pass->rule, "-Xclang", "-MT", "-Xclang", "x");
    if (!strcmp(options->dependency_flag, "-MD"))
        RH_WORDS_ADD(command, "-Xclang", "-sys-header-deps");
    if (options->generated_dependencies)
        RH_WORDS_ADD(command, "-Xclang", "-MG");
}

static bool wants_colour(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !getenv("NO_COLOR");
}

/* All but the goal, the output and the source. Defaults come before the user's flags, which override them. */
static void begin_command(const struct job *job, const struct pass *pass, struct rh_words *command)
{
    const struct options *options = job->options;
    enum step step = pass->step;
    rh_clang_begin(&job->driver->clang, command);
    rh_words_add(command, "-D__ROSEHIP__=1");
    unsigned cuda = options->cuda.architecture;
    if (!options->names_platform && !cuda)
        rh_words_add(command, "-D__HIP_PLATFORM_AMD__=1");
    if (!(options->as_clang || cuda) || step == STEP_DEVICE)
        rh_words_add(command, "-O3");
    if (cuda)
        rh_clang_add_cuda_headers(command);
    /* Host code that was tested with gcc often checks a kernel's integers, which wrap, by letting its own overflow. */
    if (cuda && step == STEP_HOST)
        rh_words_add(command, "-fwrapv");
    if (options->device_lines && step == STEP_DEVICE)
        rh_words_add(command, "-gline-tables-only");
    if (step & (STEP_DEVICE | STEP_HOST)) {
        rh_clang_add_hip(&job->driver->clang, pass->chip ? pass->chip : rh_first_chip(options->request.chips),
                         options->request.wide, !options->no_prelude, command);
        if (cuda)
            rh_clang_add_cuda(cuda, step == STEP_DEVICE, command);
        if (cuda && options->relocatable)
            rh_words_add(command, "-D__CUDACC_RDC__=1");
        rh_words_printf(command, "-cuid=%s", options->unit_id ? options->unit_id : job->unit_id);
        if (job->fixes_warp_size)
            rh_words_add(command, RH_CLANG_CONSTANT_WARP_SIZE);
        if (options->relocatable)
            rh_words_add(command, "-fgpu-rdc");
        if (wants_colour())
            rh_words_add(command, "-fcolor-diagnostics");
    }
    if (step == STEP_DEVICE && options->openmp) {
        rh_words_printf(command, "-D_OPENMP=%s", options->openmp);
        rh_words_add(command, "-Wno-source-uses-openmp");
        rh_words_printf(command, "-I%s/include/hip/detail/openmp", rh_tree_root());
    }
    options_add_flags(options, step, pass->chip, command);
    rh_clang_add_headers(command);
    if (step == STEP_DEVICE) {
        rh_clang_add_device_pass(options->allows_native, command);
        rh_words_extend(command, &job->respelling.flags);
    }
    keywords_add_flags(&job->keywords, step == STEP_DEVICE, command);
    if (step == STEP_HOST)
        rh_words_add(command, "--cuda-host-only");
}

/* `extra` follows the user's flags, and may be NULL. */
static void start_pass(struct job *job, struct pass *pass, enum goal goal, const struct rh_words *extra)
{
    struct rh_words command = {0};
    begin_command(job, pass, &command);
    add_dependency_flags(job, pass, &command);
    if (extra)
        rh_words_extend(&command, extra);
    RH_WORDS_ADD(&command, goal_flag(goal), "-o", pass->output, "-x", job->language, job->source);
    if (pass->step & (STEP_DEVICE | STEP_HOST))
        pass->errors = driver_temporary(job->driver, "errors");
    pass->process = driver_start(job->driver, &command, pass->errors);
}

static bool run_pass(struct job *job, struct pass *pass, enum goal goal, const struct rh_words *extra)
{
    start_pass(job, pass, goal, extra);
    return driver_wait(pass->process);
}

/* The device side */

static bool has_said(const struct pass *pass, bool (*is_meant)(const char *errors))
{
    struct rh_buffer text = {0};
    bool said = pass->errors && rh_file_read(pass->errors, SIZE_MAX, &text) && is_meant(text.bytes);
    rh_buffer_finish(&text);
    return said;
}

/* Asks clang which files a pass reads. Returns whether any has inline PTX that is not respelt yet. */
static bool respell_headers(struct job *job, const struct pass *pass)
{
    struct rh_words command = {0};
    struct rh_buffer text = {0};
    const char *rule = driver_temporary(job->driver, "headers.d");
    begin_command(job, pass, &command);
    RH_WORDS_ADD(&command, "-Xclang", "-dependency-file", "-Xclang", rule, "-Xclang", "-MT", "-Xclang", "x", "-Xclang",
                 "-sys-header-deps", "-E", "-o", "/dev/null", "-x", job->language, job->source);
    bool found = driver_wait(driver_start(job->driver, &command, driver_temporary(job->driver, "errors"))) &&
                 rh_file_read(rule, SIZE_MAX, &text) && text.size && rh_respell_rule(&job->respelling, text.bytes);
    rh_buffer_finish(&text);
    return found;
}

static bool run_device_pass(struct job *job, struct pass *pass, enum goal goal, const struct rh_words *extra)
{
    bool respells = job->options->cuda.architecture && goal > GOAL_PREPROCESS && !job->options->dry_run;
    job->respelling.folder = job->driver->scratch;
    if (respells)
        rh_respell_source(&job->respelling, job->source);
    return run_pass(job, pass, goal, extra) || (respells && has_said(pass, rh_wants_respelling) &&
                                                respell_headers(job, pass) && run_pass(job, pass, goal, extra));
}

static bool run_device_passes(struct job *job, enum goal goal, const struct rh_words *extra)
{
    bool compiled = true;
    for (size_t i = 0; compiled && i < job->device_count; i++)
        compiled = run_device_pass(job, &job->devices[i], goal, extra);
    return compiled;
}

/* Both passes name a file's static kernels and variables after this. Only relocatable code needs it to differ
 * between two files that are spelt alike, so other objects do not depend on the folder that they were built in. */
static void choose_unit_id(struct job *job, const struct rh_buffer *text)
{
    struct rh_hash hash;
    struct rh_words flags = {0};
    rh_hash_init(&hash);
    rh_hash_add(&hash, text->bytes, text->size);
    options_add_flags(job->options, STEP_HOST, NULL, &flags);
    for (size_t i = 0; i < flags.count; i++)
        if (!strstr(flags.items[i], "-prefix-map="))
            rh_hash_add_string(&hash, flags.items[i]);
    if (job->options->relocatable || job->options->in_turn) {
        char *folder = getcwd(NULL, 0);
        rh_hash_add_string(&hash, folder);
        rh_hash_add_string(&hash, job->source);
        rh_hash_add_string(&hash, job->target);
        free(folder);
    }
    struct rh_digest digest = rh_hash_finish(&hash);
    rh_digest_format(&digest, job->unit_id);
    rh_words_finish(&flags);
}

static bool save_temporary(struct job *job, const char *ending, const struct rh_buffer *contents)
{
    const char *mode = job->options->save_temps;
    bool beside = mode && !strcmp(mode, "obj");
    return !mode ||
           driver_write(job->driver, driver_rename(job->driver, beside ? job->target : job->source, beside, ending),
                        contents);
}

static bool pack(struct job *job, const struct rh_device_link *link, struct rh_buffer *image)
{
    if (job->options->dry_run)
        return true;
    struct rh_bitcode object = {0};
    free(job->refusal);
    job->refusal = NULL;
    bool packed = rh_device_link_pack(link, &object, &job->refusal);
    if (!packed && !job->refusal)
        fail("out of memory");
    rh_buffer_append(image, object.bytes, object.size);
    free((void *)object.bytes);
    return packed && ship(&job->options->shipment, image);
}

/* The kernels are compiled at the link, which may not be told the targets again. */
static bool pass_on_shipment(const struct job *job, struct rh_buffer *image)
{
    struct rh_buffer flags = {0};
    shipment_print(&job->options->shipment, &flags);
    bool passed = !flags.failed && (!flags.size || rh_relocatable_wrap_flags(flags.bytes, image));
    rh_buffer_finish(&flags);
    return passed || fail("out of memory");
}

/* What the host object carries: a code object, or the bitcode for a later link. */
static bool make_image(struct job *job, bool relocatable, struct rh_buffer *image)
{
    struct rh_device_link link = {0};
    bool made = true;
    for (const struct pass *pass = job->devices; made && pass < job->devices + job->device_count; pass++) {
        struct rh_buffer bitcode = {0};
        const char *ending =
            rh_words_printf(&job->driver->paths, "-%s.bc", job->device_count > 1 ? pass->chip->name : "device");
        made = driver_read(job->driver, pass->output, &bitcode) && save_temporary(job, ending, &bitcode);
        if (made)
            made = (relocatable ? rh_relocatable_wrap(bitcode.bytes, bitcode.size, image)
                                : !rh_device_link_add(&link, NULL, bitcode.bytes, bitcode.size)) ||
                   fail("out of memory");
        rh_buffer_finish(&bitcode);
    }
    made = made && (relocatable ? pass_on_shipment(job, image)
                                : pack(job, &link, image) && save_temporary(job, "-device.co", image));
    rh_device_link_finish(&link);
    return made;
}

/* Bitcode knows its source lines only under -g. Rather than every build paying for them, a refused one is redone. */
static void report_refusal(struct job *job)
{
    if (!strncmp(job->refusal, "in '", strlen("in '"))) {
        struct rh_words lines = {0};
        struct rh_buffer image = {0};
        rh_words_add(&lines, "-gline-tables-only");
        if (run_device_passes(job, GOAL_OBJECT, &lines))
            make_image(job, false, &image);
        rh_buffer_finish(&image);
        rh_words_finish(&lines);
    }
    if (job->refusal && strstr(job->refusal, ": error: "))
        fprintf(stderr, "%s\n", job->refusal);
    else
        fail("%s: %s", job->source, job->refusal ? job->refusal : "its device code cannot be compiled");
}

/* Ways to compile */

static bool compile_device_only(struct job *job)
{
    const struct options *options = job->options;
    if (options->goal != GOAL_OBJECT || options->emit_llvm || options->relocatable) {
        if (job->device_count > 1 && options->goal >= GOAL_ASSEMBLY)
            return fail("clang's IR is for one chip, and --offload-arch names several");
        job->devices->output = job->output;
        return run_device_passes(job, options->goal, NULL);
    }
    struct rh_buffer image = {0}, text = {0};
    bool compiled = run_device_passes(job, GOAL_OBJECT, NULL) && make_image(job, false, &image);
    bool is_text = options->cuda.code_ending && !strcmp(options->cuda.code_ending, ".ptx");
    if (compiled && is_text)
        rh_text_form_write(image.bytes, image.size, &text);
    compiled = compiled && driver_write(job->driver, job->output, is_text ? &text : &image);
    rh_buffer_finish(&text);
    rh_buffer_finish(&image);
    return compiled;
}

/* Preprocessed text holds all passes, as clang's does: a compiler cache must see a change to any. */
static bool compile_text(struct job *job)
{
    enum goal goal = job->options->goal;
    start_pass(job, &job->host, goal, NULL);
    bool compiled = run_device_passes(job, goal, NULL);
    compiled &= driver_wait(job->host.process);
    if (!compiled || goal != GOAL_PREPROCESS)
        return compiled;
    struct rh_buffer text = {0};
    for (size_t i = 0; compiled && i < job->device_count; i++) {
        rh_buffer_printf(&text, "// The device pass for %s\n", job->devices[i].chip->name);
        compiled = driver_read(job->driver, job->devices[i].output, &text);
    }
    rh_buffer_printf(&text, "// The host pass\n");
    compiled =
        compiled && driver_read(job->driver, job->host.output, &text) && driver_write(job->driver, job->output, &text);
    rh_buffer_finish(&text);
    return compiled;
}

static bool start_host_with(struct job *job, const struct rh_buffer *image)
{
    struct rh_words flags = {0};
    const char *file = driver_temporary(job->driver, "image");
    if (!driver_write(job->driver, file, image))
        return false;
    if (job->options->relocatable) {
        /* The link reads the device code from an ELF section. */
        RH_WORDS_ADD(&flags, "-fno-lto", "-Xclang");
        rh_words_printf(&flags, "-fembed-offload-object=%s", file);
    } else {
        RH_WORDS_ADD(&flags, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", file);
    }
    start_pass(job, &job->host, job->options->goal, &flags);
    rh_words_finish(&flags);
    return true;
}

/* Puts the image, unless that is NULL, in the placeholder's stead. */
static bool finish_object(struct job *job, const struct rh_buffer *image)
{
    struct rh_buffer object = {0};
    bool finished = driver_read(job->driver, job->host.output, &object);
    if (finished && image && !job->options->dry_run && !rh_host_object_is(object.bytes, object.size))
        finished = fail("%s: the host's object is not 64-bit little-endian ELF", job->source);
    if (finished) {
        const char *section = job->options->relocatable ? RH_SECTION_RELOCATABLE : RH_SECTION_CODE_OBJECT;
        if (image)
            rh_host_object_fill(&object, section, image->bytes, image->size);
        rh_host_object_weaken(&object, "__hip_cuid_"); /* see choose_unit_id */
        /* Clang registers the kernels last, which is too late for a static constructor that launches one. */
        rh_host_object_hasten(&object, "__hip_module_ctor");
        finished = driver_write(job->driver, job->output, &object);
    }
    rh_buffer_finish(&object);
    return finished;
}

static bool is_plain_file(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && !lstat(path, &status) && S_ISREG(status.st_mode);
}

static bool compile_in_turn(struct job *job)
{
    struct rh_buffer image = {0};
    job->host.output = job->output;
    bool compiled = run_device_passes(job, GOAL_OBJECT, NULL) && make_image(job, job->options->relocatable, &image) &&
                    start_host_with(job, &image) && driver_wait(job->host.process);
    rh_buffer_finish(&image);
    return compiled && (!is_plain_file(job->output) || finish_object(job, NULL));
}

static bool compile_side_by_side(struct job *job)
{
    struct rh_buffer placeholder = {0}, image = {0};
    rh_buffer_printf(&placeholder, "placeholder");
    bool compiled = start_host_with(job, &placeholder);
    if (compiled) {
        compiled = run_device_passes(job, GOAL_OBJECT, NULL) && make_image(job, job->options->relocatable, &image);
        compiled = driver_wait(job->host.process) && compiled && finish_object(job, &image);
    }
    rh_buffer_finish(&placeholder);
    rh_buffer_finish(&image);
    return compiled;
}

static bool run_hip_passes(struct job *job)
{
    const struct options *options = job->options;
    job->host = (struct pass){.step = STEP_HOST, .output = driver_temporary(job->driver, "host")};
    for (rh_chip_set left = options->request.chips; left; left &= left - 1)
        job->devices[job->device_count++] = (struct pass){
            .step = STEP_DEVICE, .chip = rh_first_chip(left), .output = driver_temporary(job->driver, "device")};
    if (options->precompiles) /* see spare_precompiled_headers() */
        return run_pass(job, &job->host, GOAL_SYNTAX, NULL) &&
               driver_write(job->driver, job->output, &(struct rh_buffer){0});
    if (options->passes == STEP_DEVICE)
        return compile_device_only(job);
    if (options->passes == STEP_HOST) {
        job->host.output = job->output;
        return run_pass(job, &job->host, options->goal, NULL);
    }
    if (options->goal < GOAL_ASSEMBLY)
        return compile_text(job);
    return options->in_turn || options->goal == GOAL_ASSEMBLY ? compile_in_turn(job) : compile_side_by_side(job);
}

static void report_pass(struct rh_words *seen, const struct pass *pass)
{
    struct rh_buffer text = {0};
    if (pass->errors && rh_file_read(pass->errors, SIZE_MAX, &text))
        print_diagnostics(seen, text.bytes);
    rh_buffer_finish(&text);
}

static void report(struct job *job)
{
    struct rh_words seen = {0};
    report_pass(&seen, &job->host);
    for (size_t i = 0; i < job->device_count; i++)
        report_pass(&seen, &job->devices[i]);
    rh_words_finish(&seen);
    if (job->refusal)
        report_refusal(job);
    free(job->refusal);
}

static bool retry(struct job *job)
{
    free(job->refusal);
    job->refusal = NULL;
    job->device_count = 0;
    return run_hip_passes(job);
}

static bool retry_with_constant_warp_size(struct job *job)
{
    job->fixes_warp_size = has_said(&job->host, rh_clang_wants_constant_warp_size);
    for (size_t i = 0; i < job->device_count; i++)
        job->fixes_warp_size |= has_said(&job->devices[i], rh_clang_wants_constant_warp_size);
    return job->fixes_warp_size && retry(job);
}

static bool add_keywords(struct job *job)
{
    bool added = keywords_amend(&job->keywords, job->driver, job->host.errors);
    for (size_t i = 0; i < job->device_count; i++)
        added |= keywords_amend(&job->keywords, job->driver, job->devices[i].errors);
    return added;
}

static bool retry_with_keywords(struct job *job)
{
    while (job->options->cuda.architecture && add_keywords(job))
        if (retry(job))
            return true;
    return false;
}

static bool compile_hip(struct job *job)
{
    struct rh_buffer text = {0};
    bool compiled = driver_read(job->driver, job->source, &text);
    choose_unit_id(job, &text);
    /* A pipe can be read only once. */
    if (compiled && rh_word_matches(job->source, "- /dev/stdin /dev/fd/*"))
        compiled = driver_write(job->driver, job->source = driver_temporary(job->driver, "stdin.hip"), &text);
    rh_buffer_finish(&text);
    compiled = compiled && (run_hip_passes(job) || retry_with_constant_warp_size(job) || retry_with_keywords(job));
    report(job);
    rh_respelling_finish(&job->respelling);
    keywords_finish(&job->keywords);
    return compiled;
}

static bool compile_plain(struct job *job)
{
    job->host = (struct pass){.step = strstr(job->language, "c++") ? STEP_CXX : STEP_C, .output = job->output};
    return run_pass(job, &job->host, job->options->goal, NULL);
}

/* Outputs */

static const char *choose_output(struct driver *driver, const struct argument *source)
{
    const struct options *options = &driver->options;
    if (options->goal == GOAL_LINK)
        return driver_temporary(driver, driver_rename(driver, source->text, false, ".o"));
    if (options->goal == GOAL_DEPENDENCIES || options->goal == GOAL_SYNTAX)
        return driver_temporary(driver, "unused");
    if (options->output)
        return options->output;
    if (options->goal == GOAL_PREPROCESS)
        return "-";
    bool device = options->passes == STEP_DEVICE, bitcode = options->emit_llvm || (device && options->relocatable);
    const char *ending = bitcode                     ? ".bc"
                         : !device                   ? ".o"
                         : options->cuda.code_ending ? options->cuda.code_ending
                                                     : ".co";
    if (options->goal == GOAL_ASSEMBLY)
        ending = bitcode || device ? ".ll" : ".s";
    const char *name = driver_rename(driver, source->text, false, ending);
    return options->cuda.folder ? rh_words_printf(&driver->paths, "%s/%s", options->cuda.folder, name) : name;
}

static bool record_dependencies(struct job *job)
{
    const struct options *options = job->options;
    const char *file = options->dependency_file;
    if (!file && options->goal == GOAL_DEPENDENCIES)
        file = options->output ? options->output : "-";
    if (!file)
        file = driver_rename(job->driver, job->target, true, ".d");
    bool added = !job->host.rule || dependencies_add(job->driver, file, job->target, job->host.rule);
    for (const struct pass *pass = job->devices; added && pass < job->devices + job->device_count; pass++)
        added = !pass->rule || dependencies_add(job->driver, file, job->target, pass->rule);
    return added && (options->goal == GOAL_LINK || dependencies_write(job->driver));
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return !stat(a, &first) && !stat(b, &second) && S_ISREG(first.st_mode) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool compile_source(struct driver *driver, struct argument *source)
{
    const struct options *options = &driver->options;
    if (options->output && is_same_file(source->text, options->output))
        return fail("the output would overwrite the source '%s'", source->text);
    bool is_for_hip =
        options->precompiles && !strcmp(source->language, "c++-header") && (options->names_hip || !options->as_clang);
    struct job job = {
        .driver = driver,
        .options = options,
        .source = source->text,
        .language = is_for_hip ? "hip" : source->language,
        .output = choose_output(driver, source),
        .target = options->output && options->goal >= GOAL_SYNTAX ? options->output
                                                                  : driver_rename(driver, source->text, false, ".o"),
    };
    bool compiled =
        (strcmp(job.language, "hip") ? compile_plain(&job) : compile_hip(&job)) && record_dependencies(&job);
    /* An older object must not pass for the result of a failed compile. */
    if (!compiled && !options->dry_run && is_plain_file(job.output))
        unlink(job.output);
    source->text = job.output;
    return compiled;
}
