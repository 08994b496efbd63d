#include "app/evolve/server.h"

#include <fmt/core.h>
#include <httplib.h>

#include "app/evolve/aerial_view.h"
#include "evolve_page.inc"
#include "formats/export.h"

namespace levelproof::evolve {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t max_request_bytes = 4096;
constexpr const char* json_type = "application/json";

enum Status : std::uint16_t { BadRequest = 400, Forbidden = 403, Conflict = 409, InternalFault = 500 };

void refuse(Response& response, Status status, const std::string& why) {
  response.status = status;
  response.set_content(json_text({{"error", why}}), json_type);
}

// Any site that is open in the designer's browser can send requests here. One that points its own name at loopback
// gives itself away by the host, and any other by the origin. The port is free, so that a tunnel works.
bool is_from_own_page(const Request& request) {
  const std::string host = request.get_header_value("Host");
  const std::size_t colon = std::min(host.find(':'), host.size());
  const std::string name = host.substr(0, colon);
  const bool has_plain_port = host.find_first_not_of("0123456789", colon + 1) == std::string::npos;
  if ((name != loopback && name != "localhost") || !has_plain_port) return false;
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) return false;
  // A picture on another site is asked for with no origin. A link from there to the page itself does no harm.
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  return site.empty() || site == "same-origin" || site == "none" || request.path == "/";
}

httplib::Server::HandlerResponse guard(const Request& request, Response& response) {
  if (!is_from_own_page(request)) {
    refuse(response, Forbidden, "only the page at 127.0.0.1 or localhost may ask this server");
  } else if (request.method == "POST" && !request.get_header_value("Content-Type").starts_with(json_type)) {
    refuse(response, BadRequest, "the content type must be application/json");
  } else {
    return httplib::Server::HandlerResponse::Unhandled;
  }
  return httplib::Server::HandlerResponse::Handled;
}

void explain(const Request& /*request*/, Response& response, std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const StaleRequest& error) {
    refuse(response, Conflict, error.what());
  } catch (const InputError& error) {
    refuse(response, BadRequest, error.what());
  } catch (const Json::exception& error) {
    refuse(response, BadRequest, error.what());
  } catch (const std::exception& error) {
    refuse(response, InternalFault, fmt::format("internal fault: {}", error.what()));
  }
}

void add_page(httplib::Server& server) {
  const auto add = [&](const char* path, std::string_view text, const std::string& type) {
    server.Get(path, [=](const Request& /*request*/, Response& response) {
      response.set_content(std::string(text), type + "; charset=utf-8");
    });
  };
  add("/", evolve_page::html, "text/html");
  add(R"(/evolve\.css)", evolve_page::style, "text/css");
  add(R"(/evolve\.js)", evolve_page::script, "text/javascript");
}

void add_api(httplib::Server& server, PageApi& api) {
  server.Get(R"(/generations/(?:last|(\d{1,6})))", [&](const Request& request, Response& response) {
    const auto number = request.matches[1].matched ? std::optional(std::stoi(request.matches[1])) : std::nullopt;
    response.set_content(json_text(api.view(number), -1), json_type);
  });
  server.Get(R"(/generations/(\d{1,6})/(\d{1,2})\.(png|glb))", [&](const Request& request, Response& response) {
    Json seen = Json::object();
    if (request.has_param("digest")) seen["digest"] = request.get_param_value("digest");
    if (request.has_param("revision")) seen["revision"] = Json::parse(request.get_param_value("revision"));
    Scene scene = api.scene_of(std::stoi(request.matches[1]), std::stoi(request.matches[2]), seen);
    if (request.matches[3] == "glb") {
      response.set_content(export_glb(scene), "model/gltf-binary");
    } else {
      response.set_content(aerial_png(assemble_level(std::move(scene), {})), "image/png");
    }
  });
  const auto add = [&](const char* path, Json (PageApi::*change)(const Json&)) {
    server.Post(path, [&api, change](const Request& request, Response& response) {
      response.set_content(json_text((api.*change)(Json::parse(request.body)), -1), json_type);
    });
  };
  add("/breed", &PageApi::breed);
  add("/taste", &PageApi::let_taste_pick);
  add("/undo", &PageApi::undo);
  add("/redo", &PageApi::redo);
}

// cpp-httplib's own choice, SO_REUSEPORT, would let two servers share a port and split the page's requests.
void set_socket_options([[maybe_unused]] socket_t socket) {
#ifndef _WIN32
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
#endif
}

}  // namespace

void serve(PageApi& api, int port, const std::function<void(const std::string&)>& announce) {
  httplib::Server server;
  server.set_socket_options(set_socket_options);
  server.set_tcp_nodelay(true);
  server.set_payload_max_length(max_request_bytes);
  // The body of a refused request is not read, and must not be taken for the next request.
  server.set_keep_alive_max_count(1);
  server.set_default_headers(
      {{"Cache-Control", "no-store"},
       {"Content-Security-Policy", "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"}});
  server.set_pre_routing_handler(guard);
  server.set_exception_handler(explain);
  add_page(server);
  add_api(server, api);

  const int bound = port == 0 ? server.bind_to_any_port(loopback) : server.bind_to_port(loopback, port) ? port : -1;
  if (bound < 0)
    throw InputError(fmt::format("--port {}: it is in use or not allowed; choose another, or 0 for any", port));
  announce(fmt::format("http://{}:{}/", loopback, bound));
  if (!server.listen_after_bind()) throw std::runtime_error("the server stopped listening");
}

}  // namespace levelproof::evolve
