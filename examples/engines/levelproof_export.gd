# Runs a scene for a few frames, and writes what it then holds as a GLB with OMI physics. See docs/engines.md.
#
#   godot --headless -s levelproof_export.gd --scene=res://level.tscn --out=level.glb [OPTION...]
#
#   --seed=S         seeds the global random numbers
#   --set=NAME=TEXT  sets a variable of the scene's root before it enters the tree; may be repeated
#   --frames=N       how long to let it run (3)
#   --mask=N         the collision layers that stop the player; without it, only layer 1 is sure to
#   --plane=METRES   the side of the square that stands for an endless plane (200)
#
# It keeps to the GDScript that Godot 3 and 4 share. What they do not share is compiled at run time.
extends SceneTree

const GODOT_3 = """extends Reference
func arguments():
	return OS.get_cmdline_args()
func json_bytes(value):
	return to_json(value).to_utf8()
func save(path, bytes):
	var file = File.new()
	if file.open(path, File.WRITE) != OK:
		return false
	file.store_buffer(bytes)
	file.close()
	return true
func instance_of(scene):
	return scene.instance()
func placed(basis, origin):
	return Transform(basis, origin)
func item_in(grid, cell):
	return grid.get_cell_item(cell.x, cell.y, cell.z)
func middle_of(grid, cell):
	return grid.map_to_world(cell.x, cell.y, cell.z)
func turn_of(grid, cell):
	var wanted = grid.get_cell_item_orientation(cell.x, cell.y, cell.z)
	var axes = [Vector3.RIGHT, Vector3.LEFT, Vector3.UP, Vector3.DOWN, Vector3.BACK, Vector3.FORWARD]
	for x in axes:
		for y in axes:
			if x.dot(y) == 0 and Basis(x, y, x.cross(y)).get_orthogonal_index() == wanted:
				return Basis(x, y, x.cross(y))
	return Basis()
"""

const GODOT_4 = """extends RefCounted
func arguments():
	return OS.get_cmdline_args() + OS.get_cmdline_user_args()
func json_bytes(value):
	return JSON.stringify(value).to_utf8_buffer()
func save(path, bytes):
	var file = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return false
	file.store_buffer(bytes)
	file.close()
	return true
func instance_of(scene):
	return scene.instantiate()
func placed(basis, origin):
	return Transform3D(basis, origin)
func item_in(grid, cell):
	return grid.get_cell_item(cell)
func middle_of(grid, cell):
	return grid.map_to_local(cell)
func turn_of(grid, cell):
	return grid.get_cell_item_basis(cell)
"""

const EXTRAS = ["levelproof", "locked", "one_way", "consumable", "needs", "keys", "grants", "shuts", "until", "kind",
		"value", "solid", "category", "room", "launch", "apex"]
const EXIT_BAD_INPUT = 2
const GLTF_FLOAT = 5126
const GLTF_UINT = 5125
const CULL_DISABLED = 2
const RIGID_MODE_STATIC = 1

var is_godot_3 = Engine.get_version_info()["major"] == 3
var compat
var options = {"scene": "", "out": "", "seed": "", "frames": "3", "mask": "", "plane": "200"}
var level
var frames_run = 0

var gltf = {"nodes": [], "meshes": [], "materials": [], "accessors": [], "bufferViews": []}
var shapes = []
var filters = []
var lights = []
var data = StreamPeerBuffer.new()
var written = {}  # the index of each mesh, shape and material, by its resource


func _initialize():
	var source = GDScript.new()
	source.source_code = GODOT_3 if is_godot_3 else GODOT_4
	source.reload()
	compat = source.new()
	var settings = []
	for argument in compat.arguments():
		var sides = argument.trim_prefix("--").split("=", true, 1)
		if sides.size() == 2 and sides[0] == "set":
			settings.append(sides[1].split("=", true, 1))
		elif sides.size() == 2 and options.has(sides[0]):
			options[sides[0]] = sides[1]
	if options["scene"] == "" or options["out"] == "":
		fail("give --scene=res://FILE.tscn and --out=FILE.glb")
	elif not ResourceLoader.exists(options["scene"]):
		fail(options["scene"] + ": no such scene")
	else:
		start(settings)


func start(settings):
	if options["seed"] != "":
		seed(options["seed"].hash())
	var made = compat.instance_of(load(options["scene"]))
	for sides in settings:
		if sides.size() != 2 or not sides[0] in made:
			fail("the scene's root has no variable " + sides[0])
			made.free()
			return
		made.set(sides[0], converted(sides[1], made.get(sides[0])))
	level = made
	get_root().add_child(level)
	current_scene = level


func converted(text, old_value):
	match typeof(old_value):
		TYPE_INT:
			return int(text)
		TYPE_BOOL:
			return text == "true"
	return float(text) if typeof(old_value) == typeof(0.5) else text


func fail(message):
	printerr("levelproof_export: " + message)
	quit(EXIT_BAD_INPUT)


# Godot 3 calls this one, and Godot 4 the next.
func _idle(_delta):
	return advance()


func _process(_delta):
	return advance()


func advance():
	frames_run += 1
	if level != null and frames_run > int(options["frames"]):
		write_glb()
		level = null
	return false


# Godot 4 adds 3D to most of these names.
func is_a(object, type):
	return object.is_class(type) or object.is_class(type + "3D")


func identity():
	return compat.placed(Basis(), Vector3())


func add_gltf_node(parent, title, local):
	var matrix = []
	for column in [local.basis.x, local.basis.y, local.basis.z, local.origin]:
		matrix += [column.x, column.y, column.z, 0]
	matrix[15] = 1
	var entry = {"name": title, "matrix": matrix}
	if not parent.has("children"):
		parent["children"] = []
	parent["children"].append(gltf["nodes"].size())
	gltf["nodes"].append(entry)
	return entry


func add_extension(entry, extension, value):
	if not entry.has("extensions"):
		entry["extensions"] = {}
	entry["extensions"][extension] = value


func add_tree(node, parent, parent_world):
	var is_spatial = node.is_class("Spatial") or node.is_class("Node3D")
	var world = node.global_transform if is_spatial else parent_world
	if node.is_queued_for_deletion() or world.basis.determinant() == 0:
		return
	# Godot calls the second `goal` of a parent `@goal@2`.
	var title = str(node.name).split("@", false)[0]
	var entry = add_gltf_node(parent, title, parent_world.affine_inverse() * world)
	add_extras(node, entry)
	if is_spatial and not node.visible:
		add_extension(entry, "KHR_node_visibility", {"visible": false})
	add_content(node, entry)
	for child in node.get_children():
		var is_empty_shape = child.get_child_count() == 0 and is_a(child, "CollisionShape")
		if not is_empty_shape:
			add_tree(child, entry, world)


func add_extras(node, entry):
	var extras = {}
	for key in EXTRAS:
		if node.has_meta(key):
			var value = node.get_meta(key)
			extras[key] = [value.x, value.y, value.z] if typeof(value) == TYPE_VECTOR3 else value
	if extras.size() > 0:
		entry["extras"] = extras


func add_content(node, entry):
	if is_a(node, "MeshInstance"):
		set_mesh(entry, node.mesh)
	elif is_a(node, "MultiMeshInstance") and node.multimesh != null:
		printerr("levelproof_export: a headless Godot keeps no MultiMesh, so ", node.name, " is left out")
	elif is_a(node, "CSGShape"):
		add_csg(node, entry)
	elif node.is_class("GridMap"):
		add_grid_map(node, entry)
	elif is_a(node, "Area"):
		add_body(node, entry, {"trigger": {}})
	elif is_a(node, "PhysicsBody") and stops_player(node):
		add_extension(entry, "OMI_physics_body", {"motion": {"type": motion_of(node)}})
		add_body(node, entry, collider_of(node))
	elif is_a(node, "Light"):
		add_light(node, entry)
	elif node.is_class("NavigationMeshInstance") or node.is_class("NavigationRegion3D"):
		add_navmesh(node.get("navmesh" if is_godot_3 else "navigation_mesh"), entry)


func stops_player(node):
	return (node.collision_layer & (int(options["mask"]) if options["mask"] != "" else 0xFFFFFFFF)) != 0


func motion_of(body):
	if body.is_class("AnimatableBody3D"):
		return "kinematic"
	if is_a(body, "StaticBody") or (body.is_class("RigidBody") and body.mode == RIGID_MODE_STATIC):
		return "static"
	var is_frozen = body.get("freeze") == true
	return "dynamic" if is_a(body, "RigidBody") and not is_frozen else "kinematic"


# Off layer 1, a body stops only those whose mask has been given one of its layers.
func collider_of(node):
	if options["mask"] != "" or (node.collision_layer & 1) != 0:
		return {"collider": {}}
	var layers = []
	for bit in range(32):
		if (node.collision_layer & (1 << bit)) != 0:
			layers.append("masks with layer %d" % (bit + 1))
	if not filters.has(layers):
		filters.append(layers)
	return {"collider": {"collisionFilter": filters.find(layers)}}


func add_csg(node, entry):
	var result = node.get_meshes() if node.is_root_shape() else []
	if result.size() < 2 or not set_mesh(entry, result[1]):
		return
	if node.use_collision and stops_player(node):
		add_shape_node(entry, identity(), collider_of(node), {"type": "trimesh", "trimesh": {"mesh": entry["mesh"]}})


func add_grid_map(grid, entry):
	var library = grid.mesh_library
	if library == null:
		return
	for cell in grid.get_used_cells():
		var item = compat.item_in(grid, cell)
		if not item in library.get_item_list():
			continue
		var basis = compat.turn_of(grid, cell).scaled(Vector3.ONE * grid.cell_scale)
		var title = "%s %d,%d,%d" % [library.get_item_name(item), cell.x, cell.y, cell.z]
		var tile = add_gltf_node(entry, title, compat.placed(basis, compat.middle_of(grid, cell)))
		var offset = library.get_item_mesh_transform(item) if library.has_method("get_item_mesh_transform") else identity()
		set_mesh(add_gltf_node(tile, "mesh", offset), library.get_item_mesh(item))
		var pairs = library.get_item_shapes(item) if stops_player(grid) else []
		for i in range(0, pairs.size(), 2):
			add_shape(tile, pairs[i + 1], collider_of(grid), pairs[i])


# Shape owners also hold polygons, and shapes that a script adds without a node.
func add_body(body, entry, use):
	for holder in body.get_shape_owners():
		if body.is_shape_owner_disabled(holder):
			continue
		for i in range(body.shape_owner_get_shape_count(holder)):
			add_shape(entry, body.shape_owner_get_transform(holder), use, body.shape_owner_get_shape(holder, i))


func add_shape(parent, local, use, shape):
	var place = local
	if is_godot_3 and is_a(shape, "CapsuleShape"):
		place = local * compat.placed(Basis(Vector3.RIGHT, PI / 2), Vector3())
	if not written.has(shape):
		written[shape] = omi_shape(shape)
	if written[shape] != null:
		add_shape_node(parent, place, use, written[shape])


# `use` is a collider or a trigger of OMI_physics_body, without its shape.
func add_shape_node(parent, local, use, description):
	var kind = use.keys()[0]
	var holder = use[kind].duplicate()
	holder["shape"] = shapes.size()
	shapes.append(description)
	var entry = add_gltf_node(parent, "%s (%s)" % [kind, parent["name"]], local)
	add_extension(entry, "OMI_physics_body", {kind: holder})


func omi_shape(shape):
	if is_a(shape, "BoxShape"):
		var size = shape.extents * 2 if is_godot_3 else shape.size
		return {"type": "box", "box": {"size": [size.x, size.y, size.z]}}
	if is_a(shape, "SphereShape"):
		return {"type": "sphere", "sphere": {"radius": shape.radius}}
	if is_a(shape, "CapsuleShape"):
		var height = shape.height + 2 * shape.radius if is_godot_3 else shape.height
		return {"type": "capsule", "capsule": {"radius": shape.radius, "height": height}}
	if is_a(shape, "CylinderShape"):
		return {"type": "cylinder", "cylinder": {"radius": shape.radius, "height": shape.height}}
	if is_a(shape, "ConvexPolygonShape"):
		var fan = []
		for i in range(2, shape.points.size()):
			fan += [0, i - 1, i]
		return shape_of_triangles("convex", shape.points, fan)
	if is_a(shape, "ConcavePolygonShape"):
		return shape_of_triangles("trimesh", shape.get_faces(), range(shape.get_faces().size()))
	if is_a(shape, "HeightMapShape"):
		return shape_of_heights(shape)
	if is_a(shape, "PlaneShape") or is_a(shape, "WorldBoundaryShape"):
		return shape_of_plane(shape.plane)
	printerr("levelproof_export: a ", shape.get_class(), " is left out")
	return null


func shape_of_heights(shape):
	var heights = shape.map_data
	var width = shape.map_width
	var points = []
	var corners = []
	for z in range(shape.map_depth):
		for x in range(width):
			var at = z * width + x
			var height = 0.0 if is_nan(heights[at]) else heights[at]
			points.append(Vector3(x - (width - 1) / 2.0, height, z - (shape.map_depth - 1) / 2.0))
			if x == 0 or z == 0:
				continue
			# A height of NaN is a hole.
			for triangle in [[at - width - 1, at - width, at - 1], [at - width, at, at - 1]]:
				if not is_nan(heights[triangle[0]] + heights[triangle[1]] + heights[triangle[2]]):
					for corner in triangle:
						corners.append(corner)
	return shape_of_triangles("trimesh", points, corners)


func shape_of_plane(plane):
	var along = plane.normal.cross(Vector3.BACK if abs(plane.normal.z) < 0.5 else Vector3.RIGHT).normalized()
	along *= float(options["plane"]) / 2
	var across = along.cross(plane.normal)
	var middle = plane.normal * plane.d
	var points = [middle - along - across, middle + along - across, middle + along + across, middle - along + across]
	return shape_of_triangles("trimesh", points, [0, 1, 2, 0, 2, 3])


func shape_of_triangles(type, points, corners):
	if corners.size() < 3:
		return null
	return {"type": type, type: {"mesh": add_mesh([primitive_of(points, corners)])}}


func add_navmesh(navmesh, parent):
	if navmesh == null or navmesh.get_polygon_count() == 0:
		return
	var corners = []
	for i in range(navmesh.get_polygon_count()):
		var polygon = navmesh.get_polygon(i)
		for last in range(2, polygon.size()):
			for at in [0, last - 1, last]:
				corners.append(polygon[at])
	var entry = add_gltf_node(parent, parent["name"] + "-navmesh", identity())
	entry["mesh"] = add_mesh([primitive_of(navmesh.get_vertices(), corners)])


func add_light(node, entry):
	var color = node.light_color
	var light = {"type": "directional", "color": [color.r, color.g, color.b], "intensity": node.light_energy}
	if is_a(node, "OmniLight"):
		light["type"] = "point"
		light["range"] = node.omni_range
	elif is_a(node, "SpotLight"):
		light["type"] = "spot"
		light["range"] = node.spot_range
		light["spot"] = {"outerConeAngle": min(node.spot_angle, 90) * PI / 180}
	add_extension(entry, "KHR_lights_punctual", {"light": lights.size()})
	lights.append(light)


# Returns whether the mesh has any triangles.
func set_mesh(entry, mesh):
	if mesh == null:
		return false
	if not written.has(mesh):
		var primitives = []
		for surface in range(mesh.get_surface_count()):
			if mesh.is_class("ArrayMesh") and mesh.surface_get_primitive_type(surface) != Mesh.PRIMITIVE_TRIANGLES:
				continue
			var arrays = mesh.surface_get_arrays(surface)
			var points = arrays[Mesh.ARRAY_VERTEX]
			var corners = arrays[Mesh.ARRAY_INDEX]
			if corners == null or corners.size() == 0:
				corners = range(points.size())
			if corners.size() >= 3:
				primitives.append(primitive_of(points, corners))
				set_material(primitives.back(), mesh.surface_get_material(surface))
		written[mesh] = add_mesh(primitives) if primitives.size() > 0 else -1
	if written[mesh] >= 0:
		entry["mesh"] = written[mesh]
	return written[mesh] >= 0


func set_material(primitive, material):
	if material == null:
		return
	if not written.has(material):
		written[material] = gltf["materials"].size()
		var is_clear = material.get("flags_transparent" if is_godot_3 else "transparency")
		gltf["materials"].append({
			"name": material.resource_name,
			"alphaMode": "BLEND" if is_clear != null and int(is_clear) == 1 else "OPAQUE",
			"doubleSided": material.get("params_cull_mode" if is_godot_3 else "cull_mode") == CULL_DISABLED,
		})
	primitive["material"] = written[material]


func add_mesh(primitives):
	gltf["meshes"].append({"primitives": primitives})
	return gltf["meshes"].size() - 1


func primitive_of(points, corners):
	var from = data.get_position()
	var box = AABB(points[0], Vector3())
	for point in points:
		data.put_float(point.x)
		data.put_float(point.y)
		data.put_float(point.z)
		box = box.expand(point)
	var positions = add_accessor(from, {"componentType": GLTF_FLOAT, "type": "VEC3", "count": points.size(),
			"min": [box.position.x, box.position.y, box.position.z], "max": [box.end.x, box.end.y, box.end.z]})
	from = data.get_position()
	var count = corners.size() - corners.size() % 3
	# Godot's front faces are clockwise, and glTF's are not.
	for i in range(0, count, 3):
		data.put_u32(corners[i])
		data.put_u32(corners[i + 2])
		data.put_u32(corners[i + 1])
	var indices = add_accessor(from, {"componentType": GLTF_UINT, "type": "SCALAR", "count": count})
	return {"attributes": {"POSITION": positions}, "indices": indices}


func add_accessor(from, accessor):
	accessor["bufferView"] = gltf["bufferViews"].size()
	gltf["bufferViews"].append({"buffer": 0, "byteOffset": from, "byteLength": data.get_position() - from})
	gltf["accessors"].append(accessor)
	return gltf["accessors"].size() - 1


func finish_document(roots):
	for key in gltf.keys():
		if gltf[key].size() == 0:
			gltf.erase(key)
	gltf["asset"] = {"version": "2.0", "generator": "levelproof_export.gd in Godot " + Engine.get_version_info()["string"]}
	gltf["asset"]["extras"] = {"levelproof_solid": "colliders"}
	gltf["scene"] = 0
	gltf["scenes"] = [{"nodes": roots}]
	gltf["extensionsUsed"] = ["KHR_lights_punctual", "KHR_node_visibility", "OMI_physics_body", "OMI_physics_shape"]
	if data.get_size() > 0:
		gltf["buffers"] = [{"byteLength": data.get_size()}]
	if shapes.size() > 0:
		add_extension(gltf, "OMI_physics_shape", {"shapes": shapes})
	if filters.size() > 0:
		var written_filters = []
		for layers in filters:
			written_filters.append({"collideWithSystems": layers})
		add_extension(gltf, "OMI_physics_body", {"collisionFilters": written_filters})
	if lights.size() > 0:
		add_extension(gltf, "KHR_lights_punctual", {"lights": lights})


func put_chunk(glb, type, bytes, padding):
	var spare = (4 - bytes.size() % 4) % 4
	glb.put_u32(bytes.size() + spare)
	glb.put_u32(type)
	glb.put_data(bytes)
	for _i in range(spare):
		glb.put_u8(padding)


func write_glb():
	var top = {}
	# A script may add to the root as well as to its own scene.
	for node in get_root().get_children():
		add_tree(node, top, identity())
	finish_document(top["children"])
	var glb = StreamPeerBuffer.new()
	for word in [0x46546C67, 2, 0]:  # "glTF", the version, and room for the length
		glb.put_u32(word)
	put_chunk(glb, 0x4E4F534A, compat.json_bytes(gltf), 0x20)  # "JSON"
	if data.get_size() > 0:
		put_chunk(glb, 0x004E4942, data.data_array, 0)  # "BIN"
	glb.seek(8)
	glb.put_u32(glb.get_size())
	if compat.save(options["out"], glb.data_array):
		quit(0)
	else:
		fail(options["out"] + " cannot be written")
