/* Where files of our own go. */
#ifndef AR_BASE_FOLDERS_H
#define AR_BASE_FOLDERS_H

#include "base/error.h"

/* The path of the kernel cache, which may not exist yet. False if the environment gives none. */
bool ar_find_cache_folder(char *folder, size_t capacity);

/* Makes a folder and those above it, as far as it can. The text is changed and put back. */
void ar_make_folders(char *folder);

/* Makes a new, private folder that has room for a compiler's files: in TMPDIR, or else in the
 * kernel cache, or else in /tmp. The caller removes it. */
ar_status ar_make_work_folder(char *folder, size_t capacity, ar_error *error);

#endif
