# Runs a scene for a few frames, and writes what it then holds as a GLB with OMI physics. See docs/godot.md.
#
#   godot --headless --fixed-fps 60 -s levelproof_export.gd --scene=res://level.tscn --out=level.glb [OPTION...]
#
#   --seed=S         seeds the global random numbers
#   --set=NAME=TEXT  sets a variable of the scene's root before it enters the tree; may be repeated
#   --frames=N       how long to let it run (3)
#   --mask=N         the collision layers that stop the player; without it, only layer 1 is sure to
#   --plane=METRES   the side of the square that stands for an endless plane (200)
#   --watch=SECONDS  the longest that it watches for the round of a body that a script or a tween moves (60)
#   --script-errors=ignore   goes on after an error in one of the project's scripts
#
# It exits with 0, or with 2 and the cause. This file works by itself, so it keeps to the GDScript that Godot 3 and 4
# share. What they do not share is compiled at run time. Types that the two name differently are not annotated.
extends SceneTree

const GODOT_3 = """extends Reference
func arguments():
	return OS.get_cmdline_args()
func on_node_added(tree):
	tree.connect("node_added", tree, "take_over_animation")
func json_bytes(value):
	return to_json(value).to_utf8()
func save(path, bytes):
	var file = File.new()
	if file.open(path, File.WRITE) != OK:
		return false
	file.store_buffer(bytes)
	file.close()
	return true
func quaternion_of(basis):
	return basis.get_rotation_quat()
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
func on_node_added(tree):
	tree.node_added.connect(tree.take_over_animation)
func json_bytes(value):
	return JSON.stringify(value).to_utf8_buffer()
func save(path, bytes):
	var file = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return false
	file.store_buffer(bytes)
	file.close()
	return true
func quaternion_of(basis):
	return basis.get_rotation_quaternion()
func placed(basis, origin):
	return Transform3D(basis, origin)
func item_in(grid, cell):
	return grid.get_cell_item(cell)
func middle_of(grid, cell):
	return grid.map_to_local(cell)
func turn_of(grid, cell):
	return grid.get_cell_item_basis(cell)
"""

# Only Godot 4.5 and later tell a script of the errors in others.
const ERROR_LOG = """extends Logger
var first = ""
func _log_error(_function, file, line, code, rationale, _notifies, type, _backtraces):
	if first == "" and type == ERROR_TYPE_SCRIPT:
		first = "%s:%d: %s" % [file, line, rationale if rationale != "" else code]
"""

const EXTRAS = ["levelproof", "locked", "one_way", "consumable", "needs", "keys", "grants", "shuts", "until", "kind",
		"value", "solid", "category", "room", "launch", "apex", "after", "damage", "path", "speed", "wait"]
const EXIT_BAD_INPUT = 2
const IMPORT_HINT = "If the project is new here, run `godot --headless --import`."
const GLTF_FLOAT = 5126
const GLTF_UINT = 5125
const CULL_DISABLED = 2
const RIGID_MODE_STATIC = 1
const ALPHA_MODES = ["OPAQUE", "BLEND", "MASK", "MASK", "BLEND"]  # by BaseMaterial3D.Transparency
const ALPHA_OF_TEXTURE = 0.25  # stands for a texture with holes, since no texture is written
const ANIMATION_MANUAL = 2
const LOOP_PING_PONG = 2
const FRAME_TIME = 1.0 / 60
const LONGEST_REST = 3.0  # s; a body that rests longer at its start is taken to stand still
const REPEAT_TOLERANCE = 0.05  # m, between two rounds of a mover

var is_godot_3: bool = Engine.get_version_info()["major"] == 3
var compat: Object
var error_log: Object
var options: Dictionary = {"scene": "", "out": "", "seed": "", "frames": "3", "mask": "", "plane": "200", "watch": "60",
		"script-errors": "stop"}
var is_running: bool = false
var has_ended: bool = false
var frames_run: int = 0
var animation_players: Array = []  # this script advances them, so that their phase does not depend on the machine
var watched: Dictionary = {}  # the poses so far of each node that a script might move, one for each physics tick
var ticks_watched: int = 0

var gltf: Dictionary = {"nodes": [], "meshes": [], "materials": [], "accessors": [], "bufferViews": [],
		"animations": []}
var top: Dictionary = {}  # holds the roots as its children
var shapes: Array = []
var filters: Array = []
var lights: Array = []
var data: StreamPeerBuffer = StreamPeerBuffer.new()
var written: Dictionary = {}  # what was written for each mesh, shape and material, by its resource
var node_indices: Dictionary = {}  # in the glTF, by node
var animated: Dictionary = {}  # the nodes that have a clip


static func compiled(source_code: String) -> Object:
	var script = GDScript.new()
	script.source_code = source_code
	script.reload()
	return script.new()


# Gives an object whose `first` is the first error of any script from now on, or null if this Godot cannot tell.
static func start_error_log() -> Object:
	if not OS.has_method("add_logger"):
		return null
	var logger = compiled(ERROR_LOG)
	OS.call("add_logger", logger)
	return logger


# Gives the root of a new instance of the scene, or a String that says why there is none.
static func instance_of(path: String, seed_text: String, settings: Array):
	if not ResourceLoader.exists(path):
		return path + ": no such scene"
	if seed_text != "":
		seed(seed_text.hash())
	var scene = load(path)
	if scene == null:
		return path + " cannot be loaded. Godot says why above. " + IMPORT_HINT
	if not scene is PackedScene:
		return path + " is not a scene"
	var broken = fault_in(scene, {})
	if broken != "":
		return broken + ". " + IMPORT_HINT
	var made = scene.call("instantiate" if scene.has_method("instantiate") else "instance")
	if made == null:
		return path + " cannot be instantiated. Godot says why above."
	for setting in settings:
		var sides = setting.split("=", true, 1)
		if sides.size() != 2 or not sides[0] in made:
			made.free()
			return "the scene's root has no variable " + sides[0]
		made.set(sides[0], converted(sides[1], made.get(sides[0])))
	return made


# Godot 4 loads a scene even if a script of it does not compile, or a file of it is missing.
static func fault_in(scene: PackedScene, seen: Dictionary) -> String:
	seen[scene] = true
	var is_file = scene.resource_path != "" and not "::" in scene.resource_path
	for dependency in ResourceLoader.get_dependencies(scene.resource_path) if is_file else []:
		var paths = []
		var is_there = false
		# It is a path, or a UID and a path, with a type among them.
		for part in dependency.split("::"):
			if "://" in part:
				paths.append(part)
				is_there = is_there or ResourceLoader.exists(part)
		if paths.size() > 0 and not is_there:
			return "%s needs %s, which is missing" % [scene.resource_path, paths.back()]
	var is_new = scene.has_method("instantiate")
	var state = scene.get_state()
	for node in range(state.get_node_count()):
		var values = [state.get_node_instance(node)]
		for property in range(state.get_node_property_count(node)):
			values.append(state.get_node_property_value(node, property))
		for value in values:
			if value is GDScript and not value.call("can_instantiate" if is_new else "can_instance"):
				return value.resource_path + " does not compile"
			var broken = fault_in(value, seen) if value is PackedScene and not seen.has(value) else ""
			if broken != "":
				return broken
	return ""


static func converted(text: String, old_value):
	match typeof(old_value):
		TYPE_INT:
			return int(text)
		TYPE_BOOL:
			return text == "true"
	return float(text) if typeof(old_value) == typeof(0.5) else text


# Godot 3 calls the second `goal` of a parent `@goal@2`.
static func title_of(node: Node) -> String:
	return str(node.name).split("@", false)[0]


# Godot 3's `loop` is a bool, and Godot 4's `loop_mode` also has ping-pong.
static func loop_mode_of(player: AnimationPlayer) -> int:
	if not player.is_playing() or not player.has_animation(player.current_animation):
		return 0
	var animation = player.get_animation(player.current_animation)
	return int(animation.get("loop_mode" if "loop_mode" in animation else "loop"))


func _initialize() -> void:
	compat = compiled(GODOT_3 if is_godot_3 else GODOT_4)
	var settings = []
	for argument in compat.arguments():
		var sides = argument.trim_prefix("--").split("=", true, 1)
		if sides.size() == 2 and sides[0] == "set":
			settings.append(sides[1])
		elif sides.size() == 2 and options.has(sides[0]):
			options[sides[0]] = sides[1]
	if options["scene"] == "" or options["out"] == "":
		fail("give --scene=res://FILE.tscn and --out=FILE.glb")
		return
	error_log = start_error_log()
	compat.on_node_added(self)
	var made = instance_of(options["scene"], options["seed"], settings)
	if made is String:
		fail(made)
		return
	is_running = true
	get_root().add_child(made)
	current_scene = made


func _finalize() -> void:
	if not has_ended:
		fail("the scene quit before it was exported")
	if error_log != null:
		OS.call("remove_logger", error_log)


func fail(message: String) -> void:
	var has_cause = error_log != null and error_log.first != ""
	printerr("levelproof_export: " + message + (" The first error was at " + error_log.first if has_cause else ""))
	end(EXIT_BAD_INPUT)


func end(code: int) -> void:
	is_running = false
	has_ended = true
	watched.clear()
	quit(code)


func take_over_animation(node: Node) -> void:
	var property = "callback_mode_process" if "callback_mode_process" in node else "playback_process_mode"
	if node is AnimationPlayer and node.get(property) != ANIMATION_MANUAL:
		node.set(property, ANIMATION_MANUAL)
		animation_players.append(node)


# Godot 3 calls this one, and Godot 4 the next.
func _idle(_delta: float) -> bool:
	return advance()


func _process(_delta: float) -> bool:
	return advance()


# Only Godot 4 calls this.
func _physics_process(_delta: float) -> bool:
	if watched.size() > 0:
		watch()
	return false


func advance() -> bool:
	if not is_running:
		# An error in this script would otherwise leave it running for ever.
		return watched.size() == 0
	frames_run += 1
	if error_log != null and error_log.first != "" and options["script-errors"] != "ignore":
		fail("a script failed, so the level may be unfinished. --script-errors=ignore exports it as it is.")
	elif frames_run > int(options["frames"]):
		is_running = false
		add_scene()
	else:
		for player in players_in_tree():
			player.advance(FRAME_TIME)
	return false


func players_in_tree() -> Array:
	var players = []
	for player in animation_players:
		if is_instance_valid(player) and player.is_inside_tree() and player.is_playing() and not players.has(player):
			players.append(player)
	return players


func add_scene() -> void:
	# A script may add to the root as well as to its own scene.
	for node in get_root().get_children():
		add_tree(node, top, identity())
	var bodies = []
	for node in node_indices:
		# Such a body would keep its pose until the next physics tick.
		if node.get("sync_to_physics") == true or node.get("motion/sync_to_physics") == true:
			node.set("motion/sync_to_physics" if is_godot_3 else "sync_to_physics", false)
		if node.is_class("AnimatableBody3D") and stops_player(node):
			bodies.append(node)
	for player in players_in_tree():
		add_animation(player)
	for body in bodies if float(options["watch"]) > 0 else []:
		while node_indices.has(body):
			if is_spatial(body) and not animated.has(body) and not body.has_meta("path"):
				watched[body] = [local_pose_of(body)]
			body = body.get_parent()
	if watched.size() == 0:
		write_glb()


# Godot 4 adds 3D to most of these names.
func is_a(object: Object, type: String) -> bool:
	return object.is_class(type) or object.is_class(type + "3D")


func is_spatial(node: Node) -> bool:
	return node.is_class("Spatial") or node.is_class("Node3D")


func numbers_of(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]


func identity():
	return compat.placed(Basis(), Vector3())


func add_gltf_node(parent: Dictionary, title: String, local) -> Dictionary:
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


func add_extension(entry: Dictionary, extension: String, value) -> void:
	if not entry.has("extensions"):
		entry["extensions"] = {}
	entry["extensions"][extension] = value


func add_tree(node: Node, parent: Dictionary, parent_world) -> void:
	var world = node.global_transform if is_spatial(node) else parent_world
	if node.is_queued_for_deletion() or world.basis.determinant() == 0:
		return
	node_indices[node] = gltf["nodes"].size()
	var entry = add_gltf_node(parent, title_of(node), parent_world.affine_inverse() * world)
	add_extras(node, entry)
	if is_spatial(node) and not node.visible:
		add_extension(entry, "KHR_node_visibility", {"visible": false})
	add_content(node, entry)
	for child in node.get_children():
		var is_empty_shape = child.get_child_count() == 0 and is_a(child, "CollisionShape")
		if not is_empty_shape:
			add_tree(child, entry, world)


func add_extras(node: Node, entry: Dictionary) -> void:
	var extras = {}
	for key in EXTRAS:
		if node.has_meta(key):
			extras[key] = json_value_of(node.get_meta(key))
	if extras.size() > 0:
		entry["extras"] = extras


func json_value_of(value):
	if typeof(value) == TYPE_VECTOR3:
		return numbers_of(value)
	if typeof(value) < TYPE_ARRAY:
		return value
	var elements = []
	for element in value:
		elements.append(json_value_of(element))
	return elements


func add_content(node: Node, entry: Dictionary) -> void:
	if is_a(node, "MeshInstance"):
		set_mesh(entry, node.mesh, node)
	elif is_a(node, "MultiMeshInstance") and node.multimesh != null:
		add_multimesh(node, entry)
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


func stops_player(node: Node) -> bool:
	return (node.collision_layer & (int(options["mask"]) if options["mask"] != "" else 0xFFFFFFFF)) != 0


func motion_of(body: Node) -> String:
	if body.is_class("AnimatableBody3D"):
		return "kinematic"
	if is_a(body, "StaticBody") or (body.is_class("RigidBody") and body.mode == RIGID_MODE_STATIC):
		return "static"
	var is_frozen = body.get("freeze") == true
	return "dynamic" if is_a(body, "RigidBody") and not is_frozen else "kinematic"


# Off layer 1, a body stops only those whose mask has been given one of its layers.
func collider_of(node: Node) -> Dictionary:
	if options["mask"] != "" or (node.collision_layer & 1) != 0:
		return {"collider": {}}
	var layers = []
	for bit in range(32):
		if (node.collision_layer & (1 << bit)) != 0:
			layers.append("masks with layer %d" % (bit + 1))
	if not filters.has(layers):
		filters.append(layers)
	return {"collider": {"collisionFilter": filters.find(layers)}}


func add_csg(node: Node, entry: Dictionary) -> void:
	var result = node.get_meshes() if node.is_root_shape() else []
	if result.size() < 2 or not set_mesh(entry, result[1], node):
		return
	if node.use_collision and stops_player(node):
		add_shape_node(entry, identity(), collider_of(node), {"type": "trimesh", "trimesh": {"mesh": entry["mesh"]}})


# Without a display, Godot keeps a MultiMesh's `buffer`, but not what `set_instance_transform` is given.
func add_multimesh(node: Node, parent: Dictionary) -> void:
	var multimesh = node.multimesh
	var count = multimesh.instance_count if multimesh.visible_instance_count < 0 else multimesh.visible_instance_count
	if count == 0 or multimesh.mesh == null or multimesh.transform_format != MultiMesh.TRANSFORM_3D:
		return
	var buffer = [] if is_godot_3 else multimesh.buffer
	if buffer.size() == 0:
		printerr("levelproof_export: the MultiMesh ", node.name, " is left out, because this Godot has not kept its ",
				"transforms. Set its `buffer`, or run Godot 4 with a display.")
		return
	var poses = []
	for i in range(count):
		var at = i * (buffer.size() / multimesh.instance_count)
		var columns = []
		for column in range(4):
			columns.append(Vector3(buffer[at + column], buffer[at + 4 + column], buffer[at + 8 + column]))
		var basis = Basis(columns[0], columns[1], columns[2])
		if basis.determinant() != 0:
			poses.append(compat.placed(basis, columns[3]))
	if poses.size() > 0 and set_mesh(parent, multimesh.mesh, node):
		var parts = add_pose_accessors(poses)
		var attributes = {"TRANSLATION": parts["translation"], "ROTATION": parts["rotation"], "SCALE": parts["scale"]}
		add_extension(parent, "EXT_mesh_gpu_instancing", {"attributes": attributes})


func add_grid_map(grid: Node, entry: Dictionary) -> void:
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
		var has_offset = library.has_method("get_item_mesh_transform")
		var offset = library.get_item_mesh_transform(item) if has_offset else identity()
		set_mesh(add_gltf_node(tile, "mesh", offset), library.get_item_mesh(item), grid)
		var pairs = library.get_item_shapes(item) if stops_player(grid) else []
		for i in range(0, pairs.size(), 2):
			add_shape(tile, pairs[i + 1], collider_of(grid), pairs[i])


# Shape owners also hold polygons, and shapes that a script adds without a node.
func add_body(body: Node, entry: Dictionary, use: Dictionary) -> void:
	for holder in body.get_shape_owners():
		if body.is_shape_owner_disabled(holder):
			continue
		for i in range(body.shape_owner_get_shape_count(holder)):
			add_shape(entry, body.shape_owner_get_transform(holder), use, body.shape_owner_get_shape(holder, i))


func add_shape(parent: Dictionary, local, use: Dictionary, shape: Resource) -> void:
	var place = local
	if is_godot_3 and is_a(shape, "CapsuleShape"):
		place = local * compat.placed(Basis(Vector3.RIGHT, PI / 2), Vector3())
	if not written.has(shape):
		written[shape] = omi_shape(shape)
	if written[shape] != null:
		add_shape_node(parent, place, use, written[shape])


# `use` is a collider or a trigger of OMI_physics_body, without its shape.
func add_shape_node(parent: Dictionary, local, use: Dictionary, description: Dictionary) -> void:
	var kind = use.keys()[0]
	var holder = use[kind].duplicate()
	holder["shape"] = shapes.size()
	shapes.append(description)
	var entry = add_gltf_node(parent, "%s (%s)" % [kind, parent["name"]], local)
	add_extension(entry, "OMI_physics_body", {kind: holder})


func omi_shape(shape: Resource):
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


# A height of NaN is a hole, and so is the largest float in Jolt.
func shape_of_heights(shape: Resource):
	var heights = shape.map_data
	var width = shape.map_width
	var points = []
	var point_at = []  # by height; -1 in a hole
	var corners = []
	for z in range(shape.map_depth):
		for x in range(width):
			var at = z * width + x
			var is_hole = is_nan(heights[at]) or abs(heights[at]) > 1e38
			point_at.append(-1 if is_hole else points.size())
			if not is_hole:
				points.append(Vector3(x - (width - 1) / 2.0, heights[at], z - (shape.map_depth - 1) / 2.0))
			if x == 0 or z == 0:
				continue
			for triangle in [[at - width - 1, at - width, at - 1], [at - width, at, at - 1]]:
				if point_at[triangle[0]] >= 0 and point_at[triangle[1]] >= 0 and point_at[triangle[2]] >= 0:
					for corner in triangle:
						corners.append(point_at[corner])
	return shape_of_triangles("trimesh", points, corners)


func shape_of_plane(plane: Plane):
	var along = plane.normal.cross(Vector3.BACK if abs(plane.normal.z) < 0.5 else Vector3.RIGHT).normalized()
	along *= float(options["plane"]) / 2
	var across = along.cross(plane.normal)
	var middle = plane.normal * plane.d
	var points = [middle - along - across, middle + along - across, middle + along + across, middle - along + across]
	return shape_of_triangles("trimesh", points, [0, 1, 2, 0, 2, 3])


func shape_of_triangles(type: String, points, corners):
	if corners.size() < 3:
		return null
	return {"type": type, type: {"mesh": add_mesh([primitive_of(points, corners)])}}


func add_navmesh(navmesh: Resource, parent: Dictionary) -> void:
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


func add_light(node: Node, entry: Dictionary) -> void:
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


# Returns whether the mesh has any triangles. `holder` is the node that draws it, and may override its materials.
func set_mesh(entry: Dictionary, mesh: Mesh, holder: Node) -> bool:
	if mesh == null:
		return false
	if not written.has(mesh):
		written[mesh] = {"surfaces": surfaces_of(mesh), "by materials": {}}
	var primitives = []
	var materials = ""
	for surface in written[mesh]["surfaces"]:
		primitives.append(written[mesh]["surfaces"][surface].duplicate())
		set_material(primitives.back(), material_of(holder, mesh, surface))
		materials += "%d," % primitives.back().get("material", -1)
	if primitives.size() == 0:
		return false
	if not written[mesh]["by materials"].has(materials):
		written[mesh]["by materials"][materials] = add_mesh(primitives)
	entry["mesh"] = written[mesh]["by materials"][materials]
	return true


# The primitive of each surface that has triangles, by its index.
func surfaces_of(mesh: Mesh) -> Dictionary:
	var primitives = {}
	for surface in range(mesh.get_surface_count()):
		if mesh.is_class("ArrayMesh") and mesh.call("surface_get_primitive_type", surface) != Mesh.PRIMITIVE_TRIANGLES:
			continue
		var arrays = mesh.surface_get_arrays(surface)
		var points = arrays[Mesh.ARRAY_VERTEX]
		var corners = arrays[Mesh.ARRAY_INDEX]
		if corners == null or corners.size() == 0:
			corners = range(points.size())
		if corners.size() >= 3:
			primitives[surface] = primitive_of(points, corners)
	return primitives


func material_of(holder: Node, mesh: Mesh, surface: int) -> Material:
	var material = holder.get("material_override")
	if material == null and is_a(holder, "MeshInstance"):
		material = holder.call("get_surface_material" if is_godot_3 else "get_surface_override_material", surface)
	return mesh.surface_get_material(surface) if material == null else material


func set_material(primitive: Dictionary, material: Material) -> void:
	if material == null:
		return
	if not written.has(material):
		written[material] = gltf["materials"].size()
		var transparency = material.get("flags_transparent" if is_godot_3 else "transparency")
		var color = material.albedo_color if "albedo_color" in material else Color(1, 1, 1)
		var texture = material.get("albedo_texture")
		var alpha = clamp(color.a, 0, 1) * (ALPHA_OF_TEXTURE if texture != null and texture.has_alpha() else 1.0)
		gltf["materials"].append({
			"name": material.resource_name,
			"alphaMode": ALPHA_MODES[0 if transparency == null else int(transparency)],
			"doubleSided": material.get("params_cull_mode" if is_godot_3 else "cull_mode") == CULL_DISABLED,
			"pbrMetallicRoughness": {"baseColorFactor": [linear(color.r), linear(color.g), linear(color.b), alpha]},
		})
	primitive["material"] = written[material]


# Godot's colours are sRGB, and glTF's are not.
func linear(channel: float) -> float:
	return pow(clamp(channel, 0, 1), 2.2)


# The pose of a node within the nearest spatial node above it, as the glTF has it.
func local_pose_of(node: Node):
	var above = node.get_parent()
	while above != null and not is_spatial(above):
		above = above.get_parent()
	var world = node.get("global_transform")
	return world if above == null else above.global_transform.affine_inverse() * world


func carries_physics(node: Node) -> bool:
	if is_a(node, "CollisionObject") or node.is_class("GridMap") or node.get("use_collision") == true:
		return true
	for child in node.get_children():
		if carries_physics(child):
			return true
	return false


# A RemoteTransform passes its pose on to a node that need not be below it.
func remotes_below(node: Node) -> Array:
	var remotes = [node] if is_a(node, "RemoteTransform") else []
	for child in node.get_children():
		remotes += remotes_below(child)
	return remotes


# Plays one round of what the player is playing, and writes a clip for each body that it moves.
func add_animation(player: AnimationPlayer) -> void:
	var animation = player.get_animation(player.current_animation)
	var animation_root = player.get_node_or_null(player.root_node)
	var speed = abs(player.get_playing_speed())
	if animation_root == null or speed == 0:
		return
	var poses = {}
	var remotes = []
	for track in range(animation.get_track_count()):
		var target = animation_root.get_node_or_null(NodePath(str(animation.track_get_path(track)).split(":")[0]))
		if target != null:
			poses[target] = []
			remotes += remotes_below(target)
	for sender in remotes:
		poses[sender.get_node_or_null(sender.remote_path)] = []
	for node in poses.keys():
		if not node_indices.has(node) or not is_spatial(node) or not carries_physics(node) or node.has_meta("path"):
			poses.erase(node)
	var loop_mode = loop_mode_of(player)
	var period = animation.length * (2 if loop_mode == LOOP_PING_PONG else 1) / speed
	var steps = int(max(1, round(period / FRAME_TIME)))
	for step in range(steps + 1 if poses.size() > 0 else 0):
		player.advance(period / steps if step > 0 else 0.0)
		for sender in remotes:
			sender.force_update_transform()
		for node in poses:
			poses[node].append(local_pose_of(node))
	for node in poses:
		add_clip(node, poses[node], period / steps, loop_mode != 0)


func watch() -> void:
	ticks_watched += 1
	var rate = int(Engine.get("physics_ticks_per_second"))
	var is_out_of_time = ticks_watched >= float(options["watch"]) * rate
	for node in watched.keys():
		var is_there = is_instance_valid(node) and node.is_inside_tree()
		var poses = watched[node]
		poses.append(local_pose_of(node) if is_there else poses.back())
		if not is_out_of_time and (ticks_watched % rate != 0 or ticks_watched < LONGEST_REST * rate):
			continue
		var period = period_of(poses, int(LONGEST_REST * rate))
		if period > 0 or is_out_of_time or not moves(poses):
			watched.erase(node)
			add_clip(node, poses.slice(0, period) + [poses[0]] if period > 0 else poses, 1.0 / rate, period > 0)
	if watched.size() == 0:
		write_glb()


# The most that a point within a metre of the node differs between the two poses, roughly.
func distance_between(a, b) -> float:
	return (a.origin - b.origin).length() + max((a.basis.x - b.basis.x).length(), (a.basis.z - b.basis.z).length())


func moves(poses: Array) -> bool:
	for pose in poses:
		if distance_between(pose, poses[0]) > 1e-3:
			return true
	return false


# The number of ticks after which the poses repeat, or 0. It must have seen two rounds, and `margin` ticks beyond one.
func period_of(poses: Array, margin: int) -> int:
	var best = 0
	var least_error = REPEAT_TOLERANCE
	var has_left = false
	for period in range(1, int(min(poses.size() / 2, poses.size() - margin))):
		has_left = has_left or distance_between(poses[period], poses[0]) > 2 * REPEAT_TOLERANCE
		var error = 0.0 if has_left else INF
		for i in range(period, poses.size() if has_left else 0):
			error = max(error, distance_between(poses[i], poses[i - period]))
			if error >= least_error:
				break
		if error < least_error:
			best = period
			least_error = error
		elif best > 0:
			break
	return best


# levelproof loops a node's only clip. With two it takes the node to be anywhere that they pass, so a motion that does
# not repeat is written twice.
func add_clip(node, poses: Array, step_time: float, repeats: bool) -> void:
	if not moves(poses):
		return
	animated[node] = true
	var entry = gltf["nodes"][node_indices[node]]
	entry.erase("matrix")
	var rest = parts_of(poses[0])
	var times = []
	for i in range(poses.size()):
		times.append([i * step_time])
	var input = add_floats(times, "SCALAR")
	gltf["accessors"][input]["min"] = [0]
	gltf["accessors"][input]["max"] = times.back()
	var clip = {"name": entry["name"], "channels": [], "samplers": []}
	var outputs = add_pose_accessors(poses)
	for part in outputs:
		entry[part] = rest[part]
		var target = {"node": node_indices[node], "path": part}
		clip["channels"].append({"sampler": clip["samplers"].size(), "target": target})
		clip["samplers"].append({"input": input, "output": outputs[part]})
	gltf["animations"] += [clip] if repeats else [clip, clip]


func parts_of(pose) -> Dictionary:
	var turn = compat.quaternion_of(pose.basis)
	return {"translation": numbers_of(pose.origin), "rotation": [turn.x, turn.y, turn.z, turn.w],
			"scale": numbers_of(pose.basis.get_scale())}


# Gives the accessors of the translations, rotations and scales.
func add_pose_accessors(poses: Array) -> Dictionary:
	var values = {"translation": [], "rotation": [], "scale": []}
	for pose in poses:
		var parts = parts_of(pose)
		for part in parts:
			values[part].append(parts[part])
	var accessors = {}
	for part in values:
		accessors[part] = add_floats(values[part], "VEC4" if part == "rotation" else "VEC3")
	return accessors


func add_floats(elements: Array, type: String) -> int:
	var from = data.get_position()
	for element in elements:
		for number in element:
			data.put_float(number)
	return add_accessor(from, {"componentType": GLTF_FLOAT, "type": type, "count": elements.size()})


func add_mesh(primitives: Array) -> int:
	gltf["meshes"].append({"primitives": primitives})
	return gltf["meshes"].size() - 1


func primitive_of(points, corners) -> Dictionary:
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


func add_accessor(from: int, accessor: Dictionary) -> int:
	accessor["bufferView"] = gltf["bufferViews"].size()
	gltf["bufferViews"].append({"buffer": 0, "byteOffset": from, "byteLength": data.get_position() - from})
	gltf["accessors"].append(accessor)
	return gltf["accessors"].size() - 1


func finish_document(roots: Array) -> void:
	for key in gltf.keys():
		if gltf[key].size() == 0:
			gltf.erase(key)
	var generator = "levelproof_export.gd in Godot " + Engine.get_version_info()["string"]
	gltf["asset"] = {"version": "2.0", "generator": generator}
	gltf["asset"]["extras"] = {"levelproof_solid": "colliders"}
	gltf["scene"] = 0
	gltf["scenes"] = [{"nodes": roots}]
	gltf["extensionsUsed"] = ["EXT_mesh_gpu_instancing", "KHR_lights_punctual", "KHR_node_visibility",
			"OMI_physics_body", "OMI_physics_shape"]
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


func put_chunk(glb: StreamPeerBuffer, type: int, bytes, padding: int) -> void:
	var spare = (4 - bytes.size() % 4) % 4
	glb.put_u32(bytes.size() + spare)
	glb.put_u32(type)
	glb.put_data(bytes)
	for _i in range(spare):
		glb.put_u8(padding)


func write_glb() -> void:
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
		end(0)
	else:
		fail(options["out"] + " cannot be written")
