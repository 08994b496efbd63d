## One route of routes.json: the whole way from a spawn to a target, at this project's physics ticks.
extends RefCounted

const Route := preload("route.gd")

var target: String
var kind: String
var position: Vector3
## One element of each of these for each tick.
var feet := PackedVector3Array()
var wishes := PackedVector3Array()
var buttons: Array[PackedStringArray] = []
var on_ground: Array[bool] = []
var is_cut: Array[bool] = []
## Each is {"door": name, "tick": tick}, in the order of their ticks.
var opens: Array[Dictionary] = []


## Returns the routes of a routes.json, or a String that says what is wrong with it.
static func read_all(path: String) -> Variant:
	if not FileAccess.file_exists(path):
		return "%s: no such file. `levelproof check LEVEL --out DIR` writes DIR/routes.json." % path
	var json := JSON.new()
	if json.parse(FileAccess.get_file_as_string(path)) != OK:
		return "%s: %s" % [path, json.get_error_message()]
	if not _has(json.data, {"format": TYPE_FLOAT, "routes": TYPE_ARRAY, "ticks_per_second": TYPE_FLOAT}) \
			or json.data["format"] != 1 or json.data["ticks_per_second"] < 1:
		return "%s is not a routes.json of format 1" % path
	var routes: Array[Route] = []
	var whole_ways: Array[Array] = []
	for entry: Variant in json.data["routes"]:
		if not _is_route(entry, whole_ways):
			return "%s: route %d is not as routes.json has them" % [path, routes.size()]
		var begins_as: Variant = entry.get("begins_as")
		var shared: Array = [] if begins_as == null else whole_ways[begins_as["route"]].slice(0, begins_as["ticks"])
		whole_ways.append(shared + entry["ticks"])
		var route := Route.new()
		route._fill(entry, whole_ways.back(), Engine.physics_ticks_per_second / json.data["ticks_per_second"])
		routes.append(route)
	return routes


static func vector_of(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func last() -> int:
	return feet.size() - 1


## The step that the feet take from this tick to the next.
func step_at(tick: int) -> Vector3:
	return Vector3.ZERO if tick < 0 or tick >= last() or is_cut[tick + 1] else feet[tick + 1] - feet[tick]


## The first tick on the ground after this one, or else the last tick.
func footing_after(tick: int) -> int:
	var footing: int = on_ground.find(true, tick + 1)
	return last() if footing < 0 else footing


func is_waiting(tick: int) -> bool:
	return on_ground[tick] and wishes[tick].is_zero_approx() and step_at(tick).is_zero_approx()


## Whether the button is down in any tick from `from` up to `end`, which is left out.
func holds(button: String, from: int, end: int) -> bool:
	for tick: int in range(maxi(0, from), end):
		if button in buttons[tick]:
			return true
	return false


## The metres that the feet travel up to this tick.
func length_to(end: int) -> float:
	var length: float = 0.0
	for tick: int in end:
		length += step_at(tick).length()
	return length


# `rate` is the number of this project's ticks in one of the file's.
func _fill(entry: Dictionary, ticks: Array, rate: float) -> void:
	target = entry["target"]
	kind = entry["kind"]
	position = vector_of(entry["position"])
	for opening: Dictionary in entry.get("opens", []):
		opens.append({"door": opening["door"], "tick": floori(opening["tick"] * rate)})
	opens.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a["tick"] < b["tick"])
	var before: int = -1
	for index: int in ceili((ticks.size() - 1) * rate) + 1:
		var at: int = mini(floori(index / rate + 1e-6), ticks.size() - 1)
		var next: Dictionary = ticks[mini(at + 1, ticks.size() - 1)]
		var share: float = 0.0 if next.get("cut", false) else index / rate - at
		feet.append(vector_of(ticks[at]["feet"]).lerp(vector_of(next["feet"]), share))
		wishes.append(vector_of(ticks[at].get("velocity", [0, 0, 0])))
		# A body that has jumped is in the air, however near the ground still is.
		on_ground.append(ticks[at].get("on_ground", true) and (index == 0 or "jump" not in buttons[-1]))
		var pressed := PackedStringArray(ticks[at].get("buttons", []))
		var has_cut: bool = at > before and ticks[at].get("cut", false)
		for passed: int in range(before + 1, at):
			buttons[-1].append_array(ticks[passed].get("buttons", []))
			has_cut = has_cut or ticks[passed].get("cut", false)
		if at == before and "jump" in pressed:
			pressed.remove_at(pressed.find("jump"))
		buttons.append(pressed)
		is_cut.append(has_cut)
		before = at


static func _has(value: Variant, types: Dictionary) -> bool:
	if value is not Dictionary:
		return false
	for key: String in types:
		if typeof(value.get(key)) != types[key]:
			return false
	return true


static func _is_vector(value: Variant) -> bool:
	return value is Array and value.size() == 3 and value[0] is float and value[1] is float and value[2] is float


static func _is_route(entry: Variant, earlier: Array[Array]) -> bool:
	if not _has(entry, {"target": TYPE_STRING, "kind": TYPE_STRING, "ticks": TYPE_ARRAY}):
		return false
	for tick: Variant in entry["ticks"]:
		if tick is not Dictionary or not _is_vector(tick.get("feet")):
			return false
	var begins_as: Variant = entry.get("begins_as")
	if begins_as == null:
		return _is_vector(entry.get("position")) and not entry["ticks"].is_empty()
	return _is_vector(entry.get("position")) and _has(begins_as, {"route": TYPE_FLOAT, "ticks": TYPE_FLOAT}) \
			and begins_as["route"] >= 0 and begins_as["route"] < earlier.size() \
			and begins_as["ticks"] + entry["ticks"].size() > 0
