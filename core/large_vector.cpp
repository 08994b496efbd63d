#include "core/large_vector.h"

#include <cstdint>
#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace levelproof {

void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  // Advice on only a part of the block's mapping would split it, and `realloc` would then have to copy.
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(block) % static_cast<std::size_t>(getpagesize());
  if (bytes >= huge_page) madvise(static_cast<char*>(block) - into_page, into_page + bytes + 1, MADV_HUGEPAGE);
#endif
}

void* grown_block(void* block, std::size_t bytes) {
  void* grown = std::realloc(block, bytes);  // NOLINT(*-no-malloc)
  if (grown == nullptr) throw std::bad_alloc();
  prefer_huge_pages(grown, bytes);
  return grown;
}

}  // namespace levelproof
