/* The relocations that LLVM uses in small, position-independent code, from each architecture's ELF supplement. */
#include <elf.h>
#include <string.h>

#include "backend/cpu/engine/program.h"

static int64_t distance(const char *to, const char *from)
{
    return (int64_t)((uintptr_t)to - (uintptr_t)from);
}

static bool fits(int64_t value, unsigned bits)
{
    return value >= -(INT64_C(1) << (bits - 1)) && value < INT64_C(1) << (bits - 1);
}

static bool put_64(char *place, int64_t value)
{
    memcpy(place, &value, sizeof value);
    return true;
}

static bool put_32(char *place, int64_t value)
{
    memcpy(place, &(int32_t){(int32_t)value}, sizeof(int32_t));
    return fits(value, 32);
}

#if defined(__aarch64__)

unsigned rh_elf_machine(void)
{
    return EM_AARCH64;
}

/* Sets `bits` bits of an instruction, from bit `at` up. */
static bool put_field(char *place, unsigned at, unsigned bits, int64_t value)
{
    uint32_t instruction, mask = ((1u << bits) - 1) << at;
    memcpy(&instruction, place, sizeof instruction);
    instruction = (instruction & ~mask) | ((uint32_t)value << at & mask);
    memcpy(place, &instruction, sizeof instruction);
    return true;
}

static bool put_page(char *place, const char *target)
{
    int64_t pages = (int64_t)((uintptr_t)target >> 12) - (int64_t)((uintptr_t)place >> 12);
    return put_field(place, 29, 2, pages) && put_field(place, 5, 19, pages >> 2) && fits(pages, 21);
}

static bool put_low(char *place, const char *target, unsigned shift)
{
    return put_field(place, 10, 12, (int64_t)((uintptr_t)target & 0xfff) >> shift);
}

void rh_write_stub(char *stub, const char *slot)
{
    static const uint32_t code[] = {0x90000010, 0xf9400210, 0xd61f0200}; /* adrp x16; ldr x16, [x16]; br x16 */
    memcpy(stub, code, sizeof code);
    put_page(stub, slot);
    put_low(stub + 4, slot, 3);
}

bool rh_relocate(const struct rh_relocation *r)
{
    const char *target = r->symbol + r->addend;
    switch (r->type) {
    case R_AARCH64_ABS64:
        return put_64(r->place, distance(target, NULL));
    case R_AARCH64_PREL64:
        return put_64(r->place, distance(target, r->place));
    case R_AARCH64_PREL32:
        return put_32(r->place, distance(target, r->place));
    case R_AARCH64_CALL26:
    case R_AARCH64_JUMP26: {
        int64_t jump = distance(fits(distance(target, r->place), 28) ? target : r->stub, r->place);
        return put_field(r->place, 0, 26, jump >> 2) && fits(jump, 28);
    }
    case R_AARCH64_ADR_PREL_PG_HI21:
        return put_page(r->place, target);
    case R_AARCH64_ADR_GOT_PAGE:
        return put_page(r->place, r->slot);
    case R_AARCH64_LD64_GOT_LO12_NC:
        return put_low(r->place, r->slot, 3);
    case R_AARCH64_ADD_ABS_LO12_NC:
    case R_AARCH64_LDST8_ABS_LO12_NC:
        return put_low(r->place, target, 0);
    case R_AARCH64_LDST16_ABS_LO12_NC:
        return put_low(r->place, target, 1);
    case R_AARCH64_LDST32_ABS_LO12_NC:
        return put_low(r->place, target, 2);
    case R_AARCH64_LDST64_ABS_LO12_NC:
        return put_low(r->place, target, 3);
    case R_AARCH64_LDST128_ABS_LO12_NC:
        return put_low(r->place, target, 4);
    default:
        return false;
    }
}

#else

unsigned rh_elf_machine(void)
{
#if defined(__x86_64__)
    return EM_X86_64;
#else
    return EM_NONE;
#endif
}

void rh_write_stub(char *stub, const char *slot)
{
    static const unsigned char jump[] = {0xff, 0x25}; /* jmp *offset(%rip) */
    memcpy(stub, jump, sizeof jump);
    put_32(stub + sizeof jump, distance(slot, stub + sizeof jump + 4));
}

bool rh_relocate(const struct rh_relocation *r)
{
    int64_t direct = distance(r->symbol, r->place) + r->addend;
    switch (r->type) {
    case R_X86_64_64:
        return put_64(r->place, distance(r->symbol, NULL) + r->addend);
    case R_X86_64_PC64:
        return put_64(r->place, direct);
    case R_X86_64_PC32:
        return put_32(r->place, direct);
    case R_X86_64_PLT32:
        return put_32(r->place, fits(direct, 32) ? direct : distance(r->stub, r->place) + r->addend);
    case R_X86_64_GOTPCREL:
    case R_X86_64_GOTPCRELX:
    case R_X86_64_REX_GOTPCRELX:
        return put_32(r->place, distance(r->slot, r->place) + r->addend);
    default:
        return false;
    }
}

#endif
