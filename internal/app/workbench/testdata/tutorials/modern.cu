#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <map>
#include <random>
#include <string>
#include <vector>
using namespace std;
using namespace std::chrono;
using Clock = chrono::high_resolution_clock;

static mt19937 generator(42);
map<string, double> timings{{"none", 0.0}};

template <class T> ostream &operator<<(ostream &os, const vector<T> &v) {
  for (auto &x : v) os << x << ' ';
  return os;
}

template <typename T>
__global__ void twice(const T *__restrict__ in, T *__restrict__ out, int n) {
  for (std::uint32_t i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = std::max(sqrt(in[i] * in[i]), T(0)) + min(std::fabs(in[i]), numeric_limits<T>::max()) * max(0, 1);
}

int main() {
  vector<float> host(1 << 20);
  uniform_real_distribution<float> uniform(0.f, 1.f);
  generate(host.begin(), host.end(), [&] { return uniform(generator); });
  const int n = stoi(string("12"));
  float *in, *out;
  cudaMallocManaged(&in, host.size() * sizeof(float));
  auto start = Clock::now();
  try {
    twice<<<ceil(n / 256.0), 256>>>(in, out, min<int>(n, host.size()));
  } catch (const exception &e) {
    cerr << e.what() << endl;
  }
  cout << duration_cast<milliseconds>(Clock::now() - start).count() << " ms" << endl;
}
