/* Finds NVIDIA's library of device maths, which Rosehip may not ship. */
#ifndef RH_UTIL_LIBDEVICE_H
#define RH_UTIL_LIBDEVICE_H

/* The path of libdevice.10.bc, which the caller frees, or NULL. ROSEHIP_LIBDEVICE is taken at its word, so that a
 * wrong path is reported and not passed over. */
char *rh_find_libdevice(void);

#endif
