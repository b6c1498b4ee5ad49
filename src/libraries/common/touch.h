/* Tells the checker what a routine touches. */
#ifndef RH_LIBRARIES_COMMON_TOUCH_H
#define RH_LIBRARIES_COMMON_TOUCH_H

#include "abi/library.h"
#include "libraries/common/view.h"

/* Each returns false at the first place that is out of bounds. */
bool rh_touch_view(struct rh_toucher *toucher, const struct rh_view *view, int64_t batch, enum rh_touch how);
/* Fetches it too. */
bool rh_touch_scalar(struct rh_toucher *toucher, struct rh_scalar *scalar);

#endif
