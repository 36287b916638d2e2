// How host code calls the playground. protocol.go is the other half.
#pragma once

#include <cstdint>

namespace ptxplay {

constexpr int maxArguments = 16;

// Sends a call with its callers' addresses, and gives the handler's value. Any thread may use it.
uint64_t send(const char *name, const uint64_t (&arguments)[maxArguments]);

// The arguments are integers, enumerations or pointers. Signed ones are sign-extended.
template <typename... Arguments> inline uint64_t call(const char *name, Arguments... arguments) {
  return send(name, {(uint64_t)arguments...});
}

// Makes a crash report its place. The start of the process calls it.
void catchFaults();

} // namespace ptxplay
