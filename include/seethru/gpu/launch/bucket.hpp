// A counting sort on a GPU, which moves each element once.
#pragma once

#include <seethru/gpu/kernel/bucket.hpp>
#include <seethru/gpu/launch/launch.hpp>

namespace seethru::detail {

/// `in`, `out` and `offsets` are flat sources, and the outputs share no memory with the inputs. Returns
/// false, having done nothing, if the buckets are too many.
template <gpu_backend Backend, class Indices, class In, class Out, class Offsets>
bool try_counting_sort(const Backend& gpu, const index_keys<Indices>& keys, const In& in, index_t size,
                       const Out& out, const Offsets& offsets) {
  using counting = bucket_count_kernel<Indices>;
  using moving = bucket_move_kernel<Indices, In, Out, Offsets>;
  constexpr int moving_bytes = sizeof(typename moving::shared_memory);
  constexpr index_t tile_size = bucket_stretches<Indices>::tile_size;
  const gpu_limits device = gpu.limits();
  if (keys.groups >= radix_bins || device.block_size != radix_bins || device.shared_bytes < moving_bytes)
    return false;

  const index_t tiles = larger(ceil_div(size, tile_size), 1);
  const index_t tiles_each =
      smaller(ceil_div(tiles, detail::blocks_at_once<moving>(gpu, moving_bytes)), INT32_MAX / tile_size);
  const auto stretches = static_cast<int>(ceil_div(tiles, tiles_each));
  const auto pitch = static_cast<int>(power_of_two_from(keys.groups + 1));
  const workspace counts(gpu, 0, sizeof(unsigned) * stretches * pitch);
  const bucket_stretches<Indices> all{keys,      size,  tiles_each * tile_size,
                                      stretches, pitch, static_cast<unsigned*>(counts.data())};
  detail::launch(gpu, counting{all}, stretches, counting::shared_bytes);
  detail::launch(gpu, moving{all, in, out, offsets}, stretches, moving_bytes);
  return true;
}

}  // namespace seethru::detail
