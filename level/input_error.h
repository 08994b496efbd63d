// The exception for a file, setting or argument that cannot be used. Its one-line message names that and the cause.
#pragma once

#include <stdexcept>

namespace levelproof {

class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace levelproof
