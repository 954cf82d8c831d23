// From the program's arguments to `Options`.
#include "cli/flags/flags.h"
#include "cli/flags/help.h"
#include "web/site.h"

namespace hashlight {
namespace {

void declare_flags(const Flags& flags) {
  flags.app.set_help_flag();  // To declare it again, last.
  declare_opening_flags(flags);
  declare_training_flags(flags);
  declare_picture_flags(flags);
  declare_export_flags(flags);
  flags.heading("About the program");
  flags.app.set_help_flag("-h,--help", "Print this text");
  flags.app.set_version_flag("-v,--version", "hashlight " HASHLIGHT_VERSION)
      ->description("Print the version");
}

/// Spells a flag as it was declared, whichever of `-` and `_` joined its words.
void respell(std::string& argument, const CLI::App& app) {
  const auto same_letter = [](char a, char b) {
    return (a == '-' ? '_' : a) == (b == '-' ? '_' : b);
  };
  if (!argument.starts_with("--")) return;
  const std::string typed = argument.substr(2, argument.find('=') - 2);
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      if (std::ranges::equal(typed, name, same_letter)) argument.replace(2, name.size(), name);
    }
  }
}

/// Gives --serve its usual port unless a number follows, so that a file may follow instead.
void complete_serve(std::vector<std::string>& arguments) {
  const auto serve = std::ranges::find(arguments, "--serve");
  if (serve >= std::ranges::find(arguments, "--")) return;
  if (serve + 1 == arguments.end() ||
      serve[1].find_first_not_of("-0123456789") != std::string::npos) {
    *serve += fmt::format("={}", web::Site::kUsualPort);
  }
}

void check_splat_flags(const Options& options) {
  const SplatOptions& splats = options.splats;
  if (splats.any()) return;
  if (splats.seconds) throw CLI::RequiresError("--splat_seconds", "--save_splats or --save_page");
  if (splats.max_splats > 0 && !options.serve.port) {
    throw CLI::RequiresError("--max_splats", "--save_splats, --save_page or --serve");
  }
}

/// Whoever names a GPU does not want the CPU in its place.
void settle_backend(Options& options) {
  if (!options.gpu) return;
  if (options.setup.backend == BackendChoice::kCpu) {
    throw CLI::ValidationError("--device", "it chooses a GPU, which --backend cpu does not use");
  }
  options.setup.backend = BackendChoice::kCuda;
}

}  // namespace

std::optional<Options> parse_command_line(std::vector<std::string> arguments) {
  Options options;
  options.arguments = arguments;
  CLI::App app;
  declare_flags({app, options});

  std::for_each(arguments.begin(), std::ranges::find(arguments, "--"),
                [&](std::string& argument) { respell(argument, app); });
  complete_serve(arguments);
  std::ranges::reverse(arguments);  // CLI11 takes them from the back.
  try {
    app.parse(arguments);
    check_splat_flags(options);
    settle_backend(options);
  } catch (const CLI::CallForHelp&) {
    static_cast<void>(std::fputs(help_text(app).c_str(), stdout));
    return std::nullopt;
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see hashlight --help", error.what()));
  }
  return options;
}

}  // namespace hashlight
