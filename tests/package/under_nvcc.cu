// It needs no flag that the package does not bring.
#include <seethru/seethru.hpp>

float total(const float* values, int n) {
  return seethru::reduce(seethru::cuda_executor{}, seethru::view(values, n));
}
