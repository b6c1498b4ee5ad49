/* hipRAND's generators and distributions as C++ classes. */
#ifndef HIPRAND_HPP
#define HIPRAND_HPP

#include <exception>
#include <hiprand/hiprand_kernel.h>
#include <limits>
#include <random>
#include <string>
#include <utility>

namespace hiprand_cpp
{
typedef hiprandStatus_t __status;
typedef hiprandGenerator_t __generator;
typedef hiprandRngType_t __type;
typedef hiprandOrdering_t __order;

#define __ROSEHIP_PICK(hip, roc) hip
#include <rocrand/detail/classes.h>
#undef __ROSEHIP_PICK
} // namespace hiprand_cpp

#endif
