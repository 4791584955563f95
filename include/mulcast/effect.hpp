// The parameters, structs and buffers of a whole shader or effect file.
#pragma once

#include <mulcast/parameter.hpp>
#include <mulcast/shared.hpp>
#include <mulcast/type.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace mulcast {

/// A macro, as `-D name=value` gives it. The name may have parameters: `SQUARE(x)`.
struct Define {
  std::string name;
  std::string value = "1";
};

/// The stage of a profile in `register(vs, c16)`.
enum class ShaderStage : std::uint8_t {
  any,
  vertex,
  hull,
  domain,
  geometry,
  pixel,
  compute,
  amplification,
  mesh
};

/// A path, from a UTF-8 string or a `std::filesystem::path`. It keeps `<filesystem>` out of this
/// header, whose compile time that would double.
class FilePath {
 public:
  template <class String>
    requires std::is_convertible_v<const String&, std::string_view>
  FilePath(const String& path) : utf8_(std::string_view(path)) {}

  template <class Path>
    requires requires(const Path& path) { path.generic_u8string(); }
  FilePath(const Path& path) {
    const auto text = path.generic_u8string();
    utf8_.assign(text.begin(), text.end());
  }

  [[nodiscard]] std::string_view utf8() const { return utf8_; }

 private:
  std::string utf8_;
};

/// Returns the contents of the file at `path`, or any error if there is none. `path` is UTF-8, is
/// separated by `/`, and has its `.` and `..` resolved.
using IncludeHandler = std::function<Result<std::string>(std::string_view path)>;

/// The compiler's options that change a layout.
struct EffectOptions {
  std::vector<Define> defines{};
  /// `-enable-16bit-types`: `half` and `min16float` have 16 bits. A text that uses a 16-bit type
  /// is in this mode anyway.
  bool enable_16bit_types = false;
  /// `-Zpr`: a matrix is row-major unless the text says otherwise.
  bool row_major = false;
  /// `-I`: where `#include` looks after the directory of the including file.
  std::vector<FilePath> include_directories{};
  /// If set, it provides all files, and the disk is not read.
  IncludeHandler include_handler{};
  /// Selects among registers for single stages. It is needed only where they disagree.
  ShaderStage stage = ShaderStage::any;
};

enum class BufferKind : std::uint8_t {
  cbuffer,        ///< A `cbuffer`, a `ConstantBuffer<T>`, or the loose globals.
  tbuffer,        ///< A `tbuffer` or a `TextureBuffer<T>`.
  structured,     ///< A `StructuredBuffer<T>` of any kind.
  push_constant,  ///< `[[vk::push_constant]]` or `[[vk::shader_record_ext]]`.
};

struct EffectBuffer : ResourceBinding {
  std::string name;
  BufferKind kind = BufferKind::cbuffer;
  /// Of a structured buffer, one element.
  Type type;
};

struct EffectStruct {
  std::string name;
  Type type;
};

/// A texture, a sampler, or a buffer that has no `Type`.
struct EffectResource : ResourceBinding {
  std::string name;
  /// Without template arguments: `RWTexture2D`.
  std::string type_name;
};

namespace detail {
struct EffectParts;
struct Source;
}  // namespace detail

/// All that a host can set in a shader. It is immutable, cheap to copy, and outlives its text.
/// A name that it lacks is `Error::index`, with the nearest names in the message.
class Effect {
 public:
  /// The name of the buffer that holds the variables outside every `cbuffer`.
  static constexpr std::string_view globals = "$Globals";

  /// Reads a whole `.fx` or `.hlsl` text. `packing` is that of the structs, and picks one of three
  /// pairs for constant and structured buffers: `cbuffer` and `structured`, `std140` and `std430`,
  /// or `vulkan_cbuffer` and `vulkan_structured`. With `host`, all are laid out as C structs.
  static Result<Effect> parse(std::string_view text, Packing packing = Packing::cbuffer,
                              const EffectOptions& options = {});

  /// The same for a file. Unlike `parse`, it reads includes from the disk if there is no handler.
  static Result<Effect> load(const FilePath& path, Packing packing = Packing::cbuffer,
                             const EffectOptions& options = {});

  /// The loose globals, textures and members of constant buffers, in the order of the text.
  [[nodiscard]] std::span<const Parameter> parameters() const;
  /// In the order of the text, with `$Globals` last. One with no member is left out.
  [[nodiscard]] std::span<const EffectBuffer> buffers() const;
  /// All else that has a register, in the order of the text.
  [[nodiscard]] std::span<const EffectResource> resources() const;
  /// Those that have a name, a member and a layout.
  [[nodiscard]] std::span<const EffectStruct> structs() const;

  Result<Type> buffer(std::string_view name) const;
  Result<Type> structure(std::string_view name) const;

  /// A parameter or a part of one, with its annotations and its place in its buffer: `World`,
  /// `lights[2].dir`, or with the name of its `cbuffer` before it, `Scene.lights[2].dir`.
  Result<Parameter> find(std::string_view path) const;

  /// Returns a writer for the buffer `name`, whose memory is `bytes`. That needs at least the
  /// `size_bytes()` of the buffer's type. `<mulcast/buffer_writer.hpp>` defines the result.
  Result<BufferWriter> bind(std::string_view name, std::span<std::byte> bytes) const;

 private:
  friend struct detail::EffectParts;

  explicit Effect(std::shared_ptr<const detail::EffectParts> parts) : parts_(std::move(parts)) {}

  static Result<Effect> read_source(const detail::Source& source, Packing packing,
                                    const EffectOptions& options);

  detail::Shared<detail::EffectParts> parts_;
};

}  // namespace mulcast
