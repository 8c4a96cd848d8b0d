/* The limits of the process's control group and of those above it, in either version. */
#ifndef AR_BASE_CONTAINER_H
#define AR_BASE_CONTAINER_H

#include <stdint.h>

/* The bytes past which the process is killed, or 0 for no limit. */
uint64_t ar_container_bytes(void);
/* How many processors its share of time would keep busy, rounded up; or 0 for no limit. */
int64_t ar_container_processors(void);
/* The process's memory that the system cannot take back, or 0 if that is not known. */
uint64_t ar_resident_bytes(void);

#endif
