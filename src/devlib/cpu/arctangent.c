/* Arctangents as straight-line code: a polynomial in the smaller side over the larger, reflected into its octant. */
#include "devlib/cpu/sleef.h"

/* atan(t) for t from 0 to 1. */
RH_INLINE float octant_f32(float t)
{
    float s = t * t;
    float p = POLY8(s, -0x1.5554e4p-2f, 0x1.997a90p-3f, -0x1.2318fap-3f, 0x1.b555e4p-4f, -0x1.3657fep-4f,
                    0x1.646c0ap-5f, -0x1.0f36f2p-6f, 0x1.84fc74p-9f);
    return FMA(p * s, t, t);
}

RH_INLINE double octant_f64(double t)
{
    double s = t * t;
    double high = POLY8(s, -0x1.eb2297369b192p-6, 0x1.69a9af1756349p-6, -0x1.ca40630ca6eddp-7, 0x1.db8a18802dc17p-8,
                        -0x1.7e2969a0aab62p-9, 0x1.b98d5e3afd345p-11, -0x1.440cd71357d61p-13, 0x1.c3b236a46d557p-17);
    double p = POLY13(s, -0x1.5555555555529p-2, 0x1.99999999959e1p-3, -0x1.249249238efacp-3, 0x1.c71c71837a07dp-4,
                      -0x1.745d11f00797cp-4, 0x1.3b13699c6b7e7p-4, -0x1.110e69d37d696p-4, 0x1.e1bcccb7eee9fp-5,
                      -0x1.ae639375289f3p-5, 0x1.82ec47c338457p-5, -0x1.59d1c6060a495p-5, 0x1.2c8bbff5960b7p-5, high);
    return FMA(p * s, t, t);
}

/* A right angle is `high + low`. */
#define ARCTANGENTS(T, suffix, f, high, low)                                                                           \
    RH_INLINE T angle_##suffix(T y, T x)                                                                               \
    {                                                                                                                  \
        bool steep = ABS(y) > ABS(x);                                                                                  \
        T part = octant_##suffix((steep ? ABS(x) : ABS(y)) / (steep ? ABS(y) : ABS(x)));                               \
        T right_angles = steep ? 1 : x < 0 ? 2 : 0;                                                                    \
        return COPYSIGN(FMA(right_angles, high, FMA(right_angles, low, steep != (x < 0) ? -part : part)), y);          \
    }                                                                                                                  \
    T __ocml_atan_##suffix(T x)                                                                                        \
    {                                                                                                                  \
        return angle_##suffix(x, 1);                                                                                   \
    }                                                                                                                  \
    T __ocml_atan2_##suffix(T y, T x)                                                                                  \
    {                                                                                                                  \
        T result = angle_##suffix(y, x);                                                                               \
        if (RH_RARELY(result != result)) /* both sides are zero, or infinite */                                        \
            result = Sleef_atan2##f##_u10(y, x);                                                                       \
        return result;                                                                                                 \
    }
ARCTANGENTS(float, f32, f, 0x1.921fb6p+0f, -0x1.777a5cp-25f)
ARCTANGENTS(double, f64, , 0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54)
