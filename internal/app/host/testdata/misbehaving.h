// The cases of cases.cpp that pass a limit or try what is denied.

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
