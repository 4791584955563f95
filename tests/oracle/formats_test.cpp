// Compares every Vulkan format with a driver that reads and writes it.
#include "tests/oracle/device.hpp"
#include "tests/support/catalog.hpp"
#include "tests/support/codes.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/slots.hpp"

#include <doctest/doctest.h>
#include <mulcast/batch.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace mulcast::test {
namespace {

/// A format, and the four 32-bit numbers as which a shader sees it.
struct Subject {
  std::uint32_t number = 0;
  VulkanFormat vulkan;
  Type type;
  Component wide = Component::float32;

  [[nodiscard]] std::uint32_t wide_format() const {
    return wide == Component::float32 ? 109 : wide == Component::uint32 ? 107 : 108;
  }
  [[nodiscard]] std::string glsl_type() const {
    return wide == Component::float32 ? "vec4" : wide == Component::uint32 ? "uvec4" : "ivec4";
  }
  /// Lavapipe offers SCALED images, but blits numbers that have nothing to do with their texels.
  [[nodiscard]] bool has_images() const { return !vulkan.name.contains("scaled"); }
  /// Mesa 22.3 fetches B4G4R4A4, R5G5B5A1 and B5G5R5A1 vertices with fields of the wrong widths.
  [[nodiscard]] bool has_vertices() const { return number != 3 && number != 6 && number != 7; }
  /// The components that the format has, out of each four.
  [[nodiscard]] Output wide_view(Words& words) const {
    const Type used = vector_size(type.shape().columns).of(wide);
    return Output::strided(used, words.data(), words.size() / 4, 16);
  }
  [[nodiscard]] Output stored_view(Words& words) const {
    return Output::packed(type, words.data(), words.size() * 4 / vulkan.bytes);
  }
};

/// All that `from_vulkan` knows of Vulkan 1.0, and the two that 1.3 added.
std::vector<Subject> subjects() {
  std::vector<std::uint32_t> numbers = {1000340000, 1000340001};
  for (std::uint32_t number = 0; number <= 184; ++number) numbers.push_back(number);
  std::vector<Subject> all;
  for (const std::uint32_t number : numbers) {
    const Result<Type> type = Type::from_vulkan(number);
    if (!type.ok()) continue;
    Subject& subject = all.emplace_back(Subject{number, describe_format(number), *type});
    if (subject.vulkan.name.contains("Uint")) subject.wide = Component::uint32;
    if (subject.vulkan.name.contains("Sint")) subject.wide = Component::int32;
  }
  return all;
}

/// The components in `values`, then random ones up to a whole number of rows of texels.
Words lay_out(const Operand& values, const Type& type, std::size_t stride_bytes) {
  const std::size_t components = type.shape().components;
  const std::size_t count = (values.bits.size() / components / 256 + 16) * 256;
  Words words(count / 4 * stride_bytes);
  const Accessor batch(Output::strided(type, words.data(), count, stride_bytes).view());
  Random random(1);
  for (std::size_t i = 0; i < count * components; ++i) {
    Number value = extreme_sample(batch.component(0), random, batch.field(i % components));
    if (i < values.bits.size()) value.bits = values.bits[i];
    batch.set(i / components, i % components, value);
  }
  return words;
}

/// Why the driver may give `theirs` where the library gives `ours`, or null if it may not.
using Excuse = std::function<const char*(Number input, Number ours, Number theirs)>;

/// Counts the components that agree, and those that differ for each reason.
class Tally {
 public:
  void compare(const Subject& subject, const Output& input, const Output& ours,
               const Output& theirs, const Excuse& excuse) {
    ++formats_;
    const Accessor in(input.view());
    const Accessor a(ours.view());
    const Accessor b(theirs.view());
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < ours.count(); ++i) {
      for (std::size_t c = 0; c < a.components(); ++c) {
        const Number x = a.get(i, c);
        const Number y = b.get(i, c);
        const bool same = x == y || (std::isnan(value_of(x)) && std::isnan(value_of(y)));
        if (const char* const reason = same ? "are equal" : excuse(in.get(i, c), x, y)) {
          ++counts_[reason];
        } else if (++wrong <= 3) {
          FAIL_CHECK(subject.vulkan.name, ": ", to_string(in.get(i, c)), " gives ", to_string(x),
                     ", but the driver gives ", to_string(y));
        }
      }
    }
  }

  void report(const char* what, std::size_t least_formats) const {
    std::string text = std::string(what) + " " + std::to_string(formats_) + " formats";
    for (const auto& [reason, count] : counts_)
      text += "\n  " + std::to_string(count) + " " + reason;
    MESSAGE(text);
    CHECK(formats_ >= least_formats);
  }

 private:
  std::size_t formats_ = 0;
  std::map<std::string, std::size_t> counts_;
};

const Field& field_at(Number value) { return field_of(value.component, value.field); }

std::uint64_t codes_apart(Number a, Number b) {
  const std::uint64_t mask = field_at(a).mask();
  return std::min((a.bits - b.bits) & mask, (b.bits - a.bits) & mask);
}

bool is_fraction(Number value) {
  return field_at(value).rule == Rule::unorm || field_at(value).rule == Rule::snorm;
}

const char* reading_excuse(Number input, Number ours, Number theirs) {
  if (is_fraction(input) && codes_apart(ours, theirs) == 1) return "are fractions 1 ulp apart";
  if (field_at(input).rule == Rule::srgb &&
      convert(theirs, input.component, input.field) == input) {
    return "are sRGB values that give the same code back";
  }
  return nullptr;
}

const char* writing_excuse(Number input, Number ours, Number theirs) {
  const double x = value_of(input);
  const double a = value_of(ours);
  const double b = value_of(theirs);
  if (field_at(ours).rule == Rule::snorm) {
    if (a == -1 && b == -1) return "are the two codes for -1";
    if (std::isnan(x) && b == -1) return "are NaN, which the driver stores as -1";
  }
  if (codes_apart(ours, theirs) != 1) return nullptr;
  // How far the input is from the middle of the two codes, in codes.
  const double from_tie = std::fabs((x - (a + b) / 2) / (a - b));
  if (is_fraction(ours) && field_at(ours).in_word && from_tie <= 0.5) {
    return "are packed fractions for which the driver takes the other neighbour";
  }
  if (field_at(ours).rule == Rule::srgb && from_tie < 0.25) {
    return "are sRGB values within 0.25 of a code of a tie";
  }
  if (ours.component == Component::float16 && std::fabs(b) < std::fabs(x)) {
    return "are halves that the driver rounds toward zero";
  }
  return nullptr;
}

TEST_CASE("each type has the size and the channels of its Vulkan format") {
  for (const Subject& subject : subjects()) {
    INFO(subject.vulkan.name);
    CHECK(subject.type.stride_bytes() == subject.vulkan.bytes);
    CHECK(subject.type.shape().components == subject.vulkan.channels);
  }
}

TEST_CASE("the driver reads every code as the library does") {
  Tally as_vertices;
  Tally as_images;
  for (const Subject& subject : subjects()) {
    if (subject.type.alignment_bytes() == 8) continue;  // A shader would need 64-bit types.
    Words stored = lay_out(every_code(subject.type), subject.type, subject.vulkan.bytes);
    const Output in = subject.stored_view(stored);
    Words ours(4 * in.count());
    REQUIRE(cast(in, subject.wide_view(ours)).ok());

    const auto compare = [&](Tally& tally, std::optional<Words> theirs) {
      if (!theirs) return;
      tally.compare(subject, in, subject.wide_view(ours), subject.wide_view(*theirs),
                    reading_excuse);
    };
    if (subject.has_vertices()) {
      compare(as_vertices, fetch_vertices(subject.number, stored, in.count(), subject.glsl_type()));
    }
    if (subject.has_images()) {
      compare(as_images, blit(subject.number, stored, in.count(), subject.wide_format()));
    }
  }
  as_vertices.report("read as vertices:", 80);
  as_images.report("read as images:", 50);
}

TEST_CASE("the driver writes the values around every tie as the library does") {
  Tally tally;
  for (const Subject& subject : subjects()) {
    if (subject.type.alignment_bytes() == 8 || !subject.has_images()) continue;
    const Type used = vector_size(subject.type.shape().columns).of(subject.wide);
    const bool takes_floats = subject.wide == Component::float32;
    Words values =
        lay_out(takes_floats ? around_every_tie(subject.type) : every_code(used), used, 16);
    const Output in = subject.wide_view(values);
    std::optional<Words> theirs = blit(subject.wide_format(), values, in.count(), subject.number);
    if (!theirs) continue;
    Words ours(theirs->size());
    REQUIRE(cast(in, subject.stored_view(ours)).ok());
    tally.compare(subject, in, subject.stored_view(ours), subject.stored_view(*theirs),
                  writing_excuse);
  }
  tally.report("written as images:", 50);
}

}  // namespace
}  // namespace mulcast::test
