#pragma once

namespace levelproof {

struct Layers {};

}  // namespace levelproof
