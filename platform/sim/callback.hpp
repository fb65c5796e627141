#pragma once

namespace nearside {

/// A method of an object, to be called later. Two words, and never allocates.
struct Callback {
  void (*function)(void*) = nullptr;
  void* object = nullptr;

  void operator()() const { function(object); }
};

/// The next stage of a job: `bus.acquire(then<&Job::transfer>(this))`.
template <auto Method, class Object>
Callback then(Object* object) {
  return {[](void* self) { (static_cast<Object*>(self)->*Method)(); }, object};
}

}  // namespace nearside
