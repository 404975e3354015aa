// Makes the same calls again and again: from a graph on CUDA and HIP, and elsewhere by calling them.
#pragma once

#include <seethru/seethru.hpp>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

#if SEETHRU_DEFAULT_CUDA
#define GPT2_RUNTIME(name) cuda##name
#elif SEETHRU_DEFAULT_HIP
#define GPT2_RUNTIME(name) hip##name
#endif

namespace gpt2 {

#ifdef GPT2_RUNTIME

// The default stream cannot be captured.
inline seethru::default_executor replaying_executor() {
  return seethru::default_executor(GPT2_RUNTIME(StreamPerThread));
}

inline void check(GPT2_RUNTIME(Error_t) code) {
  if (code != GPT2_RUNTIME(Success))
    throw std::runtime_error(std::string("the graph failed: ") + GPT2_RUNTIME(GetErrorString)(code));
}

// The `calls` go to `ex`, and must not wait for it.
inline std::function<void()> replay_of(const seethru::default_executor& ex,
                                       const std::function<void()>& calls) {
  GPT2_RUNTIME(Graph_t) graph = nullptr;
  check(GPT2_RUNTIME(StreamBeginCapture)(ex.stream(), GPT2_RUNTIME(StreamCaptureModeThreadLocal)));
  calls();
  check(GPT2_RUNTIME(StreamEndCapture)(ex.stream(), &graph));

  GPT2_RUNTIME(GraphExec_t) ready = nullptr;
  check(GPT2_RUNTIME(GraphInstantiateWithFlags)(&ready, graph, 0));
  const std::shared_ptr<std::remove_pointer_t<decltype(ready)>> owner(ready, GPT2_RUNTIME(GraphExecDestroy));
  check(GPT2_RUNTIME(GraphDestroy)(graph));
  return [=] { check(GPT2_RUNTIME(GraphLaunch)(owner.get(), ex.stream())); };
}

#else

inline seethru::default_executor replaying_executor() { return {}; }

inline std::function<void()> replay_of(const seethru::default_executor& /*ex*/,
                                       const std::function<void()>& calls) {
  return calls;
}

#endif

}  // namespace gpt2
