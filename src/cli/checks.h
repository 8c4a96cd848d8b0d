/* Small computations with known results, each of which needs one more part of a backend. They run
 * on the selected device, and on failure leave the cause in ar_last_error(). */
#ifndef AR_CLI_CHECKS_H
#define AR_CLI_CHECKS_H

#include <arrayrt.h>

ar_status check_memory(void);
ar_status check_kernel(void);
ar_status check_matmul(void);
ar_status check_fft(void);

/* For the CPU. Gives AR_ERR_UNSUPPORTED if there is no C compiler and none was asked for. */
ar_status check_compiler(void);
/* Call it before the library starts any thread, as it sets variables. */
void prepare_compiler_check(void);

#endif
