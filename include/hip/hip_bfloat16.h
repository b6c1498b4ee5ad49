/* The older brain floating-point type, which ROCm's libraries use. In C it is only its bits. */
#ifndef _HIP_BFLOAT16_H_
#define _HIP_BFLOAT16_H_
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BFLOAT16_H_

#ifndef __cplusplus
typedef struct {
    unsigned short data;
} hip_bfloat16;
#else

#include <hip/detail/float16.h>

#ifndef __HIPCC_RTC__
#include <cmath>
#include <ostream>
#endif

struct hip_bfloat16 {
    unsigned short data;

    enum truncate_t { truncate };

    hip_bfloat16() = default;
    __ROSEHIP_HD explicit hip_bfloat16(float value) : data(__rosehip::bfloat16_format::narrow(value)) {}
    __ROSEHIP_HD explicit hip_bfloat16(float value, truncate_t)
        : data(__rosehip::narrow<__rosehip::bfloat16_format>(value, __rosehip::rounding::rz))
    {
    }
    __ROSEHIP_HD operator float() const { return __value(); }
    __ROSEHIP_HD hip_bfloat16 &operator=(const float &value) { return *this = hip_bfloat16(value); }

    static __ROSEHIP_HD hip_bfloat16 round_to_bfloat16(float value) { return hip_bfloat16(value); }
    static __ROSEHIP_HD hip_bfloat16 round_to_bfloat16(float value, truncate_t how) { return hip_bfloat16(value, how); }

    static __ROSEHIP_HD hip_bfloat16 __round(float value) { return hip_bfloat16(value); }
    __ROSEHIP_HD float __value() const { return __rosehip::bfloat16_format::widen(data); }
    __ROSEHIP_ONE_OPERATORS(hip_bfloat16)
};

#ifndef __HIPCC_RTC__
inline std::ostream &operator<<(std::ostream &stream, const hip_bfloat16 &value)
{
    return stream << float(value);
}
#endif

/* HIP puts these in std. */
namespace std
{
__ROSEHIP_HD constexpr bool isinf(hip_bfloat16 a)
{
    return (a.data & 0x7fff) == 0x7f80;
}

__ROSEHIP_HD constexpr bool isnan(hip_bfloat16 a)
{
    return (a.data & 0x7fff) > 0x7f80;
}

__ROSEHIP_HD constexpr bool iszero(hip_bfloat16 a)
{
    return !(a.data & 0x7fff);
}
} // namespace std

#endif
#endif
