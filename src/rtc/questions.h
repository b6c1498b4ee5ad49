/* The files that a program may ask about with __has_include or __has_embed, directly or through macros. */
#ifndef RH_RTC_QUESTIONS_H
#define RH_RTC_QUESTIONS_H

#include "util/words.h"

/* `text` is all that clang read, with the command's macros as lines of #define. Appends the names, some perhaps twice.
 * False if one can be known only by expanding macros. */
bool rh_rtc_find_questions(const char *text, struct rh_words *names);

#endif
