/* How `rosehip selftest` runs the program that does its checks. ROSEHIP_CHIP names the chip for both forms:
 *
 *     rosehip-selftest compile FILE    writes the kernels' code object
 *     rosehip-selftest CHECK FILE      runs a check with it
 *
 * The status is 0 for a pass. The program prints the reason for any other. */
#ifndef RH_TOOLS_SELFTEST_PROTOCOL_H
#define RH_TOOLS_SELFTEST_PROTOCOL_H

#define RH_SELFTEST_PROGRAM "lib/rosehip/rosehip-selftest"
#define RH_SELFTEST_COMPILE "compile"
/* Starts a line that says what a check does next, so that a crash or a hang has a place. */
#define RH_SELFTEST_STEP "step: "

enum { RH_SELFTEST_FAILED = 1, RH_SELFTEST_SKIPPED = 77 };

#endif
