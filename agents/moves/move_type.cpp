#include "agents/moves/move_type.h"

namespace levelproof {
namespace {

// The drop comes first, since the others widen its envelope.
constexpr std::array move_table{drop_move, jump_move, air_step_move, swim_move, climb_move, pad_move, flight_move};

}  // namespace

std::vector<MoveType> moves_of(const Body& body, const World& world) {
  std::vector<MoveType> moves;
  for (const auto& row : move_table) {
    if (const MoveType move = row(); move.is_in_play(body, world)) moves.push_back(move);
  }
  return moves;
}

Envelope envelope_of(const Body& body, const TakeOff& take_off) {
  Envelope envelope;
  for (const auto& row : move_table) {
    if (const MoveType move = row(); move.widen != nullptr) move.widen(body, take_off, envelope);
  }
  return envelope;
}

}  // namespace levelproof
