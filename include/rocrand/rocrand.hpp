/* rocRAND's generators and distributions as C++ classes. */
#ifndef ROCRAND_HPP
#define ROCRAND_HPP

#include <exception>
#include <limits>
#include <random>
#include <rocrand/rocrand_kernel.h>
#include <string>
#include <utility>

namespace rocrand_cpp
{
typedef rocrand_status __status;
typedef rocrand_generator __generator;
typedef rocrand_rng_type __type;
typedef rocrand_ordering __order;

#define __ROSEHIP_PICK(hip, roc) roc
#include <rocrand/detail/classes.h>
#undef __ROSEHIP_PICK
} // namespace rocrand_cpp

#endif
