## Plays the routes of one level, each in a fresh copy of it, and words the results.
extends RefCounted

const Gamepad := preload("gamepad.gd")
const Route := preload("route.gd")
const RouteFollower := preload("route_follower.gd")
const Stage := preload("stage.gd")
const Steering := preload("steering.gd")

const ASSISTS: Array[String] = ["doors", "teleports"]

var _stage: Stage
var _gamepad: Gamepad
var _steering: Steering


func _init(stage: Stage, gamepad: Gamepad, steering: Steering) -> void:
	_stage = stage
	_gamepad = gamepad
	_steering = steering


## `targets` and `assist` are lists with commas, as their options are. Returns an Array with the result of each route, as
## RouteFollower gives it and with a `message`; or a String that says what is wrong with the input.
func play(path: String, targets: String, assist: String) -> Variant:
	var routes: Variant = Route.read_all(path)
	if routes is String:
		return routes
	var assists: PackedStringArray = assist.split(",", false)
	for word: String in assists:
		if word not in ASSISTS:
			return "--assist takes %s, not '%s'" % [" and ".join(ASSISTS), word]
	var results: Array[Dictionary] = []
	for route: Route in routes:
		if not _is_chosen(route, targets):
			continue
		var problem: String = await _steering.learn() if _steering.speed == 0 else ""
		if problem == "":
			problem = await _stage.open()
		if problem != "":
			return problem
		var follower := RouteFollower.new(_stage, _gamepad, _steering)
		follower.removes_doors = "doors" in assists
		follower.makes_cuts = "teleports" in assists
		var result: Dictionary = await follower.follow(route)
		result["message"] = _message_of(result)
		results.append(result)
	return results


## The results as replay.json has them.
static func record_of(results: Array) -> Dictionary:
	var completed: int = results.filter(func(result: Dictionary) -> bool: return result["completed"]).size()
	return {"format": 1, "verdict": "pass" if completed == results.size() else "fail", "completed": completed,
			"routes": results}


static func _is_chosen(route: Route, targets: String) -> bool:
	for pattern: String in targets.split(",", false):
		if route.kind == pattern or route.target.matchn(pattern):
			return true
	return false


static func _message_of(result: Dictionary) -> String:
	if result["completed"]:
		var hops: Array = result["hops"].map(func(feet: Array) -> String: return "(%.2f, %.2f, %.2f)" % feet)
		return "%s: reached in %.1f s, by %.1f m%s" % [result["target"], result["seconds"], result["length"],
				"" if hops.is_empty() else ", with a hop where the route walks, at " + " and ".join(hops)]
	return "%s: fell short, %.1f m before the end of %.1f m: %s" % [
			result["target"], result["remaining"], result["length"], _cause_of(result)]


static func _cause_of(result: Dictionary) -> String:
	var place: String = "(%.2f, %.2f, %.2f)" % result["position"]
	var wanted: String = "(%.2f, %.2f, %.2f)" % result["wanted"]
	var miss: String = "%.2f m short and %.2f m %s" % [
			result["short_by"], absf(result["low_by"]), "low" if result["low_by"] >= 0 else "high"]
	var obstacle: String = result["obstacle"]
	match result["reason"]:
		"jump":
			return "the jump from %s to %s was at best %s%s" % [place, wanted, miss,
					"" if obstacle == "" else ", against " + obstacle]
		"blocked":
			return "%s stops the player at %s" % [obstacle, place]
		"door-shut":
			return "%s did not open at %s. If the game cannot open it here, give --assist=doors." % [obstacle, place]
		"no-teleport":
			return "nothing teleported the player from %s. If the game cannot, give --assist=teleports." % place
		"removed":
			return "the game removed the player after %s, as if it had died" % place
		"no-action":
			return "it takes the button %s, which has no action. Give --actions=%s:ACTION." % [obstacle, obstacle]
		"no-door":
			return "it opens %s, but the scene has no such node" % obstacle
	return "the player left the route at %s, and came to %s of %s" % [place, miss, wanted]
