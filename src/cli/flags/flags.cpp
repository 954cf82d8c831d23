#include "cli/flags/flags.h"

namespace hashlight {

CLI::Validator between(double low, double high) {
  const auto check = [=](std::string& text) {
    while (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9') text.erase(0, 1);
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0' && value >= low && value <= high) return std::string();
    return fmt::format("\"{}\" is not a number from {} to {}", text, low, high);
  };
  return {check, ""};
}

CLI::Validator one_of(const std::vector<std::string>& words) {
  return CLI::IsMember(words).description("");
}

CLI::Validator not_empty() {
  return {[](const std::string& text) { return text.empty() ? "the value is empty" : ""; }, ""};
}

}  // namespace hashlight
