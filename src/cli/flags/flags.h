// Declaring flags, each bound to its place in `Options`.
#pragma once

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/options.h"

namespace hashlight {

/// Accepts a number in [low, high]. CLI11's own range lets NaN through. Drops leading zeros,
/// which CLI11 would take for octal.
CLI::Validator between(double low, double high);
CLI::Validator one_of(const std::vector<std::string>& words);
/// An empty path, as from an unset shell variable, would otherwise read as an absent flag.
CLI::Validator not_empty();

template <typename T>
T valid(const std::optional<T>& parsed, const char* name, const std::string& wanted) {
  if (!parsed) throw CLI::ValidationError(name, "give " + wanted);
  return *parsed;
}

template <typename T>
std::string with_default(std::string_view help, const T& value) {
  return fmt::format("{} (default {})", help, value);
}

/// Flags are listed, and take effect, in the order in which they are declared. Of a flag's `names`,
/// the first long one is its own, and the others are aliases.
struct Flags {
  CLI::App& app;
  Options& options;

  /// An empty one hides its flags from --help.
  void heading(const std::string& title) const { app.option_defaults()->group(title); }

  template <typename T>
  CLI::Option* value(const char* names, const std::string& placeholder, T& target,
                     const std::string& help) const {
    return app.add_option(names, target, help)->type_name(placeholder)->check(not_empty());
  }

  /// The help states what `target` holds now as the default.
  template <typename T>
  CLI::Option* setting(const char* names, const char* placeholder, T& target,
                       const char* help) const {
    return value(names, placeholder, target, with_default(help, target));
  }

  CLI::Option* path(const char* names, std::filesystem::path& target,
                    const std::string& help) const {
    return value(names, "PATH", target, help);
  }

  CLI::Option* flag(const char* name, bool& target, const char* help) const {
    return app.add_flag(name, target, std::string(help));
  }

  CLI::Option* toggle(const char* name, std::optional<bool>& target, bool state,
                      const char* help) const {
    return app.add_flag_callback(
        name, [&target, state] { target = state; }, help);
  }

  template <typename T>
  CLI::Option* call(const char* names, const std::string& placeholder, const std::string& help,
                    const std::function<void(const T&)>& take) const {
    return app.add_option_function<T>(names, take, help)->type_name(placeholder);
  }

  /// `words` are in the order of the enumeration, and the first is the default.
  template <typename Enum>
  CLI::Option* choice(const char* name, const std::vector<std::string>& words, const char* help,
                      const std::function<void(Enum)>& take) const {
    const auto take_word = [=](const std::string& word) {
      take(static_cast<Enum>(std::ranges::find(words, word) - words.begin()));
    };
    return call<std::string>(name, fmt::format("{}", fmt::join(words, "|")),
                             with_default(help, words.front()), take_word)
        ->check(one_of(words));
  }
};

void declare_opening_flags(const Flags& flags);
void declare_training_flags(const Flags& flags);
void declare_picture_flags(const Flags& flags);
void declare_export_flags(const Flags& flags);

}  // namespace hashlight
