/* hipcc's command line, sorted by which step needs each argument. */
#ifndef RH_TOOLS_HIPCC_OPTIONS_H
#define RH_TOOLS_HIPCC_OPTIONS_H

#include "format/chips.h"
#include "tools/hipcc/ship.h"
#include "util/words.h"

enum step {
    STEP_DEVICE = 1, /* the device pass of a HIP source */
    STEP_HOST = 2,   /* its host pass */
    STEP_CXX = 4,    /* a C++ source that is not HIP */
    STEP_C = 8,      /* a source in C or any other language */
    STEP_LINK = 16,
    STEP_ALL = 31,
};

/* Where the work stops. As with clang, the earliest that is asked for wins. */
enum goal { GOAL_DEPENDENCIES, GOAL_PREPROCESS, GOAL_SYNTAX, GOAL_ASSEMBLY, GOAL_OBJECT, GOAL_LINK };

struct argument {
    const char *text;           /* for a source that has been compiled for the link, its object */
    const char *value;          /* the next word, if the flag takes one */
    const char *language;       /* of a source, as -x names it; else NULL */
    unsigned steps;             /* of a flag */
    const struct rh_chip *chip; /* the only one that a flag is for, or NULL */
    bool input;                 /* a source, or a file for the linker */
};

/* What only nvcc is asked for. */
struct cuda_options {
    unsigned architecture;   /* 0 unless the driver is called nvcc */
    const char *folder;      /* for outputs that -o does not name, or NULL */
    const char *listed;      /* the prefix with which to list the architectures, or NULL */
    const char *code_ending; /* of a code object: .ptx, .cubin or .fatbin; or NULL */
    bool verbose, runs;
    struct rh_words run_arguments, texts;
};

struct options {
    struct rh_words words; /* owns the text */
    struct argument *arguments;
    size_t count, source_count, input_count;

    enum goal goal;
    const char *output;
    unsigned passes;                /* STEP_DEVICE, STEP_HOST or both */
    struct rh_chip_request request; /* has a chip at least */
    struct shipment shipment;
    struct cuda_options cuda;
    const char *openmp;     /* the value of _OPENMP, or NULL */
    const char *unit_id;    /* -cuid= */
    const char *save_temps; /* NULL, "cwd" or "obj" */
    bool as_clang;          /* called by clang's name: only .hip and .cu are HIP, and the host's default is -O0 */
    bool relocatable, emit_llvm, no_prelude, no_runtime, allows_native;
    bool links_device;    /* --device-link */
    bool device_lines;    /* --device-lines */
    bool in_turn;         /* the host pass must wait for the code object, since its output cannot be amended */
    bool names_platform;  /* the user defines __HIP_PLATFORM_AMD__, perhaps to another value */
    bool links_libraries; /* -l or -Wl, which may be all that the link is given */
    bool precompiles;     /* -Xclang -emit-pch */
    bool names_hip;       /* -x hip */
    bool verbose, dry_run, help, version;

    const char *dependency_flag; /* -MD or -MMD, for -M and -MM too; NULL for none */
    const char *dependency_file;
    struct rh_words dependency_targets;              /* -MT and -MQ, with their values */
    bool phony_dependencies, generated_dependencies; /* -MP, -MG */
};

/* Prints the reason if it fails. The caller finishes `options` either way. */
bool options_init(struct options *options, int argc, char **argv);
void options_finish(struct options *options);

/* Adds the flags that concern a step. `chip` is that of a device pass, or else NULL. */
void options_add_flags(const struct options *options, enum step step, const struct rh_chip *chip,
                       struct rh_words *command);

#endif
