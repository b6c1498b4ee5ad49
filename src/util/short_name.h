/* Names of kernels and functions, cut to what tells them apart. A new string is the caller's to free, and NULL if
 * memory ran out. */
#ifndef RH_UTIL_SHORT_NAME_H
#define RH_UTIL_SHORT_NAME_H

#include <stdbool.h>
#include <stddef.h>

/* Characters. A name that is no longer is left whole. */
#define RH_SHORT_NAME 100

/* Takes a name that is mangled, demangled, or as debug information has it. What goes first is the parameters, then the
 * libraries' namespaces, and then template arguments from the inside out, but for the program's own types. */
char *rh_short_name(const char *name);
/* Shortens each of some different names, and adds what differs to those that would come out alike. If it fails, some
 * results are left as they were. */
bool rh_short_names(const char *const *names, size_t count, char **results);

/* Whether a pattern (see pattern.h) matches a kernel's demangled name, as a whole or without its result, template
 * arguments and parameters. */
bool rh_kernel_name_matches(const char *pattern, const char *name);

/* The start of a mangled function's qualified name, up to any template or operator, or up to the function that it is
 * local to: "Kokkos::View". It needs no demangler, and so is the same on every machine. Empty for a plain name. */
char *rh_name_scope(const char *mangled);
/* Whether a qualified name starts with a namespace of the language's or of a well-known library's. */
bool rh_name_is_librarys(const char *name);
/* Whether a mangled name has a lambda in it. */
bool rh_name_has_lambda(const char *mangled);

#endif
