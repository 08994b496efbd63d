## Watches a body on its route, so that it can tell where and by how much the body fell short.
extends RefCounted

const Route := preload("route.gd")
const Stage := preload("stage.gd")

const GRAZE_DISTANCE: float = 0.05  # m; feet so near to a footing have got to it, even in the air

## The path of the first node that the body has run into since it last stood on the route, or "".
var obstacle: String = ""

var _stage: Stage
var _route: Route
var _tick: int = 0  # the last at which the body stood on the route
var _nearest: Vector3  # the feet that have since come nearest to the route's next footing


func _init(stage: Stage, route: Route) -> void:
	_stage = stage
	_route = route
	_nearest = route.feet[0]


static func numbers_of(point: Vector3) -> Array[float]:
	return [snappedf(point.x, 0.001), snappedf(point.y, 0.001), snappedf(point.z, 0.001)]


func stand_at(tick: int, feet: Vector3) -> void:
	_tick = tick
	_nearest = feet
	obstacle = ""


## `cursor` is the tick that the body has got to, and `stands` whether it stands at that tick's height.
func watch(cursor: int, feet: Vector3, stands: bool) -> void:
	var grazes: bool = feet.distance_to(_route.feet[cursor]) < GRAZE_DISTANCE
	if cursor > _tick and _route.on_ground[cursor] and (stands or grazes):
		stand_at(cursor, feet)
	var footing: Vector3 = _route.feet[_route.footing_after(_tick)]
	if feet.distance_to(footing) < _nearest.distance_to(footing):
		_nearest = feet
	if obstacle == "" and not _stage.character.body.is_on_floor_only():
		var node: Node = _stage.character.obstacle()
		obstacle = "" if node == null else str(_stage.level.get_path_to(node))


## Whether the route holds this button on the way to its next footing.
func takes(button: String) -> bool:
	return _route.holds(button, _tick, _route.footing_after(_tick))


## Why the body gets no further, where the route has opened these doors.
func reason_for_stall(opened: Array[Dictionary]) -> String:
	var node: Node = _stage.level.get_node_or_null(obstacle)
	for opening: Dictionary in opened if node != null else []:
		var door: Node = _stage.node_called(opening["door"])
		if door != null and (door == node or door.is_ancestor_of(node)):
			obstacle = opening["door"]
			return "door-shut"
	if takes("jump"):
		return "jump"
	return "blocked" if obstacle != "" and _stage.character.body.is_on_floor() else "left-route"


## The members that docs/godot.md lists for a route that was not completed.
func record(reason: String, missing_buttons: Array) -> Dictionary:
	var wanted: Vector3 = _route.feet[_route.footing_after(_tick)]
	return {
		"reason": reason,
		"tick": _tick,
		"position": numbers_of(_route.feet[_tick]),
		"remaining": snappedf(_route.length_to(_route.last()) - _route.length_to(_tick), 0.001),
		"wanted_tick": _route.footing_after(_tick),
		"wanted": numbers_of(wanted),
		"nearest": numbers_of(_nearest),
		"short_by": snappedf((wanted - _nearest).slide(Vector3.UP).length(), 0.001),
		"low_by": snappedf(wanted.y - _nearest.y, 0.001),
		"obstacle": obstacle,
		"missing_buttons": missing_buttons.filter(takes),
	}
