/* Steps through a text that ends with a zero byte. */
#ifndef RH_COMPILER_INLINE_PTX_SYNTAX_SCANNER_H
#define RH_COMPILER_INLINE_PTX_SYNTAX_SCANNER_H

#include <stdbool.h>
#include <string.h>

#define BLANKS " \t\r\n\v\f"
#define DIGITS "0123456789"

/* The next character that is no blank. */
static inline char peek(const char **text)
{
    *text += strspn(*text, BLANKS);
    return **text;
}

static inline bool take(const char **text, const char *token)
{
    peek(text);
    if (strncmp(*text, token, strlen(token)) != 0)
        return false;
    *text += strlen(token);
    return true;
}

#endif
