## Builds a row of islands from Godot's global random numbers, with a key, a door and a ferry.
## It has a fault: a long leap can be made only downhill. So it may bar the way, or the way back to the key.
extends Node3D

const ISLANDS: int = 8
const SIDE: float = 5.0
const FERRY_GAP: float = 16.0

var _has_key: bool = false


func _ready() -> void:
	var at := Vector3.ZERO
	add_child(_named(Marker3D.new(), "spawn", at), true)
	for index: int in ISLANDS:
		_add_box(StaticBody3D.new(), "Island", at + Vector3.DOWN, Vector3(SIDE, 2, SIDE), Color.SEA_GREEN)
		if index == 2:
			_add_key(at + Vector3(0, 1, 1.5))
		if index == 4:
			_add_ferry(at + Vector3(SIDE / 2 + 1.6, -0.25, 0))
			at.x += SIDE + FERRY_GAP
		elif index < ISLANDS - 1:
			var is_leap: bool = randf() < 0.1
			var rise: float = [-2.0, 2.0].pick_random() if is_leap else randf_range(-1, 1.8)
			at += Vector3(SIDE + (9.0 if is_leap else randf_range(2, 6.5)), rise, randf_range(-2, 2))
	_add_vault(at)
	var sea := Vector3(at.x / 2, -14, 0)
	_add_box(Area3D.new(), "kill_sea", sea, Vector3(at.x + 80, 2, 100), Color.STEEL_BLUE)


func _named(node: Node3D, title: String, at: Vector3) -> Node3D:
	node.name = title
	node.position = at
	return node


func _add_box(holder: CollisionObject3D, title: String, at: Vector3, size: Vector3, color: Color) -> void:
	var box := BoxShape3D.new()
	box.size = size
	var collider := CollisionShape3D.new()
	collider.shape = box
	holder.add_child(collider)
	var cube := BoxMesh.new()
	cube.size = size
	var paint := StandardMaterial3D.new()
	paint.albedo_color = color
	var model := MeshInstance3D.new()
	model.mesh = cube
	model.material_override = paint
	holder.add_child(model)
	# Without `true`, Godot would drop the name of the second island.
	add_child(_named(holder, title, at), true)


func _add_key(at: Vector3) -> void:
	var key := Area3D.new()
	_add_box(key, "key_red", at, Vector3.ONE * 0.6, Color.RED)
	key.body_entered.connect(func(body: Node3D) -> void:
		if body is CharacterBody3D:
			_has_key = true
			key.queue_free())


func _add_ferry(at: Vector3) -> void:
	var ferry := AnimatableBody3D.new()
	_add_box(ferry, "Ferry", at, Vector3(3, 0.5, 3), Color.GOLDENROD)
	var crossing := Animation.new()
	crossing.length = 5
	crossing.loop_mode = Animation.LOOP_PINGPONG
	var track: int = crossing.add_track(Animation.TYPE_VALUE)
	crossing.track_set_path(track, ".:position")
	for time: float in [0.0, 0.5, 4.5, 5.0]:
		crossing.track_insert_key(track, time, at if time < 1 else at + Vector3.RIGHT * (FERRY_GAP - 3.2))
	var library := AnimationLibrary.new()
	library.add_animation("cross", crossing)
	var player := AnimationPlayer.new()
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	player.add_animation_library("", library)
	ferry.add_child(player)
	player.play("cross")


# A closed hut round the goal. Its door opens for a player who comes near with the key.
func _add_vault(at: Vector3) -> void:
	add_child(_named(Marker3D.new(), "goal", at + Vector3(1.3, 1, 0)), true)
	for side: float in [-1.2, 1.2]:
		_add_box(StaticBody3D.new(), "Wall", at + Vector3(1.1, 1.5, side), Vector3(2.8, 3, 0.2), Color.GRAY)
	_add_box(StaticBody3D.new(), "Wall", at + Vector3(2.4, 1.5, 0), Vector3(0.2, 3, 2.2), Color.GRAY)
	_add_box(StaticBody3D.new(), "Roof", at + Vector3(1.1, 3.1, 0), Vector3(2.8, 0.2, 2.6), Color.GRAY)
	var door := StaticBody3D.new()
	_add_box(door, "door_red", at + Vector3(-0.2, 1.5, 0), Vector3(0.2, 3, 2.2), Color.RED)
	var sensor := Area3D.new()
	var reach := CollisionShape3D.new()
	reach.shape = SphereShape3D.new()
	reach.shape.set("radius", 1.8)
	sensor.add_child(reach)
	door.add_child(sensor)
	sensor.body_entered.connect(func(body: Node3D) -> void:
		if body is CharacterBody3D and _has_key:
			door.queue_free())
