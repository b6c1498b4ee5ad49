/* What a program of hiprtc's has beside hip_runtime.h without an #include, as with ROCm. */
#ifndef ROSEHIP_DETAIL_RTC_H
#define ROSEHIP_DETAIL_RTC_H

#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>

#endif
