## Draws a numbered pin at each finding, through walls. The chosen one also gets a ring, its measure and its route.
@tool
extends Node3D

const Finding := preload("finding.gd")

const MAX_PINS: int = 200
const PIN_HEIGHT: float = 1.5  # m
const LINE_RADIUS: float = 0.03  # m
const DASH_LENGTH: float = 0.3  # m
const MAX_DASHES: int = 100
const ROUTE_COLOR := Color("5fe0c0")

var _rod := CylinderMesh.new()


func _init() -> void:
	_rod.top_radius = LINE_RADIUS
	_rod.bottom_radius = LINE_RADIUS
	_rod.height = 1.0
	_rod.radial_segments = 6
	_rod.rings = 0


## `chosen` may be null. Unless it has a route of its own, `legs` are drawn.
func show_findings(findings: Array[Finding], chosen: Finding, legs: Array[PackedVector3Array]) -> void:
	for child: Node in get_children():
		child.free()
	for finding: Finding in findings.slice(0, MAX_PINS):
		if finding.has_place() and finding != chosen:
			_add_pin(finding, str(finding.number), _paint(finding.color().darkened(0.2)))
	var route_paint: Material = _paint(ROUTE_COLOR)
	for leg: PackedVector3Array in legs if chosen == null or chosen.legs.is_empty() else chosen.legs:
		for corner: int in range(1, leg.size()):
			_add_line(leg[corner - 1], leg[corner], route_paint)
	if chosen == null or not chosen.has_place():
		return
	var paint: Material = _paint(chosen.color())
	_add_pin(chosen, "%d. %s" % [chosen.number, chosen.caption], paint)
	var ring := TorusMesh.new()
	ring.inner_radius = 0.6
	ring.outer_radius = ring.inner_radius + 3 * LINE_RADIUS
	_add_mesh(ring, Transform3D(Basis(), chosen.place), paint)
	if chosen.destination.is_finite():
		_add_dashes(chosen.place, chosen.destination, paint)


func _paint(color: Color) -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.no_depth_test = true
	material.render_priority = 1
	return material


func _add_mesh(mesh: Mesh, pose: Transform3D, paint: Material) -> void:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.transform = pose
	instance.material_override = paint
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(instance)


func _add_line(from: Vector3, to: Vector3, paint: Material) -> void:
	if not from.is_equal_approx(to):
		var turn := Basis(Quaternion(Vector3.UP, from.direction_to(to)))
		var stretch := Basis.from_scale(Vector3(1, from.distance_to(to), 1))
		_add_mesh(_rod, Transform3D(turn * stretch, (from + to) / 2), paint)


func _add_dashes(from: Vector3, to: Vector3, paint: Material) -> void:
	var count: int = clampi(ceili(from.distance_to(to) / (2 * DASH_LENGTH)), 1, MAX_DASHES)
	for dash: int in count:
		_add_line(from.lerp(to, (dash + 0.5) / count), from.lerp(to, (dash + 1.0) / count), paint)


func _add_pin(finding: Finding, text: String, paint: Material) -> void:
	var head: Vector3 = finding.place + Vector3.UP * PIN_HEIGHT
	_add_line(finding.place, head, paint)
	var label := Label3D.new()
	label.text = text
	label.position = head
	label.modulate = finding.color()
	label.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.fixed_size = true
	label.pixel_size = 0.0012
	label.font_size = 40
	label.outline_size = 14
	label.no_depth_test = true
	label.render_priority = 3
	label.outline_render_priority = 2
	add_child(label)
