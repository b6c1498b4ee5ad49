/* C++ names as their source spells them. */
#ifndef RH_UTIL_DEMANGLE_H
#define RH_UTIL_DEMANGLE_H

/* A new string, which the caller frees; NULL if memory ran out. It is a copy of the name if that is not mangled, or
 * if the machine has no C++ library to ask. */
char *rh_demangle(const char *name);

#endif
