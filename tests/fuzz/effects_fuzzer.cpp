// Any text gives an error with a position, or an effect whose parameters lie where its buffers say,
// and whose writers stay inside their bytes. Form feeds separate the main text from the files "a",
// "b" and so on.
#include <mulcast/buffer_writer.hpp>

#include <ranges>
#include <string>
#include <vector>

#include "tests/fuzz/invariants.hpp"

namespace mulcast::fuzz {
namespace {

void check_parameter(const Effect& effect, const Parameter& parameter) {
  const Parameter found = *effect.find(parameter.name());
  check(found.offset_bytes() == parameter.offset_bytes() && found.type() == parameter.type());
  const Result<Type> buffer = effect.buffer(parameter.buffer());
  if (!buffer.ok() || parameter.buffer() == parameter.name()) return;
  const Member member = *buffer->find(parameter.name());
  check(member.offset_bytes == parameter.offset_bytes() && member.type == parameter.type());
}

/// Returns the part of `input` after `index` form feeds.
Result<std::string> read_fuzzed_file(std::string_view input, std::size_t index) {
  for (const auto part : input | std::views::split('\f') | std::views::drop(index)) {
    return std::string(std::string_view(part));
  }
  return Status(Error::resource, "no such file");
}

/// AddressSanitizer reports any write outside `bytes`.
void check_writer(const Effect& effect, const EffectBuffer& buffer, std::string_view path) {
  if (buffer.type.size_bytes() > 4096 || buffer.type.shape().components > 4096) return;
  std::vector<std::byte> bytes(buffer.type.size_bytes());
  const Result<BufferWriter> writer = effect.bind(buffer.name, bytes);
  if (!writer.ok()) return check_message(writer.status());
  const auto check_write = [&](const auto& write) {
    const std::vector<std::byte> before(bytes.begin(), bytes.end());
    const Status status = write();
    if (!status.ok()) check_message(status);
    check(status.ok() || bytes == before);
  };
  check_write([&] { return writer->write_defaults(); });
  check_write([&] { return writer->set(path, std::vector<float4>(3, {1, 2, 3, 4})); });
  for (const Parameter& parameter : effect.parameters() | std::views::take(4)) {
    check_write([&] { return writer->set(parameter, 1.F); });
    check_write([&] { return writer->set(parameter, float4x4()); });
    // Any two structs of the text are matched member by member.
    for (const EffectStruct& source : effect.structs() | std::views::take(2)) {
      if (source.type.has_objects() || source.type.size_bytes() > 4096) continue;
      const std::vector<std::byte> value(source.type.size_bytes(), std::byte{1});
      check_write(
          [&] { return writer->set(parameter, Input::uniform(source.type, value.data())); });
    }
  }
}

void check_effect(std::string_view input) {
  const std::string_view text = input.substr(0, input.find('\f'));
  const auto read_file = [&](std::string_view name) {
    return read_fuzzed_file(input, name.size() == 1 && name[0] >= 'a'
                                       ? static_cast<std::size_t>(name[0] - 'a') + 1
                                       : input.size() + 1);
  };
  const Packing packing = packings[text.size() % std::size(packings)];
  const EffectOptions options{.defines = {{"N", "2"}},
                              .enable_16bit_types = text.size() % 3 == 0,
                              .row_major = text.size() % 2 == 0,
                              .include_directories = {"."},
                              .include_handler = read_file,
                              .stage = static_cast<ShaderStage>(text.size() % 5)};
  const Result<Effect> effect = Effect::parse(text, packing, options);
  if (!effect.ok()) {
    check_position(effect.status(), text);
    return;
  }
  for (const EffectStruct& structure : effect->structs()) check_layout(structure.type);
  for (const Parameter& parameter : effect->parameters()) check_parameter(*effect, parameter);

  // The last line, which a comment can hide from the parser, also serves as a path.
  const std::string_view path = text.substr(text.find_last_of("\n/") + 1);
  if (const Result<Parameter> found = effect->find(path); !found.ok())
    check_message(found.status());
  for (const EffectBuffer& buffer : effect->buffers() | std::views::take(3))
    check_writer(*effect, buffer, path);
  if (input.contains("LINE") || input.contains("##"))
    return;  // A macro can depend on its line number.
  const Effect dressed =
      *Effect::parse(std::string("\xEF\xBB\xBF/* a */\r\n").append(text), packing, options);
  check(dressed.buffers().size() == effect->buffers().size());
  for (std::size_t i = 0; i < dressed.buffers().size(); ++i) {
    const Type& type = effect->buffers()[i].type;
    check_layout(type);
    check(dressed.buffers()[i].type == type);
    if (const Result<Member> part = type.find(path); part.ok() && part->type.size_bytes() > 0) {
      check(part->offset_bytes + part->type.size_bytes() <= type.size_bytes());
    }
  }
}

}  // namespace
}  // namespace mulcast::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  mulcast::fuzz::check_effect(mulcast::fuzz::as_text(data, size));
  return 0;
}
