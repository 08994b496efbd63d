# Moves as Godot's template for a CharacterBody3D does: at full speed at once, relative to its own heading.
extends CharacterBody3D

@export var speed := 5.0
@export var jump_speed := 4.5


func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_action_just_pressed("ui_accept"):
		velocity.y = jump_speed
	var stick := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	var heading := (basis * Vector3(stick.x, 0, stick.y)).normalized()
	velocity = Vector3(heading.x * speed, velocity.y, heading.z * speed)
	move_and_slide()
