/* Names what the runtime keeps in the disk cache. */
#ifndef RH_CORE_JIT_KEY_H
#define RH_CORE_JIT_KEY_H

#include "core/jit/code.h"

enum rh_entry_kind {
    RH_ENTRY_CODE, /* of a variant, whichever object its kernel comes from */
    /* Of a kernel in one object: */
    RH_ENTRY_IDENTITY,
    RH_ENTRY_GUESSED,  /* that its program's kernels have been compiled on a guess */
    RH_ENTRY_PRESUMED, /* that the arguments of a first launch have been taken for constants */
    RH_ENTRY_DEBT,     /* the time that earlier runs lost for want of a variant */
};

struct rh_digest rh_key_of(enum rh_entry_kind kind, const struct rh_recipe *recipe);

/* A note is an entry of a few bytes, whose number its kind implies. */
bool rh_note_load(enum rh_entry_kind kind, const struct rh_recipe *recipe, void *note, size_t size);
void rh_note_store(enum rh_entry_kind kind, const struct rh_recipe *recipe, const void *note, size_t size);

/* Stores a note that says nothing, and returns false if it was there already. */
bool rh_note_once(enum rh_entry_kind kind, const struct rh_recipe *recipe);

/* Whether the IR is checked after every pass, which a key records. */
bool rh_verifies_all(void);

#endif
