// Texture objects over linear memory, where the device has a texture unit.
#pragma once

#include <seethru/platform/error.hpp>
#include <seethru/platform/intrinsics.hpp>

namespace seethru::detail {

/// Memory as the texture unit sees it. With a null `object`, reads are plain loads.
struct texture_binding {
#if SEETHRU_HAS_CUDA
  cudaTextureObject_t object{};
#elif SEETHRU_HAS_HIP
  hipTextureObject_t object{};
#else
  void* object{};
#endif
  int first_texel = 0;  ///< A texture's base is aligned, so the data may start some way in.
};

/// Every element of a T array starts on a texel of this many bytes.
template <class T>
inline constexpr int texel_bytes = alignof(T) < 16 ? alignof(T) : 16;

inline namespace SEETHRU_BUILD {

#if (SEETHRU_HAS_CUDA || SEETHRU_HAS_HIP) && !SEETHRU_NVRTC
#if SEETHRU_HAS_CUDA
#define SEETHRU_TEXTURE_API(name) cuda##name

/// The most texels that a texture over `address` may have: none without a device, or for host memory.
inline std::size_t texture_limit(const void* address, const cudaChannelFormatDesc& format, int& alignment) {
  cudaPointerAttributes memory{};
  std::size_t texels = 0;
  const bool known =
      cudaPointerGetAttributes(&memory, address) == cudaSuccess && memory.type == cudaMemoryTypeDevice &&
      cudaDeviceGetAttribute(&alignment, cudaDevAttrTextureAlignment, memory.device) == cudaSuccess &&
      cudaDeviceGetTexture1DLinearMaxWidth(&texels, &format, memory.device) == cudaSuccess;
  return known ? texels : 0;
}
#else
#define SEETHRU_TEXTURE_API(name) hip##name

inline std::size_t texture_limit(const void* address, const hipChannelFormatDesc& format, int& alignment) {
  hipPointerAttribute_t memory{};
  int has_unit = 0;
  int bytes = 0;
  const bool known =
      hipPointerGetAttributes(&memory, address) == hipSuccess && memory.type == hipMemoryTypeDevice &&
      hipDeviceGetAttribute(&has_unit, hipDeviceAttributeImageSupport, memory.device) == hipSuccess &&
      hipDeviceGetAttribute(&alignment, hipDeviceAttributeTextureAlignment, memory.device) == hipSuccess &&
      hipDeviceGetAttribute(&bytes, hipDeviceAttributeMaxTexture1DLinear, memory.device) == hipSuccess;
  return known && has_unit != 0 ? bytes / ((format.x + format.y + format.z + format.w) / 8) : 0;
}
#endif

inline texture_binding bind_texture_unit(const void* address, std::size_t bytes, int texel) {
  const auto format = SEETHRU_TEXTURE_API(CreateChannelDesc)(texel < 4 ? texel * 8 : 32, texel > 4 ? 32 : 0,
                                                             texel > 8 ? 32 : 0, texel > 8 ? 32 : 0,
                                                             SEETHRU_TEXTURE_API(ChannelFormatKindUnsigned));
  // A failed query is not the caller's error, but one from before is.
  const auto forget_error = [had_none =
                                 SEETHRU_TEXTURE_API(PeekAtLastError)() == SEETHRU_TEXTURE_API(Success)] {
    if (had_none) static_cast<void>(SEETHRU_TEXTURE_API(GetLastError)());
  };
  int alignment = 1;
  const std::size_t limit = texture_limit(address, format, alignment);
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(address) % alignment;
  if (bytes == 0 || bytes / texel >= limit || (lead + bytes) / texel > limit) {
    forget_error();
    return {};
  }
  SEETHRU_TEXTURE_API(ResourceDesc) resource{};
  resource.resType = SEETHRU_TEXTURE_API(ResourceTypeLinear);
  resource.res.linear.devPtr =
      const_cast<char*>(static_cast<const char*>(address)) - lead;  // NOLINT(*-const-cast)
  resource.res.linear.desc = format;
  resource.res.linear.sizeInBytes = lead + bytes;
  const SEETHRU_TEXTURE_API(TextureDesc) sampling{};
  texture_binding binding{{}, static_cast<int>(lead / texel)};
  const auto status =
      SEETHRU_TEXTURE_API(CreateTextureObject)(&binding.object, &resource, &sampling, nullptr);
  if (status != SEETHRU_TEXTURE_API(Success)) {
    forget_error();
    // AMD refuses some sizes that are within the limit it reports.
    if (status == SEETHRU_TEXTURE_API(ErrorInvalidValue)) return {};
    fail("bind_texture: ", bytes, " bytes could not be bound: ", SEETHRU_TEXTURE_API(GetErrorString)(status));
  }
  return binding;
}

inline void unbind_texture_unit(texture_binding binding) {
  if (binding.object) static_cast<void>(SEETHRU_TEXTURE_API(DestroyTextureObject)(binding.object));
}

#undef SEETHRU_TEXTURE_API
#else

inline texture_binding bind_texture_unit(const void* /*address*/, std::size_t /*bytes*/, int /*texel*/) {
  return {};
}
inline void unbind_texture_unit(texture_binding /*binding*/) {}

#endif

}  // namespace SEETHRU_BUILD

/// `address[i]`, through the texture cache if `binding` and the device allow.
template <class T>
SEETHRU_INLINE T fetch_texels([[maybe_unused]] const texture_binding& binding, const T* address, index_t i) {
#if SEETHRU_NVIDIA_PASS || (SEETHRU_AMD_PASS && !__HIP_NO_IMAGE_SUPPORT && !defined(__GFX12__))
  if (binding.object) {
    constexpr int bytes = texel_bytes<T>;
    constexpr int count = sizeof(T) / bytes;
    using narrow = std::conditional_t<bytes == 1, unsigned char,
                                      std::conditional_t<bytes == 2, unsigned short, unsigned>>;
    using texel = std::conditional_t<bytes == 16, uint4, std::conditional_t<bytes == 8, uint2, narrow>>;
    alignas(T) unsigned char value[sizeof(T)];
    for (int k = 0; k < count; ++k) {
      const auto part =
          tex1Dfetch<texel>(binding.object, binding.first_texel + (static_cast<int>(i) * count) + k);
      copy_bytes(value + (k * bytes), &part, bytes);
    }
    return *reinterpret_cast<const T*>(value);
  }
#endif
  return address[i];
}

}  // namespace seethru::detail
