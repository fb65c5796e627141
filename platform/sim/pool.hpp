#pragma once

#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include "platform/sim/callback.hpp"

namespace nearside {

/// Recycles the objects that track work in flight, so that a steady run allocates nothing.
template <class Object>
class Pool {
 public:
  /// An object as it was given back or, if there is none, a new one made from the arguments.
  template <class... Arguments>
  Object& take(Arguments&&... arguments) {
    if (is_dry()) return make(std::forward<Arguments>(arguments)...);
    return *std::exchange(next_, *--top_);
  }

  /// An object with these fields. Assigning them to one from `take` is much slower with GCC, which
  /// copies through the stack so as to leave the padding alone.
  [[gnu::always_inline]] Object& start(const Object& fields) {
    static_assert(std::is_trivially_destructible_v<Object>);
    return *new (&take()) Object(fields);
  }

  [[nodiscard]] bool is_dry() const { return next_ == nullptr; }
  void give_back(Object& object) { *top_++ = std::exchange(next_, &object); }

  /// Ends a job. `done` is a copy, because what it calls may take the same object again.
  void finish(Object& job, Callback done) {
    give_back(job);
    done();
  }

 private:
  template <class... Arguments>
  [[gnu::noinline]] Object& make(Arguments&&... arguments) {
    free_.emplace_back();
    top_ = free_.data();
    return *all_.emplace_back(std::make_unique<Object>(std::forward<Arguments>(arguments)...));
  }

  /// The top of the stack stands apart, as all that a taker writes has to wait for its address.
  Object* next_ = nullptr;
  Object** top_ = nullptr;  ///< The end of those in `free_`, which has room for all.
  std::vector<Object*> free_;
  std::vector<std::unique_ptr<Object>> all_;
};

}  // namespace nearside
