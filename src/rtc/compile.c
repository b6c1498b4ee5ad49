/* Runs clang's device pass on a program of hiprtc, in a scratch folder. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/device/chip.h"
#include "rtc/program.h"
#include "rtc/saved.h"
#include "toolchain/clang.h"
#include "toolchain/process.h"
#include "toolchain/relocatable.h"
#include "toolchain/respell.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/log.h"

/* Clang sees the program's headers here, through an overlay, so that their names need no care. */
#define HEADER_FOLDER "/hiprtc"
#define NAME_PREFIX "__rh_name_"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct job {
    struct rh_rtc_program *program;
    struct rh_clang clang;
    char *scratch;
    struct rh_words paths, flags;
    struct rh_chip_request request;
    unsigned architecture; /* if the source is CUDA */
    bool allows_native;
    const char *odd_flag; /* that keeps the program out of the cache */
    struct rh_rtc_entry entry;
    struct rh_respelling respelling;
    hiprtcResult result;
};

static bool fail(struct job *job, hiprtcResult result, const char *what, const char *why)
{
    if (what)
        rh_buffer_printf(&job->program->log, "error: %s%s%s\n", what, why ? ": " : "", why ? why : "");
    job->result = result;
    return false;
}

/* The dot keeps these files from being taken for headers beside the source. */
static const char *path_of(struct job *job, const char *name)
{
    return rh_words_printf(&job->paths, "%s/.%s", job->scratch, name);
}

static const char *path_of_header(struct job *job, size_t index)
{
    return rh_words_printf(&job->paths, "%s/.header%zu", job->scratch, index);
}

static bool write_file(struct job *job, const char *path, const char *bytes, size_t size)
{
    return rh_file_write(path, bytes, size, 0600) ||
           fail(job, HIPRTC_ERROR_INTERNAL_ERROR, "cannot write a temporary file", strerror(errno));
}

/* Finishes the buffer. */
static bool write_text(struct job *job, const char *path, struct rh_buffer *text)
{
    bool written = text->failed ? fail(job, HIPRTC_ERROR_OUT_OF_MEMORY, NULL, NULL)
                                : write_file(job, path, text->bytes, text->size);
    rh_buffer_finish(text);
    return written;
}

/* Finishes the buffer. */
static bool write_code(struct job *job, const char *path, struct rh_buffer *text)
{
    if (job->architecture && text->size)
        rh_respell(text->bytes, text->size);
    return write_text(job, path, text);
}

/* In a form that both C and YAML read. */
static void add_quoted(struct rh_buffer *text, const char *prefix, const char *string)
{
    rh_buffer_printf(text, "\"%s", prefix);
    for (; *string; string++)
        rh_buffer_printf(text, "%s%c", strchr("\"\\\n", *string) ? "\\" : "", *string == '\n' ? 'n' : *string);
    rh_buffer_printf(text, "\"");
}

static bool write_source(struct job *job)
{
    const struct rh_rtc_program *program = job->program;
    size_t mark = strncmp(program->source, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) ? 0 : strlen(BYTE_ORDER_MARK);
    struct rh_buffer text = {0};
    rh_buffer_printf(&text, "#line 1 ");
    add_quoted(&text, "", program->name);
    rh_buffer_printf(&text, "\n%s\n\n#line 1 \"name expressions\"\n", program->source + mark);
    for (size_t i = 0; i < program->expressions.count; i++)
        rh_buffer_printf(&text,
                         "__attribute__((device, used)) static const void *" NAME_PREFIX "%zu __asm__(\"" NAME_PREFIX
                         "%zu\") = (const void *)(%s);\n",
                         i, i, program->expressions.items[i]);
    return write_code(job, path_of(job, "source"), &text);
}

static void add_overlay_entry(struct rh_buffer *overlay, const char *name, const char *path)
{
    rh_buffer_printf(overlay, "{\"type\": \"file\", \"name\": ");
    add_quoted(overlay, *name == '/' ? "" : HEADER_FOLDER "/", name);
    rh_buffer_printf(overlay, ", \"external-contents\": ");
    add_quoted(overlay, "", path);
    rh_buffer_printf(overlay, "}");
}

static bool write_headers(struct job *job)
{
    const struct rh_rtc_program *program = job->program;
    struct rh_buffer overlay = {0};
    bool written = true;
    rh_buffer_printf(&overlay, "{\"version\": 0, \"use-external-names\": false, \"roots\": [\n");
    for (size_t i = 0; written && i < program->headers.count; i++) {
        const char *path = path_of_header(job, i);
        struct rh_buffer text = {0};
        rh_buffer_printf(&text, "%s", program->headers.items[i]);
        written = write_code(job, path, &text);
        rh_buffer_printf(&overlay, "%s", i ? ",\n" : "");
        add_overlay_entry(&overlay, program->header_names.items[i], path);
    }
    rh_buffer_printf(&overlay, "]}\n");
    return write_text(job, path_of(job, "overlay"), &overlay) && written;
}

static bool read_options(struct job *job, const char *const *options, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *flag = options[i], *value = NULL;
        if (rh_clang_takes_value(flag)) {
            if (++i == count)
                return fail(job, HIPRTC_ERROR_INVALID_OPTION, "an option lacks its value", flag);
            value = options[i];
        }
        if (rh_word_matches(flag, "-o* --output* -x* -E -S -M -MM -fsyntax-only -### --cuda-host-only"))
            return fail(job, HIPRTC_ERROR_INVALID_OPTION, "hiprtc cannot take this option", flag);
        if (rh_word_matches(flag, "-fgpu-rdc -fno-gpu-rdc"))
            job->program->relocatable = !strcmp(flag, "-fgpu-rdc");
        job->allows_native |= !strcmp(flag, RH_CLANG_ALLOW_NATIVE);
        if (rh_chip_request_take(&job->request, flag, value) || rh_clang_ignores(flag, value) ||
            rh_word_matches(flag, RH_CLANG_ALLOW_NATIVE " -save-temps* --save-temps* -hip-pch -Xarch_gfx*"))
            continue;
        rh_words_add_all(&job->flags, (const char *[]){flag, value}, value ? 2 : 1);
        if (!rh_rtc_may_save(flag))
            job->odd_flag = flag;
    }
    return true;
}

/* One chip: the one that is named, or else the device's. Of several, the device's if that is among them. */
static bool choose_chip(struct job *job)
{
    struct rh_chip_request *request = &job->request;
    if (job->architecture) {
        request->chips = rh_chip_bit(rh_chips);
        return true;
    }
    if (request->unknown && !request->chips)
        return fail(job, HIPRTC_ERROR_COMPILATION, "this is none of the chips " RH_CHIPS_IN_WORDS, request->unknown);
    if (__builtin_popcountll(request->chips) != 1) {
        const struct rh_chip_choice *choice = rh_chip_settle(NULL);
        if (!choice)
            return fail(job, HIPRTC_ERROR_INVALID_INPUT, "ROSEHIP_CHIP names no chip", NULL);
        rh_chip_set own = rh_chip_bit(choice->chip ? choice->chip : rh_chips);
        request->chips = !request->chips || request->chips & own ? own : request->chips;
    }
    const struct rh_chip_choice *choice = rh_chip_if_settled();
    request->wide |= choice && choice->chip == rh_first_chip(request->chips) && choice->warp_size == 64;
    return true;
}

/* Finishes the command. */
static bool run(struct job *job, struct rh_words *command, const char *output_name, struct rh_buffer *output)
{
    const char *log = path_of(job, "log"), *path = path_of(job, output_name);
    RH_WORDS_ADD(command, "-o", path);
    command->failed |= job->paths.failed;
    int status = rh_process_run(command, log, log), cause = errno;
    rh_words_finish(command);
    if (status < 0)
        return fail(job, cause == ENOMEM ? HIPRTC_ERROR_OUT_OF_MEMORY : HIPRTC_ERROR_INTERNAL_ERROR, "cannot run clang",
                    strerror(cause));
    rh_file_read(log, SIZE_MAX, &job->program->log);
    return (!status && rh_file_read(path, SIZE_MAX, output)) || fail(job, HIPRTC_ERROR_COMPILATION, NULL, NULL);
}

/* Static kernels and variables of relocatable code are named after this, so it must differ between programs. */
static void add_unit_id(const struct job *job, struct rh_words *command)
{
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add_string(&hash, job->program->name);
    rh_hash_add_string(&hash, job->program->source);
    for (size_t i = 0; i < job->program->headers.count; i++)
        rh_hash_add_string(&hash, job->program->headers.items[i]);
    for (size_t i = 0; i < job->flags.count; i++)
        rh_hash_add_string(&hash, job->flags.items[i]);
    struct rh_digest digest = rh_hash_finish(&hash);
    char text[RH_DIGEST_TEXT_SIZE];
    rh_digest_format(&digest, text);
    rh_words_printf(command, "-cuid=%s", text);
}

static struct rh_words make_command(struct job *job)
{
    struct rh_words command = {0};
    rh_clang_begin(&job->clang, &command);
    RH_WORDS_ADD(&command, "-O3", "-D__HIPCC_RTC__", "-include", "hip/hip_version.h", "-ivfsoverlay",
                 path_of(job, "overlay"), "-I", HEADER_FOLDER, "-iquote.");
    rh_clang_add_hip(&job->clang, rh_first_chip(job->request.chips), job->request.wide, true, &command);
    if (job->architecture) {
        rh_clang_add_cuda(job->architecture, true, &command);
        rh_clang_add_cuda_headers(&command);
        RH_WORDS_ADD(&command, "-D__CUDACC_RTC__=1", "-U__HIPCC_RTC__", "-U__NVCC__");
    } else {
        RH_WORDS_ADD(&command, "-include", "hip/hip_runtime.h", "-include", "hip/detail/rtc.h");
    }
    add_unit_id(job, &command);
    rh_words_extend(&command, &job->flags);
    rh_words_extend(&command, &job->respelling.flags);
    rh_clang_add_headers(&command);
    rh_clang_add_device_pass(job->allows_native || rh_first_chip(job->request.chips) == rh_real_chip(), &command);
    /* The same program must give the same bytes, or the code cache would never know its kernels. */
    rh_words_printf(&command, "-ffile-prefix-map=%s=" HEADER_FOLDER, job->scratch);
    if (!job->odd_flag || job->architecture)
        RH_WORDS_ADD(&command, "-Xclang", "-dependency-file", "-Xclang", path_of(job, "inputs"), "-Xclang", "-MT",
                     "-Xclang", "x", "-Xclang", "-sys-header-deps");
    RH_WORDS_ADD(&command, "-c", "-x", "hip", path_of(job, "source"));
    return command;
}

static bool try_bitcode(struct job *job, struct rh_buffer *bitcode)
{
    struct rh_words command = make_command(job);
    return run(job, &command, "device.bc", bitcode);
}

/* Of the headers that clang found by itself. */
static bool respell_inputs(struct job *job)
{
    struct rh_buffer rule = {0};
    job->respelling.folder = job->scratch;
    bool found = rh_file_read(path_of(job, "inputs"), SIZE_MAX, &rule) && rule.size &&
                 rh_respell_rule(&job->respelling, rule.bytes);
    rh_buffer_finish(&rule);
    return found;
}

/* Returns whether another try may do better. */
static bool adapt_to_errors(struct job *job)
{
    const char *errors = job->program->log.bytes;
    if (job->architecture)
        return rh_wants_respelling(errors) && respell_inputs(job);
    return rh_clang_wants_constant_warp_size(errors) && *rh_words_add(&job->flags, RH_CLANG_CONSTANT_WARP_SIZE);
}

static bool compile_bitcode(struct job *job, struct rh_buffer *bitcode)
{
    if (try_bitcode(job, bitcode))
        return true;
    if (job->result != HIPRTC_ERROR_COMPILATION || !adapt_to_errors(job))
        return false;
    rh_buffer_finish(&job->program->log);
    job->result = HIPRTC_SUCCESS;
    return try_bitcode(job, bitcode);
}

/* In the IR's text a name is bare, or quoted with \XX for odd bytes. */
static void add_ir_name(struct rh_words *names, const char *text)
{
    bool quoted = *text == '"';
    struct rh_buffer name = {0};
    for (text += quoted; *text && !strchr(quoted ? "\"" : " ,)\n", *text); text++) {
        char byte = *text;
        if (byte == '\\' && text[1] && text[2]) {
            byte = (char)strtol((char[]){text[1], text[2], 0}, NULL, 16);
            text += 2;
        }
        rh_buffer_append(&name, &byte, 1);
    }
    rh_words_add(names, name.bytes ? name.bytes : "");
    names->failed |= name.failed;
    rh_buffer_finish(&name);
}

/* Each expression initialises a variable, whose line in the IR then holds the mangled name. */
static bool lower_names(struct job *job)
{
    struct rh_rtc_program *program = job->program;
    if (!program->expressions.count)
        return true;
    struct rh_words command = {0};
    struct rh_buffer text = {0};
    rh_clang_begin(&job->clang, &command);
    RH_WORDS_ADD(&command, "--target=amdgcn-amd-amdhsa", "-nogpulib", "-w", "-S", "-emit-llvm", "-Xclang",
                 "-disable-llvm-passes", path_of(job, "device.bc"));
    bool lowered = run(job, &command, "device.ll", &text);
    for (size_t i = 0; lowered && i < program->expressions.count; i++) {
        const char *line = strstr(text.bytes, rh_words_printf(&job->paths, "\n@" NAME_PREFIX "%zu = ", i));
        const char *value = line ? strpbrk(line + strlen("\n@"), "@\n") : NULL;
        add_ir_name(&program->lowered_names, value && *value == '@' ? value + 1 : "");
    }
    rh_buffer_finish(&text);
    return lowered && (!program->lowered_names.failed || fail(job, HIPRTC_ERROR_OUT_OF_MEMORY, NULL, NULL));
}

static bool pack(struct job *job, const struct rh_buffer *bitcode)
{
    struct rh_device_link link = {0};
    struct rh_bitcode object = {0};
    char *error = NULL;
    bool packed =
        !rh_device_link_add(&link, NULL, bitcode->bytes, bitcode->size) && rh_rtc_pack(&link, &object, &error);
    if (packed)
        job->program->code = (struct rh_buffer){.bytes = (char *)object.bytes, .size = object.size};
    else
        fail(job, error ? HIPRTC_ERROR_COMPILATION : HIPRTC_ERROR_OUT_OF_MEMORY, error, NULL);
    free(error);
    rh_device_link_finish(&link);
    return packed;
}

static bool load(struct job *job, struct rh_buffer *bitcode)
{
    if (job->odd_flag) {
        rh_log("jit", "%s: not cached: it has the option %s", job->program->name, job->odd_flag);
        return false;
    }
    struct rh_words command = make_command(job);
    struct rh_buffer plan = {0};
    const char *path = path_of(job, "plan");
    RH_WORDS_ADD(&command, "-###", "-o", path_of(job, "device.bc"));
    command.failed |= job->paths.failed;
    if (!rh_process_run(&command, path, path) && rh_file_read(path, SIZE_MAX, &plan) && plan.size)
        rh_rtc_entry_init(&job->entry, job->program, job->scratch, plan.bytes);
    rh_buffer_finish(&plan);
    rh_words_finish(&command);
    return rh_rtc_load(&job->entry, job->program, bitcode);
}

/* Clang lists what it read as a rule for make. */
static void save(struct job *job, const struct rh_buffer *bitcode)
{
    struct rh_buffer rule = {0};
    struct rh_words read = {0};
    if (job->entry.command.count && rh_file_read(path_of(job, "inputs"), SIZE_MAX, &rule) && rule.size > 2) {
        for (char *join = rule.bytes; (join = strstr(join, "\\\n"));)
            *join = ' ';
        rh_words_split(&read, rule.bytes + strlen("x:"));
        for (size_t i = 0; i < job->program->headers.count; i++)
            rh_words_add(&read, path_of_header(job, i));
        if (!read.failed && !job->paths.failed)
            rh_rtc_save(&job->entry, job->program, &read, bitcode);
    }
    rh_words_finish(&read);
    rh_buffer_finish(&rule);
}

static bool get_bitcode(struct job *job, struct rh_buffer *bitcode)
{
    bool loaded = load(job, bitcode);
    if (!loaded && !(compile_bitcode(job, bitcode) && lower_names(job)))
        return false;
    if (!loaded)
        save(job, bitcode);
    rh_log("jit", "%s: hiprtc %s", job->program->name, loaded ? "found it in the cache" : "ran clang");
    return true;
}

static bool compile(struct job *job)
{
    const char *reason;
    if (!rh_clang_init(&job->clang, &reason))
        return fail(job, HIPRTC_ERROR_INTERNAL_ERROR, reason, NULL);
    if (!(job->scratch = rh_scratch_create()))
        return fail(job, HIPRTC_ERROR_INTERNAL_ERROR, "cannot make a temporary folder", strerror(errno));
    if (!write_source(job) || !write_headers(job))
        return false;
    if (job->program->relocatable)
        return get_bitcode(job, &job->program->code);
    struct rh_buffer bitcode = {0};
    bool compiled = get_bitcode(job, &bitcode) && pack(job, &bitcode);
    rh_buffer_finish(&bitcode);
    return compiled;
}

hiprtcResult rh_rtc_compile(struct rh_rtc_program *program, const char *const *options, size_t count,
                            unsigned architecture)
{
    struct job job = {.program = program, .architecture = architecture};
    rh_buffer_finish(&program->log);
    rh_buffer_finish(&program->code);
    rh_words_finish(&program->lowered_names);
    program->relocatable = false;

    program->compiled = read_options(&job, options, count) && choose_chip(&job) && compile(&job);

    rh_rtc_entry_finish(&job.entry);
    rh_scratch_destroy(job.scratch);
    rh_words_finish(&job.paths);
    rh_words_finish(&job.flags);
    rh_respelling_finish(&job.respelling);
    rh_clang_finish(&job.clang);
    return job.result;
}
