// Serves the page of `evolve` on the loopback interface only. It is the only code that uses cpp-httplib.
#pragma once

#include <functional>

#include "app/evolve/page_api.h"

namespace levelproof::evolve {

// Port 0 is any free one. Calls `announce` with the page's address, and then serves until the process is ended.
// Throws InputError if the port cannot be had.
void serve(PageApi& api, int port, const std::function<void(const std::string&)>& announce);

}  // namespace levelproof::evolve
