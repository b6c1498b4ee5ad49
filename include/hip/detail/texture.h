/* Reading textures, and reading and writing surfaces. The device library does the work, in software. */
#ifndef ROSEHIP_DETAIL_TEXTURE_H
#define ROSEHIP_DETAIL_TEXTURE_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_SURFACE_FUNCTIONS_H

#include <hip/hip_vector_types.h>
#include <hip/surface_types.h>
#include <hip/texture_types.h>

namespace __rosehip
{
/* Each channel is the bits of a float or of a 32-bit integer. */
struct texel {
    unsigned x, y, z, w;
};

/* The number of axes, or a cubemap. */
enum { cubemap = 4 };
} // namespace __rosehip

extern "C" {
__device__ __rosehip::texel __rh_texture_fetch(hipTextureObject_t, unsigned channels, int index);
__device__ __rosehip::texel __rh_texture_sample(hipTextureObject_t, unsigned channels, unsigned shape, float x, float y,
                                                float z, int layer);
__device__ __rosehip::texel __rh_texture_sample_level(hipTextureObject_t, unsigned channels, unsigned shape, float x,
                                                      float y, float z, int layer, float level);
__device__ __rosehip::texel __rh_texture_gather(hipTextureObject_t, float x, float y, unsigned channel);
__device__ float __rh_texture_level(hipTextureObject_t, unsigned shape, float x, float y, float z, float x_by_x,
                                    float y_by_x, float z_by_x, float x_by_y, float y_by_y, float z_by_y);
/* Null outside the surface. `x` is in bytes. */
__device__ void *__rh_surface_address(hipSurfaceObject_t, unsigned size, int x, int y, int z, unsigned mode);
}

namespace __rosehip
{
template <class T> __ROSEHIP_D T channel(unsigned bits, enable_if<!__is_class(T)> = 0)
{
    return __is_floating_point(T) ? T(__builtin_bit_cast(float, bits)) : T(bits);
}

/* A half. */
template <class T> __ROSEHIP_D T channel(unsigned bits, enable_if<__is_class(T), long> = 0)
{
    return T::__round(__builtin_bit_cast(float, bits));
}

template <class T, class = int> struct pixel {
    enum { channels = 1 };
    typedef float normalized;
    static __ROSEHIP_D T of(texel t) { return channel<T>(t.x); }
};

template <class Vector> struct pixel<Vector, enable_if<sizeof(Vector::x) != 0>> {
    typedef decltype(Vector::x) T;
    enum { channels = sizeof(Vector) / sizeof(T) };
    typedef HIP_vector_type<float, channels> normalized;
    template <unsigned... I> static __ROSEHIP_D Vector of(texel t, __hip_internal::integer_sequence<unsigned, I...>)
    {
        return Vector{channel<T>(I == 0 ? t.x : I == 1 ? t.y : I == 2 ? t.z : t.w)...};
    }
    static __ROSEHIP_D Vector of(texel t)
    {
        return of(t, __make_integer_seq<__hip_internal::integer_sequence, unsigned, channels>());
    }
};

template <class T> __ROSEHIP_D T sample(hipTextureObject_t object, unsigned shape, float3 at, int layer)
{
    return pixel<T>::of(__rh_texture_sample(object, pixel<T>::channels, shape, at.x, at.y, at.z, layer));
}

template <class T> __ROSEHIP_D T sample(hipTextureObject_t object, unsigned shape, float3 at, int layer, float level)
{
    return pixel<T>::of(__rh_texture_sample_level(object, pixel<T>::channels, shape, at.x, at.y, at.z, layer, level));
}

__ROSEHIP_D float3 padded(float x)
{
    return make_float3(x, 0, 0);
}

__ROSEHIP_D float3 padded(float2 v)
{
    return make_float3(v.x, v.y, 0);
}

__ROSEHIP_D float3 padded(float4 v)
{
    return make_float3(v.x, v.y, v.z);
}

template <class T, class Gradient>
__ROSEHIP_D T sample(hipTextureObject_t object, unsigned shape, float3 at, int layer, Gradient by_x, Gradient by_y)
{
    float3 a = padded(by_x), b = padded(by_y);
    return sample<T>(object, shape, at, layer,
                     __rh_texture_level(object, shape, at.x, at.y, at.z, a.x, a.y, a.z, b.x, b.y, b.z));
}

/* What reading a texture reference gives. */
template <class T, hipTextureReadMode Mode> struct reading {
    typedef T type;
};
template <class T> struct reading<T, hipReadModeNormalizedFloat> {
    typedef typename pixel<T>::normalized type;
};
template <class T> struct four {
    typedef HIP_vector_type<T, 4> type;
};
template <class T, unsigned N> struct four<HIP_vector_type<T, N>> : four<T> {
};
} // namespace __rosehip

#define __ROSEHIP_BARE(...) __VA_ARGS__

/* Each function has three forms: on an object, the same with a pointer for the result, and on a reference. CUDA has no
 * references, and its objects are integers. */
#ifdef __ROSEHIP_CUDA
#define __ROSEHIP_HANDLE(Object) unsigned long long
#define __ROSEHIP_ON_REFERENCE(...)
#else
#define __ROSEHIP_HANDLE(Object) Object
#define __ROSEHIP_ON_REFERENCE(name, Result, parameters, arguments)                                                    \
    template <class Element, int Type, hipTextureReadMode Mode,                                                        \
              class T = typename __rosehip::reading<Element, Mode>::type>                                              \
    __ROSEHIP_D Result name(const texture<Element, Type, Mode> &reference, __ROSEHIP_BARE parameters)                  \
    {                                                                                                                  \
        return name<Result>(reference.textureObject, __ROSEHIP_BARE arguments);                                        \
    }
#endif

#define __ROSEHIP_TEXTURE_FORMS(name, Result, parameters, arguments, ...)                                              \
    template <class T> __ROSEHIP_D T name(__ROSEHIP_HANDLE(hipTextureObject_t) object, __ROSEHIP_BARE parameters)      \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    __ROSEHIP_D void name(T *result, __ROSEHIP_HANDLE(hipTextureObject_t) object, __ROSEHIP_BARE parameters)           \
    {                                                                                                                  \
        *result = __VA_ARGS__;                                                                                         \
    }                                                                                                                  \
    __ROSEHIP_ON_REFERENCE(name, Result, parameters, arguments)

#define __ROSEHIP_SAMPLERS(name, Gradient, parameters, arguments, ...)                                                 \
    __ROSEHIP_TEXTURE_FORMS(name, T, parameters, arguments,                                                            \
                            __rosehip::sample<T>((hipTextureObject_t)object, __VA_ARGS__))                             \
    __ROSEHIP_TEXTURE_FORMS(name##Lod, T, (__ROSEHIP_BARE parameters, float level), (__ROSEHIP_BARE arguments, level), \
                            __rosehip::sample<T>((hipTextureObject_t)object, __VA_ARGS__, level))                      \
    __ROSEHIP_TEXTURE_FORMS(name##Grad, T, (__ROSEHIP_BARE parameters, Gradient by_x, Gradient by_y),                  \
                            (__ROSEHIP_BARE arguments, by_x, by_y),                                                    \
                            __rosehip::sample<T>((hipTextureObject_t)object, __VA_ARGS__, by_x, by_y))

__ROSEHIP_SAMPLERS(tex1D, float, (float x), (x), 1, make_float3(x, 0, 0), 0)
__ROSEHIP_SAMPLERS(tex2D, float2, (float x, float y), (x, y), 2, make_float3(x, y, 0), 0)
__ROSEHIP_SAMPLERS(tex3D, float4, (float x, float y, float z), (x, y, z), 3, make_float3(x, y, z), 0)
__ROSEHIP_SAMPLERS(texCubemap, float4, (float x, float y, float z), (x, y, z), __rosehip::cubemap, make_float3(x, y, z),
                   0)
__ROSEHIP_SAMPLERS(tex1DLayered, float, (float x, int layer), (x, layer), 1, make_float3(x, 0, 0), layer)
__ROSEHIP_SAMPLERS(tex2DLayered, float2, (float x, float y, int layer), (x, y, layer), 2, make_float3(x, y, 0), layer)
__ROSEHIP_SAMPLERS(texCubemapLayered, float4, (float x, float y, float z, int layer), (x, y, z, layer),
                   __rosehip::cubemap, make_float3(x, y, z), layer)
__ROSEHIP_TEXTURE_FORMS(tex1Dfetch, T, (int x), (x),
                        __rosehip::pixel<T>::of(__rh_texture_fetch((hipTextureObject_t)object,
                                                                   __rosehip::pixel<T>::channels, x)))
__ROSEHIP_TEXTURE_FORMS(tex2Dgather, typename __rosehip::four<T>::type, (float x, float y, int channel = 0),
                        (x, y, channel),
                        __rosehip::pixel<T>::of(__rh_texture_gather((hipTextureObject_t)object, x, y,
                                                                    (unsigned)channel)))

/* The modes are hipSurfaceBoundaryMode's and cudaSurfaceBoundaryMode's, which has zero, clamp and trap in that order.
 */
#define __ROSEHIP_BOUNDARY __ROSEHIP_HIP_OR_CUDA(hipBoundaryModeZero, 2)
#define __ROSEHIP_MODE(mode) unsigned(__ROSEHIP_HIP_OR_CUDA(mode, mode ? 3 - mode : 0))
#define __ROSEHIP_SURFACE(name, parameters, ...)                                                                       \
    template <class T>                                                                                                 \
    __ROSEHIP_D T name##read(__ROSEHIP_HANDLE(hipSurfaceObject_t) surface, __ROSEHIP_BARE parameters,                  \
                             int mode = __ROSEHIP_BOUNDARY)                                                            \
    {                                                                                                                  \
        T *address =                                                                                                   \
            (T *)__rh_surface_address((hipSurfaceObject_t)surface, sizeof(T), __VA_ARGS__, __ROSEHIP_MODE(mode));      \
        return address ? *address : T();                                                                               \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    __ROSEHIP_D void name##read(T *result, __ROSEHIP_HANDLE(hipSurfaceObject_t) surface, __ROSEHIP_BARE parameters,    \
                                int mode = __ROSEHIP_BOUNDARY)                                                         \
    {                                                                                                                  \
        T *address =                                                                                                   \
            (T *)__rh_surface_address((hipSurfaceObject_t)surface, sizeof(T), __VA_ARGS__, __ROSEHIP_MODE(mode));      \
        *result = address ? *address : T();                                                                            \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    __ROSEHIP_D void name##write(T value, __ROSEHIP_HANDLE(hipSurfaceObject_t) surface, __ROSEHIP_BARE parameters,     \
                                 int mode = __ROSEHIP_BOUNDARY)                                                        \
    {                                                                                                                  \
        if (T *address =                                                                                               \
                (T *)__rh_surface_address((hipSurfaceObject_t)surface, sizeof(T), __VA_ARGS__, __ROSEHIP_MODE(mode)))  \
            *address = value;                                                                                          \
    }
__ROSEHIP_SURFACE(surf1D, (int x), x, 0, 0)
__ROSEHIP_SURFACE(surf2D, (int x, int y), x, y, 0)
__ROSEHIP_SURFACE(surf3D, (int x, int y, int z), x, y, z)
__ROSEHIP_SURFACE(surf1DLayered, (int x, int layer), x, 0, layer)
__ROSEHIP_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
__ROSEHIP_SURFACE(surfCubemap, (int x, int y, int face), x, y, face)
__ROSEHIP_SURFACE(surfCubemapLayered, (int x, int y, int face, int layer = 0), x, y, 6 * layer + face)

#undef __ROSEHIP_SURFACE
#undef __ROSEHIP_MODE
#undef __ROSEHIP_BOUNDARY
#undef __ROSEHIP_HANDLE
#undef __ROSEHIP_SAMPLERS
#undef __ROSEHIP_TEXTURE_FORMS
#undef __ROSEHIP_ON_REFERENCE
#undef __ROSEHIP_BARE

#endif
