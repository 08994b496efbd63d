## Plays the routes of one level, each in a fresh copy of it and again where it falls short, and words the results.
extends RefCounted

const Gamepad := preload("gamepad.gd")
const Route := preload("route.gd")
const RouteFollower := preload("route_follower.gd")
const Stage := preload("stage.gd")
const Steering := preload("steering.gd")

const ASSISTS: Array[String] = ["doors", "teleports"]
## The reasons for falling short that another try might overcome.
const MISHAPS: Array[String] = ["jump", "left-route", "blocked", "removed"]

## Of ASSISTS, those that are given.
var assists := PackedStringArray()

var _stage: Stage
var _gamepad: Gamepad
var _steering: Steering
var _spots: Array[Dictionary] = []  # that took more tries, for the routes that begin alike


func _init(stage: Stage, gamepad: Gamepad, steering: Steering) -> void:
	_stage = stage
	_gamepad = gamepad
	_steering = steering


## `targets` and `assist` are lists with commas, as their options are. Returns an Array with the result of each route,
## as RouteFollower gives it and with a `message`; or a String that says what is wrong with the input.
func play(path: String, targets: String, assist: String) -> Variant:
	var routes: Variant = Route.read_all(path)
	if routes is String:
		return routes
	assists = assist.split(",", false)
	for word: String in assists:
		if word not in ASSISTS:
			return "--assist takes %s, not '%s'" % [" and ".join(ASSISTS), word]
	var results: Array[Dictionary] = []
	for route: Route in routes:
		if not _is_chosen(route, targets):
			continue
		var result: Variant = await play_route(route)
		if result is String:
			return result
		results.append(result)
	return results


## Where the player falls short, it starts again and plays that spot in another style, until it has tried them all.
## Returns the result, with its number of `tries`; or a String that says what is wrong with the input.
func play_route(route: Route) -> Variant:
	var problem: String = await _steering.learn() if _steering.speed == 0 else ""
	var best: Dictionary = {}
	var tries: int = 0
	while problem == "":
		problem = await _stage.open()
		if problem != "":
			break
		var follower := RouteFollower.new(_stage, _gamepad, _steering)
		follower.removes_doors = "doors" in assists
		follower.makes_cuts = "teleports" in assists
		follower.spots = _spots.filter(_lies_on.bind(route))
		var result: Dictionary = await follower.follow(route)
		tries += 1
		if best.is_empty() or _is_better(result, best):
			best = result
		if best["completed"] or best["reason"] not in MISHAPS or not _change_style(route, best):
			best["tries"] = tries
			best["message"] = _message_of(best)
			return best
	return problem


static func _lies_on(spot: Dictionary, route: Route) -> bool:
	return spot["to"] <= route.last() and route.feet[spot["to"]] == spot["feet"]


static func _is_better(result: Dictionary, other: Dictionary) -> bool:
	if result["completed"] or result["wanted_tick"] != other["wanted_tick"]:
		return result["completed"] or result["wanted_tick"] > other["wanted_tick"]
	return Vector2(result["short_by"], result["low_by"]).length() < Vector2(other["short_by"], other["low_by"]).length()


# Returns false if every style has been tried where this result fell short.
func _change_style(route: Route, result: Dictionary) -> bool:
	var second: int = Engine.physics_ticks_per_second
	for spot: Dictionary in _spots.filter(_lies_on.bind(route)):
		if result["tick"] >= spot["from"] and result["wanted_tick"] <= spot["to"]:
			spot["is_spent"] = spot["is_spent"] or spot["style"] == RouteFollower.STYLES.size() - 1
			spot["style"] = 0 if spot["is_spent"] else spot["style"] + 1
			return not spot["is_spent"]
	# The spot begins with the take-off before, if the body had only just landed.
	var from: int = maxi(0, result["tick"] - second / 2)
	while from > 0 and not route.on_ground[from]:
		from -= 1
	var to: int = mini(route.last(), result["wanted_tick"] + second / 4)
	from = maxi(0, from - second / 4)
	_spots.push_front({"from": from, "to": to, "feet": route.feet[to], "style": 1, "is_spent": false})
	return true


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
		return "%s: reached in %.1f s, by %.1f m%s%s" % [result["target"], result["seconds"], result["length"],
				"" if result["tries"] == 1 else ", at try %d" % result["tries"],
				"" if hops.is_empty() else ", with a hop where the route walks, at " + " and ".join(hops)]
	var missing: String = " and ".join(result["missing_buttons"])
	return "%s: fell short, %.1f m before the end of %.1f m: %s%s" % [
			result["target"], result["remaining"], result["length"], _cause_of(result),
			"" if missing == "" else ". The route holds %s there, for which --actions names no action." % missing]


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
		"no-door":
			return "it opens %s, but the scene has no such node" % obstacle
	return "the player left the route at %s, and came to %s of %s" % [place, miss, wanted]
