// An Evolution joins the generations of one `evolve` run with its breeder and store. It saves each change first.
#pragma once

#include "app/evolve/breeder.h"
#include "app/evolve/store.h"

namespace levelproof::evolve {

class Evolution {
 public:
  // Resumes the evolution in the store, or begins one with these settings.
  Evolution(Store store, const Terms& terms, Breeder breeder)
      : store_(std::move(store)), breeder_(std::move(breeder)), history_(store_.load(breeder_.settings().sections())) {
    if (history_.empty()) store_.begin(terms, history_.emplace_back(breeder_.first()));
  }

  [[nodiscard]] const Store& store() const { return store_; }
  [[nodiscard]] const Breeder& breeder() const { return breeder_; }
  // Never empty.
  [[nodiscard]] const History& history() const { return history_; }

  void breed(const Choice& choice, Offspring offspring) { branch(breeder_.next(history_, choice, offspring)); }
  void breed(const TasteAgent& taste) { branch(breeder_.next(history_, taste)); }

  void keep_first(int generations) {
    store_.keep_first(generations);
    undone_.emplace_back(history_.begin() + generations, history_.end());
    history_.resize(generations);
  }

  [[nodiscard]] bool can_redo() const { return !undone_.empty(); }
  // Brings back what the last keep_first() removed. It must be possible.
  void redo() {
    for (History& last = undone_.back(); !last.empty(); last.erase(last.begin())) append(last.front());
    undone_.pop_back();
  }

 private:
  void append(Generation next) {
    store_.append(next);
    history_.push_back(std::move(next));
  }

  void branch(Generation next) {
    append(std::move(next));
    undone_.clear();
  }

  Store store_;
  Breeder breeder_;
  History history_;
  std::vector<History> undone_;  // by each undo since the last breeding
};

}  // namespace levelproof::evolve
