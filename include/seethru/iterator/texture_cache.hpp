// Element i is ptr[first + i], read through the texture cache.
#pragma once

#include <seethru/iterator/facade.hpp>

namespace seethru {

/// Where there is no texture unit, or the pointer or size is beyond it, reads are plain loads.
/// Copies share the binding and do not own it; `texture<T>` does.
template <class T, class Difference = std::ptrdiff_t>
  requires std::is_trivially_destructible_v<T>
class texture_cache_iterator
    : public detail::iterator_facade<texture_cache_iterator<T, Difference>,
                                     detail::leaf<detail::texels<std::remove_cv_t<T>>>, Difference> {
 public:
  /// Binds the `bytes` at `pointer`, and stands at element `first` of them. Release an earlier binding first.
  /// With no size, reads are plain loads. `Bind` keeps this apart from the same function under another
  /// compiler.
  template <auto Bind = &detail::bind_texture_unit>
  void bind_texture(const T* pointer, std::size_t bytes = SIZE_MAX, index_t first = 0) {
    detail::require(pointer != nullptr || bytes == 0, "bind_texture: the pointer is null", ", with ", bytes,
                    " bytes");
    detail::require(0 <= first && static_cast<std::size_t>(first) <= bytes / sizeof(T),
                    "bind_texture: first is outside the bound memory", ": it is ", first, ", of ",
                    bytes / sizeof(T), " elements");
    this->restart({{pointer, Bind(pointer, bytes - (bytes % sizeof(T)), detail::texel_bytes<T>)}, first});
  }

  /// No queued kernel may still read through this iterator or a copy of it.
  template <auto Unbind = &detail::unbind_texture_unit>
  void unbind_texture() {
    Unbind(this->source().origin.binding);
    this->restart({});
  }
};

}  // namespace seethru
