/* A list of strings, such as a command line. Starts as {0}, and owns copies of its words. */
#ifndef RH_UTIL_WORDS_H
#define RH_UTIL_WORDS_H

#include <stdbool.h>
#include <stddef.h>

#include "util/macros.h"

struct rh_words {
    char **items; /* ends with NULL once there is a word */
    size_t count, capacity;
    bool failed; /* memory ran out, and some word is missing */
};

/* Each returns the list's copy, or an empty string if memory ran out. */
const char *rh_words_add(struct rh_words *words, const char *word);
const char *rh_words_printf(struct rh_words *words, const char *format, ...) RH_PRINTF(2, 3);

void rh_words_add_all(struct rh_words *words, const char *const *items, size_t count);
#define RH_WORDS_ADD(words, ...)                                                                                       \
    rh_words_add_all(words, (const char *const[]){__VA_ARGS__}, RH_COUNT(((const char *const[]){__VA_ARGS__})))
void rh_words_extend(struct rh_words *words, const struct rh_words *more);

/* Adds the words of a response file: white space separates them, quotes group, and a backslash escapes. */
void rh_words_split(struct rh_words *words, const char *text);

bool rh_words_has(const struct rh_words *words, const char *word);
void rh_words_finish(struct rh_words *words);

/* Whether `word` is one of `patterns`, a list separated by spaces, in which a final * stands for any ending. */
bool rh_word_matches(const char *word, const char *patterns);

#endif
