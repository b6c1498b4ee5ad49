/* Leads to rocThrust's header. That includes others through here, and so does a program that has its own Thrust. */
#pragma GCC system_header
#if defined(__ROSEHIP_IN_THRUST) ||                                                                                    \
    (!__has_include(<thrust/rocthrust_version.hpp>) && __has_include(<thrust/detail/config/config.h>))
#include_next <thrust/@name@.h>
#else
#include <detail/enter_thrust.h>

#include_next <thrust/@target@.h>

#include <detail/leave_thrust.h>
#endif
