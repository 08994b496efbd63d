## Shows the meshes of the exported level that the edited scene does not have, since they are made while it runs.
@tool
extends Node3D

# The export has no normals, so each triangle is shaded by its own slope.
const SHADER: String = """shader_type spatial;
render_mode unshaded;
uniform vec3 tint : source_color;
void fragment() {
	vec3 normal = normalize(mat3(INV_VIEW_MATRIX) * cross(dFdx(VERTEX), dFdy(VERTEX)));
	ALBEDO = mix(tint, vec3(0.6), 0.3) * (0.35 + 0.55 * abs(normal.y) + 0.2 * abs(normal.x));
}
"""

var _shader := Shader.new()
var _paints: Dictionary = {}  # by colour
var _loading: GLTFState


func _init() -> void:
	_shader.code = SHADER


## Gives colliders to the meshes in this box, so that the camera's rays find them.
func make_solid(box: AABB) -> void:
	for instance: MeshInstance3D in get_children() if visible else []:
		if instance.get_child_count() == 0 and box.intersects(instance.transform * instance.get_aabb()):
			instance.create_trimesh_collision()


func clear() -> void:
	_loading = null
	for child: Node in get_children():
		child.free()


func show_level(path: String, edited_root: Node) -> void:
	clear()
	var state := GLTFState.new()
	_loading = state
	var task: int = WorkerThreadPool.add_task(func() -> void: GLTFDocument.new().append_from_file(path, state))
	while not WorkerThreadPool.is_task_completed(task):
		await (Engine.get_main_loop() as SceneTree).process_frame
	WorkerThreadPool.wait_for_task_completion(task)
	if _loading != state or not is_instance_valid(edited_root):
		return
	var nodes: Array[GLTFNode] = state.get_nodes()
	var meshes: Array[GLTFMesh] = state.get_meshes()
	for index: int in state.root_nodes:
		var twin: Node = edited_root if nodes[index].original_name == edited_root.name else null
		_add(nodes, meshes, index, Transform3D(), twin)


# `twin` is the same node in the edited scene, or null.
func _add(nodes: Array[GLTFNode], meshes: Array[GLTFMesh], index: int, above: Transform3D, twin: Node) -> void:
	var node: GLTFNode = nodes[index]
	if node.get("visible") == false or (twin is GridMap and not (twin as GridMap).get_used_cells().is_empty()):
		return
	var is_drawn: bool = twin is GeometryInstance3D and not (twin is MeshInstance3D and twin.get("mesh") == null)
	if node.mesh >= 0 and not is_drawn:
		var instance := MeshInstance3D.new()
		instance.mesh = meshes[node.mesh].mesh.get_mesh()
		instance.transform = above * node.xform
		for surface: int in instance.mesh.get_surface_count():
			instance.set_surface_override_material(surface, _paint_for(instance.mesh.surface_get_material(surface)))
		add_child(instance)
	for child: int in node.children:
		var title := NodePath(nodes[child].original_name.validate_node_name())
		_add(nodes, meshes, child, above * node.xform, null if twin == null else twin.get_node_or_null(title))


func _paint_for(material: Material) -> ShaderMaterial:
	var color: Color = Color.WHITE if material == null else material.get("albedo_color")
	if not _paints.has(color):
		_paints[color] = ShaderMaterial.new()
		_paints[color].shader = _shader
		_paints[color].set_shader_parameter("tint", color)
	return _paints[color]
