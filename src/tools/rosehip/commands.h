/* The commands of the `rosehip` tool. Each takes its own name and its arguments, and returns the exit status. */
#ifndef RH_TOOLS_ROSEHIP_COMMANDS_H
#define RH_TOOLS_ROSEHIP_COMMANDS_H

int rh_command_info(int argc, char **argv);
int rh_command_selftest(int argc, char **argv);
int rh_command_check(int argc, char **argv);
int rh_command_cache(int argc, char **argv);
int rh_command_inspect(int argc, char **argv);
int rh_command_trace(int argc, char **argv);
int rh_command_passes(int argc, char **argv);
int rh_command_bisect(int argc, char **argv);

/* Runs a program and returns its status, or -1 if it did not start. An interrupt from the terminal ends only the
 * program. */
int rh_command_run(char **arguments);

/* For arguments that a command does not take: prints its usage, and returns the status, which is 0 for --help. */
int rh_command_usage(char **argv, const char *usage);

#endif
