## Tries to get the character through one lane of a gym, with each timing of the moves that the lane allows.
extends RefCounted

const Gamepad := preload("gamepad.gd")
const Route := preload("route.gd")
const Stage := preload("stage.gd")
const Steering := preload("steering.gd")

const WALKED: Array[String] = ["step", "door", "headroom", "slope"]
const LEDGES: Array[String] = ["ledge", "air_jump_ledge", "mantle"]
const GAPS: Array[String] = ["gap", "run_up", "air_jump_gap", "sprint", "coyote", "dash", "glide"]
const FINISH_DISTANCE: float = 0.5  # m
const FINISH_HEIGHT: float = 0.25  # m
const PATIENCE: float = 0.75  # s without getting further
const START_PHASES: int = 4  # A body's ticks fall at this many places round the edge of a gap.
const WALK_PHASES: int = 8

var _stage: Stage
var _gamepad: Gamepad
var _steering: Steering
var _body: Dictionary
var _rate: int = Engine.physics_ticks_per_second

var _kind: String
var _start: Vector3
var _obstacle: Vector3
var _finish: Vector3
var _along: Vector2
var _edge: float = INF  # the furthest past the obstacle that the body has stood, when it last ran off it


## `body` is what BodyMeter measured.
func _init(stage: Stage, gamepad: Gamepad, steering: Steering, body: Dictionary) -> void:
	_stage = stage
	_gamepad = gamepad
	_steering = steering
	_body = body


static func can_play(lane: Dictionary) -> bool:
	return lane["kind"] in WALKED + LEDGES + GAPS


## Whether failing the lane takes so many attempts that the wider ones of its kind are better left out.
static func is_slow_to_fail(lane: Dictionary) -> bool:
	return lane["kind"] in GAPS


func passes(lane: Dictionary) -> bool:
	_kind = lane["kind"]
	_start = Route.vector_of(lane["start"])
	_obstacle = Route.vector_of(lane["obstacle"])
	_finish = Route.vector_of(lane["finish"])
	_along = Steering.flat(_finish - _start).normalized()
	if _kind in WALKED:
		return await _passes_on_foot()
	if _kind in LEDGES:
		return await _passes_ledge()
	return await _passes_gap()


# Near its limit, a body jams on the seams of a mesh or not, by where its ticks fall.
func _passes_on_foot() -> bool:
	for phase: int in WALK_PHASES:
		if await _attempt(_body["speed"] / _rate * phase / WALK_PHASES, INF, 0):
			return true
	return false


func _rise_ticks() -> float:
	return sqrt(2 * _body["jump_height"] / _body["gravity"]) * _rate


func _passes_ledge() -> bool:
	var flight: float = _body["speed"] * _rise_ticks() / _rate * (1 + _air_jumps())
	for share: float in [0.0, 0.25, 0.5, 0.75, 0.9, 1.0, 1.1]:
		if await _attempt(0.0, -_body["radius"] - 0.02 - share * flight, roundi(_rise_ticks())):
			return true
	return false


func _passes_gap() -> bool:
	var stride: float = _body.get("sprint_speed" if _kind == "sprint" else "speed", _body["speed"]) / _rate
	var delays: Array = [2.0, 1.8, 2.2, 1.5, 1.0] if _air_jumps() > 0 or _kind == "dash" else [1.0]
	# Ticks after the last one on the ground. A long coyote time is not best used to its end.
	var coyote: int = roundi(_body.get("coyote_time", 0.0) * _rate) if _kind in ["gap", "coyote"] else 0
	var lateness: Array = range(coyote, 0, -maxi(1, coyote / 6)) + [0, -1, -3]
	for phase: int in START_PHASES:
		# A run with no jump shows where the last tick on the ground is.
		var shift: float = stride * phase / START_PHASES
		if await _attempt(shift, INF, 0):
			return true
		var edge: float = _edge
		for late: int in lateness:
			for delay: float in delays:
				var take_off: float = edge + stride * (late - _steering.jump_delay - 0.1)
				if await _attempt(shift, take_off, roundi(delay * _rise_ticks())):
					return true
	return false


func _air_jumps() -> int:
	return _body.get("air_jumps", 0) if _kind.begins_with("air_jump") else 0


# Runs from `shift` metres after the start. It jumps once it is `take_off` metres past the obstacle, and makes each
# further move `delay` ticks after the one before.
func _attempt(shift: float, take_off: float, delay: int) -> bool:
	_gamepad.release()
	if not _stage.character.exists():
		return false
	_stage.character.place(_start + Vector3(_along.x, 0, _along.y) * shift)
	await _stage.wait(0.1 + 5 * _steering.coast_time)
	var feet: Vector3 = _stage.character.feet()
	var step := Vector3.ZERO
	var furthest: float = -INF
	var stalled: int = 0
	var since_jump: int = -1
	var has_left_ground: bool = false
	while stalled < PATIENCE * _rate:
		var past: float = Steering.flat(feet - _obstacle).dot(_along)
		var is_on_floor: bool = _stage.character.body.is_on_floor()
		if is_on_floor and _is_at_finish(feet):
			return true
		has_left_ground = has_left_ground or (past > -_body["radius"] and not is_on_floor)
		if take_off == INF and not has_left_ground:
			_edge = past
		if since_jump >= 0 or past >= take_off or (stalled == 2 and _kind in LEDGES):
			since_jump += 1
		if _kind in GAPS and has_left_ground and feet.y < _obstacle.y - _depth_of_no_return(is_on_floor):
			return false
		_gamepad.hold(_steering.stick_for(_direction_from(feet, step)), _buttons(since_jump, delay, step))
		await _stage.ticked
		if not _stage.character.exists():
			return false
		step = _stage.character.feet() - feet
		feet += step
		var is_jumping: bool = since_jump >= 0 and since_jump < 20 * _rate and not _stage.character.body.is_on_floor()
		stalled = 0 if past > furthest + 0.002 or is_jumping else stalled + 1
		furthest = maxf(furthest, past) if stalled == 0 else furthest
	return false


# A body that has fallen into a gap must not climb out of it.
func _depth_of_no_return(is_on_floor: bool) -> float:
	return _body["radius"] if is_on_floor else _body["radius"] + _body["jump_height"] * (1 + _air_jumps())


func _is_at_finish(feet: Vector3) -> bool:
	return Steering.flat(_finish - feet).length() <= FINISH_DISTANCE and absf(_finish.y - feet.y) <= FINISH_HEIGHT


# It keeps to the lane's middle line, and stops at the finish.
func _direction_from(feet: Vector3, step: Vector3) -> Vector2:
	var to_finish: Vector2 = Steering.flat(_finish - feet - step * _steering.coast_time * _rate)
	var ahead: float = to_finish.dot(_along)
	return to_finish - _along * (ahead - minf(ahead, 1.0)) if to_finish.length() > FINISH_DISTANCE / 4 else Vector2.ZERO


func _buttons(since_jump: int, delay: int, step: Vector3) -> PackedStringArray:
	var pressed := PackedStringArray(["sprint"] if _kind == "sprint" else [])
	if since_jump < 0:
		return pressed
	delay = maxi(delay, 3)
	var jumps_made: int = mini(since_jump / delay, _air_jumps())
	var age: int = since_jump - jumps_made * delay
	var is_rising: bool = age <= _steering.jump_delay + 1 or step.y > 0
	if is_rising and age < 1.5 * _rise_ticks() + 2 and (jumps_made == _air_jumps() or age < delay - 1):
		pressed.append("jump")
	if (_kind == "dash" and since_jump == delay) or (_kind == "glide" and not is_rising) or _kind == "mantle":
		pressed.append(_kind)
	return pressed
