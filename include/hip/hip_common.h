/* What a program can ask about the platform that it is being compiled for. */
#ifndef ROSEHIP_HIP_COMMON_H
#define ROSEHIP_HIP_COMMON_H

/* Libraries refuse any platform but AMD's and NVIDIA's, and this is the dialect of AMD's. */
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
#ifndef __ROSEHIP__
#define __ROSEHIP__ 1
#endif

#ifdef __HIP__
#ifndef __HIPCC__
#define __HIPCC__ 1
#endif
#define __ROSEHIP_HOST_DEVICE __attribute__((host, device))
#else
#define __ROSEHIP_HOST_DEVICE
#endif

#define HIP_PUBLIC_API __attribute__((visibility("default")))
#define HIP_INTERNAL_EXPORTED_API __attribute__((visibility("default")))

#endif
