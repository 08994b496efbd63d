// A vector of plain items that grows by `realloc`. A big level's arrays take hundreds of megabytes, and the system
// moves such a block without copying it, where std::vector would fill a second one.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace levelproof {

// Asks the system to back a block with huge pages, which saves most of the cost of first touching it.
void prefer_huge_pages(void* block, std::size_t bytes);

// As `realloc`, but it throws std::bad_alloc.
[[nodiscard]] void* grown_block(void* block, std::size_t bytes);

template <typename Item>
class LargeVector {
 public:
  LargeVector() = default;
  LargeVector(const LargeVector& other) { append(other); }
  LargeVector(LargeVector&& other) noexcept { swap(other); }
  LargeVector& operator=(LargeVector other) noexcept {
    swap(other);
    return *this;
  }
  ~LargeVector() { std::free(items_); }  // NOLINT(*-no-malloc)

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Item* begin() { return items_; }
  [[nodiscard]] Item* end() { return items_ + size_; }
  [[nodiscard]] const Item* begin() const { return items_; }
  [[nodiscard]] const Item* end() const { return items_ + size_; }
  [[nodiscard]] Item& operator[](std::size_t index) { return items_[checked(index)]; }
  [[nodiscard]] const Item& operator[](std::size_t index) const { return items_[checked(index)]; }
  [[nodiscard]] const Item& front() const { return (*this)[0]; }
  [[nodiscard]] Item& back() { return (*this)[size_ - 1]; }

  void clear() { size_ = 0; }
  void push_back(Item item) {
    make_room(size_ + 1);
    std::construct_at(items_ + size_++, item);
  }
  void append(std::span<const Item> more) {
    make_room(size_ + more.size());
    std::uninitialized_copy(more.begin(), more.end(), end());
    size_ += more.size();
  }
  void grow_to(std::size_t count, const Item& item = {}) {
    assert(count >= size_);
    make_room(count);
    std::uninitialized_fill(end(), items_ + count, item);
    size_ = count;
  }

 private:
  [[nodiscard]] std::size_t checked(std::size_t index) const {
    assert(index < size_);
    return index;
  }
  void make_room(std::size_t count) {
    static_assert(std::is_trivially_copyable_v<Item>);
    if (count <= capacity_) return;
    const std::size_t capacity = std::max(count, 2 * capacity_);
    items_ = static_cast<Item*>(grown_block(items_, capacity * sizeof(Item)));
    capacity_ = capacity;
  }
  void swap(LargeVector& other) noexcept {
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  Item* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace levelproof
