#pragma once

#if defined(__SANITIZE_ADDRESS__)
#define HASHLIGHT_HAS_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HASHLIGHT_HAS_ASAN
#endif
#endif

#ifdef HASHLIGHT_HAS_ASAN
#include <sanitizer/lsan_interface.h>
#endif

namespace hashlight::testing {

#ifdef HASHLIGHT_HAS_ASAN
inline constexpr bool kSanitized = true;
/// What this thread allocates while one exists is not reported as leaked.
using IgnoredLeaks = __lsan::ScopedDisabler;
#else
inline constexpr bool kSanitized = false;
struct IgnoredLeaks {};
#endif

}  // namespace hashlight::testing
