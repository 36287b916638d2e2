// A program of many cases, of which its argument chooses one.
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Case {
  static inline Case *last;
  const char *name;
  void (*run)();
  Case *before;
  Case(const char *name, void (*run)()) : name(name), run(run), before(last) { last = this; }
};

#define CASE(name)               \
  void name();                   \
  Case case_##name(#name, name); \
  void name()

#define EXPECT(condition) \
  if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)

int main(int, char **argv) {
  for (Case *c = Case::last; c; c = c->before)
    if (strcmp(c->name, argv[1]) == 0) return c->run(), 0;
  return 2;
}

__global__ void add(int *v, int by) { v[blockIdx.x * blockDim.x + threadIdx.x] += by; }
__global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void say(int n) { printf("kernel %d\n", n); }
