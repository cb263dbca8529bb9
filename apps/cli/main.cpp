#include "common/commands.hpp"
#include "common/text.hpp"

#include <rowflow/device.hpp>

#include <CLI/CLI.hpp>

#include <functional>
#include <map>
#include <memory>

namespace rowflow::cli {
namespace {

constexpr const char* kChainHelp = "Operators joined by |, in quotes; or @FILE to read them";

/// An empty path is nearly always a shell variable that was not set.
std::string refuse_empty(const std::string& path) {
  return path.empty() ? "the name is empty" : "";
}

/// CLI11 would read a number with a leading zero as octal.
std::string as_decimal(std::string text) {
  text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
  return text;
}

CLI::Option* add_count(CLI::App& command, const char* name, int& count, const char* help,
                       int least = 1, int most = kMaxSide) {
  return command.add_option(name, count, help)
      ->type_name("N")
      ->transform(as_decimal)
      ->check(CLI::Range(least, most).description(""));
}

CLI::Option* add_path(CLI::App& command, const char* name, const char* type, std::string& path,
                      const char* help) {
  return command.add_option(name, path, help)->type_name(type)->check(refuse_empty);
}

/// One value each time, or the option would swallow a chain that follows it.
CLI::Option* add_repeatable(CLI::App& command, const char* name, const char* type,
                            std::vector<std::string>& values, const char* help) {
  return command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

CLI::Option* add_input_formats(CLI::App& command, std::vector<std::string>& inputs) {
  return add_repeatable(command, "--input", "NAME=FORMAT:WxH", inputs,
                        "The frames of input(NAME), if they are unlike the main input's; "
                        "repeatable. A matrix and a range may follow, as in :bt601:full");
}

void add_device(CLI::App& command, DeviceArguments& device) {
  command.add_option("--backend", device.backend, "auto (the default), cuda, cpu or reference")
      ->type_name("NAME");
  add_count(command, "--threads", device.threads,
            "The most that the cpu back end uses; 0, the default, is one for each core", 0,
            kMaxThreads);
}

/// Adds the options that describe frames with no header.
void add_raw(CLI::App& command, RawArguments& raw, bool has_pixels = true) {
  CLI::Option* format =
      command
          .add_option("--format", raw.format,
                      "The pixel format of raw input, such as nv12 or gray16, or a Bayer mosaic "
                      "such as rggb10")
          ->type_name("FORMAT")
          ->check(refuse_empty)
          ->capture_default_str();
  std::vector<CLI::Option*> details{
      command.add_option("--size", raw.size, "Its size")->type_name("WxH")->capture_default_str()};
  const auto add_choice = [&](const char* name, std::string& value,
                              const std::vector<std::string>& choices, const char* help) {
    details.push_back(command.add_option(name, value, help)
                          ->type_name("NAME")
                          ->transform(CLI::IsMember(choices, CLI::ignore_case).description("")));
  };
  add_choice("--matrix", raw.matrix, {"bt601", "bt709", "bt2020"},
             "bt601, bt709 or bt2020. By default YUV is bt709 above 576 rows, and else bt601");
  add_choice("--range", raw.range, {"limited", "full"},
             "limited or full. By default YUV is limited, and gray and RGB are full");
  if (has_pixels) {
    add_choice("--padding", raw.padding, {"none", "gstreamer"},
               "none (the default), as ffmpeg writes; or gstreamer, for rows of 4n bytes");
    for (CLI::Option* detail : details) {
      detail->needs(format);
    }
  }
}

/// For a command whose files have headers unless these options say otherwise.
void add_raw_files(CLI::App& command, RawArguments& raw) {
  add_raw(command, raw);
  command.get_option("--format")->needs(command.get_option("--size"));
}

void add_run(CLI::App& app, RunOptions& options) {
  CLI::App* run = app.add_subcommand("run", "Run a chain on image files");
  run->add_option("CHAIN", options.chain, kChainHelp)->required();
  run->add_option("FILES", options.files,
                  "The input, or with --out-dir any number of them. Otherwise a second name is a "
                  "new file for the result")
      ->required()
      ->check(refuse_empty);
  CLI::Option* out_dir =
      add_path(*run, "--out-dir", "DIR", options.out_dir,
               "Write each result in this folder, as PNG, floats as TIFF or a tensor as .npy");
  add_repeatable(
      *run, "-o,--output", "[NAME=]FILE", options.outputs,
      "Write the result, or that of output(NAME), to this file, even if it exists; repeatable")
      ->check(refuse_empty)
      ->excludes(out_dir);
  add_repeatable(*run, "--input", "NAME=FILE", options.inputs,
                 "Read input(NAME) from this file; repeatable");
  run->add_flag("-f,--force", options.force,
                "Replace existing files that -o does not name, but never one that is read");
  add_raw_files(*run, options.raw);
  add_device(*run, options.device);
  run->add_flag("--verify", options.verify, "Fail unless the reference back end agrees exactly");
  run->add_flag("--time", options.time, "Show how long each step takes");
  run->add_flag("--json", options.json, "Print a line of JSON for each input");
  add_path(*run, "--plot", "FILE", options.plot,
           "Draw the chain's histograms and profiles in a PNG file")
      ->excludes(out_dir);
  run->footer("Examples:\n"
              "  rowflow run \"gray | blur | sobel | threshold(40)\" photo.jpg -o edges.png\n"
              "  rowflow run \"gray | histogram\" photo.jpg\n"
              "  rowflow run \"resize(640, 640, fit=letterbox) | tensor\" photo.jpg -o input.npy\n"
              "  rowflow run \"r = input(right); absdiff(r)\" a.png --input right=b.png -o d.png\n"
              "  rowflow run debayer frame.raw --format rggb10 --size 1920x1080 -o frame.png\n"
              "  rowflow run \"box(5)\" photos/*.jpg --out-dir smooth");
}

void add_stream(CLI::App& app, StreamOptions& options) {
  CLI::App* stream = app.add_subcommand(
      "stream", "Filter raw rows from standard input to standard output, as they arrive");
  stream->add_option("CHAIN", options.chain, kChainHelp)->required();
  add_raw(*stream, options.raw);
  stream->get_option("--format")->required();
  CLI::Option* size = stream->get_option("--size");
  add_count(*stream, "--width", options.width, "Pixels in a row, in place of --size")
      ->excludes(size);
  CLI::Option* height =
      add_count(*stream, "--height", options.height,
                "Rows in a frame. With only --width the input is one endless image")
          ->excludes(size);
  add_device(*stream, options.device);
  stream
      ->add_option("--mode", options.mode,
                   "strips (the default) shares the GPU; resident has the lowest latency")
      ->type_name("NAME");
  add_count(*stream, "--depth", options.depth, "Rows in each ring; 256 or more by default");
  add_path(*stream, "--stats", "FILE", options.stats,
           "Write statistics here, not to standard error");
  stream->add_flag("-f,--force", options.force, "Replace the file of --stats if it exists");
  add_count(*stream, "--stats-rows", options.stats_rows,
            "Rows of an endless image that each set of statistics covers")
      ->capture_default_str()
      ->excludes(height, size);
  stream->add_flag("--json", options.json, "Write statistics as a line of JSON for each frame");
  stream->footer(
      "Examples:\n"
      "  grabber | rowflow stream \"blur | sobel\" --format gray8 --width 8192 > edges.raw\n"
      "  rowflow stream measure --format nv12 --size 1920x1080 < in.yuv > /dev/null");
}

void add_ops(CLI::App& app, OpsOptions& options) {
  CLI::App* ops = app.add_subcommand("ops", "List the operators, or describe one");
  CLI::Option* name = ops->add_option("NAME", options.name, "The operator to describe");
  ops->add_flag("--markdown", options.markdown, "Print the whole reference as Markdown")
      ->excludes(name);
}

void add_explain(CLI::App& app, ExplainOptions& options) {
  CLI::App* explain = app.add_subcommand("explain", "Show how a chain is fused; needs no GPU");
  explain->add_option("CHAIN", options.chain, kChainHelp)->required();
  add_raw(*explain, options.raw, false);
  add_input_formats(*explain, options.inputs);
}

void add_compare(CLI::App& app, CompareOptions& options) {
  CLI::App* compare = app.add_subcommand("compare", "Compare two images; exit 1 if they differ");
  compare->add_option("A", options.first, "An image file")->required();
  compare->add_option("B", options.second, "Another")->required();
  add_raw_files(*compare, options.raw);
  add_path(*compare, "--diff", "FILE", options.diff,
           "Write each pixel's largest difference, as gray");
  compare->add_flag("-f,--force", options.force, "Replace the file of --diff if it exists");
}

void add_compile(CLI::App& app, CompileArguments& arguments) {
  CLI::App* compile = app.add_subcommand(
      "compile", "Make a chain's kernels ahead of time, for a machine with no NVRTC; needs no GPU");
  compile->add_option("CHAIN", arguments.chain, kChainHelp)->required();
  add_repeatable(*compile, "--format", "FORMAT", arguments.formats,
                 "The input's pixel format; repeatable")
      ->required();
  add_repeatable(*compile, "--arch", "sm_NN", arguments.architectures,
                 "The GPU: sm_72 is Xavier, sm_87 Orin and sm_110 Thor; repeatable")
      ->required();
  add_repeatable(*compile, "--size", "WxH", arguments.sizes,
                 "The input's size; repeatable. Required if crop, remap, undistort, profile, a "
                 "picture or a region comes before any resize. Without it, every size is served");
  add_input_formats(*compile, arguments.inputs)->needs("--size");
  add_count(*compile, "--cuda", arguments.cuda,
            "The target's major version of CUDA: 11 on JetPack 5, 12 on 6, 13 on 7. By default "
            "that of the newest NVRTC found");
  compile->add_flag("--arrays", arguments.arrays, "Also make the SDK's array functions");
  add_path(*compile, "-o,--out-dir", "DIR", arguments.folder, "The folder to add the kernels to")
      ->required();
  compile->footer(
      "Example:\n"
      "  rowflow compile \"blur | sobel\" --format nv12 --arch sm_87 --cuda 12 -o kernels\n"
      "Then set ROWFLOW_KERNEL_DIR to a copy of that folder on the target.");
}

using Command = std::function<int()>;

/// Adds a subcommand, and returns what runs it once its options have been parsed.
template <class Options>
Command declare(CLI::App& app, void (*add)(CLI::App&, Options&), int (*command)(const Options&)) {
  const auto options = std::make_shared<Options>();
  add(app, *options);
  return [options, command] { return command(*options); };
}

int dispatch(int argc, char* argv[]) {
  CLI::App app("Runs a chain of image operators as one fused GPU kernel.", "rowflow");
  app.set_version_flag("--version", concat("rowflow ", version()));
  app.require_subcommand(0, 1);
  const std::map<std::string, Command> commands{
      {"run", declare(app, add_run, run_command)},
      {"stream", declare(app, add_stream, stream_command)},
      {"ops", declare(app, add_ops, ops_command)},
      {"explain", declare(app, add_explain, explain_command)},
      {"compare", declare(app, add_compare, compare_command)},
      {"compile", declare(app, add_compile, compile_command)},
      {"doctor", doctor_command}};
  app.add_subcommand("doctor", "Show what this machine has, what will be used and what to fix");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    throw UsageError(concat(error.what(), "\nSee `rowflow ",
                            chosen.empty() ? "" : chosen.front()->get_name() + ' ', "--help`."));
  }

  if (const std::vector<CLI::App*> chosen = app.get_subcommands(); !chosen.empty()) {
    return commands.at(chosen.front()->get_name())();
  }
  std::cerr << app.help();
  return kWrongCall;
}

} // namespace
} // namespace rowflow::cli

int main(int argc, char* argv[]) {
  namespace cli = rowflow::cli;
  try {
    const int status = cli::dispatch(argc, argv);
    if (!std::cout.flush()) {
      throw std::runtime_error("cannot write to standard output");
    }
    return status;
  } catch (const cli::UsageError& error) {
    cli::print_to_stderr(error.what());
    return cli::kWrongCall;
  } catch (const std::bad_alloc&) {
    cli::print_to_stderr("out of memory");
    return cli::kFailure;
  } catch (const std::exception& error) {
    cli::print_to_stderr(error.what());
    return cli::kFailure;
  }
}
