/* The layout of what the kernels take and give. Host code and kernels share this file. */
#ifndef RH_TOOLS_SELFTEST_SHARED_H
#define RH_TOOLS_SELFTEST_SHARED_H

struct parcel {
    char letter;
    double real;
    unsigned short words[301];
};

struct arguments {
    struct parcel parcel;
    long long wide;
    double real;
    float single;
    int narrow, middle, warp_size;
};

struct lane {
    unsigned broadcast, across, up, down, in_eights, any, all;
    unsigned long long wide, ballot;
};

struct counters {
    unsigned sum, bits, swapped, wrapped, exchanged, displaced;
    int least, most;
    unsigned long long wide;
    double real;
    float single;
};

enum { WRAP = 6 }; /* the limit of atomicInc */

struct quotients {
    unsigned long long wide, wide_rest, high;
    int narrow, narrow_rest;
    unsigned ones, leading_zeros;
};

/* X(name, its value for floats or doubles x and y, the error that passes, in units in the last place) */
#define EACH_FORMULA(X)                                                                                                \
    X("x + y", x + y, 0)                                                                                               \
    X("x / y", x / y, 0)                                                                                               \
    X("fma", fma(x, y, x), 0)                                                                                          \
    X("sqrt", sqrt(y), 0)                                                                                              \
    X("floor", floor(x), 0)                                                                                            \
    X("fmod", fmod(x, y), 0)                                                                                           \
    X("exp", exp(x), 4)                                                                                                \
    X("log", log(y), 4)                                                                                                \
    X("sin", sin(x), 4)                                                                                                \
    X("cos", cos(y), 4)                                                                                                \
    X("pow", pow(y, x), 8)                                                                                             \
    X("atan2", atan2(x, y), 4)                                                                                         \
    X("tanh", tanh(x), 4)                                                                                              \
    X("erf", erf(x), 4)

struct narrow_results {
    float rounded, sum, product, low, high, bfloat;
};

enum { TABLE_SIZE = 64, PRIVATE_SIZE = 200 };

#endif
