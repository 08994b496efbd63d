#include "app/inputs.h"

namespace levelproof {

void record_inputs(const Options& /*options*/, const Level& /*level*/, const Profile& /*profile*/, Report& /*report*/) {
}

}  // namespace levelproof
