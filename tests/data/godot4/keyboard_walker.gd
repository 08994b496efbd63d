# Takes only the eight directions of four keys, along the world's axes turned by 45 degrees. It jumps by an event.
extends CharacterBody3D


func _unhandled_input(event):
	if event.is_action_pressed("ui_select") and is_on_floor():
		velocity.y = 4.5


func _physics_process(delta):
	var held = func(action): return int(Input.is_action_pressed(action))
	var heading := Vector2(held.call("ui_end") - held.call("ui_home"), held.call("ui_page_down") - held.call("ui_page_up"))
	heading = heading.normalized().rotated(PI / 4) * 5
	velocity = Vector3(heading.x, velocity.y - 9.8 * delta, heading.y)
	move_and_slide()
