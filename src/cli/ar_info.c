/* ar_info: the backends and devices that the library can use here, and why it cannot use others. */
#include "checkup.h"

#include <arrayrt.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: ar_info [--check] [--json] [--version] [--help]\n"
    "Lists arrayrt's backends and devices, and says why any backend is not available.\n\n"
    "  --check    run a kernel, a matrix product and an FFT on each device, and verify them;\n"
    "             with AR_BACKEND, on that backend alone\n"
    "  --json     print JSON\n"
    "  --version  print the library's version\n"
    "  --help     print this text\n\n"
    "AR_BACKEND and AR_DEVICE choose the active backend and device. The exit status is 1 if\n"
    "there is none or a query or check fails, and 2 for a bad option.\n";

static bool report_device(report *out, const char *backend, int id)
{
    ar_device_info device;
    bool known = ar_get_device_info(backend, id, &device) == AR_OK;
    report_open_record(out);
    report_number(out, "id", (uint64_t)id);
    if (known) {
        report_text(out, "name", device.name);
        report_text(out, "compute_capability", device.compute_capability);
        report_bytes(out, "memory_bytes", device.memory_bytes);
        if (device.free_memory_bytes >= 0)
            report_bytes(out, "free_memory_bytes", (uint64_t)device.free_memory_bytes);
        report_number(out, "compute_units", (uint64_t)device.compute_units);
        if (device.shared_memory_bytes)
            report_bytes(out, "shared_memory_bytes", device.shared_memory_bytes);
        report_flag(out, "f64", device.has_f64);
        report_text(out, "uuid", device.uuid);
        report_text(out, "pci_address", device.pci_address);
    } else {
        report_text(out, "reason", ar_last_error());
    }
    report_close_record(out);
    return known;
}

static bool report_backend(report *out, const char *name)
{
    ar_backend_info backend = {0};
    bool known = ar_get_backend_info(name, &backend) == AR_OK;
    report_open_record(out);
    report_text(out, "name", name);
    report_flag(out, "available", backend.available);
    report_text(out, "reason", known ? backend.reason : ar_last_error());
    report_text(out, "path", backend.path);
    report_text(out, "driver", backend.driver);
    report_text(out, "compiler", backend.compiler);
    report_open_list(out, "devices");
    for (int id = 0; backend.available && id < backend.device_count; id++)
        known &= report_device(out, name, id);
    report_close_list(out);
    report_close_record(out);
    return known;
}

static bool report_all(report *out, bool with_checks)
{
    const char *active = ar_get_backend();
    bool sound = strcmp(active, "none") != 0;
    report_open_record(out);
    report_text(out, "version", ar_version());
    report_text(out, "active", active);
    if (!sound)
        report_text(out, "reason", ar_last_error());
    report_open_list(out, "backends");
    for (int i = 0; i < ar_backend_count(); i++)
        sound &= report_backend(out, ar_backend_name(i));
    report_close_list(out);
    if (with_checks)
        sound &= run_checkup(out);
    report_close_record(out);
    return sound;
}

static bool check_all(report *out)
{
    if (!begin_checkup())
        return false;
    bool sound = out->json ? report_all(out, true) : run_checkup(out);
    end_checkup();
    return sound;
}

static int finish(bool sound)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return !sound;
    perror("ar_info: cannot write");
    return 1;
}

int main(int argc, char **argv)
{
    report out = {0};
    bool check = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0)
            return finish(fputs(usage, stdout) >= 0);
        if (strcmp(argv[i], "--version") == 0)
            return finish(printf("arrayrt %s\n", ar_version()) >= 0);
        if (strcmp(argv[i], "--check") == 0) {
            check = true;
        } else if (strcmp(argv[i], "--json") == 0) {
            out.json = true;
        } else {
            fprintf(stderr, "ar_info: unknown option \"%s\"; try --help\n", argv[i]);
            return 2;
        }
    }
    return finish(check ? check_all(&out) : report_all(&out, false));
}
