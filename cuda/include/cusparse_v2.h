/* An older name. */
#include "cusparse.h"
