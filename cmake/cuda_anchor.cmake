# Writes OUTPUT, a C source that defines every function that LIBRARY exports. cuda.cmake says what for.
execute_process(COMMAND ${NM} -D --defined-only ${LIBRARY} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T [A-Za-z_0-9]+" names "${symbols}")
list(TRANSFORM names REPLACE " T (.*)" "__attribute__((visibility(\"default\"), alias(\"absent\"))) void \\1(void);\n")
string(REPLACE "\n;" "\n" names "${names}")
file(WRITE ${OUTPUT} "static void absent(void)\n{\n    __builtin_trap();\n}\n${names}")
