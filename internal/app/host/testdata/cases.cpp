// One program for all the tests. Its first argument names a case.
#include "ptxplay_host.h"

#include <algorithm>
#include <cassert>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <thread>
#include <unistd.h>
#include <vector>

using namespace std::chrono;
using ptxplay::call;

char **args;
int *const device = (int *)0x070000000000;
void *volatile sink;

#define CASE(name) extern "C" void name(); Case name##Case(#name, name); void name()
#define DENIED(attempt) if ((long)(attempt) != -1) puts("allowed: " #attempt)

struct Case {
  static inline Case *first;
  const char *name;
  void (*run)();
  Case *next;
  Case(const char *name, void (*run)()) : name(name), run(run), next(first) { first = this; }
};

// Streams and calls.

CASE(streams) {
  printf("a\n");
  fprintf(stderr, "b\n");
  std::cout << "c";
  call("print", "d\n");
  std::cerr << "e" << std::endl;
  for (char **arg = args; *arg; arg++)
    printf("[%s]", *arg);
  exit(7);
}

CASE(sum) {
  std::ios::sync_with_stdio(false);
  long total = 0;
  for (long n; std::cin >> n;)
    total += n;
  std::cout << total;
}

CASE(prompt) {
  printf("name? ");
  char name[20];
  if (scanf("%19s", name) == 1)
    printf("hello %s\n", name);
}

CASE(arguments) { printf("%ld", (long)call("add", -1, 2u, 3l, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)); }

CASE(copies) {
  std::vector<char> from(8 << 20, 'x'), to(from.size());
  printf("%lu ", call("copy", to.data(), from.data(), to.size()));
  printf("%d ", from == to);
  printf("%lu ", call("copy", to.data(), nullptr, 1));
  printf("%lu ", call("copy", "constant", from.data(), 1));
  printf("%lu ", call("copy", to.data(), from.data() + from.size() - 1, 1 << 20));
  printf("%lu", call("copy", to.data(), device, 1));
}

CASE(shared) {
  for (int i = 0; i < 2; i++) {
    call("map", device, 100);
    printf("%d ", device[0]);
    device[0] = 20;
    call("double", device);
    printf("%d ", device[0]);
    call("unmap", device);
  }
  printf("%d", device[0]);
}

CASE(manyMappings) {
  const int count = 64;
  call("map", device, 4096, count);
  for (int i = 0; i < count; i++)
    device[i * 2048] = i;
  call("double", device + (count - 1) * 2048);
  printf("%d", device[(count - 1) * 2048]);
}

CASE(touches) {
  call("map", device, 8192);
  strcpy((char *)device, "text ");
  call("protect", device, 8192, 0);
  write(1, device, 5);
  device[1024] = device[2] + device[3] + 5;
  call("protect", device, 8192, 1);
  device[3] = device[1024];
  printf("%d", device[3]);
}

CASE(repeat) {
  for (long i = atol(args[0]); i > 0; i--)
    call("add");
}

CASE(bigCopies) {
  std::vector<char> data(64 << 20, 1);
  for (long i = atol(args[0]); i > 0; i--)
    call("copy", data.data(), data.data(), data.size());
}

// Crashes. Each prints the start of a line first.

CASE(storeToDevice) { printf("so far"), device[1] = 1; }
CASE(inMemcpy) { printf("so far"), memcpy(args[-1], device, strlen(args[-1])); }
CASE(inPrintf) { printf("so far"), printf("%.5s", (char *)device); }
CASE(nullCall) { printf("so far"), ((void (*)())sink)(); }
CASE(divide) { printf("so far"), exit(100 / (int)(long)sink); }
CASE(aborts) { printf("so far"), abort(); }
CASE(asserts) { printf("so far"), assert(sink); }
CASE(throws) { printf("so far"), throw std::runtime_error("no luck"); }
CASE(recurses) { sink ? 0 : printf("so far"), sink = args, recurses(); }
CASE(recursesInThread) { sink ? recursesInThread() : (printf("so far"), sink = args, std::thread(recursesInThread).join()); }
CASE(doubleFree) { printf("so far"), sink = malloc(8), free(sink), free(sink); }

CASE(hugeFrame) {
  printf("so far");
  volatile char *frame = (char *)alloca(64 << 20);
  frame[1000] = 1;
}

CASE(smashedStack) {
  printf("so far");
  memset(__builtin_frame_address(0), 0x41, 64);
  device[0] = 1;
}

#include "misbehaving.h"

// Replay.

CASE(surroundings) {
  int local;
  unsigned bytes[2];
  timeval now;
  gettimeofday(&now, nullptr);
  getentropy(bytes, 4);
  fread(bytes + 1, 4, 1, fopen("/dev/urandom", "r"));
  printf("%p %p %p %p %p\n", &local, malloc(10), malloc(1 << 20), &sink, mmap(nullptr, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  printf("%ld %ld %ld %ld\n", now.tv_usec, clock(), steady_clock::now().time_since_epoch().count(),
         system_clock::now().time_since_epoch().count());
  printf("%u %u %u %d\n", bytes[0], bytes[1], std::random_device()(), getpid());
}

CASE(known) {
  time_t now = time(nullptr);
  printf("%d %d %s", rand(), environ[0] == nullptr, ctime(&now));
  auto start = steady_clock::now();
  sleep(3600);
  std::this_thread::sleep_until(system_clock::now() + hours(1));
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable().wait_for(lock, hours(1));
  call("advance", 3600);
  printf("%ld", duration_cast<seconds>(steady_clock::now() - start).count());
}

// Threads.

CASE(threads) {
  std::vector<std::thread> threads;
  std::mutex mutex;
  long total = 0;
  auto start = steady_clock::now();
  for (int i = 0; i < 8; i++)
    threads.emplace_back([&, i] {
      std::this_thread::sleep_for(milliseconds(5));
      int *own = device + i * 4096;
      for (int j = 0; j < 20; j++) {
        call("map", own, 4), *own = i, call("double", own);
        std::lock_guard lock(mutex);
        total += *own;
        call("unmap", own);
      }
    });
  for (auto &thread : threads)
    thread.join();
  printf("%ld %d %u", total, steady_clock::now() - start >= milliseconds(5), std::thread::hardware_concurrency());
}

CASE(outlivesMain) {
  std::thread([] { usleep(5000), puts("last"); }).detach();
  pthread_exit(nullptr);
}

CASE(threadFlood) {
  int count = 1;
  for (pthread_t thread; pthread_create(&thread, nullptr, [](void *) { return (void *)(long)sleep(3600); }, nullptr) == 0;)
    count++;
  printf("%d", count);
}

int main(int, char **argv) {
  args = argv + 2;
  for (Case *c = Case::first; c; c = c->next)
    if (strcmp(c->name, argv[1]) == 0)
      return c->run(), 0;
  return 99;
}
