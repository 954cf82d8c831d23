// libFuzzer's entry points. Its flags have one dash, and it leaves those with two to us:
// --target=NAME chooses the target, and --seeds=FOLDER writes its seeds there.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <span>

#include "core/file.h"
#include "fuzz/json_mutator.h"
#include "fuzz/target.h"

namespace hashlight::fuzz {
namespace {

std::unique_ptr<Target> target;
std::unique_ptr<JsonMutator> mutator;

std::string_view value_of(std::span<char*> arguments, std::string_view flag) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return argument.substr(flag.size());
  }
  return {};
}

void start(std::span<char*> arguments) {
  const auto* named =
      std::ranges::find(kTargets, value_of(arguments, "--target="), &NamedTarget::name);
  if (named == std::end(kTargets)) {
    fmt::print(stderr, "Give --target=NAME, with one of these names:\n");
    for (const NamedTarget& known : kTargets) fmt::print("{}\n", known.name);
    std::exit(2);
  }
  target = named->make();
  const std::vector<std::string> seeds = target->seeds();
  mutator = std::make_unique<JsonMutator>(seeds);
  const std::filesystem::path folder = value_of(arguments, "--seeds=");
  for (std::size_t i = 0; i < seeds.size() && !folder.empty(); ++i) {
    write_file_atomically(folder / fmt::format("seed-{}", i), seeds[i]);
  }
}

std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

int LLVMFuzzerInitialize(int* count, char*** arguments) {
  start({*arguments, static_cast<std::size_t>(*count)});
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target->run(as_text(data, size));
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                    unsigned seed) {
  const auto changed = seed % 4 == 0 ? std::nullopt : mutator->mutate(as_text(data, size), seed);
  if (!changed || changed->size() > capacity) return LLVMFuzzerMutate(data, size, capacity);
  std::ranges::copy(*changed, data);
  return changed->size();
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace hashlight::fuzz
