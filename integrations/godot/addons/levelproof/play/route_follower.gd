## Plays one route with the gamepad, as a careful player would: it steers to the route's feet, and presses each button
## where the route does. It takes off sooner if its floor ends sooner, and hops if it is stuck.
##
## A cursor marks the tick of the route that the body has got to. On the ground it moves on as the body does, and in the
## air with time. It hardly runs ahead of the clock, so the body waits for a mover as long as the route did.
extends RefCounted

const Character := preload("character.gd")
const Gamepad := preload("gamepad.gd")
const Route := preload("route.gd")
const Shortfall := preload("shortfall.gd")
const Stage := preload("stage.gd")
const Steering := preload("steering.gd")

const ARRIVAL_DISTANCE: float = 0.1  # m, from the route's last feet
const CORRIDOR: float = 0.75  # m; further to the side of the route, the body makes no progress
const HEIGHT_TOLERANCE: float = 0.35  # m
const PATIENCE: float = 3.0  # s without progress
const HOP_AFTER: float = 0.75  # s without progress
const EARLIEST_TAKE_OFF: float = 0.15  # s before the route's
const MAX_LEAD: float = 0.3  # m ahead of the route, beyond which the body brakes
## Ways to play one spot of a route; the first is the usual one. `overhang` is how much of its radius the body lets hang
## over a brink. With `rushes`, it makes straight for the landing. Jumps in the air come `air_jump_delay` seconds late.
## It stays on a mover `lingers` seconds longer than the route, which may have counted on keeping the mover's speed.
const STYLES: Array[Dictionary] = [
	{"overhang": 0.45},
	{"overhang": 0.45, "rushes": true},
	{"overhang": 1.0, "rushes": true},
	{"overhang": 0.0, "rushes": true},
	{"overhang": 1.0},
	{"overhang": 0.6, "rushes": true, "air_jump_delay": 0.05},
	{"overhang": 0.6, "rushes": true, "air_jump_delay": -0.05},
	{"overhang": 0.45, "rushes": true, "lingers": 1.0},
	{"overhang": 0.45, "rushes": true, "lingers": 0.4},
	{"overhang": 0.45, "rushes": true, "lingers": 2.0},
]
const HELD_BUTTONS: Array[String] = ["sprint", "dash", "mantle", "glide", "fly"]

## Whether it takes doors away at the ticks at which the route opens them. If not, the game must open them.
var removes_doors: bool = false
## Whether it puts the body at the far end of a teleporter or a link. If not, the game must.
var makes_cuts: bool = false
## Spots that are played in another style than the first: {"from": tick, "to": tick, "style": index in STYLES}.
var spots: Array[Dictionary] = []

var _stage: Stage
var _gamepad: Gamepad
var _steering: Steering
var _character: Character
var _route: Route
var _shortfall: Shortfall
var _rate: int = Engine.physics_ticks_per_second
var _stride: float  # m, in one tick at full speed

var _line := PackedVector3Array()  # the route's feet so far, kept back from brinks
var _feet: Vector3
var _step := Vector3.ZERO  # of the feet, in the last tick
var _cursor: int = 0
var _clock: int = 0  # the movers' time, in ticks
var _ticks_played: int = 0
var _stalled: int = 0  # ticks since the cursor moved
var _next_jump: int = -1  # the tick of the first jump that is still to be made
var _jumps_from: int = 0  # where the search for the one after it begins
var _jump_age: int = -1  # ticks for which the jump button has been down; -1 while it is up
var _is_taking_off: bool = false  # the jump is pressed, and the body is still on the ground
var _doors_opened: int = 0
var _hops: Array = []  # the feet of each
var _last_hop_at: int = -1
var _pressed_to: int = 0  # the first tick whose buttons are still to be pressed


func _init(stage: Stage, gamepad: Gamepad, steering: Steering) -> void:
	_stage = stage
	_gamepad = gamepad
	_steering = steering
	_character = stage.character
	_stride = steering.speed / _rate


## Stands the character at the route's start, and plays the route. A follower is good for one call.
## The result has the members that docs/godot.md lists, but for `tries` and `message`.
func follow(route: Route) -> Dictionary:
	_route = route
	_character.place(route.feet[0])
	_feet = _character.feet()
	_shortfall = Shortfall.new(_stage, route)
	_find_next_jump(0)
	var reason: String = ""
	while reason == "" and not _has_arrived():
		reason = _open_doors()
		if _lingers():
			await _leave_mover_late()
		else:
			var buttons: PackedStringArray = _buttons()
			await _tick(_direction(), buttons)
		if not _character.exists():
			reason = _reason_for_removal()
			break
		_advance()
		var is_level: bool = absf(route.feet[_cursor].y - _feet.y) <= HEIGHT_TOLERANCE
		_shortfall.watch(_cursor, _feet, is_level and _character.body.is_on_floor())
		if _stalled > PATIENCE * _rate:
			var opened: Array[Dictionary] = route.opens.slice(0, _doors_opened)
			reason = "no-teleport" if _is_before_cut() else _shortfall.reason_for_stall(opened)
	_gamepad.release()
	var result: Dictionary = {
		"target": route.target,
		"kind": route.kind,
		"completed": reason == "",
		"seconds": snappedf(float(_ticks_played) / _rate, 0.001),
		"length": snappedf(route.length_to(route.last()), 0.001),
		"hops": _hops,
	}
	if reason != "":
		var missing: Array = HELD_BUTTONS.filter(func(button: String) -> bool: return not _gamepad.actions.has(button))
		result.merge(_shortfall.record(reason, missing))
	return result


func _tick(direction: Vector2, buttons: PackedStringArray = []) -> void:
	_gamepad.hold(_steering.stick_for(direction), buttons)
	await _stage.ticked
	_clock += 1
	_ticks_played += 1
	if _character.exists():
		_step = _character.feet() - _feet
		_feet += _step


# Whether the route now ends a ride and runs up to a jump, and the style is to do that later.
func _lingers() -> bool:
	if _next_jump > _route.last() or _next_jump - _cursor > _rate or not _style_at(_next_jump).has("lingers"):
		return false
	var is_riding: bool = _character.body.is_on_floor() and not _character.is_on_firm_ground()
	var sets_off: bool = not _route.wishes[mini(_cursor + 1, _next_jump)].is_zero_approx()
	return is_riding and sets_off and _route.on_ground[_next_jump]


# Rides on, and then runs towards the landing until the floor ends. There it joins the route's jump.
func _leave_mover_late() -> void:
	var landing: int = _route.footing_after(_next_jump)
	for _i: int in roundi(_style_at(_next_jump)["lingers"] * _rate):
		await _tick(Vector2.ZERO)
	for _i: int in roundi(PATIENCE * _rate):
		if not _character.exists():
			return
		var way: Vector3 = (_route.feet[landing] - _feet).slide(Vector3.UP)
		if way.length() < CORRIDOR / 2 and _route.feet[landing].y - _feet.y < HEIGHT_TOLERANCE:
			_cursor = landing
			_find_next_jump(landing)
			return
		if _character.body.is_on_wall() or not _character.has_floor_after(way.normalized() * _stride * 2):
			break
		await _tick(Steering.flat(way))
	_take_off()
	await _tick(Steering.flat(_route.feet[landing] - _feet), ["jump"])


func _take_off() -> void:
	_jump_age = 0
	_is_taking_off = true
	_cursor = maxi(_cursor, _next_jump - _steering.jump_delay)
	if _route.on_ground[_next_jump]:
		_shortfall.stand_at(_next_jump, _feet)
	_find_next_jump(_jumps_from)


func _find_next_jump(from: int) -> void:
	_next_jump = from
	while _next_jump <= _route.last() and "jump" not in _route.buttons[_next_jump]:
		_next_jump += 1
	var is_in_air: bool = _next_jump <= _route.last() and not _route.on_ground[_next_jump]
	var moved: int = _next_jump + roundi(_style_at(_next_jump).get("air_jump_delay", 0.0) * _rate)
	_jumps_from = _next_jump + 1
	if is_in_air and moved > from + 2 and moved < _route.last() and not _route.on_ground[moved]:
		_next_jump = moved


func _open_doors() -> String:
	while _doors_opened < _route.opens.size() and _route.opens[_doors_opened]["tick"] <= _cursor + 1:
		var door: String = _route.opens[_doors_opened]["door"]
		_doors_opened += 1
		if removes_doors and not _stage.remove_door(door):
			_shortfall.obstacle = door
			return "no-door"
	return ""


# It has arrived where the route ends, or has come as near to the target as the route does.
func _has_arrived() -> bool:
	if _route.last() - _cursor > _rate / 2:
		return false
	var end: Vector3 = _route.feet[-1]
	if Geometry3D.get_closest_point_to_segment(end, _feet - _step, _feet).distance_to(end) <= ARRIVAL_DISTANCE:
		return true
	return _feet.distance_to(end) < CORRIDOR and _distance_to_target(_feet) <= _distance_to_target(end)


func _distance_to_target(feet: Vector3) -> float:
	var inset: Vector3 = Vector3.UP * minf(_character.radius(), _character.bounds.size.y / 2)
	var head: Vector3 = feet + Vector3.UP * _character.bounds.size.y
	var nearest: Vector3 = Geometry3D.get_closest_point_to_segment(_route.position, feet + inset, head - inset)
	return nearest.distance_to(_route.position)


func _style_at(tick: int) -> Dictionary:
	for spot: Dictionary in spots:
		if tick >= spot["from"] and tick <= spot["to"]:
			return STYLES[spot["style"]]
	return STYLES[0]


# A route may stand on the very rim, where the least error is a fall.
func _kept_back(tick: int) -> Vector3:
	var rim: Vector3 = _character.way_to_rim(_route.feet[tick]) if _route.on_ground[tick] else Vector3.ZERO
	return _route.feet[tick] + rim - rim.limit_length(_style_at(tick)["overhang"] * _character.radius())


func _offset_to(tick: int) -> Vector2:
	while _line.size() <= tick:
		_line.append(_kept_back(_line.size()))
	return Steering.flat(_line[tick] - _feet)


func _is_before_cut() -> bool:
	return _cursor < _route.last() and _route.is_cut[_cursor + 1]


func _advance() -> void:
	var from: int = _cursor
	var is_on_floor: bool = _character.body.is_on_floor()
	_is_taking_off = _is_taking_off and is_on_floor and _jump_age <= _steering.jump_delay + 1
	_pass_cut()
	var limit: int = mini(_route.last(), _next_jump)
	if (not is_on_floor or _is_taking_off) and _cursor < limit and not _route.on_ground[_cursor + 1]:
		_cursor += 0 if _is_before_cut() else 1
	else:
		while _cursor < limit and _cursor < _clock + _lead_at(_cursor) and not _is_before_cut() and _is_past(_cursor):
			_cursor += 1
	_stalled = 0 if _cursor > from else _stalled + 1
	# A body that is late would miss its movers. So where the route waits, it waits for their next round.
	var ends_wait: bool = range(from, _cursor).any(_route.is_waiting) and not _route.is_waiting(_cursor)
	if ends_wait and _clock > _cursor + 1 and _character.is_on_firm_ground() and _stage.delay_movers(_clock - _cursor):
		_clock = _cursor


# The ticks by which the cursor may run ahead of the clock, as after an early take-off.
func _lead_at(tick: int) -> int:
	return 0 if _route.wishes[tick].is_zero_approx() else roundi(2 * EARLIEST_TAKE_OFF * _rate)


# The game may teleport the body a little before the route does, since its trigger has a size.
func _pass_cut() -> void:
	if _is_before_cut() and makes_cuts:
		_character.place(_route.feet[_cursor + 1])
		_feet = _character.feet()
	elif not _is_before_cut() and _step.length() < 1.0 + 4 * _stride:
		return
	var cut: int = _route.is_cut.find(true, _cursor + 1)
	if cut < 0 or cut - _cursor > _rate:
		return
	if _feet.distance_to(_route.feet[cut]) > _feet.distance_to(_route.feet[cut - 1]):
		return
	_cursor = cut
	_step = Vector3.ZERO
	_find_next_jump(cut)


# Whether the body has left this tick's feet behind for those of the next.
func _is_past(tick: int) -> bool:
	var below: float = _route.feet[tick + 1].y - _feet.y
	if below > HEIGHT_TOLERANCE and (_route.on_ground[tick + 1] or not _character.body.is_on_floor()):
		return false
	if below < -HEIGHT_TOLERANCE and _character.body.is_on_floor() and _route.on_ground[tick + 1]:
		return false
	var distance: float = _offset_to(tick + 1).length()
	if distance < 0.55 * _stride:
		return true
	# A body that coasts turns round a little before the route does.
	var end: int = _tick_after(tick + 1, ceili(2.5 * _steering.coast_time * _rate))
	for later: int in range(tick + 2, end + 1):
		distance = minf(distance, _offset_to(later).length())
	return distance < CORRIDOR and distance <= _offset_to(tick).length() + 1e-4


# Where to push the stick, as (x, z) in the world. It is pushed all the way or not at all, which every controller takes.
func _direction() -> Vector2:
	if _cursor == _route.last():
		var end: Vector2 = Steering.flat(_route.feet[-1] - _feet)
		return end if end.length() > _stride or _stalled > _rate / 2 else Steering.flat(_route.position - _feet)
	if _is_before_cut():
		return _offset_to(_cursor) + Steering.flat(_route.step_at(_cursor - 1)).normalized() * CORRIDOR
	var coast: float = _steering.coast_time * _rate
	if not _route.on_ground[_cursor + 1] and not _character.body.is_on_floor() and _style_at(_cursor).has("rushes"):
		return _rush(coast)
	var aim: int = _cursor + 1
	if _cursor == _next_jump and _route.on_ground[_cursor] and not _can_jump():
		aim = _cursor
	elif _stalled > 3:
		# Something holds it, such as the rim of a drop. It looks further along the route, and then less far again.
		aim = _tick_after(aim, (_stalled / 2) % (_rate / 3))
	# A body that coasts is steered by where it would come to rest, and that must be where the route is by then.
	var ahead: int = _tick_after(aim, floori(coast)) if aim > _cursor and _stalled <= 3 else aim
	var route_step: Vector3 = _route.step_at(ahead - 1) if aim > _cursor else Vector3.ZERO
	var wanted: Vector2 = _offset_to(ahead) + Steering.flat(route_step * (coast - (ahead - aim)) - _step * coast)
	wanted -= Steering.flat(_character.body.get_platform_velocity()) / _rate
	var wish: Vector2 = Steering.flat(_route.wishes[_cursor]) / _rate if aim > _cursor else Vector2.ZERO
	# Where the route pushes on as fast as the body can, only a collision has slowed it, and the body does not brake.
	if wish.length() > 0.9 * _stride and _offset_to(aim).dot(wish.normalized()) > -MAX_LEAD:
		wanted += wish.normalized() * maxf(0.0, 0.5 * _stride - wanted.dot(wish.normalized()))
		return wanted
	if wanted.length() >= 0.5 * _stride:
		return wanted
	return wish if _stalled > 3 else Vector2.ZERO


# The tick so many after this one, but not beyond a take-off, a cut or the end.
func _tick_after(tick: int, count: int) -> int:
	var end: int = mini(tick + count, _route.last() if _next_jump < tick else mini(_route.last(), _next_jump))
	while tick < end and not _route.is_cut[tick + 1]:
		tick += 1
	return tick


# Steers through the air to be over the landing a little before the route is.
func _rush(coast: float) -> Vector2:
	var landing: int = _route.footing_after(_cursor)
	var offset: Vector2 = Steering.flat(_kept_back(landing) - _feet)
	if coast == 0:
		return offset if offset.length() > 0.5 * _stride else Vector2.ZERO
	var pace: Vector2 = offset / maxf(coast, 0.7 * (landing - _cursor))
	return pace + (pace - Steering.flat(_step)) * 4 * coast


func _can_jump() -> bool:
	if _next_jump > _route.last() or _jump_age >= 0:
		return false
	if not _route.on_ground[_next_jump]:
		return true
	# After a landing, the body may still be on its way to where the route takes off again.
	var behind: float = _offset_to(_next_jump).dot(Steering.flat(_route.step_at(_next_jump)).normalized())
	return _character.body.is_on_floor() and (behind < (_steering.jump_delay + 0.6) * _stride or _stalled > 3)


# Whether the floor ends before the body gets to where the route takes off.
func _is_last_chance() -> bool:
	if _next_jump > _route.last() or _next_jump - _cursor > EARLIEST_TAKE_OFF * _rate or _jump_age >= 0:
		return false
	if not _character.body.is_on_floor() or false in _route.on_ground.slice(_cursor, _next_jump + 1):
		return false
	var heading: Vector2 = _offset_to(mini(_cursor + 1, _next_jump)).normalized()
	var length: float = _stride if _steering.coast_time == 0 else Steering.flat(_step).length()
	return not _character.has_floor_after(Vector3(heading.x, 0, heading.y) * length * (1 + _steering.jump_delay))


func _needs_hop() -> bool:
	var is_stuck: bool = _stalled >= HOP_AFTER * _rate and _character.body.is_on_floor() and not _is_before_cut()
	return is_stuck and _cursor > _last_hop_at and _jump_age < 0 and not _is_at_door()


func _is_at_door() -> bool:
	return _doors_opened > 0 and absi(_route.opens[_doors_opened - 1]["tick"] - _cursor) < _rate / 2


func _buttons() -> PackedStringArray:
	var pressed := PackedStringArray()
	for button: String in HELD_BUTTONS:
		if _route.holds(button, mini(_pressed_to, _cursor), _cursor + 1):
			pressed.append(button)
	_pressed_to = _cursor + 1
	if (_cursor + _steering.jump_delay >= _next_jump and _can_jump()) or _is_last_chance():
		_take_off()
	elif _needs_hop():
		_jump_age = 0
		_last_hop_at = _cursor
		_hops.append(Shortfall.numbers_of(_feet))
	elif _jump_age >= 0:
		# The button stays down while the body rises, since many controllers cut a jump short when it is let go.
		_jump_age += 1
		var is_over: bool = _jump_age > _steering.jump_delay + 1 and _step.y <= 0
		var is_needed: bool = _next_jump <= _route.last() and _cursor + _steering.jump_delay + 1 >= _next_jump
		if is_over or is_needed or _route.holds("release_jump", _cursor - _jump_age, _cursor + 1):
			_jump_age = -1
	if _jump_age >= 0:
		pressed.append("jump")
	if (_is_at_door() or _is_before_cut()) and _stalled == _rate / 6:
		pressed.append("interact")
	return pressed


# Many games end the level once the player is at the goal.
func _reason_for_removal() -> String:
	var is_at_end: bool = _feet.distance_to(_route.feet[-1]) < 2 * CORRIDOR and _route.last() - _cursor < _rate
	if _route.kind == "goal" and is_at_end:
		return ""
	return "jump" if _shortfall.takes("jump") else "removed"
