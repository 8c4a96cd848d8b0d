/* How many threads the library may keep busy. */
#ifndef AR_BASE_PROCESSORS_H
#define AR_BASE_PROCESSORS_H

/* AR_NUM_THREADS if it is a positive number, else the processors that the process may run on and
 * has the quota for; from 1 to `most`. */
int ar_usable_threads(int most);

#endif
