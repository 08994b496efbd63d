## Finds out, by trying, how the stick moves the character, and then turns directions in the world into stick positions.
extends RefCounted

const Gamepad := preload("gamepad.gd")
const Stage := preload("stage.gd")

## What the stick's directions are relative to. Where the trials cannot tell two apart, the earlier is taken.
enum Frame { CAMERA, BODY, WORLD }

const TRIAL_TIME: float = 1.25  # s
const LEAST_SPEED: float = 0.05  # m/s
const MAX_TRIAL_ERROR: float = 0.35  # rad

var frame: Frame = Frame.WORLD
## m/s, with the stick held.
var speed: float = 0.0
## How far it coasts once the stick is let go, divided by its speed. 0 if it stops at once.
var coast_time: float = 0.0
## Ticks between the press of the jump button and the first tick that rises.
var jump_delay: int = 0
## Whether it takes only the eight directions of four keys.
var is_digital: bool = false

var _stage: Stage
var _gamepad: Gamepad
var _turn: float = 0.0  # from the stick to the frame, in radians
var _handedness: float = 1.0
# Which tick of a trial shows its direction: the first if the camera swings round, and the last if the body must turn.
var _sample: int = 0


func _init(stage: Stage, gamepad: Gamepad) -> void:
	_stage = stage
	_gamepad = gamepad


static func flat(vector: Vector3) -> Vector2:
	return Vector2(vector.x, vector.z)


## Makes its trials on an empty floor. Returns why the character cannot be steered, or "".
func learn() -> String:
	var problem: String = await _stage.open_empty()
	if problem != "":
		return problem
	var trials: Array[Dictionary] = []
	for stick: Vector2 in [Vector2.UP, Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT]:
		trials.append(await _try(stick))
		if trials.back()["speed"] == 0:
			return "the player does not walk when %s is pressed. Name its actions with --actions=%s." % [
					_gamepad.actions[["forward", "right", "back", "left"][trials.size() - 1]],
					"left:NAME,right:NAME,forward:NAME,back:NAME,jump:NAME"]
		# A new heading tells the body's frame from the world's.
		_stage.character.body.rotate_y(1.0)
		await _stage.wait(0.25)
	if _choose_frame(trials) > MAX_TRIAL_ERROR:
		return "the player's actions do not move it in four directions of the camera, the body or the world"
	speed = trials[0]["speed"]
	coast_time = trials[0]["coast"] / speed
	var slanted: Dictionary = await _try(Vector2.from_angle(PI / 12))
	is_digital = slanted["speed"] > 0 and absf(_error_of(slanted)) > PI / 9
	await _time_jump()
	return ""


## The stick that walks in this direction, which is (x, z) in the world. No direction lets go of it.
func stick_for(direction: Vector2) -> Vector2:
	if direction == Vector2.ZERO:
		return Vector2.ZERO
	var angle: float = (direction.angle() - _heading_of(frame) - _turn) * _handedness
	return Vector2.from_angle(snappedf(angle, PI / 4) if is_digital else angle)


func _heading_of(wanted: Frame) -> float:
	var node: Node3D = _stage.get_viewport().get_camera_3d() if wanted == Frame.CAMERA else _stage.character.body
	return 0.0 if wanted == Frame.WORLD or node == null else flat(node.global_basis.x).angle()


func _try(stick: Vector2) -> Dictionary:
	var trial: Dictionary = {"stick": stick}
	var velocity := Vector2.ZERO
	var samples: Array[Dictionary] = []
	_gamepad.hold(stick)
	for _tick: int in roundi(TRIAL_TIME * Engine.physics_ticks_per_second):
		var headings: Array = Frame.values().map(_heading_of)
		velocity = await _next_velocity()
		if velocity.length() > LEAST_SPEED:
			samples.append({"angle": velocity.angle(), "headings": headings})
	_gamepad.release()
	var from: Vector3 = _stage.character.feet()
	for _tick: int in 3 * Engine.physics_ticks_per_second:
		if (await _next_velocity()).length() < LEAST_SPEED / 10:
			break
	trial["speed"] = velocity.length() if velocity.length() > LEAST_SPEED else 0.0
	trial["coast"] = flat(_stage.character.feet() - from).length()
	trial["samples"] = [] if samples.is_empty() else [samples.front(), samples.back()]
	return trial


func _next_velocity() -> Vector2:
	var from: Vector3 = _stage.character.feet()
	await _stage.ticked
	return flat(_stage.character.feet() - from) * Engine.physics_ticks_per_second


func _error_of(trial: Dictionary) -> float:
	var sample: Dictionary = trial["samples"][_sample]
	return angle_difference(trial["stick"].angle() * _handedness + sample["headings"][frame] + _turn, sample["angle"])


# Returns the largest error that is left.
func _choose_frame(trials: Array[Dictionary]) -> float:
	var best: Array = [INF]
	for candidate: Frame in Frame.values():
		if candidate == Frame.CAMERA and _stage.get_viewport().get_camera_3d() == null:
			continue
		for variant: int in 4:
			frame = candidate
			_handedness = 1.0 if variant < 2 else -1.0
			_sample = variant % 2
			_turn = 0.0
			var sum := Vector2.ZERO
			for trial: Dictionary in trials:
				sum += Vector2.from_angle(_error_of(trial))
			_turn = sum.angle()
			var worst: float = trials.map(func(trial: Dictionary) -> float: return absf(_error_of(trial))).max()
			if worst < best[0] - 0.02:
				best = [worst, frame, _handedness, _turn, _sample]
	frame = best[1]
	_handedness = best[2]
	_sample = best[4]
	# What is left of a lag is no part of the controls.
	_turn = best[3] if absf(best[3] - snappedf(best[3], PI / 4)) > best[0] else snappedf(best[3], PI / 4)
	return best[0]


func _time_jump() -> void:
	var from: float = _stage.character.feet().y
	_gamepad.hold(Vector2.ZERO, ["jump"])
	for tick: int in Engine.physics_ticks_per_second / 2:
		await _stage.ticked
		if _stage.character.feet().y > from + 0.005:
			jump_delay = tick
			break
	_gamepad.release()
