// From the declarations of a whole shader to its buffers, parameters and resources.
#include <mulcast/effect.hpp>

#include <algorithm>
#include <atomic>
#include <memory>
#include <set>
#include <utility>

#include "dispatch/api/effect.hpp"
#include "dispatch/api/no_throw.hpp"
#include "dispatch/text/annotations.hpp"
#include "dispatch/text/parser.hpp"
#include "dispatch/text/source.hpp"
#include "dispatch/text/text.hpp"
#include "dispatch/types/slots.hpp"

namespace mulcast {
namespace detail {
namespace {

std::uint64_t make_buffer_id() {
  static std::atomic<std::uint64_t> last_id{0};
  return last_id.fetch_add(1, std::memory_order_relaxed) + 1;
}

class EffectReader {
 public:
  EffectReader(const Source& source, Packing packing, const EffectOptions& options)
      : source_(source),
        tokens_(source.make_stream()),
        packing_(packing),
        stage_(options.stage),
        parser_(tokens_, packing, options) {}

  Result<std::shared_ptr<const EffectParts>> read_parts() {
    parser_.parse_effect();
    if (tokens_.ok()) lay_out_blocks();
    std::size_t next_block_index = 0;
    const std::deque<Variable>& variables = parser_.get_variables();
    for (std::size_t i = 0; i < variables.size() && tokens_.ok(); ++i) {
      const std::vector<BufferBlock>& blocks = parser_.get_buffer_blocks();
      for (; next_block_index < blocks.size() && blocks[next_block_index].first_variable_index <= i;
           ++next_block_index) {
        buffer_order_.push_back(&buffers_[next_block_index]);
      }
      add_variable(variables[i]);
    }
    if (!tokens_.ok()) return source_.format_failure(tokens_.failure());
    buffer_order_.push_back(&get_globals());
    for (PendingBuffer* buffer : buffer_order_) {
      if (!buffer->has_type) continue;
      parts_->buffers.push_back(std::move(buffer->description));
      parts_->buffer_data.push_back(std::move(buffer->data));
    }
    add_structures();
    parts_->build_indices();
    return std::shared_ptr<const EffectParts>(parts_);
  }

 private:
  struct PendingBuffer {
    EffectBuffer description;
    BufferData data;
    bool has_type = false;
  };

  /// `buffers_` starts with one entry for each block, and then one for the loose globals.
  PendingBuffer& get_globals() { return buffers_[parser_.get_buffer_blocks().size()]; }

  [[nodiscard]] ResourceBinding make_binding(std::span<const Register> registers,
                                             const Attributes& attributes, bool is_sampler) const {
    ResourceBinding binding;
    const auto [selected, is_ambiguous] = select_register(
        registers, is_sampler ? RegisterUse::sampler_binding : RegisterUse::binding, stage_);
    if (selected != nullptr && !is_ambiguous) {
      binding.register_space = binding.vulkan_set = selected->space;
      binding.register_class = selected->letter;
      if (selected->letter != 0) binding.register_index = binding.vulkan_binding = selected->index;
    }
    if (attributes.binding) {
      binding.vulkan_binding = attributes.binding;
      binding.vulkan_set = attributes.set;
    }
    if (attributes.is_own_buffer) binding.vulkan_set = binding.vulkan_binding = std::nullopt;
    return binding;
  }

  [[nodiscard]] ResourceBinding make_binding(const Variable& variable) const {
    const bool is_sampler = lower_case(variable.type.resource_type_name).starts_with("sampler");
    ResourceBinding binding =
        make_binding(variable.decorations.registers, variable.attributes, is_sampler);
    if (!variable.type.resource_type_name.empty())
      binding.descriptor_count = variable.type.count_descriptors();
    return binding;
  }

  PendingBuffer& add_buffer(std::string name, BufferKind kind, const ResourceBinding& binding,
                            const Packed& packed) {
    return buffers_.emplace_back(EffectBuffer{binding, std::move(name), kind, packed.type},
                                 BufferData{.id = make_buffer_id()}, packed.has_type);
  }

  [[nodiscard]] bool is_own_buffer(const Variable& variable) const {
    return variable.attributes.is_own_buffer && is_vulkan(packing_) && !variable.block_index &&
           !variable.type.is_opaque;
  }
  [[nodiscard]] bool is_unstored(const Variable& variable) const {
    return variable.attributes.is_unstored && is_vulkan(packing_) && !variable.block_index;
  }

  /// Loose textures and strings are no members of `$Globals`, even in the host packing.
  bool is_global_member(const Variable& variable) {
    if (is_own_buffer(variable) || is_unstored(variable)) return false;
    const Packed packed =
        lay_out_variable(variable.type, packings_with(packing_).constants, tokens_);
    if (!packed.has_type) return !packed.has_objects;
    return packed.type.size_bytes() > 0 &&
           dispatch::innermost(packed.type).shape().kind != Class::object;
  }

  void lay_out_blocks() {
    const std::vector<BufferBlock>& blocks = parser_.get_buffer_blocks();
    std::vector<std::vector<const Variable*>> members(blocks.size() + 1);
    for (const Variable& variable : parser_.get_variables()) {
      if (variable.block_index || is_global_member(variable))
        members[variable.block_index.value_or(blocks.size())].push_back(&variable);
    }
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const BufferKind kind = blocks[i].get_kind(packing_);
      add_buffer(blocks[i].name, kind,
                 make_binding(blocks[i].registers, blocks[i].attributes, false),
                 lay_out_members(members[i], {Holder::cbuffer, get_buffer_packing(kind, packing_)},
                                 tokens_));
    }
    add_buffer(std::string(Effect::globals), BufferKind::cbuffer, {},
               lay_out_globals(members.back(), packings_with(packing_).constants, stage_, tokens_));
  }

  void add_variable(const Variable& variable) {
    if (is_unstored(variable)) return;
    if (is_own_buffer(variable)) return add_buffer_variable(variable, BufferKind::push_constant);
    if (variable.type.buffer) return add_buffer_variable(variable, *variable.type.buffer);
    add_resource(variable);
    PendingBuffer& buffer = variable.block_index ? buffers_[*variable.block_index] : get_globals();
    const Packed packed = lay_out_variable(
        variable.type, get_buffer_packing(buffer.description.kind, packing_), tokens_);
    if (!packed.has_type) return;
    const Member* member = buffer.has_type ? find_member(*TypeMaker::parts(buffer.description.type),
                                                         variable.full_name)
                                           : nullptr;
    add_parameter(variable, packed.type, member != nullptr ? &buffer : nullptr,
                  member != nullptr ? member->offset_bytes : 0);
  }

  /// `ConstantBuffer<T> name` and its kin.
  void add_buffer_variable(const Variable& variable, BufferKind kind) {
    const Packed packed = lay_out_type(variable.type, get_buffer_packing(kind, packing_), tokens_);
    if (!packed.has_type) return add_resource(variable);
    PendingBuffer& buffer = add_buffer(variable.full_name, kind, make_binding(variable), packed);
    buffer.data.is_variable = true;
    buffer_order_.push_back(&buffer);
    if (kind != BufferKind::structured) add_parameter(variable, packed.type, &buffer, 0);
  }

  void add_resource(const Variable& variable) {
    if (variable.type.resource_type_name.empty()) return;
    parts_->resources.push_back({make_binding(variable), variable.full_name,
                                 std::string(variable.type.resource_type_name)});
  }

  void add_parameter(const Variable& variable, const Type& type, PendingBuffer* buffer,
                     std::size_t offset_bytes) {
    if (!names_.insert(variable.full_name).second) {
      tokens_.fail(variable.name, in_quotes(variable.full_name) + " is declared twice");
    }
    Parameter& parameter =
        parts_->parameters.emplace_back(ParameterMaker::make_declared(variable, type, tokens_));
    if (!variable.type.resource_type_name.empty())
      ParameterMaker::set_binding(parameter, make_binding(variable));
    if (buffer == nullptr) return;
    ParameterMaker::set_buffer(parameter, buffer->description.name, buffer->data.id, offset_bytes);
    if (variable.initial_value && type.size_bytes() > 0)
      add_default(variable, *variable.initial_value, type, buffer->data);
  }

  /// Adds the initial value of the last parameter.
  void add_default(const Variable& variable, const Constant& initial_value, const Type& type,
                   BufferData& data) {
    Failure failure = variable.initializer_failure;
    Constant value = cast_constant(initial_value, get_constant_shape(type));
    const Aggregate* parts = TypeMaker::parts(type);
    if (parts != nullptr && parts->has_bit_fields &&
        (initial_value.scalars.size() != 1 || initial_value.scalars[0].to_bool())) {
      value = make_fault("gives bit fields a value other than 0");
    }
    if (failure.status.ok() && !value.fault.empty()) {
      failure = {variable.decorations.initializer[0].position,
                 {Error::syntax, std::string("the expression ").append(value.fault)}};
    }
    if (failure.status.ok()) {
      data.defaults.push_back({parts_->parameters.size() - 1, std::move(value)});
    } else if (data.defaults_status.ok()) {
      data.defaults_status =
          make_initializer_error(variable.full_name, source_.format_failure(failure).message());
    }
  }

  void add_structures() {
    for (const auto& [name, structure] : parser_.get_structures()) {
      const Structure::Layout& layout = structure->layouts.at(packing_);
      if (!layout.failure.status.ok()) {
        parts_->struct_errors.emplace(name, source_.format_failure(layout.failure));
      } else if (layout.packed.has_type) {
        parts_->structs.push_back({name, layout.packed.type});
      }
    }
  }

  const Source& source_;
  TokenStream tokens_;
  Packing packing_;
  ShaderStage stage_;
  Parser parser_;
  std::shared_ptr<EffectParts> parts_ = std::make_shared<EffectParts>();
  std::deque<PendingBuffer> buffers_;
  /// The entries of `buffers_` in the order of the text.
  std::vector<PendingBuffer*> buffer_order_;
  std::set<std::string_view> names_;
};

}  // namespace
}  // namespace detail

Result<Effect> Effect::read_source(const detail::Source& source, Packing packing,
                                   const EffectOptions& options) {
  const auto parts = detail::EffectReader(source, packing, options).read_parts();
  if (!parts.ok()) return parts.status();
  return Effect(*parts);
}

Result<Effect> Effect::parse(std::string_view text, Packing packing, const EffectOptions& options) {
  return detail::no_throw([&] {
    return read_source(detail::preprocess_text(text, packing, options), packing, options);
  });
}

Result<Effect> Effect::load(const FilePath& path, Packing packing, const EffectOptions& options) {
  return detail::no_throw([&]() -> Result<Effect> {
    const Result<detail::Source> source = detail::preprocess_file(path.utf8(), packing, options);
    if (!source.ok()) return source.status();
    return read_source(*source, packing, options);
  });
}

}  // namespace mulcast
