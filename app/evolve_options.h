#pragma once

namespace levelproof {

struct EvolveOptions {};

}  // namespace levelproof
