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

// Limits.

CASE(spins) { for (puts("started");;) sink = nullptr; }
CASE(callsForEver) { for (puts("started");;) call("add"); }
CASE(stopsItself) { puts("started"), raise(SIGSTOP); }
CASE(waitsInHandler) { puts("started"), call("block"); }
CASE(ignoresSignals) { sigset_t all; sigfillset(&all), sigprocmask(SIG_BLOCK, &all, nullptr), spins(); }
CASE(smallAllocations) { for (puts("started");;) sink = malloc(1000); }
CASE(oneAllocation) { puts("started"), sink = malloc(1ul << 40); }
CASE(readOnlyMappings) { for (puts("started");;) mmap(nullptr, 1 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }
CASE(sharedAndOwn) { puts("started"), call("map", device, 24 << 20), sink = malloc(24 << 20); }
CASE(ownAndShared) { puts("started"), sink = malloc(24 << 20), call("map", device, 24 << 20); }
CASE(sharedAlone) { puts("started"), call("map", device, 1ul << 40); }
CASE(floods) { for (puts("started");;) fputs("more ", stderr); }
CASE(floodsByHandler) { for (puts("started");;) call("print", "more "); }

CASE(withinMemory) {
  for (int i = 0; i < 20; i++) {
    free(memset(realloc(malloc(1 << 20), 28 << 20), 1, 1 << 20));
    call("map", device, 28 << 20), call("unmap", device);
  }
}

// Confinement. The arguments are a file, a path where there is none, and a process, all the test's own.

int openedByIfunc, openedByConstructor;
__attribute__((constructor(101))) void early() { openedByConstructor = syscall(SYS_open, "/proc/self/exe", O_RDONLY); }
extern "C" __attribute__((no_stack_protector)) void *resolve() {
  long result = SYS_open; // There is no errno yet.
  asm volatile("syscall" : "+a"(result) : "D"("/proc/self/exe"), "S"(O_RDONLY) : "rcx", "r11");
  openedByIfunc = result < 0 ? -1 : result;
  return (void *)early;
}
void indirect() __attribute__((ifunc("resolve")));

CASE(denied) {
  const char *file = args[0], *missing = args[1];
  pid_t other = atoi(args[2]);
  struct stat status;
  struct rlimit limit = {0, 0};
  char buffer[8];
  iovec piece = {buffer, 8};
  msghdr message = {nullptr, 0, &piece, 1};
  int pair[2];
  sink = (void *)indirect;
  DENIED(openedByIfunc);
  DENIED(openedByConstructor);
  DENIED(open(file, O_RDONLY));
  DENIED(open(file, O_WRONLY | O_TRUNC));
  DENIED(creat(missing, 0600));
  DENIED(mkdir(missing, 0700));
  DENIED(stat(file, &status));
  DENIED(access(file, F_OK));
  DENIED(unlink(file));
  DENIED(chmod(file, 0));
  DENIED(rename(file, missing));
  DENIED(socket(AF_UNIX, SOCK_STREAM, 0));
  DENIED(socket(AF_INET, SOCK_DGRAM, 0));
  DENIED(socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
  for (int fd = 0; fd < 64; fd++)
    DENIED(sendmsg(fd, &message, 0));
  DENIED(fork());
  DENIED(syscall(SYS_vfork));
  DENIED(system("") == 0 ? 0 : -1);
  DENIED(execl(file, file, nullptr));
  DENIED(kill(other, SIGKILL));
  DENIED(syscall(SYS_tgkill, other, other, SIGKILL));
  DENIED(syscall(SYS_tkill, other, SIGKILL));
  DENIED(ptrace(PTRACE_SEIZE, other, 0, 0));
  DENIED(prlimit(other, RLIMIT_NOFILE, &limit, nullptr));
  DENIED(setrlimit(RLIMIT_CORE, &limit));
  DENIED(syscall(SYS_memfd_create, "", 0));
  DENIED(syscall(SYS_getpid | 0x40000000));
  DENIED(ftruncate(4, 0));
  DENIED(write(4, buffer, 1));
  DENIED(mmap(nullptr, 4096, PROT_READ, MAP_SHARED, 4, 0));
  DENIED(mmap(device, 4096, PROT_READ, MAP_SHARED | MAP_FIXED, 4, 0));
  DENIED(mmap(nullptr, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  DENIED(mmap(device, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
  puts("went on");
}

// The argument is a file outside the folder, to which "link" leads.
CASE(inFolder) {
  std::string word;
  std::ifstream("in.txt") >> word;
  std::filesystem::create_directories("made/deep");
  std::ofstream("made/draft") << word << std::filesystem::file_size("in.txt");
  std::filesystem::rename("made/draft", "made/out.txt");
  std::filesystem::remove("made/deep");
  for (auto &entry : std::filesystem::directory_iterator(std::filesystem::current_path() / "made"))
    std::cout << entry.path().filename();
  printf(" %.2s", (char *)mmap(nullptr, 2, PROT_READ, MAP_PRIVATE, open("in.txt", O_RDONLY), 0));
  DENIED(open(args[0], O_RDONLY));
  DENIED(open("link", O_RDONLY));
  DENIED(open("link", O_RDONLY | O_TRUNC));
  DENIED(open("link", O_WRONLY));
  DENIED(unlink(args[0]));
  DENIED(rename(args[0], "taken"));
  DENIED(write(4, "x", 1));
  DENIED(mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE, 4, 0));
  freopen("in.txt", "r", stdin), freopen("copy.txt", "w", stdout);
  putchar(getchar());
}

CASE(signals) {
  signal(SIGUSR1, [](int) { puts("handled"); });
  raise(SIGUSR1);
  kill(getpid(), SIGTERM);
}

// Sends the arguments as a message's kind and depth, or a pointer to nothing in place of the message or the reply.
CASE(malformed) {
  uint64_t message[200] = {strtoul(args[0], nullptr, 0), 'x'}, reply[200];
  message[25] = strtoul(args[1], nullptr, 0);
  puts("started");
  syscall(0x7000, strcmp(args[2], "message") ? message : nullptr, strcmp(args[2], "reply") ? reply : nullptr);
  puts("went on");
}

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
