#pragma once

// What AddressSanitizer needs to follow the threads of SystemC 2.3. Other builds get nothing.

#if defined(__SANITIZE_ADDRESS__)
#define NEARSIDE_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define NEARSIDE_ADDRESS_SANITIZER
#endif
#endif

namespace nearside {

#ifdef NEARSIDE_ADDRESS_SANITIZER
/// For code that the kernel has called or returned to, and that may throw. The kernel tells the
/// sanitizer where each thread's stack is, but not where its own is when it switches back.
void note_return_to_main_stack();
/// A failed run leaves its threads as they are, so what their frames own would count as leaked.
void note_abandoned_thread();
#else
inline void note_return_to_main_stack() {}
inline void note_abandoned_thread() {}
#endif

}  // namespace nearside
