// Remembers recent blocks from malloc and new, so that a copy that overruns one can be found. The linker sends their calls here.
#include <malloc.h>

#include <atomic>

#include "runtime.h"

namespace {

// A block that is pushed out of its slot is only no longer checked.
constexpr size_t slotCount = 4093;
std::atomic<const void *> slots[slotCount];

std::atomic<const void *> &slotOf(const void *block) { return slots[reinterpret_cast<uintptr_t>(block) / 16 % slotCount]; }

void *remember(void *block) {
  slotOf(block).store(block, std::memory_order_relaxed);
  return block;
}

void forget(const void *block) {
  if (slotOf(block).load(std::memory_order_relaxed) == block) slotOf(block).store(nullptr, std::memory_order_relaxed);
}

}  // namespace

size_t ptxplay::blockSize(const void *p) {
  return p && slotOf(p).load(std::memory_order_relaxed) == p ? malloc_usable_size(const_cast<void *>(p)) : 0;
}

extern "C" {

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);

void *__wrap_malloc(size_t size) { return remember(__real_malloc(size)); }
void *__wrap_calloc(size_t count, size_t size) { return remember(__real_calloc(count, size)); }

void *__wrap_realloc(void *block, size_t size) {
  forget(block);
  return remember(__real_realloc(block, size));
}

void __wrap_free(void *block) {
  forget(block);
  __real_free(block);
}
}
