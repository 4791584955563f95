// The caller's memory, as a pass sees it while it is being planned. A read names a word that will
// be loaded, and a write is held back: so later steps can read it, and all stores come last.
#pragma once

#include "dispatch/ir/access.hpp"
#include "dispatch/lower/planes/numbers.hpp"

#include <cstddef>
#include <cstdint>
#include <span>

namespace mulcast::dispatch {

/// Records at one stride, or one plane, which any number of views may share.
struct MemoryStream {
  enum class Kind : std::uint8_t { batch, uniform, table };

  std::uint32_t plane;
  std::uint16_t view;  ///< With `plane`, the anchor from which offsets count.
  Kind kind;
  /// Whether it was written before the last barrier, or for an earlier element.
  bool is_stale;
  std::size_t stride_bytes;
};

/// Which entry of a table each element takes.
struct TableEntry {
  Number index{no_id, no_id, 0, raw_word};
  Id weight = no_id;       ///< A float. Where that is 0, the entry reads as zeros.
  bool is_parent = false;  ///< Whether the pass itself writes the entry, for an earlier element.

  [[nodiscard]] bool exists() const { return index.plane != no_id; }
};

/// A byte of every element.
struct MemoryLocation {
  std::uint16_t stream;
  /// In a table: the plane of addresses from which `offset_bytes` counts.
  Id addresses;
  std::int64_t offset_bytes;

  [[nodiscard]] MemoryLocation plus(std::int64_t bytes) const {
    return {stream, addresses, offset_bytes + bytes};
  }
  [[nodiscard]] bool shares_records_with(const MemoryLocation& other) const {
    return stream == other.stream && addresses == other.addresses;
  }
};

/// A word of every element, of which the bytes in `mask` matter.
struct Word {
  std::int64_t offset_bytes;
  std::uint16_t stream;
  Id addresses;
  Id plane;
  std::uint16_t order;    ///< For its load.
  std::uint16_t barrier;  ///< How many came before it.
  std::uint8_t mask;
  bool is_stale;
};

/// What `Records` must know of the pass.
struct Surroundings {
  const Placements* placements = nullptr;  ///< Null if each view stands alone.
  Aliasing aliasing = Aliasing::none;
  /// Whether stages may read and write planes where they lie, which takes whole vectors.
  bool binds_planes = true;
  /// False under `Purpose::validate`.
  bool stores = true;
};

class Records {
 public:
  Records(Graph& graph, const Surroundings& surroundings)
      : graph_(graph), surroundings_(surroundings) {}

  /// Where a slot of `view` lies, in each element or in `entry` of a table.
  MemoryLocation locate(const ir::ViewReference& view, const Slot& slot, const TableEntry& entry);

  /// The bits of `field` at `location`, as the steps so far left them. `whole_bytes` is the size of
  /// the word or the number that it belongs to.
  Number read(const MemoryLocation& location, Field field, std::size_t whole_bytes);
  /// Whether the steps so far wrote any of these bytes.
  [[nodiscard]] bool was_written(const MemoryLocation& location, std::size_t bytes) const;

  /// `part.shift` counts from `location`. `packed_bytes` is the size of a packed word, and else 0.
  void write(const MemoryLocation& location, Part part, std::size_t packed_bytes = 0);

  /// Plans the stores that are held back. False if they fill only some of a packed word.
  bool barrier();
  /// The address of `location` in element 0, for a stage that writes there itself. Later reads load
  /// again.
  Id write_in_place(const MemoryLocation& location, std::size_t bytes);
  /// Notes that a loop has written the view with this number.
  void make_stale(std::size_t view);
  /// `plane`, or if it is uniform a copy that later stages take anew for each element.
  Id varying(Id plane);

  /// The stage that puts records of `words` together in scratch.
  [[nodiscard]] Action collect(std::size_t words) const;

  /// Comes last, and plans the loads. False if validation needs what a barrier did not store.
  bool load();

 private:
  struct Write {
    std::int64_t first_bit;
    std::uint16_t stream;
    Id addresses;
    Part part;
    /// Of a packed format: the size of the word, and how many bits of that come before this field.
    std::uint8_t packed_bytes;
    std::uint8_t bits_before;

    [[nodiscard]] std::int64_t end_bit() const { return first_bit + part.coding.bits; }
  };
  using Parts = ShortList<Part, 12>;

  [[nodiscard]] Base base_of(std::size_t stream, Base::Kind kind, std::int64_t offset_bytes) const;
  [[nodiscard]] std::uint16_t alias_of(std::size_t stream) const;
  [[nodiscard]] bool is_stale(const MemoryStream& stream) const;
  Id memory(std::size_t stream, Base::Kind kind, std::int64_t offset_bytes);
  bool may_bind(std::size_t stream, std::size_t bytes);

  Id word_at(const MemoryLocation& location, std::int64_t offset_bytes, unsigned mask);
  Number read_stored(const MemoryLocation& location, std::int64_t first_bit, Coding coding);
  Part slice(Write& write, std::int64_t first_bit, std::int64_t end_bit, std::int64_t origin_bit);
  /// Adds the writes between the two bits to `parts`, and returns a mask of the bits they cover.
  std::uint64_t written(const MemoryLocation& location, std::int64_t first_bit,
                        std::int64_t end_bit, Parts& parts);

  // In loads.cpp.
  void load_words(std::span<const Word> words);
  bool load_records(std::span<const Word> words, bool may_widen);
  bool load_pairs(const Action& action, std::span<const Word> words);
  void add_load(const Action& action, std::span<const Word> words, std::int64_t start,
                std::size_t count);
  // In stores.cpp.
  void store(const MemoryLocation& records);
  bool store_plane(const MemoryLocation& records, std::size_t bytes);
  bool store_narrow(const MemoryLocation& records, std::size_t bytes);
  Id target_of(const Word& word);
  void store_pieces(std::span<const Word> words, Id staging, std::int64_t origin);
  void store_records(std::span<const Word> words, Argument out);
  Id detached(Id plane);
  [[nodiscard]] Action copy_of(std::size_t bytes) const;

  Graph& graph_;
  Surroundings surroundings_;
  ShortList<MemoryStream, 128> streams_;
  ShortList<Word, 512> words_;
  ShortList<Write, 128> writes_;
  std::uint16_t barriers_ = 0;
  std::size_t bound_planes_ = 0;
  ShortList<Placement, 8> stale_anchors_;
  struct InPlace {
    MemoryLocation location;
    std::size_t bytes;
  };
  ShortList<InPlace, 4> written_in_place_;
};

/// The multiple of 4 at or below `bytes`, which may be negative.
constexpr std::int64_t word_floor(std::int64_t bytes) { return bytes & ~std::int64_t{3}; }

}  // namespace mulcast::dispatch
