/* Under the name nvcc, the driver takes nvcc's options and restates them as its own. */
#ifndef RH_TOOLS_HIPCC_NVCC_H
#define RH_TOOLS_HIPCC_NVCC_H

#include "tools/hipcc/driver.h"

/* nvcc.c. Fills options->words, and sets options->cuda. */
bool nvcc_read(struct options *options, int argc, char **argv);

/* nvcc_reports.c: what build systems ask of nvcc. */
bool nvcc_print_help(void);
bool nvcc_print_version(void);
/* For --list-gpu-arch and --list-gpu-code, whose names start with `prefix`. */
bool nvcc_list_architectures(const char *prefix);
/* For -v and --dryrun: where the toolkit is, what is compiled for, and what a link needs. */
void nvcc_print_settings(unsigned architecture);

#endif
