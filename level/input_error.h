#pragma once

#include <stdexcept>

namespace levelproof {

// A file, setting or argument that cannot be used. The message is one line that names it and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace levelproof
