/* The parts of the instrumentation. */
#ifndef RH_COMPILER_INSTRUMENT_STEPS_H
#define RH_COMPILER_INSTRUMENT_STEPS_H

#include "abi/check.h"
#include "compiler/instrument/instrument.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/map.h"

/* Lives in the unit's arena, from the instrumentation until the table is written. */
struct rh_checks {
    struct rh_unit *unit;
    uint32_t kinds;
    LLVMTypeRef i32, i64, pointer, nothing;
    struct rh_check_table table;
    struct rh_check_site *sites;
    struct rh_check_location *locations;
    struct rh_check_variable *variables;
    char *text;
    struct rh_map files;       /* from LLVM's names of files and functions to their text */
    struct rh_map lines;       /* from a location's metadata, or its hash, to its number plus one */
    struct rh_map local_names; /* from each alloca to its name in the text */
    struct rh_locals *locals;  /* NULL unless variables and their values are followed */
};

/* table.c */
void rh_checks_init(struct rh_checks *checks, struct rh_unit *unit);
/* Fills in the site's location, which is the instruction's, and returns its number as a constant. */
LLVMValueRef rh_add_site(struct rh_checks *checks, LLVMValueRef instruction, struct rh_check_site site);
uint32_t rh_shared_variable_number(const struct rh_checks *checks, LLVMValueRef variable);
/* Returns its offset in the table's text. */
uint32_t rh_add_check_text(struct rh_checks *checks, const char *text, size_t length);

/* locations.c. Returns the number of the instruction's location. */
uint32_t rh_locate(struct rh_checks *checks, LLVMValueRef instruction);

/* instrument.c: these build at the builder's position. */
/* Calls a function of abi/check.h with the block, the site, the thread, and then `more`. */
LLVMValueRef rh_build_check(struct rh_checks *checks, const char *name, LLVMTypeRef result, LLVMValueRef site,
                            LLVMValueRef *more, unsigned count);
/* The same in the lanes where `condition` holds, for a function with no result. */
void rh_build_check_if(struct rh_checks *checks, LLVMValueRef condition, const char *name, LLVMValueRef site,
                       LLVMValueRef *more, unsigned count);
/* Calls rh_check_fault() in the lanes where `condition` holds. */
void rh_build_fault_if(struct rh_checks *checks, LLVMValueRef condition, LLVMValueRef site, LLVMValueRef detail);

/* accesses.c and sync.c: each takes any instruction, and does nothing with those that are not its own. */
void rh_instrument_access(struct rh_checks *checks, LLVMValueRef instruction);
void rh_instrument_sync(struct rh_checks *checks, LLVMValueRef instruction);
/* After the rest of a function. Tells of the lanes that leave by a `return` of their own. */
void rh_instrument_returns(struct rh_checks *checks, LLVMValueRef function);

/* accesses.c. The first two build integers of 64 bits. */
LLVMValueRef rh_address_bits(const struct rh_checks *checks, LLVMValueRef pointer);
LLVMValueRef rh_build_offset(const struct rh_checks *checks, LLVMValueRef base, LLVMValueRef pointer);
/* Whether `size` bytes at `offset` lie within `extent`. */
LLVMValueRef rh_build_inside(const struct rh_checks *checks, LLVMValueRef offset, LLVMValueRef size,
                             LLVMValueRef extent);
/* For an access to a local variable that is not the program's own: it is kept in bounds, but not reported. */
void rh_excuse_access(LLVMValueRef access);
/* Of a side of a copy or fill. */
unsigned rh_stated_alignment(LLVMValueRef call, unsigned operand);

/* sink.c */
void rh_sink_shared_loads(struct rh_unit *unit, LLVMValueRef function);

/* phases.c: needs the whole module instrumented. Sets `cannot_race`. */
void rh_find_safe_reads(struct rh_checks *checks);
/* The site of a call that checks an access, or else NULL. `address` may be NULL. */
struct rh_check_site *rh_site_of_check(const struct rh_checks *checks, LLVMValueRef instruction, LLVMValueRef *address);

/* targets.c and bundles.c: likewise. The first comes before rh_find_safe_reads(), and the second after it. */
void rh_find_targets(struct rh_checks *checks);
void rh_find_check_bundles(struct rh_checks *checks);

/* flows.c: where values come from and go to. These need code without instrumentation between a load and its uses. */
/* Whether the source has this load, which is then no piece of a copy. */
bool rh_is_source_load(LLVMValueRef load);
enum rh_check_need rh_need_of(struct rh_arena *arena, LLVMValueRef load);
/* Whether a load only makes the first guess of a compare-and-swap. */
bool rh_seeds_exchange(struct rh_arena *arena, LLVMValueRef load);

#endif
