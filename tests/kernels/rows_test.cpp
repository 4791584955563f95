// Reaches every row kernel of the catalog through a pass, and compares it with the scalar ISA,
// which computes on planes.
#include "dispatch/lower/rows/costs.hpp"
#include "tests/passes/examples.hpp"
#include "tests/support/catalog.hpp"

#include <deque>
#include <random>

namespace mulcast::test {
namespace {

namespace rows = kernels::rows;
using rows::Finish;
using rows::KernelKey;
using rows::Operation;

/// In the order of `rows::Reader` and `rows::Writer`.
constexpr std::array reader_components = {
    Component::float32, Component::float16,       Component::uint16,
    Component::uint32,  Component::unorm16,       Component::unorm10_10_10,
    Component::float64, Component::snorm10_10_10, Component::float11_11_10,
    Component::srgb8x4, Component::octahedral16};
constexpr std::array writer_components = {
    Component::float32,       Component::float16, Component::int16,
    Component::snorm16,       Component::float64, Component::float32,
    Component::snorm10_10_10, Component::snorm16, Component::unorm10_10_10,
    Component::float11_11_10, Component::srgb8x4, Component::octahedral16};
static_assert(reader_components.size() == dispatch::reader_infos.size());
static_assert(writer_components.size() == dispatch::writer_infos.size());

/// The line of `explain` for `key`.
std::string describe_kernel(const KernelKey& key) {
  using dispatch::get_info;
  std::string text = "rows: " + std::string(get_info(dispatch::reader_infos, key.reader).name);
  for (const std::string_view part : {get_info(dispatch::operation_infos, key.operation).name,
                                      get_info(dispatch::finish_infos, key.finish).name,
                                      get_info(dispatch::writer_infos, key.writer).name}) {
    if (!part.empty()) (text += ", ") += part;
  }
  return text + (key.is_double ? ", in double\n" : "\n");
}

/// A pass that needs the kernel `key`, on records with gaps.
class KernelPass {
 public:
  KernelPass(const KernelKey& key, std::size_t count) : key_(key), count_(count) {
    const bool is_int = key.is_double;
    const Component from = is_int && key.reader == rows::Reader::integers
                               ? Component::int32
                               : reader_components[static_cast<std::size_t>(key.reader)];
    const Component to = is_int && key.writer == rows::Writer::integers
                             ? Component::int32
                             : writer_components[static_cast<std::size_t>(key.writer)];
    const bool has_srgb = from == Component::srgb8x4 || to == Component::srgb8x4;
    const int size = has_srgb || key.finish == Finish::normalize4 ? 4 : 3;
    const Output out = add_batch(make_vector(to, size));
    output_ = &buffers_.back();
    const bool normalizes = rows::normalizes(key.finish) && from != Component::octahedral16;
    const Options modifiers{.project = key.finish == Finish::project, .normalize = normalizes};
    if (is_product(key.operation)) {
      add_product(from, out, modifiers);
    } else {
      add_componentwise(add_batch(make_vector(from, modifiers.project ? 4 : size)), out, modifiers);
    }
    // Rows gain so much on these products that the cost table takes rows for the whole pass.
    for (int k = 0; k < 4; ++k) {
      const Type vector = make_vector(Component::float32, 4);
      pass.mul(Input(add_batch(vector)),
               indexed(Input(add_batch(matrix_size(4, 4).floats(), entry_count)), add_indices(1)),
               add_batch(vector));
    }
  }

  std::vector<std::byte> run(Isa isa) {
    std::ranges::fill(*output_, std::byte{0xA5});
    MULCAST_REQUIRE_OK(pass.run({.isa = isa}));
    return *output_;
  }

  Pass pass;

 private:
  static constexpr std::size_t entry_count = 5;

  static Type make_vector(Component component, int size) {
    return is_packed(component) ? word_of(component) : vector_size(size).of(component);
  }
  [[nodiscard]] Component get_number() const {
    return key_.is_double ? Component::float64 : Component::float32;
  }

  /// Random values. The buffer ends with its last element.
  Output add_batch(const Type& type, std::size_t count = 0, std::size_t gap_bytes = 20) {
    if (count == 0) count = count_;
    const Type floats = vector_size(4).floats();
    const std::size_t stride_bytes = type.size_bytes() + gap_bytes;
    std::byte* const data = buffers_.emplace_back(count * stride_bytes - gap_bytes).data();
    const Output batch = Output::strided(type, data, count, stride_bytes);
    std::vector<float> values(16 * count);
    const float limit = is_integer(type.shape().component) ? 70'000.F : 1.25F;
    for (float& value : values) value = std::uniform_real_distribution(-limit, limit)(random_);
    const Type source = type.shape().rows > 1 ? matrix_size(4, 4).floats() : floats;
    MULCAST_REQUIRE_OK(
        cast(Input::strided(source, values.data(), count, 64), batch, {.isa = Isa::scalar}));
    return batch;
  }
  Input add_uniform(const Type& type) {
    return Input::uniform(type, add_batch(type, 1).view().buffer.data);
  }
  Input add_indices(int width) {
    std::vector<std::byte>& bytes = buffers_.emplace_back(count_ * static_cast<std::size_t>(width));
    for (std::byte& index : bytes) index = static_cast<std::byte>(random_() % entry_count);
    return Input::packed(vector_size(width).of(Component::uint8), bytes.data(), count_);
  }
  Input add_blend(const Type& matrix, int influence_count, int weight_count) {
    return blend(Input(add_batch(matrix, entry_count, 0)), add_indices(influence_count),
                 Input(add_batch(vector_size(weight_count).floats())));
  }

  Input add_matrices(int row_count, int column_count) {
    const Type matrix = matrix_size(row_count, column_count).of(get_number());
    switch (key_.operation) {
      case Operation::uniform:
        return add_uniform(matrix);
      case Operation::per_element:
        return add_batch(matrix);
      case Operation::indexed:
        return indexed(Input(add_batch(matrix, entry_count)), add_indices(1));
      case Operation::repeated:
        return repeated(Input(add_batch(matrix, count_ / 3)), 3);
      case Operation::saved:
        return add_batch(
            matrix_size(row_count, column_count).of(get_number(), Order::column_major));
      default: {
        const int count =
            1 << (std::to_underlying(key_.operation) - std::to_underlying(Operation::blended_1));
        return add_blend(matrix, count, count);
      }
    }
  }

  void add_product(Component from, const Output& out, const Options& modifiers) {
    const int row_count = get_row_count(key_.terms);
    Input x = add_batch(make_vector(from, is_point(key_.terms) ? row_count - 1 : row_count));
    if (is_point(key_.terms)) x.extend(Extension::point);
    pass.mul(x, add_matrices(row_count, 4), out, modifiers);
  }

  void add_componentwise(const Input& x, const Output& out, const Options& modifiers) {
    const Type type = vector_size(3).of(get_number());
    const auto add_operand = [&](bool is_uniform) {
      return is_uniform ? add_uniform(type) : Input(add_batch(type));
    };
    if (key_.operation == Operation::complete_weights) {
      pass.mul(point(x), add_blend(matrix_size(4, 4).floats(), 4, 3), out);
    } else if (key_.operation != Operation::identity) {
      pass.mad(x, add_operand(key_.operation != Operation::multiply_add),
               add_operand(key_.operation == Operation::scale_bias), out);
    } else if (key_.writer == rows::Writer::bounds) {
      output_->resize(2 * type.size_bytes());
      pass.bounds(x, Output::packed(type, output_->data(), 1),
                  Output::packed(type, output_->data() + type.size_bytes(), 1));
    } else if (key_ == KernelKey{} ||
               (key_.reader == rows::Reader::doubles && key_.writer == rows::Writer::doubles)) {
      pass.cast(swizzle<"yxz">(x), out);  // in order, the bytes would only be copied
    } else {
      pass.cast(x, out, modifiers);
    }
  }

  KernelKey key_;
  std::size_t count_;
  std::mt19937 random_{1};
  std::deque<std::vector<std::byte>> buffers_;
  std::vector<std::byte>* output_ = nullptr;
};

TEST_CASE("every row kernel is reached, and gives the bytes of the scalar ISA") {
  for (const rows::Family* family : rows::families) {
    for (const KernelKey& key : std::span(family->keys).first(family->size)) {
      // A partial group, whole groups, and several tiles that end in a partial group.
      for (const std::size_t count : {3U, 24U, 1101U}) {
        KernelPass kernel_pass(key, count);
        const std::vector<std::byte> expected = kernel_pass.run(Isa::scalar);
        on_each_isa([&](const Options& options) {
          if (options.isa == Isa::scalar) return;
          const std::string plan = *kernel_pass.pass.explain(options);
          INFO(describe_kernel(key), count, " elements\n", plan);
          CHECK(plan.contains(describe_kernel(key)));
          CHECK((kernel_pass.run(options.isa) == expected));
        });
      }
    }
  }
}

}  // namespace
}  // namespace mulcast::test
