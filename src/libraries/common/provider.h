/* A provider is another project's library that does some of the work. Each is found when it is first needed. */
#ifndef RH_LIBRARIES_COMMON_PROVIDER_H
#define RH_LIBRARIES_COMMON_PROVIDER_H

#include "libraries/common/status.h"
#include "libraries/common/view.h"

enum rh_provider { RH_OPENBLAS, RH_CUDA_DRIVER, RH_CUBLAS, RH_CUSOLVER, RH_CUFFT, RH_PROVIDER_COUNT };

/* If it is missing, prints what `caller` needs and how to install that. */
enum rh_status rh_provider_open(enum rh_provider provider, const char *caller);

/* A function of an open provider's, or NULL. `slot` starts as NULL, and remembers the answer. Of two names that are
 * separated by a space, the first that it has counts. */
void *rh_provider_find(enum rh_provider provider, void *_Atomic *slot, const char *format, ...) RH_PRINTF(3, 4);

enum { RH_MOST_WORDS = 24 };

/* The arguments of a function that takes only pointers and integers, as Fortran's and NVIDIA's do. Starts as {0}. */
struct rh_words {
    uintptr_t words[RH_MOST_WORDS];
    int32_t cells[RH_MOST_WORDS]; /* what Fortran's point to */
    unsigned count, letters;
};

static inline void rh_add_word(struct rh_words *words, uintptr_t word)
{
    words->words[words->count++] = word;
}

static inline void rh_add_pointer(struct rh_words *words, const void *pointer)
{
    rh_add_word(words, (uintptr_t)pointer);
}

static inline void rh_add_fortran_integer(struct rh_words *words, int64_t value)
{
    words->cells[words->count] = (int32_t)value;
    rh_add_pointer(words, &words->cells[words->count]);
}

static inline void rh_add_fortran_letter(struct rh_words *words, char letter)
{
    *(char *)&words->cells[words->count] = letter;
    rh_add_pointer(words, &words->cells[words->count]);
    words->letters++;
}

/* Returns its status, if it has one. */
int rh_call_words(void *function, struct rh_words *words);

/* Calls the function of that name, with those arguments. Gives -1 if there is none. */
#define RH_CALL(provider, name, ...)                                                                                   \
    __extension__({                                                                                                    \
        static void *_Atomic rh_slot;                                                                                  \
        void *rh_function = rh_provider_find(provider, &rh_slot, name);                                                \
        rh_function ? rh_call_words(rh_function, &(struct rh_words){.words = {__VA_ARGS__}}) : -1;                     \
    })
#define RH_WORD(pointer) ((uintptr_t)(pointer))

#endif
