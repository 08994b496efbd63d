## A character with a run-up and a double jump, that moves relative to its camera.
extends CharacterBody3D

const SPEED: float = 6.0
const ACCELERATION: float = 40.0
const AIR_ACCELERATION: float = 20.0
const GRAVITY: float = 20.0
const JUMP_SPEED: float = 7.0
const AIR_JUMPS: int = 1

var _air_jumps_left: int = 0


func _physics_process(delta: float) -> void:
	if is_on_floor():
		_air_jumps_left = AIR_JUMPS
	else:
		velocity.y -= GRAVITY * delta
	if Input.is_action_just_pressed("jump") and (is_on_floor() or _air_jumps_left > 0):
		_air_jumps_left -= 0 if is_on_floor() else 1
		velocity.y = JUMP_SPEED
	var stick: Vector2 = Input.get_vector("move_left", "move_right", "move_forward", "move_back")
	var wanted: Vector2 = stick.rotated(-($Camera as Camera3D).global_rotation.y) * SPEED
	var change: float = (ACCELERATION if is_on_floor() else AIR_ACCELERATION) * delta
	var level: Vector2 = Vector2(velocity.x, velocity.z).move_toward(wanted, change)
	velocity = Vector3(level.x, velocity.y, level.y)
	move_and_slide()
	if global_position.y < -20:
		get_tree().reload_current_scene()
