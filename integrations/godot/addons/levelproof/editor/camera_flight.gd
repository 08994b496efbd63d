## Flies the camera of the editor's first 3D viewport to a place.
@tool
extends Node

const FLIGHT_TIME: float = 0.5  # s
const MAX_DISTANCE: float = 20.0  # m
const HEADINGS: int = 8
const PITCHES: Array[float] = [0.6, 0.2]  # rad above level; the low one fits under a ceiling

var _flight: Tween


## `size` is how much there is to see there, in metres.
func fly_to(place: Vector3, size: float) -> void:
	var camera: Camera3D = EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
	var middle: Vector3 = place + Vector3.UP * 0.75
	var eye: Vector3 = _clear_view_of(middle, clampf(5 + size, 6, MAX_DISTANCE), camera)
	var from: Transform3D = camera.global_transform
	var to := Transform3D(Basis.looking_at(middle - eye), eye)
	if _flight != null:
		_flight.kill()
	_flight = create_tween().set_trans(Tween.TRANS_SINE)
	_flight.tween_method(func(share: float) -> void: camera.global_transform = from.interpolate_with(to, share),
			0.0, 1.0, FLIGHT_TIME)


# The eye from which the scene's colliders let it see furthest, up to `distance`. It keeps its heading if it can.
func _clear_view_of(middle: Vector3, distance: float, camera: Camera3D) -> Vector3:
	var space: PhysicsDirectSpaceState3D = camera.get_world_3d().direct_space_state
	var best := Vector3.BACK
	for pitch: float in PITCHES:
		for heading: int in HEADINGS:
			var yaw: float = camera.global_rotation.y + TAU * heading / HEADINGS
			var way: Vector3 = Basis.from_euler(Vector3(-pitch, yaw, 0)).z
			var ray := PhysicsRayQueryParameters3D.create(middle, middle + way * distance)
			var hit: Dictionary = space.intersect_ray(ray)
			if hit.is_empty():
				return middle + way * distance
			var room: float = middle.distance_to(hit["position"]) - 0.3
			best = way * room if room > best.length() else best
	return middle + best
