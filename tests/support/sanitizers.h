#pragma once

#if defined(__SANITIZE_ADDRESS__)
#define HASHLIGHT_HAS_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HASHLIGHT_HAS_ASAN
#endif
#endif

namespace hashlight::testing {

#ifdef HASHLIGHT_HAS_ASAN
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

}  // namespace hashlight::testing
