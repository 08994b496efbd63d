# Has a sprint, a dash, a glide, a short jump, coyote time and a heavier fall, and eases towards its speed.
extends CharacterBody3D

var air_time := 0.0
var has_jumped := false
var dash_left := 0.0
var has_dashed := false
var dash := Vector2.ZERO


func _physics_process(delta):
	var stick := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	var speed := 7.0 if Input.is_action_pressed("ui_home") else 4.0
	var level := Vector2(velocity.x, velocity.z).move_toward(stick * speed, 60 * delta)
	air_time = 0.0 if is_on_floor() else air_time + delta
	has_jumped = has_jumped and not is_on_floor()
	has_dashed = has_dashed and not is_on_floor()
	if not is_on_floor():
		velocity.y = maxf(velocity.y - (15 if velocity.y > 0 else 25) * delta, -30)
	if Input.is_action_just_pressed("ui_accept") and not has_jumped and air_time < 0.11:
		velocity.y = 6
		has_jumped = true
	if Input.is_action_just_released("ui_accept") and velocity.y > 3:
		velocity.y = 3
	if Input.is_action_pressed("ui_page_up"):
		velocity.y = maxf(velocity.y, -3)
	if Input.is_action_just_pressed("ui_end") and not has_dashed and stick != Vector2.ZERO:
		has_dashed = true
		dash_left = 0.2
		dash = stick.normalized()
	if dash_left > 0.001:
		dash_left -= delta
		velocity = Vector3(dash.x, 0, dash.y) * 15
		move_and_slide()
		velocity = velocity.limit_length(speed)
		return
	velocity = Vector3(level.x, velocity.y, level.y)
	move_and_slide()
