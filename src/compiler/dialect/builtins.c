#include "compiler/dialect/builtins.h"

#include <stdio.h>
#include <string.h>

#include "compiler/dialect/names.h"
#include "compiler/dialect/words.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ops.h"
#include "devlib/amd/encodings.h"
#include "util/words.h"

enum { MAX_ARGUMENTS = 8, GET_REAL_TIME = 0x83, BLOCK_BARRIER = -1 };

const struct rh_chip *rh_chip_of(LLVMValueRef instruction)
{
    static const char key[] = "target-cpu";
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(rh_function_of(instruction), LLVMAttributeFunctionIndex, key, strlen(key));
    const struct rh_chip *chip =
        attribute ? rh_chip_named(LLVMGetStringAttributeValue(attribute, &(unsigned){0})) : NULL;
    return chip ? chip : rh_chips;
}

bool rh_has_fnuz(LLVMValueRef instruction)
{
    return rh_chip_of(instruction)->major == 9 && rh_chip_of(instruction)->minor == 4;
}

/* Of an operand that must be a constant. Any other gives a number that no objection accepts. */
static int64_t constant_at(LLVMValueRef call, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(call, index);
    return LLVMIsAConstantInt(operand) ? LLVMConstIntGetSExtValue(operand) : INT64_MAX;
}

/* Objections */

static const char *of_type(LLVMValueRef call, const char *stem)
{
    (void)stem;
    return rh_word_count(LLVMTypeOf(call)) ? NULL : "for this type";
}

static const char *of_control(LLVMValueRef call, const char *stem)
{
    uint64_t control = constant_at(call, LLVMGetNumArgOperands(call) - 4);
    bool is_known = control < RH_DPP_WAVE_LEFT ||
                    (control < RH_DPP_ROW_MIRROR ? control % 4 == 0 : control <= RH_DPP_BROADCAST_31) ||
                    (control >= RH_DPP_ROW_SHARE && control < RH_DPP_ROW_XOR + 16);
    return is_known ? of_type(call, stem) : "with this control";
}

static const char *of_predicate(LLVMValueRef call, const char *stem)
{
    int64_t predicate = constant_at(call, 2);
    bool is_known = *stem == 'f' ? predicate >= LLVMRealPredicateFalse && predicate <= LLVMRealPredicateTrue
                                 : predicate >= LLVMIntEQ && predicate <= LLVMIntSLE;
    return is_known ? NULL : "with this predicate";
}

static const char *of_barrier(LLVMValueRef call, const char *stem)
{
    (void)stem;
    return constant_at(call, 0) == BLOCK_BARRIER ? NULL : "for any barrier but the block's";
}

static const char *of_message(LLVMValueRef call, const char *stem)
{
    (void)stem;
    return constant_at(call, 0) == GET_REAL_TIME ? NULL : "for any message but the one that reads the clock";
}

/* The other bits of these registers name a warp's slot, by which a program could take memory to be its own. */
static const char *of_register(LLVMValueRef call, const char *stem)
{
    (void)stem;
    int64_t field = constant_at(call, 0), id = field & 63, first = field >> 6 & 31, last = first + (field >> 11 & 31);
    const struct rh_chip *chip = rh_chip_of(call);
    bool is_known =
        chip->major < 10
            ? (id == RH_REGISTER_PLACE && first >= 8 && last <= 15) || (id == RH_REGISTER_DIE && chip->minor >= 4)
            : (id == RH_REGISTER_RDNA_PLACE && first >= 10 && last <= 20) || id == RH_REGISTER_CYCLES ||
                  (id == RH_REGISTER_HIGH_CYCLES && chip->major >= 12);
    return is_known ? NULL : "for this register or these bits of it";
}

/* Builders */

static unsigned copy_arguments(LLVMValueRef call, LLVMValueRef arguments[MAX_ARGUMENTS])
{
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    return count;
}

/* Calls the device library's function for an intrinsic, with one more argument unless that is NULL. */
static LLVMValueRef call_library(struct rh_unit *unit, LLVMValueRef call, LLVMTypeRef result, LLVMValueRef more)
{
    char name[RH_NAME_SIZE];
    LLVMValueRef arguments[MAX_ARGUMENTS];
    unsigned count = copy_arguments(call, arguments);
    arguments[count] = more;
    rh_amdgcn_replacement(rh_name(rh_callee(call)), name);
    return rh_build_call(unit->builder, name, result, arguments, count + (more != NULL));
}

static LLVMValueRef plainly(struct rh_unit *unit, LLVMValueRef call, const char *stem)
{
    (void)stem;
    return call_library(unit, call, LLVMTypeOf(call), NULL);
}

static LLVMValueRef with_format(struct rh_unit *unit, LLVMValueRef call, const char *stem)
{
    (void)stem;
    return call_library(unit, call, LLVMTypeOf(call),
                        rh_integer(LLVMInt1TypeInContext(unit->context), rh_has_fnuz(call)));
}

/* C cannot return the intrinsic's struct. */
static LLVMValueRef as_pair(struct rh_unit *unit, LLVMValueRef call, const char *stem)
{
    (void)stem;
    LLVMValueRef words = call_library(unit, call, LLVMVectorType(LLVMInt32TypeInContext(unit->context), 2), NULL);
    LLVMValueRef pair = LLVMGetPoison(LLVMTypeOf(call));
    for (unsigned i = 0; i < 2; i++)
        pair = rh_build_with_member(unit->builder, pair, i, rh_build_member(unit->builder, words, i));
    return pair;
}

/* The operands that have the result's type are moved a word at a time; were it a word, all could be taken so. */
static LLVMValueRef by_words(struct rh_unit *unit, LLVMValueRef call, const char *stem)
{
    char intrinsic[RH_NAME_SIZE], name[RH_NAME_SIZE];
    snprintf(intrinsic, sizeof intrinsic, RH_AMD_INTRINSIC "%.100s.i32", stem);
    rh_amdgcn_replacement(intrinsic, name);
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef arguments[MAX_ARGUMENTS], words[RH_MAX_WORDS] = {0};
    for (unsigned word = 0; word < rh_word_count(type); word++) {
        unsigned count = copy_arguments(call, arguments);
        for (unsigned i = 0; i < RH_MIN(count, 3); i++)
            if (LLVMTypeOf(arguments[i]) == type) /* DPP's old value may be undefined, but a lane may keep it */
                arguments[i] =
                    rh_build_word(unit->builder, LLVMIsUndef(arguments[i]) ? LLVMConstNull(type) : arguments[i], word);
        words[word] = rh_build_call(unit->builder, name, LLVMInt32TypeInContext(unit->context), arguments, count);
    }
    return rh_build_from_words(unit->builder, type, words);
}

static LLVMValueRef compare(struct rh_unit *unit, LLVMValueRef call, const char *stem)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    LLVMValueRef holds = *stem == 'f' ? LLVMBuildFCmp(builder, (LLVMRealPredicate)constant_at(call, 2), a, b, "")
                                      : LLVMBuildICmp(builder, (LLVMIntPredicate)constant_at(call, 2), a, b, "");
    LLVMValueRef lanes =
        rh_build_call(builder, "__rh_amdgcn_ballot_i64", LLVMInt64TypeInContext(unit->context), RH_VALUES(holds));
    return LLVMBuildIntCast2(builder, lanes, LLVMTypeOf(call), false, "");
}

static LLVMValueRef call_with_zero(struct rh_unit *unit, const char *name)
{
    return rh_build_call(unit->builder, name, LLVMVoidTypeInContext(unit->context),
                         RH_VALUES(LLVMConstNull(LLVMInt32TypeInContext(unit->context))));
}

static LLVMValueRef wait_for_memory(struct rh_unit *unit, LLVMValueRef call, const char *stem)
{
    (void)call, (void)stem;
    return call_with_zero(unit, "__rh_amdgcn_s_waitcnt");
}

static LLVMValueRef yield(struct rh_unit *unit, LLVMValueRef call, const char *stem)
{
    (void)call, (void)stem;
    return call_with_zero(unit, "__rh_amdgcn_s_sleep");
}

static LLVMValueRef wait_for_block(struct rh_unit *unit, LLVMValueRef call, const char *stem)
{
    (void)stem;
    return rh_build_op(unit->builder, RH_OP_BARRIER, LLVMTypeOf(call));
}

static const struct rule {
    const char *stems; /* as for rh_word_matches() */
    const char *(*objection)(LLVMValueRef call, const char *stem);
    LLVMValueRef (*build)(struct rh_unit *unit, LLVMValueRef call, const char *stem); /* NULL for a mere hint */
} rules[] = {
    {"readlane readfirstlane writelane mov.dpp8 permlane16 permlanex16 permlane64", of_type, by_words},
    {"update.dpp mov.dpp", of_control, by_words},
    {"permlane16.swap permlane32.swap", NULL, as_pair},
    {"icmp fcmp", of_predicate, compare},
    {"cvt.f32.fp8 cvt.f32.bf8 cvt.pk.f32.fp8 cvt.pk.f32.bf8 cvt.pk.fp8.f32 cvt.pk.bf8.f32 cvt.sr.fp8.f32 "
     "cvt.sr.bf8.f32",
     NULL, with_format},
    {"mfma.* wmma.*", rh_matrix_objection, rh_build_matrix},
    {"make.buffer.rsrc raw.buffer.load raw.buffer.store raw.buffer.atomic.* raw.ptr.buffer.load raw.ptr.buffer.store "
     "raw.ptr.buffer.atomic.*",
     rh_buffer_objection, rh_build_buffer_access},
    {"dispatch.ptr implicitarg.ptr", rh_packet_objection, rh_build_packet},
    {"s.getreg", of_register, plainly},
    {"s.sendmsg.rtn", of_message, plainly},
    {"s.barrier.signal", of_barrier, NULL},
    {"s.barrier.signal.isfirst", of_barrier, plainly},
    {"s.barrier.wait", of_barrier, wait_for_block},
    {"s.sleep.var", NULL, yield},
    {"s.wait.loadcnt s.wait.storecnt s.wait.dscnt s.wait.kmcnt s.wait.samplecnt s.wait.bvhcnt s.wait.expcnt "
     "buffer.wbinvl1* s.dcache.*",
     NULL, wait_for_memory},
    {"sched.barrier sched.group.barrier iglp.opt s.setprio s.nop s.incperflevel s.decperflevel s.ttracedata* "
     "s.wait.event.export.ready s.prefetch.data",
     NULL, NULL},
};

/* LLVM has checked the type of an intrinsic that it knows. */
static const struct rule *find_rule(LLVMValueRef function, char stem[RH_NAME_SIZE])
{
    if (LLVMGetIntrinsicID(function) && rh_amdgcn_stem(function, stem))
        for (const struct rule *rule = rules; rule < rules + RH_COUNT(rules); rule++)
            if (rh_word_matches(stem, rule->stems))
                return rule;
    return NULL;
}

bool rh_builtin_has_rule(LLVMValueRef function)
{
    char stem[RH_NAME_SIZE];
    return find_rule(function, stem);
}

bool rh_builtin_is_primitive(LLVMValueRef function)
{
    char name[RH_NAME_SIZE];
    const struct rule *rule = find_rule(function, name);
    if (rule) {
        bool reads_sizes = rule->build == rh_build_packet;
        RH_EACH_USE (use, function)
            reads_sizes = reads_sizes && !rule->objection(LLVMGetUser(use), name);
        return reads_sizes;
    }
    return rh_amdgcn_replacement(rh_name(function), name) && !strstr(name, "amdgcn");
}

const char *rh_builtin_objection(LLVMValueRef call)
{
    char stem[RH_NAME_SIZE];
    const struct rule *rule = find_rule(rh_callee(call), stem);
    return rule && rule->objection ? rule->objection(call, stem) : NULL;
}

void rh_lower_builtin(struct rh_unit *unit, LLVMValueRef function)
{
    char stem[RH_NAME_SIZE];
    const struct rule *rule = find_rule(function, stem);
    RH_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        if (rule->objection && rule->objection(call, stem)) { /* in a code object of a later release */
            rh_unit_refuse(unit, call, rh_name(function));
            return;
        }
        rh_position_before(unit->builder, call);
        rh_replace(call, rule->build ? rule->build(unit, call, stem) : NULL);
    }
    LLVMDeleteFunction(function);
}
