// Implements `evolve --auto`, in which a mix of figures picks the parents instead of a designer.
#pragma once

#include "app/evolve/evolution.h"
#include "app/evolve/mix.h"

namespace levelproof::evolve {

// Breeds until there are so many generations, and writes best.glb and best.png beside them. Progress goes to standard
// error. Returns what `--json` prints.
[[nodiscard]] Json search(Evolution& evolution, const Mix& mix, int generations, Offspring offspring);

}  // namespace levelproof::evolve
