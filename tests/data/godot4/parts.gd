# Two floors along x, from 0 to 6 and from 6 + gap to 12 + gap, with a spawn on one and a goal on the other.
# `part` names a function that adds something more.
extends Node3D

var part := ""
var gap := 0.0
var size := 0.0
var swinging: Node3D
var time := 0.0


func _ready():
	box(StaticBody3D.new(), "Near", Vector3(3, -0.5, 0), Vector3(6, 1, 4))
	box(StaticBody3D.new(), "Far", Vector3(9 + gap, -0.5, 0), Vector3(6, 1, 4))
	box(Area3D.new(), "kill_pit", Vector3(0, -9, 0), Vector3(200, 2, 200))
	place(Marker3D.new(), "spawn", Vector3(1, 0, 0))
	place(Marker3D.new(), "goal", Vector3(11 + gap, 1, 0))
	if part != "":
		call(part)


func _physics_process(delta):
	time += delta
	if swinging != null:
		swinging.position.x = 7.6 + (gap - 3.2) * (1 - cos(time * TAU / 8)) / 2


func place(node, title, at):
	node.name = title
	node.position = at
	add_child(node, true)
	return node


func add_shape(holder, shape):
	var collider := CollisionShape3D.new()
	collider.shape = shape
	holder.add_child(collider)
	return holder


func box(holder, title, at, extent):
	var shape := BoxShape3D.new()
	shape.size = extent
	return place(add_shape(holder, shape), title, at)


func ferry():
	return box(AnimatableBody3D.new(), "Ferry", Vector3(7.6, -0.25, 0), Vector3(3, 0.5, 3))


func animate(path, from, to, loop_mode):
	var animation := Animation.new()
	animation.length = 4
	animation.loop_mode = loop_mode
	animation.add_track(Animation.TYPE_VALUE)
	animation.track_set_path(0, path)
	animation.track_insert_key(0, 0.5, from)
	animation.track_insert_key(0, 3.5, to)
	animation.track_set_interpolation_loop_wrap(0, false)
	var player := AnimationPlayer.new()
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("move", animation)
	add_child(player)
	player.play("move")


# Each of these ferries goes to and fro in 8 s.
func animated_ferry(loop_mode = Animation.LOOP_PINGPONG):
	var at: Vector3 = ferry().position
	animate("Ferry:position", at, at + Vector3.RIGHT * (gap - 3.2), loop_mode)


func ferry_on_path():
	var path := Path3D.new()
	path.curve = Curve3D.new()
	path.curve.add_point(ferry().position)
	path.curve.add_point(Vector3(4.4 + gap, -0.25, 0))
	var follower := PathFollow3D.new()
	follower.name = "Follower"
	follower.loop = false
	follower.rotation_mode = PathFollow3D.ROTATION_NONE
	path.add_child(follower)
	place(path, "Path", Vector3.ZERO)
	var sender := RemoteTransform3D.new()
	follower.add_child(sender)
	sender.remote_path = sender.get_path_to($Ferry)
	animate("Path/Follower:progress_ratio", 0.0, 1.0, Animation.LOOP_PINGPONG)


func tweened_ferry():
	var body = ferry()
	var tween := create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(body, "position:x", 4.4 + gap, 3).set_delay(1)
	tween.tween_property(body, "position:x", 7.6, 3).set_delay(1)


func scripted_ferry():
	swinging = ferry()


func declared_ferry():
	var body = ferry()
	body.set_meta("path", PackedVector3Array([Vector3(gap - 3.2, 0, 0)]))
	body.set_meta("speed", (gap - 3.2) / 4)


func ferry_that_goes_once():
	animated_ferry(Animation.LOOP_NONE)


func pillars(by_buffer = true):
	var many := MultiMesh.new()
	many.transform_format = MultiMesh.TRANSFORM_3D
	many.use_colors = true
	many.mesh = BoxMesh.new()
	many.instance_count = 3
	if by_buffer:
		var buffer := PackedFloat32Array()
		for x in [20, 30, 99]:
			buffer.append_array([1, 0, 0, x, 0, 40, 0, 20, 0, 0, 1, 0, 1, 1, 1, 1])
		many.buffer = buffer
	else:
		many.set_instance_transform(0, Transform3D(Basis(), Vector3.RIGHT))
	many.visible_instance_count = 2
	place(MultiMeshInstance3D.new(), "Pillars", Vector3(200, 0, 0)).multimesh = many


func pillars_one_by_one():
	pillars(false)


func panes():
	var materials = {}
	for title in ["own", "surface", "override"]:
		materials[title] = StandardMaterial3D.new()
		materials[title].resource_name = title
	materials["override"].transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	materials["override"].albedo_color.a = 0.25
	var mesh := BoxMesh.new()
	mesh.material = materials["own"]
	for title in materials:
		var pane = place(MeshInstance3D.new(), title, Vector3.ZERO)
		pane.mesh = mesh
		if title != "own":
			pane.set_surface_override_material(0, materials["surface"])
		if title == "override":
			pane.material_override = materials["override"]


# Prints where Godot's own rays hit a rough height map with holes.
func hill():
	var shape := HeightMapShape3D.new()
	shape.map_width = 6
	shape.map_depth = 5
	shape.map_data = range(30).map(func(i): return NAN if i in [8, 23] else 5 + randf())
	place(add_shape(StaticBody3D.new(), shape), "Hill", Vector3(0, 0, 50))
	await get_tree().physics_frame
	await get_tree().physics_frame
	for i in 300:
		var at := Vector3(randf_range(-2.5, 2.5), 9, randf_range(48, 52))
		var hit := get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(at, at + Vector3.DOWN * 8))
		print("ray ", JSON.stringify([at.x, at.z - 50, hit["position"].y if hit else null]))


# `size` high, across the far floor.
func ledge():
	box(StaticBody3D.new(), "Ledge", Vector3(10 + gap, size / 2, 0), Vector3(4, size, 4))
	$goal.position.y = size + 1


# It opens on touch if `size` is 1, and never if it is 0.
func door():
	var body = box(StaticBody3D.new(), "door_1", Vector3(8, 5, 0), Vector3(0.2, 10, 30))
	if size == 1:
		var sensor = box(Area3D.new(), "Sensor", Vector3(8, 1, 0), Vector3(2, 2, 30))
		sensor.body_entered.connect(func(other): if other is CharacterBody3D: body.queue_free())


# The game teleports if `size` is 1.
func teleporter():
	var pad = box(Area3D.new(), "link_1_a", Vector3(4.5, 1, 0), Vector3(2, 2, 2))
	var exit = place(Marker3D.new(), "link_1_b", Vector3(7 + gap, 0, 0))
	if size == 1:
		pad.body_entered.connect(func(other): if other is CharacterBody3D: other.position = exit.position + Vector3.UP)


func crash():
	get_node_or_null("Nothing").free()


func leave():
	get_tree().quit()
