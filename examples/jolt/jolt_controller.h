// Jolt's CharacterVirtual as the player's body. It walks, sprints and jumps once.
#pragma once

#include <levelproof/levelproof.h>

// `player` is the body as its profile has it, which is how Jolt is set up: its size leaves out the padding.
[[nodiscard]] levelproof::ControllerFactory jolt_controllers(const levelproof::Body& player);
