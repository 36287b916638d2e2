// Sends calls and faults to the playground, and changes the address space as its replies order. See protocol.go.
#include "ptxplay_host.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <pthread.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

namespace ptxplay {
namespace {

constexpr long messageCall = 0x7000;
constexpr int sharedFile = 4, maxName = 64, maxDepth = 96, maxOrders = 32;

enum class Kind : uint64_t { call = 1, fault, moreOrders, orderFailed };
enum class Action : uint64_t { map = 1, unmap, protect };

struct Message {
  Kind kind;
  char name[maxName];
  uint64_t arguments[maxArguments];
  uint64_t depth;
  uint64_t stack[maxDepth];
};

struct Order {
  Action action;
  uint64_t address, size, detail;
};

struct Reply {
  uint64_t value, count;
  Order orders[maxOrders];
};

// One thread at a time, so that orders are carried out in the order given.
pthread_mutex_t exchanging = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

bool carryOut(const Order &order) {
  void *address = (void *)order.address;
  switch (order.action) {
  case Action::map:
    return syscall(SYS_mmap, address, order.size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, sharedFile, order.detail) != -1;
  case Action::unmap:
    return munmap(address, order.size) == 0;
  default:
    return mprotect(address, order.size, order.detail) == 0;
  }
}

uint64_t exchange(Message &message) {
  int savedErrno = errno;
  pthread_mutex_lock(&exchanging);
  Reply reply;
  syscall(messageCall, &message, &reply);
  uint64_t value = reply.value;
  for (;;) {
    message.kind = Kind::moreOrders;
    for (uint64_t i = 0; i < reply.count; i++)
      if (!carryOut(reply.orders[i]))
        message.kind = Kind::orderFailed;
    if (message.kind == Kind::moreOrders && reply.count < maxOrders)
      break;
    syscall(messageCall, &message, &reply);
  }
  pthread_mutex_unlock(&exchanging);
  errno = savedErrno;
  return value;
}

// The message whose stack is being walked. A stack that the program has overwritten makes the walk itself fault.
thread_local Message *walking;

_Unwind_Reason_Code addFrame(_Unwind_Context *context, void *) {
  int interrupted;
  uint64_t address = _Unwind_GetIPInfo(context, &interrupted);
  if (interrupted && walking->kind == Kind::fault)
    walking->depth = 0; // the frames so far are the signal handler's
  if (address == 0 || walking->depth == maxDepth)
    return _URC_END_OF_STACK;
  walking->stack[walking->depth++] = interrupted ? address : address - 1;
  return _URC_NO_REASON;
}

void addStack(Message &message) {
  walking = &message;
  _Unwind_Backtrace(addFrame, nullptr);
  walking = nullptr;
}

// A fault that the playground does not explain is the end. The flush comes after the report, as it may crash too.
void report(Message &fault) {
  if (exchange(fault))
    return;
  fflush_unlocked(stdout);
  _exit(1);
}

void onFault(int number, siginfo_t *info, void *context) {
  if (Message *interrupted = walking; interrupted && interrupted->kind == Kind::fault) {
    walking = nullptr;
    report(*interrupted);
    _exit(1);
  }
  constexpr greg_t writeAccess = 2, instructionFetch = 16;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  bool hasAddress = (number == SIGSEGV || number == SIGBUS) && info->si_code > 0 && info->si_code != SI_KERNEL;
  greg_t access = hasAddress ? registers[REG_ERR] : 0;
  Message fault{Kind::fault, "", {(uint64_t)number, hasAddress, (uint64_t)info->si_addr, (access & writeAccess) != 0,
                                  (access & instructionFetch) != 0, (uint64_t)registers[REG_RSP]}};
  if (access & instructionFetch) {
    // A call through a bad pointer has no frame of its own, so the walk starts from the call.
    walking = &fault;
    registers[REG_RIP] = *(volatile greg_t *)registers[REG_RSP] - 1;
    registers[REG_RSP] += sizeof(greg_t);
  }
  addStack(fault);
  report(fault);
}

// The handler needs a stack of its own, to report that the thread's has overflowed.
void setHandlerStack() {
  static thread_local char bytes[32 << 10];
  stack_t stack{bytes, 0, sizeof bytes};
  sigaltstack(&stack, nullptr);
}

struct ThreadStart {
  void *(*function)(void *);
  void *argument;
};

void *startThread(void *allocated) {
  ThreadStart start = *(ThreadStart *)allocated;
  free(allocated);
  setHandlerStack();
  return start.function(start.argument);
}

} // namespace

uint64_t send(const char *name, const uint64_t (&arguments)[maxArguments]) {
  // What the handler prints must follow the start of a line that the program has printed.
  if (__fpending(stdout))
    fflush(stdout);
  Message message{Kind::call};
  strncpy(message.name, name, maxName - 1);
  memcpy(message.arguments, arguments, sizeof arguments);
  addStack(message);
  return exchange(message);
}

void catchFaults() {
  // The first walk allocates, which is not safe in a crash.
  Message unused{Kind::call};
  addStack(unused);

  setHandlerStack();
  struct sigaction action {};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(number, &action, nullptr);
}

} // namespace ptxplay

extern "C" int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

extern "C" int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
  auto *start = (ptxplay::ThreadStart *)malloc(sizeof(ptxplay::ThreadStart));
  *start = {function, argument};
  int error = __real_pthread_create(thread, attributes, ptxplay::startThread, start);
  if (error)
    free(start);
  return error;
}
