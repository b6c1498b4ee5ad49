/* One run of hipcc: its options, temporary files and child processes. A function that fails has said why. */
#ifndef RH_TOOLS_HIPCC_DRIVER_H
#define RH_TOOLS_HIPCC_DRIVER_H

#include <sys/types.h>

#include "toolchain/clang.h"
#include "tools/hipcc/options.h"
#include "util/buffer.h"

/* A rule for make, merged from those of several passes. Its words are kept as make needs them escaped. */
struct dependencies {
    const char *file; /* "-" for standard output; NULL while there is no rule */
    const char *target;
    struct rh_words prerequisites;
};

struct driver {
    struct options options;
    struct rh_clang clang;
    char *scratch;
    struct rh_words paths; /* owns the paths that the driver makes up */
    struct dependencies dependencies;
};

/* driver.c */

/* Prints an error, and returns false. */
bool fail(const char *format, ...) RH_PRINTF(1, 2);

/* Catches the signals that interrupt a build, so that driver_finish can tidy up before it dies of them. */
bool driver_init(struct driver *driver, int argc, char **argv);
void driver_finish(struct driver *driver);
bool driver_is_interrupted(void);

/* A new name in the scratch folder, ending with `name`. */
const char *driver_temporary(struct driver *driver, const char *name);
/* `path` with another extension; with no folder unless `keep_folder`. */
const char *driver_rename(struct driver *driver, const char *path, bool keep_folder, const char *extension);

/* Starts a command, and finishes the list. `errors` names a file for its standard error, or is NULL. At most two run
 * at once. Returns what driver_wait takes, which reports any failure. */
pid_t driver_start(struct driver *driver, struct rh_words *command, const char *errors);
bool driver_wait(pid_t process);

/* "-" is standard input or output. In a dry run, files read as empty and none is written. */
bool driver_read(const struct driver *driver, const char *path, struct rh_buffer *contents);
bool driver_write(const struct driver *driver, const char *path, const struct rh_buffer *contents);

/* compile.c: takes a source as far as the goal. For a link, it replaces the argument by the object. */
bool compile_source(struct driver *driver, struct argument *source);

/* link.c */
bool link_inputs(struct driver *driver);
/* Makes one code object of the relocatable device code in the inputs. */
bool link_device_only(struct driver *driver);
/* Makes an object of that, for a later link by any linker. */
bool link_device_to_object(struct driver *driver);

/* diagnostics.c: prints what a pass said, leaving out what is in `seen` from earlier ones, and adds to that. */
void print_diagnostics(struct rh_words *seen, const char *text);

/* dependencies.c */

/* Adds the rule that clang wrote at `rule` to the one bound for `file`. A rule for another file is written first.
 * `target` serves unless the user named some. */
bool dependencies_add(struct driver *driver, const char *file, const char *target, const char *rule);
bool dependencies_write(struct driver *driver);

#endif
