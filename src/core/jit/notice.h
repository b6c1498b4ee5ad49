/* Tells a terminal what a long wait is for. */
#ifndef RH_CORE_JIT_NOTICE_H
#define RH_CORE_JIT_NOTICE_H

struct rh_notice;

/* Names the kernel on standard error, if that is a terminal, unless the notice is withdrawn within two seconds. The
 * result may be NULL. */
struct rh_notice *rh_notice_post(const char *kernel);
void rh_notice_withdraw(struct rh_notice *notice);

#endif
