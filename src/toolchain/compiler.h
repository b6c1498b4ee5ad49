/* Has the compiler's process do a job. The first call starts it, and calls that overlap get a process each.
 *
 * Unless a job is done, *error is a message, which the caller frees; it is NULL if memory ran out. */
#ifndef RH_TOOLCHAIN_COMPILER_H
#define RH_TOOLCHAIN_COMPILER_H

#include "abi/request.h"
#include "util/hash.h"

#define RH_COMPILER_PROGRAM "lib/rosehip/rosehip-compiler"

/* For Rosehip's own programs, before any thread or job. The process is then their child, and is waited for at
 * the exit. As an orphan it would stay a zombie in a container that reaps none, once for each file of a build. */
void rh_compiler_adopt(void);

/* Links clang's device bitcode files into a code object for each chip that they share. The caller frees it. */
enum rh_outcome rh_compiler_pack(const struct rh_bitcode *inputs, size_t count, struct rh_bitcode *object,
                                 char **error);
/* `digest` tells the request's bitcode from any other, so that it need not be sent for each kernel. */
enum rh_outcome rh_compiler_compile(const struct rh_compile_request *request, const struct rh_digest *digest,
                                    struct rh_code *code, char **error);
/* Gives a hash of all that compiling the request would read from its bitcode. */
enum rh_outcome rh_compiler_identify(const struct rh_compile_request *request, const struct rh_digest *digest,
                                     struct rh_digest *identity, char **error);
/* Once the flag is set, this thread's jobs soon end as RH_OUTCOME_LOST. NULL has them run to their end again. */
void rh_compiler_heed(const _Atomic bool *abandoned);
/* Only finds out whether it starts. */
enum rh_outcome rh_compiler_try(char **error);

#endif
