// Keeps the controllers that a game's factory has made, and lends them out. A check needs thousands for a moment each,
// and making one may build a whole physics world.
#pragma once

#include <list>
#include <mutex>

#include "level/controller.h"

namespace levelproof {

class ControllerPool {
 public:
  struct Entry {
    Body body;
    Solids solids;
    std::unique_ptr<Controller> controller;
  };

  // The level's keys may grant the player more.
  ControllerPool(ControllerFactory factory, const Body& player, const Level& level);

  // Whether it is the player's body, with any of its grants. Other bodies only measure, or are creatures and bots.
  [[nodiscard]] bool is_for(Body body) const;

  // Threads may share the pool. Throws InputError if the factory makes nothing.
  [[nodiscard]] Entry borrow(const Body& body, Solids solids);
  void give_back(Entry entry);

 private:
  ControllerFactory factory_;
  Body player_;
  std::vector<std::pair<double Body::*, double>> grants_;
  std::mutex mutex_;
  std::list<Entry> idle_;  // the latest first
};

}  // namespace levelproof
