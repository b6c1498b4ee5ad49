/* Numbers in AMD's instructions, on which the compiler and the device library must agree. */
#ifndef RH_DEVLIB_AMD_ENCODINGS_H
#define RH_DEVLIB_AMD_ENCODINGS_H

/* The controls of DPP, the modifier by which an instruction reads another lane. One below these is four fields of two
 * bits, one for each lane of four. */
enum {
    /* These have a distance, or a lane, in their low four bits. */
    RH_DPP_ROW_LEFT = 0x100,
    RH_DPP_ROW_RIGHT = 0x110,
    RH_DPP_ROW_ROTATE = 0x120,
    RH_DPP_ROW_SHARE = 0x150,
    RH_DPP_ROW_XOR = 0x160,

    RH_DPP_WAVE_LEFT = 0x130,
    RH_DPP_WAVE_ROTATE_LEFT = 0x134,
    RH_DPP_WAVE_RIGHT = 0x138,
    RH_DPP_WAVE_ROTATE_RIGHT = 0x13c,
    RH_DPP_ROW_MIRROR = 0x140,
    RH_DPP_HALF_ROW_MIRROR = 0x141,
    RH_DPP_BROADCAST_15 = 0x142,
    RH_DPP_BROADCAST_31 = 0x143,
};

/* The registers of s_getreg. Its operand has one in six bits, then a field's offset and its width less one in five. */
enum {
    RH_REGISTER_PLACE = 4,
    RH_REGISTER_DIE = 20,
    RH_REGISTER_RDNA_PLACE = 23,
    RH_REGISTER_CYCLES = 29,
    RH_REGISTER_HIGH_CYCLES = 30,
};

#endif
