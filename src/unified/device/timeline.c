/* Placing points in a stream, and finding out which have been reached. */
#include "unified/device/timeline.h"

#include <stdlib.h>

/* Beyond this many points ahead of the device, the host waits for the oldest. */
#define MAX_AHEAD 65536

typedef struct ar_point {
    struct ar_point *next;
    ar_marker *marker;
    int refs; /* the list's or the clock's, and one for each thread that waits */
    bool timed;
    double time;   /* when it was placed, and then when it was reached */
    ar_label span; /* that ends here, or empty */
} ar_point;

static void drop(ar_device *device, ar_point *point, bool usable)
{
    if (!point || --point->refs)
        return;
    if (usable)
        device->backend->embedding->unmark(device->context, point->marker);
    free(point);
}

/* Gives a point its time on the host's clock. A device tells only the time between two points, so
 * the sum is held between when the point was placed and when it was seen to be reached. */
static void read_clock(ar_device *device, ar_point *point)
{
    ar_point *before = device->timeline.clock;
    device->timeline.clock = point;
    if (!before)
        return;
    double time = before->time + device->backend->embedding->seconds_between(
                                     device->context, before->marker, point->marker);
    double now = ar_now();
    if (time > point->time || point->span.text[0])
        point->time = time < now ? time : now;
    if (point->span.text[0])
        ar_trace_span(device, true, "device", point->span.text, before->time, point->time);
    drop(device, before, true);
}

ar_status ar_poll_points(ar_device *device, ar_error *error)
{
    ar_timeline *line = &device->timeline;
    while (line->first) {
        ar_point *point = line->first;
        bool reached = false, wait = line->placed - line->reached > MAX_AHEAD;
        AR_TRY(device->backend->embedding->query(device->context, point->marker, wait, &reached,
                                                 error));
        if (!reached)
            break;
        line->first = point->next;
        line->reached++;
        if (point->timed)
            read_clock(device, point);
        else
            drop(device, point, true);
    }
    return AR_OK;
}

static bool has_markers(const ar_device *device)
{
    return device->backend->embedding && device->backend->embedding->mark;
}

static ar_status place(ar_device *device, bool timed, const char *span, ar_error *error)
{
    ar_timeline *line = &device->timeline;
    ar_point *point = malloc(sizeof *point);
    if (!point)
        return AR_FAIL_MEMORY(error);
    *point = (ar_point){.refs = 1, .timed = timed, .time = ar_now()};
    ar_copy_string(point->span.text, sizeof point->span.text, span ? span : "");
    ar_status status =
        device->backend->embedding->mark(device->context, timed, &point->marker, error);
    if (status != AR_OK) {
        free(point);
        return status;
    }
    *(line->first ? &line->last->next : &line->first) = point;
    line->last = point;
    line->placed++;
    return AR_OK;
}

ar_status ar_place_point(ar_device *device, uint64_t *point, ar_error *error)
{
    ar_status status = has_markers(device) ? place(device, false, NULL, error) : AR_ERR_UNSUPPORTED;
    *point = status == AR_OK ? device->timeline.placed : 0;
    if (status == AR_OK || status == AR_ERR_FAULT)
        return status;
    return device->backend->sync(device->context, error);
}

ar_status ar_place_timer(ar_device *device, const char *name, ar_error *error)
{
    ar_status status = has_markers(device) ? place(device, true, name, error) : AR_OK;
    return status == AR_ERR_FAULT ? status : AR_OK;
}

static ar_status wait_outside(ar_device *device, uint64_t number, ar_error *error)
{
    ar_point *point = device->timeline.first;
    for (uint64_t at = device->timeline.reached + 1; at < number; at++)
        point = point->next;
    point->refs++;
    ar_leave_device(device, AR_OK, NULL);
    bool reached;
    ar_status status =
        device->backend->embedding->query(device->context, point->marker, true, &reached, error);
    ar_status entered = ar_enter_device(device, error);
    status = entered == AR_OK ? status : entered;
    drop(device, point, status != AR_ERR_FAULT);
    return status == AR_OK ? ar_poll_points(device, error) : status;
}

ar_status ar_await_point(ar_device *device, uint64_t point, ar_error *error)
{
    ar_status status = ar_enter_device(device, error);
    if (status == AR_OK && point > device->timeline.reached)
        status = wait_outside(device, point, error);
    return ar_leave_device(device, status, error);
}
