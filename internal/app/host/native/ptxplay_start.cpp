// Makes a process the same in every run. None of this confines it: a program that gets around it only loses its replay.
// Each __wrap_ function takes the place of one in the C or C++ library, by the flags in sources.go.
#include "ptxplay_host.h"

#include <csignal>
#include <cstdio>
#include <elf.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

// The kernel's own choice of addresses is random, and a container may not turn that off. These lie in the range of ownAddresses.
constexpr uintptr_t page = 4096, gibibyte = 1 << 30;
constexpr uintptr_t stackTop = 0x600000000000 + gibibyte, stackSize = 8 << 20;
constexpr uintptr_t heapStart = stackTop + gibibyte;
constexpr uintptr_t mappingsStart = heapStart + 30 * gibibyte, mappingsSize = 32 * gibibyte;
constexpr size_t threadStackSize = 2 << 20;
constexpr pid_t fixedPid = 4242;

uintptr_t heapEnd = heapStart, mapped = 0;

// These functions run before the C library has set up the thread, so they cannot use its stack guard or errno.
#define EARLY __attribute__((no_stack_protector))

EARLY uintptr_t wholePages(uintptr_t size) { return (size + page - 1) & -page; }

EARLY bool mapAt(uintptr_t address, uintptr_t size) {
  return syscall(SYS_mmap, address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != -1;
}

// Without the vDSO, the C library reads the clock by system calls, which the playground answers.
EARLY void fixAuxiliaryVector(char **environment) {
  static const char notRandom[] = "the same each run";
  while (*environment++) {
  }
  for (auto *entry = (Elf64_auxv_t *)environment; entry->a_type != AT_NULL; entry++) {
    if (entry->a_type == AT_SYSINFO_EHDR)
      entry->a_type = AT_IGNORE;
    if (entry->a_type == AT_RANDOM)
      entry->a_un.a_val = (uintptr_t)notRandom;
  }
}

struct {
  void *main;
  int argc;
  char **argv;
  void *init, *fini, *loaderFini;
} start;

void beforeConstructors(int, char **, char **) {
  // As on a terminal: a crash loses no line, and reading shows the prompt first.
  setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  setvbuf(stdin, nullptr, _IOLBF, BUFSIZ);
  // By default malloc keeps up to 64 MiB that the program has freed, which would count as its memory.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 2 << 20);
  // So would the 72 MiB that a thread reserves.
  mallopt(M_ARENA_MAX, 1);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, threadStackSize);
  pthread_setattr_default_np(&attributes);
  ptxplay::catchFaults();
}

__attribute__((section(".preinit_array"), used)) auto preinit = beforeConstructors;

} // namespace

extern "C" {

int __real___libc_start_main(void *, int, char **, void *, void *, void *, void *);

EARLY static void startLibrary() {
  __real___libc_start_main(start.main, start.argc, start.argv, start.init, start.fini, start.loaderFini, (void *)(stackTop - 16));
}

EARLY void __wrap___libc_start_main(void *main, int argc, char **argv, void *init, void *fini, void *loaderFini) {
  start = {main, argc, argv, init, fini, loaderFini};
  fixAuxiliaryVector(argv + argc + 1);
  mapAt(stackTop - stackSize, stackSize);
  // A return address of zero ends every walk of the stack.
  asm volatile("mov %0, %%rsp; push $0; jmp *%1" : : "r"(stackTop - page), "r"(startLibrary) : "memory");
  __builtin_unreachable();
}

EARLY void *__wrap___sbrk(intptr_t change) {
  uintptr_t before = wholePages(heapEnd), after = wholePages(heapEnd + change);
  if (after > before && !mapAt(before, after - before))
    return (void *)-1;
  if (after < before)
    munmap((void *)after, before - after);
  heapEnd += change;
  return (void *)(heapEnd - change);
}

// The page left out after each mapping catches an overrun.
void *__wrap___mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
  if (!address)
    address = (void *)(mappingsStart + __atomic_fetch_add(&mapped, wholePages(size) + page, __ATOMIC_RELAXED) % mappingsSize);
  return (void *)syscall(SYS_mmap, address, size, protection, flags, file, offset);
}

void *__wrap_mmap(void *, size_t, int, int, int, off_t) __attribute__((alias("__wrap___mmap")));
void *__wrap_mmap64(void *, size_t, int, int, int, off_t) __attribute__((alias("__wrap___mmap")));

pid_t __wrap_getpid() { return fixedPid; }

int __wrap_kill(pid_t process, int number) {
  if (process == fixedPid)
    return raise(number);
  return syscall(SYS_kill, process, number);
}

// std::random_device would ask the processor.
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void *) {
  unsigned value;
  syscall(SYS_getrandom, &value, sizeof value, 0);
  return value;
}
}
