/* The files that places lie in, and whose code they are. The caller serialises calls. */
#ifndef RH_CHECK_SOURCE_H
#define RH_CHECK_SOURCE_H

#include "check/place.h"
#include "util/buffer.h"

/* Lasts as long as the process. */
struct rh_check_file {
    const char *path;     /* absolute, unless the compiler was told to hide its folder and the file is not found */
    const char *relative; /* to the source root; NULL if it lies elsewhere */
    const char *name;     /* without folders */
};

/* source.c */

/* NULL if the place has no line, or memory ran out. */
const struct rh_check_file *rh_check_file_of(const struct rh_check_place *place);
/* The git checkout that holds the working folder, or else that folder. The caller frees it. */
char *rh_check_default_root(void);
/* The text of the line without its indentation, which the caller frees; NULL if it cannot be read. */
char *rh_check_place_source(const struct rh_check_place *place);
/* "NAME::" for the outermost namespace around the line, as far as its file's braces tell. The caller frees it; NULL if
 * there is none. */
char *rh_check_place_namespace(const struct rh_check_place *place);
/* Appends what stays of a line when others are edited: its code without blanks, and how many of the same come before it
 * in its definition. If the file cannot be read, that is its number. */
void rh_check_place_essence(const struct rh_check_place *place, struct rh_buffer *text);

/* owner.c */

/* "app::Grid::fill", without template arguments, which the caller frees; NULL if it is not known. */
char *rh_check_function_of(const struct rh_check_place *place);
/* Whether a pattern matches the place's function or its file. */
bool rh_check_place_matches(const struct rh_check_place *place, const char *pattern);
enum rh_check_owner rh_check_owner_of(struct rh_check_place *place);
/* The place in a stack that a report leads to, or NULL if nothing is known of any. Accepts NULL, and resolves it. */
struct rh_check_place *rh_check_blame(struct rh_check_place *stack);

#endif
