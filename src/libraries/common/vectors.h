/* The size of the vectors that the libraries' own host code uses. */
#ifndef RH_LIBRARIES_COMMON_VECTORS_H
#define RH_LIBRARIES_COMMON_VECTORS_H

/* 16, or on x86 also 32, with FMA, or 64. ROSEHIP_CPU_ISA holds it back, as it does kernels. */
int rh_vector_bytes(void);

#endif
