/* A user's kernel as a template. */
#ifndef AR_JIT_EMIT_USER_KERNEL_H
#define AR_JIT_EMIT_USER_KERNEL_H

#include "jit/ir/user.h"

/* Its problem is an ar_user_kernel. */
extern const ar_template ar_user_kernel_template;

#endif
