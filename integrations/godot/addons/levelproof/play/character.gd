## The project's own CharacterBody3D, as a player sees it. Only `place` moves it; all else is done by its own script.
extends RefCounted

var body: CharacterBody3D
## The box round its collision shapes, from the body's origin.
var bounds: AABB
## Its largest collision shape, or null if it has none.
var shape: Shape3D


func _init(own_body: CharacterBody3D) -> void:
	body = own_body
	var largest: float = 0.0
	var ray_tip: float = INF
	var scaling := Transform3D(Basis.from_scale(body.global_basis.get_scale()))
	for holder: int in body.get_shape_owners():
		for i: int in 0 if body.is_shape_owner_disabled(holder) else body.shape_owner_get_shape_count(holder):
			var part: Shape3D = body.shape_owner_get_shape(holder, i)
			var box: AABB = scaling * body.shape_owner_get_transform(holder) * part.get_debug_mesh().get_aabb()
			if part is SeparationRayShape3D:
				ray_tip = minf(ray_tip, box.position.y)
				continue
			bounds = box if shape == null else bounds.merge(box)
			if box.get_volume() >= largest:
				largest = box.get_volume()
				shape = part
	if ray_tip < bounds.position.y:
		bounds = bounds.expand(Vector3(bounds.get_center().x, ray_tip, bounds.get_center().z))


## False once the game has removed it, as when it dies or the level ends.
func exists() -> bool:
	return is_instance_valid(body) and body.is_inside_tree()


func feet() -> Vector3:
	return body.global_position + Vector3(0, bounds.position.y, 0)


func radius() -> float:
	return maxf(bounds.size.x, bounds.size.z) / 2


## Puts it somewhere at rest, as a spawn or a teleporter does.
func place(at: Vector3) -> void:
	body.global_position += at - feet() + Vector3.UP * body.safe_margin
	body.velocity = Vector3.ZERO
	body.reset_physics_interpolation()


## Whether it stands on something that never moves.
func is_on_firm_ground() -> bool:
	var hit := KinematicCollision3D.new()
	if not body.is_on_floor() or not body.test_move(body.global_transform, Vector3.DOWN * 0.1, hit):
		return false
	return hit.get_collider() is not PhysicsBody3D or hit.get_collider().get_class() == "StaticBody3D"


## Whether there is a floor under it after this level step. It only asks the physics, and moves nothing.
func has_floor_after(step: Vector3) -> bool:
	var lift: float = step.length()
	var hit := KinematicCollision3D.new()
	var from: Transform3D = body.global_transform.translated(step + Vector3.UP * lift)
	var drop: Vector3 = Vector3.DOWN * (lift + body.floor_snap_length)
	return body.test_move(from, drop, hit) and hit.get_angle() <= body.floor_max_angle


## From feet that hang over a brink, the level way to the rim on which its round base would rest. Elsewhere, zero.
func way_to_rim(at: Vector3) -> Vector3:
	var lift: Vector3 = Vector3.UP * radius() / 2
	var ray := PhysicsRayQueryParameters3D.create(at + lift, at - lift, body.collision_mask, [body.get_rid()])
	if shape is BoxShape3D or not body.get_world_3d().direct_space_state.intersect_ray(ray).is_empty():
		return Vector3.ZERO
	var hit := KinematicCollision3D.new()
	if not body.test_move(body.global_transform.translated(at + lift - feet()), -2 * lift, hit):
		return Vector3.ZERO
	return (hit.get_position() - at).slide(Vector3.UP)


## The wall, ceiling or steep slope that its last move ran into, or null.
func obstacle() -> Node:
	for i: int in body.get_slide_collision_count():
		var hit: KinematicCollision3D = body.get_slide_collision(i)
		for contact: int in hit.get_collision_count():
			if hit.get_angle(contact) > body.floor_max_angle + 0.01:
				return hit.get_collider(contact) as Node
	return null
