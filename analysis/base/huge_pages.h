/* Faulting in a large block a small page at a time can cost more than filling it. */
#pragma once
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Returns the block. The advice covers its first page too, so that realloc can still move it whole. */
static inline void *on_huge_pages(void *block, size_t size) {
    const size_t lead = (uintptr_t)block % (size_t)getpagesize();
    if (size >= 4 << 20)
        madvise((char *)block - lead, lead + size, MADV_HUGEPAGE);
    return block;
}
