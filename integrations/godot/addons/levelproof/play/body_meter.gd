## Reads the character's size off its body, and measures how it moves on an empty floor.
extends RefCounted

const Gamepad := preload("gamepad.gd")
const Stage := preload("stage.gd")
const Steering := preload("steering.gd")

const MAX_AIR_JUMPS: int = 10
const MAX_COYOTE_TIME: float = 0.3  # s
const AT_ONCE: float = 600.0  # m/s^2, for a body that turns round within a tick
const HIGH_UP := Vector3(0, 400, 0)

var _stage: Stage
var _gamepad: Gamepad
var _steering: Steering
var _rate: int = Engine.physics_ticks_per_second
var _keys: Dictionary = {}


func _init(stage: Stage, gamepad: Gamepad, steering: Steering) -> void:
	_stage = stage
	_gamepad = gamepad
	_steering = steering


## Returns keys of a profile's `body.player`. The stage must be open and empty.
func measure() -> Dictionary:
	_read_shape()
	await _measure_run()
	await _measure_jump()
	await _measure_fall()
	if _keys["jump_height"] > 0:
		await _measure_air_control()
		await _measure_air_jumps()
	if _gamepad.actions.has("dash"):
		await _measure_dash()
	for key: String in _keys:
		if _keys[key] is float:
			_keys[key] = snappedf(_keys[key], 0.001)
	return _keys


func _read_shape() -> void:
	var is_box: bool = _stage.character.shape is BoxShape3D
	_keys["shape"] = "box" if is_box else "capsule"
	_keys["radius"] = _stage.character.radius()
	_keys["height"] = maxf(_stage.character.bounds.size.y, 0.0 if is_box else 2 * _keys["radius"])
	_keys["rides_edges"] = _stage.character.shape is CapsuleShape3D or _stage.character.shape is SphereShape3D
	_keys["max_slope"] = snappedf(rad_to_deg(_stage.character.body.floor_max_angle), 0.01)
	_keys["floor_snap"] = _stage.character.body.floor_snap_length


func _rest() -> void:
	_gamepad.release()
	_stage.character.place(Vector3.ZERO)
	await _stage.wait(1.5)


# Holds these for one tick, and returns the velocity that the feet had in it.
func _tick(direction: Vector2, roles: PackedStringArray = []) -> Vector3:
	var from: Vector3 = _stage.character.feet()
	_gamepad.hold(_steering.stick_for(direction), roles)
	await _stage.ticked
	return (_stage.character.feet() - from) * _rate


# The level speed in each tick of a straight run.
func _run(seconds: float, roles: PackedStringArray = []) -> Array[float]:
	var speeds: Array[float] = []
	for _i: int in roundi(seconds * _rate):
		speeds.append(Steering.flat(await _tick(Vector2.UP, roles)).length())
	return speeds


# The steady acceleration that covers as much ground as these speeds do, on the way up to `top`.
func _acceleration_of(speeds: Array[float], top: float) -> float:
	var lost: float = 0.0
	for speed: float in speeds:
		lost += (top - speed) / _rate
	var time: float = float(speeds.size()) / _rate
	# The speed changes at the start of each tick, which gains half a tick.
	if lost > top * (time - 1.0 / _rate) / 2:
		return maxf(0.0, 2 * (top * time - lost) / (time * (time + 1.0 / _rate)))
	return AT_ONCE if lost < 0.25 * top / _rate else top * top / (2 * lost + top / _rate)


func _measure_run() -> void:
	await _rest()
	var speeds: Array[float] = await _run(3.0)
	var speed: float = speeds.back()
	_keys["speed"] = speed
	# A profile has one figure for setting off and for stopping, and the body must manage both.
	var coast: float = _steering.coast_time
	var stopping: float = AT_ONCE if coast * _rate < 0.25 else speed / (2 * coast + 1.0 / _rate)
	var acceleration: float = minf(_acceleration_of(speeds, speed), stopping)
	if acceleration < AT_ONCE:
		_keys["acceleration"] = acceleration
	if _gamepad.actions.has("sprint"):
		var sprint: float = (await _run(3.0, ["sprint"])).back()
		if sprint > 1.02 * speed:
			_keys["sprint_speed"] = sprint


# Presses jump for up to `held` ticks, and returns the upward speed in each tick of the rise that follows.
func _rise(held: int) -> Array[float]:
	var speeds: Array[float] = []
	for tick: int in 5 * _rate:
		var speed: float = (await _tick(Vector2.ZERO, ["jump"] if tick < held else [])).y
		if speed > 0.01:
			speeds.append(speed)
		elif tick > _steering.jump_delay:
			break
	await _tick(Vector2.ZERO)
	return speeds


func _distance_of(speeds: Array[float]) -> float:
	return speeds.reduce(func(sum: float, speed: float) -> float: return sum + speed / _rate, 0.0)


func _measure_jump() -> void:
	await _rest()
	var whole: Array[float] = await _rise(5 * _rate)
	_keys["jump_height"] = _distance_of(whole)
	if whole.size() > 3:
		_keys["gravity"] = (whole[1] - whole[-1]) * _rate / (whole.size() - 2)
	await _rest()
	var short: float = _distance_of(await _rise(1))
	if short > 0 and short < 0.95 * _keys["jump_height"]:
		_keys["min_jump_height"] = short


func _measure_fall() -> void:
	await _rest()
	_stage.character.place(HIGH_UP)
	var speeds: Array[float] = []
	while speeds.size() < 3 * _rate and _stage.character.feet().y > HIGH_UP.y / 10:
		speeds.append(-(await _tick(Vector2.ZERO)).y)
	var early: int = _rate / 5
	var gravity: float = snappedf((speeds[early] - speeds[2]) * _rate / (early - 2), 0.05)
	if not _keys.has("gravity"):
		_keys["gravity"] = gravity
	elif absf(gravity / _keys["gravity"] - 1) > 0.03:
		_keys["fall_gravity"] = gravity
	if speeds[-1] - speeds[-1 - early] < 0.05:
		_keys["max_fall_speed"] = snappedf(speeds[-1], 0.01)
	if _gamepad.actions.has("glide"):
		_stage.character.place(HIGH_UP)
		var sink: float = 0.0
		for _i: int in 2 * _rate:
			sink = -(await _tick(Vector2.ZERO, ["glide"])).y
		if sink > 0 and sink < 0.8 * minf(speeds[-1], 2 * gravity):
			_keys["glide_sink"] = snappedf(sink, 0.01)


func _measure_air_control() -> void:
	await _rest()
	for _i: int in _steering.jump_delay + 2:
		await _tick(Vector2.ZERO, ["jump"])
	var speeds: Array[float] = []
	while not _stage.character.body.is_on_floor() and speeds.size() < 3 * _rate:
		var velocity: Vector3 = await _tick(Vector2.UP, ["jump"] if speeds.size() < 2 or _is_rising() else [])
		speeds.append(Steering.flat(velocity).length())
	_keys["air_acceleration"] = _acceleration_of(speeds, _keys["speed"])


func _is_rising() -> bool:
	return _stage.character.body.get_real_velocity().y > 0


# Jumps at the top of each rise until nothing happens, and returns the height of each rise.
func _chain_of_jumps() -> Array[float]:
	var heights: Array[float] = []
	while heights.size() <= MAX_AIR_JUMPS:
		var height: float = _distance_of(await _rise(5 * _rate))
		if height < 0.05 or _stage.character.body.is_on_floor():
			break
		heights.append(height)
	return heights


func _measure_air_jumps() -> void:
	await _rest()
	var heights: Array[float] = await _chain_of_jumps()
	_keys["air_jumps"] = maxi(0, heights.size() - 1)
	if heights.size() > 1:
		_keys["air_jump_height"] = heights.slice(1).min()
	# To its script, being lifted off the floor is the same as running off an edge.
	for ticks: int in range(2, roundi(MAX_COYOTE_TIME * _rate) + 1):
		await _rest()
		_stage.character.place(HIGH_UP / 10)
		await _stage.wait(float(ticks) / _rate)
		if (await _chain_of_jumps()).size() < heights.size():
			break
		_keys["coyote_time"] = float(ticks) / _rate


func _measure_dash() -> void:
	await _rest()
	await _run(2.0)
	var speeds: Array[float] = await _run(0.05, ["dash"])
	speeds.append_array(await _run(1.5))
	var dash: Array[float] = speeds.filter(func(speed: float) -> bool: return speed > 1.2 * _keys["speed"])
	if not dash.is_empty():
		_keys["dash_distance"] = _distance_of(dash)
		_keys["dash_time"] = float(dash.size()) / _rate
