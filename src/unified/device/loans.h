/* Wrapped memory is on loan, and goes back through its deleter once the device is done with it. */
#ifndef AR_UNIFIED_DEVICE_LOANS_H
#define AR_UNIFIED_DEVICE_LOANS_H

#include "unified/device/device.h"

typedef struct ar_loan {
    ar_buffer buffer;
    void (*deleter)(void *data);
    void *data;
    uint64_t point; /* after the last work that may use it */
    struct ar_loan *next;
} ar_loan;

/* Asks the call in progress to end with ar_return_loans. */
extern atomic_bool ar_loans_are_due;

/* Has exit() noticed before this device's driver shuts down, so that no driver is called after
 * that. */
void ar_watch_for_exit(ar_device *device);
/* Whether the device's driver may no longer be called, by us or by a deleter. */
bool ar_driver_is_gone(const ar_device *device);
/* Takes on the duty to call a deleter, which may be null. */
void ar_owe(ar_device *device, ar_loan *loan, void (*deleter)(void *data), void *data);
/* No array uses the buffer any more. Needs the graph's lock. */
void ar_end_loan(ar_device *device, ar_buffer *buffer);
/* Calls the deleters whose time has come. Called with no lock, and never waits for a device's work.
 */
void ar_return_loans(void);

#endif
