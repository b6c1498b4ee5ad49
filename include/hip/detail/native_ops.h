/* Operations that some devices have an instruction for. Each takes three 32-bit words and gives one. The device library
 * reads this too, and code objects keep the numbers, so none may change. */
#ifndef ROSEHIP_DETAIL_NATIVE_OPS_H
#define ROSEHIP_DETAIL_NATIVE_OPS_H

enum {
    __RH_NOT_NATIVE = 0,

    /* On pairs of halves, or with __RH_BFLOAT added, of bfloats. */
    __RH_PAIR_ADD = 1,
    __RH_PAIR_SUB = 2,
    __RH_PAIR_MUL = 3,
    __RH_PAIR_FMA = 4,
    __RH_PAIR_MAX = 5,
    __RH_PAIR_MIN = 6,
    __RH_PAIR_OF_FLOATS = 7,
    __RH_NARROW_DOUBLE = 8, /* of its low and high words */
    __RH_BFLOAT = 16,

    /* Of a float and a __rosehip::rounding. */
    __RH_FLOAT_TO_INT = 32,
    __RH_FLOAT_TO_UNSIGNED = 33,
    /* Of a float, saturating if it is finite. */
    __RH_FLOAT_TO_E4M3 = 34,
    __RH_FLOAT_TO_E5M2 = 35,

    __RH_E4M3_TO_HALF = 36,
    __RH_PERMUTE_BYTES = 37,

    /* Of a value and the mask of the lanes that take part. */
    __RH_REDUCE_ADD = 48,
    __RH_REDUCE_AND = 49,
    __RH_REDUCE_OR = 50,
    __RH_REDUCE_XOR = 51,
    __RH_REDUCE_MIN = 52,
    __RH_REDUCE_MAX = 53,
    __RH_REDUCE_UNSIGNED_MIN = 54,
    __RH_REDUCE_UNSIGNED_MAX = 55
};

#endif
