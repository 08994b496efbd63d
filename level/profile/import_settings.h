// Applies the profile keys that set ImportRules: `engine`, `coordinates`, `import`, `names`, `grid` and `heightmap`.
#pragma once

#include "level/profile/assignment.h"
#include "level/profile/import_rules.h"

namespace levelproof {

[[nodiscard]] bool is_import_setting(const Assignment& setting);

// Throws an InputError that names the key.
void apply_import_setting(const Assignment& setting, ImportRules& rules);

}  // namespace levelproof
