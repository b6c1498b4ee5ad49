/* How Rosehip has clang compile HIP: the arguments that hipcc and hiprtc share. */
#ifndef RH_TOOLCHAIN_CLANG_H
#define RH_TOOLCHAIN_CLANG_H

#include "format/chips.h"
#include "util/words.h"

struct rh_clang {
    char *path;
    char *resources; /* the folder that holds its own `include` */
};

/* Finds the one that ROSEHIP_CLANG names, or else the one that Rosehip was built with, or one of that version on
 * PATH. On failure sets *reason to a constant string. The caller finishes `clang` either way. */
bool rh_clang_init(struct rh_clang *clang, const char **reason);
void rh_clang_finish(struct rh_clang *clang);
/* Another of LLVM's programs, of the same version: beside that clang, or on PATH. The caller frees it. NULL if there is
 * none. */
char *rh_clang_find_tool(const char *name);

/* A command is put together in this order, with the user's arguments after rh_clang_add_hip. */

/* The program, as a C++ driver. */
void rh_clang_begin(const struct rh_clang *clang, struct rh_words *command);
/* The language, for either pass. `wide` asks for 64 lanes on a chip that has a choice. `prelude` includes clang's
 * declarations of the device's maths and C++ library. */
void rh_clang_add_hip(const struct rh_clang *clang, const struct rh_chip *chip, bool wide, bool prelude,
                      struct rh_words *command);
/* After that, makes the language CUDA, for one of format/cuda.h's architectures. Needs the default chip. */
void rh_clang_add_cuda(unsigned architecture, bool is_device, struct rh_words *command);
/* What any source of a CUDA program is given. */
void rh_clang_add_cuda_headers(struct rh_words *command);
/* Whether errors may come of using warpSize as a constant, which the flag then makes it. */
bool rh_clang_wants_constant_warp_size(const char *errors);
#define RH_CLANG_CONSTANT_WARP_SIZE "-D__ROSEHIP_CONSTANT_WARP_SIZE"
/* Rosehip's headers and macros, for any language. */
void rh_clang_add_headers(struct rh_words *command);
/* Selects the device pass, and makes its object unoptimised bitcode. `allows_native` is for RH_CLANG_ALLOW_NATIVE. */
void rh_clang_add_device_pass(bool allows_native, struct rh_words *command);
#define RH_CLANG_ALLOW_NATIVE "--allow-native-builtins"

/* Whether a flag only means something to AMD's tools or hardware, and so is accepted and dropped. `value` is the
 * word after it, if the flag takes one, or NULL. */
bool rh_clang_ignores(const char *flag, const char *value);
/* Whether a flag's value is the next word. */
bool rh_clang_takes_value(const char *flag);

#endif
