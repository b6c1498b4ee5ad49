/* The same, with the code that clang writes for a debugger. */
// test-flags: -O0 -g
#include "printing.hip" // NOLINT(bugprone-suspicious-include)
