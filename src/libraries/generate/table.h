/* Reads the tables of the libraries' functions. docs/internals/libraries.md describes their language. */
#ifndef RH_LIBRARIES_GENERATE_TABLE_H
#define RH_LIBRARIES_GENERATE_TABLE_H

#include <stdbool.h>
#include <stddef.h>

#include "util/macros.h"

enum { RH_MOST_BINDINGS = 512 };

/* Of two bindings of one name, the later holds. */
struct rh_bindings {
    struct rh_binding {
        const char *name, *text;
    } items[RH_MOST_BINDINGS];
    size_t count;
};

/* Calls `visit` for each function, with the bindings that describe it. Tables read earlier still count. */
void rh_table_read(const char *path, void (*visit)(const struct rh_bindings *function));

/* What a name is bound to, expanded. The text lasts until `visit` returns. */
char *rh_table_value(const struct rh_bindings *bindings, const char *name);
bool rh_table_has(const struct rh_bindings *bindings, const char *name);
bool rh_table_is_cuda(const struct rh_bindings *function);
/* The function that each parameter of a type goes through first, or "". */
const char *rh_table_converter(const char *type);
/* Ends the text at the first `separator` outside brackets, trims it, and moves on past that. NULL at the end. */
char *rh_table_split(char **text, char separator);

_Noreturn void rh_table_fail(const char *format, ...) RH_PRINTF(1, 2);

#endif
