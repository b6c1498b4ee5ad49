/* The sparse factorisations in steps, which are declared with the rest. */
#include "cusolverSp.h"
