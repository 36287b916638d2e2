#include <iostream>
#include <memory>

#define HD __host__ __device__

struct Scale {
  float by;
  explicit Scale(float by) : by{by} { std::cout << "scaling by " << by << '\n'; }
  HD Scale() : by(2) {}
  HD float operator()(float x) const;
  void print(std::ostream &os) const { os << by; }
};

HD float Scale::operator()(float x) const { return by * x; }

template <typename F> __global__ void twice(const float *in, float *out, int n) {
  if (threadIdx.x < n) out[threadIdx.x] = F()(in[threadIdx.x]);
}

int main() {
  std::unique_ptr<float[]> data(new float[4]);
  Scale(3).print(std::cout);
  twice<Scale><<<1, 4>>>(data.get(), data.get(), 4);
}
