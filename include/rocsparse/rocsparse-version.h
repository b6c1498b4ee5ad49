/* The version of rocSPARSE whose interface this is. */
#ifndef ROCSPARSE_VERSION_H
#define ROCSPARSE_VERSION_H

#define ROCSPARSE_VERSION_MAJOR 4
#define ROCSPARSE_VERSION_MINOR 2
#define ROCSPARSE_VERSION_PATCH 0

#endif
