/* Turns NVRTC's options into hiprtc's. Each has a long and a short name, and takes its value after `=` or as the next
 * option. */
#include <string.h>

#include "format/cuda.h"
#include "rtc/program.h"
#include "util/macros.h"

enum form { ALONE, VALUE, SWITCH, ARCHITECTURE };

/* A value is joined to the end of `gives`. A switch gives that if it is true, and otherwise `if_false`. */
static const struct option {
    const char *names;
    enum form form;
    const char *gives, *if_false;
} table[] = {
    {"-arch --gpu-architecture", ARCHITECTURE, "", NULL},
    {"-std --std", VALUE, "-std=", NULL},
    {"-D --define-macro", VALUE, "-D", NULL},
    {"-U --undefine-macro", VALUE, "-U", NULL},
    {"-I --include-path", VALUE, "-I", NULL},
    {"-include --pre-include", VALUE, "-include", NULL},
    {"-rdc --relocatable-device-code", SWITCH, "-fgpu-rdc", "-fno-gpu-rdc"},
    {"-ftz --ftz", SWITCH, "-fgpu-flush-denormals-to-zero", "-fno-gpu-flush-denormals-to-zero"},
    {"-fmad --fmad", SWITCH, "", "-ffp-contract=off"},
    {"-dc --device-c -dlto --dlink-time-opt", ALONE, "-fgpu-rdc", NULL},
    {"-dw --device-w", ALONE, "-fno-gpu-rdc", NULL},
    {"-G --device-debug", ALONE, "-g", NULL},
    {"-lineinfo --generate-line-info", ALONE, "-gline-tables-only", NULL},
    {"-use_fast_math --use_fast_math", ALONE, "-fapprox-func", NULL},
    {"-w --disable-warnings", ALONE, "-w", NULL},
    {"-default-device --device-as-default-execution-space", ALONE, "-includedetail/default_device.h", NULL},

    /* These concern only NVIDIA's own tools, or allow what is always allowed here. */
    {"-prec-div --prec-div -prec-sqrt --prec-sqrt -maxrregcount --maxrregcount -Xptxas --ptxas-options -dopt --dopt "
     "-diag-suppress --diag-suppress -diag-warn --diag-warn -diag-error --diag-error -split-compile --split-compile "
     "-builtin-move-forward --builtin-move-forward -builtin-initializer-list --builtin-initializer-list -pch-dir "
     "--pch-dir -Ofc --Ofast-compile -frandom-seed --frandom-seed",
     VALUE, "", NULL},
    {"-restrict --restrict -extra-device-vectorization --extra-device-vectorization -ewp --extensible-whole-program "
     "-device-int128 --device-int128 -minimal --minimal -err-no --display-error-number -no-err-no "
     "--no-display-error-number -no-source-include --no-source-include -pch --pch -m64 --m64 -no-cache --no-cache "
     "-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets",
     ALONE, "", NULL},
};

static const struct option *find(const char *name)
{
    for (size_t i = 0; i < RH_COUNT(table); i++)
        if (rh_word_matches(name, table[i].names))
            return &table[i];
    return NULL;
}

static bool take(const struct option *option, const char *value, struct rh_words *flags, unsigned *architecture)
{
    if (!option || !value != (option->form == ALONE))
        return false;
    if (option->form == ARCHITECTURE)
        return (*architecture = rh_cuda_architecture_named(value));
    if (option->form == SWITCH && !rh_word_matches(value, "true false 1 0"))
        return false;
    const char *gives = option->form == SWITCH && rh_word_matches(value, "false 0") ? option->if_false : option->gives;
    if (rh_word_matches(gives, "-include*")) /* which is cached only as two words */
        RH_WORDS_ADD(flags, "-include", value ? value : gives + strlen("-include"));
    else if (*gives)
        rh_words_printf(flags, "%s%s", gives, option->form == VALUE ? value : "");
    return true;
}

/* Returns NULL, or the option that is wrong. */
static const char *translate(const char *const *options, size_t count, struct rh_words *flags, unsigned *architecture)
{
    struct rh_words names = {0};
    const char *wrong = NULL;
    for (size_t i = 0; i < count && !wrong; i++) {
        const char *word = options[i] + strspn(options[i], " ");
        if (!*word)
            continue;
        size_t length = rh_word_matches(word, "-D* -U* -I*") ? 2 : strcspn(word, "= ");
        const struct option *option = find(rh_words_printf(&names, "%.*s", (int)length, word));
        const char *value = word[length] ? word + length + strspn(word + length, "= ") : NULL;
        if (option && option->form != ALONE && !value && i + 1 < count)
            value = options[++i];
        if (!take(option, value, flags, architecture))
            wrong = word;
    }
    flags->failed |= names.failed;
    rh_words_finish(&names);
    return wrong;
}

hiprtcResult rh_rtc_compile_cuda(struct rh_rtc_program *program, const char *const *options, size_t count)
{
    struct rh_words flags = {0};
    unsigned architecture = RH_CUDA_USUAL_ARCHITECTURE;
    const char *wrong = translate(options, count, &flags, &architecture);
    hiprtcResult result = flags.failed ? HIPRTC_ERROR_OUT_OF_MEMORY : HIPRTC_ERROR_INVALID_OPTION;
    if (wrong) {
        rh_buffer_finish(&program->log);
        rh_buffer_printf(&program->log, "error: NVRTC cannot take this option: %s\n", wrong);
    } else if (!flags.failed) {
        result = rh_rtc_compile(program, (const char *const *)flags.items, flags.count, architecture);
    }
    rh_words_finish(&flags);
    return result;
}
