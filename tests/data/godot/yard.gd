# A yard of 12 x 6 m, made at run time in Godot 3. A CSG wall across x = 6 has a doorway `gap` wide, round z = 4.
extends Spatial

var gap = 1.6
var has_key = true
var barrier = ""  # the class of a body across the yard
var layer = 1  # of the barrier


func _ready():
	add_floor()
	for wall in [[Vector3(6, 2, -0.5), Vector3(7, 2, 0.5)], [Vector3(6, 2, 6.5), Vector3(7, 2, 0.5)],
			[Vector3(-0.5, 2, 3), Vector3(0.5, 2, 3)], [Vector3(12.5, 2, 3), Vector3(0.5, 2, 3)]]:
		add_box(place(StaticBody.new(), "Wall", wall[0]), wall[1])
	add_divider()
	place(Position3D.new(), "spawn", Vector3(2, 0, 3))
	add_box(place(Area.new(), "kill_fire", Vector3(1, 0.5, 1)), Vector3(0.5, 0.5, 0.5), false)
	add_box(place(KinematicBody.new(), "door_red", Vector3(6, 1.5, 4)), Vector3(0.1, 1.5, 1)).set_meta("locked", true)
	if has_key:
		place(Position3D.new(), "key_red", Vector3(4, 1, 1))
	# Neither the grass, the music nor its own body stops the player.
	var grass = place(MeshInstance.new(), "Grass", Vector3(8, 1.5, 3))
	grass.mesh = cube(Vector3(0.2, 1.5, 3))
	add_box(place(Area.new(), "Music", Vector3(3, 2, 3)), Vector3(0.2, 2, 3), false)
	add_box(place(KinematicBody.new(), "Hero", Vector3(2, 1, 3)), Vector3(0.5, 1, 0.5))
	if barrier != "":
		add_box(place(ClassDB.instance(barrier), "Barrier", Vector3(9, 2, 3)), Vector3(0.2, 2, 3)).collision_layer = layer
	add_round_shapes()
	call_deferred("place", Position3D.new(), "goal", Vector3(10.5, 1, 2 + randi() % 1000 / 1000.0))


func place(node, title, at):
	node.name = title
	node.translation = at
	add_child(node)
	return node


func cube(extents):
	var mesh = CubeMesh.new()
	mesh.size = extents * 2
	return mesh


func add_shape(body, shape):
	var holder = CollisionShape.new()
	holder.shape = shape
	body.add_child(holder)


func add_box(body, extents, is_drawn = true):
	var box = BoxShape.new()
	box.extents = extents
	add_shape(body, box)
	if is_drawn:
		var instance = MeshInstance.new()
		instance.mesh = cube(extents)
		body.add_child(instance)
	return body


# Each tile is 2 x 0.2 x 2 m, and stands on edge until its cell turns it.
func add_floor():
	var box = BoxShape.new()
	box.extents = Vector3(1, 1, 0.1)
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_name(0, "Tile")
	library.set_item_mesh(0, cube(box.extents))
	library.set_item_shapes(0, [box, Transform()])
	var grid = GridMap.new()
	grid.mesh_library = library
	grid.cell_center_y = false
	place(grid, "Floor", Vector3(0, -0.1, 0))
	for x in range(6):
		for z in range(3):
			grid.set_cell_item(x, 0, z, 0, Basis(Vector3.RIGHT, PI / 2).get_orthogonal_index())


func add_divider():
	var wall = CSGBox.new()
	wall.width = 0.2
	wall.height = 4
	wall.depth = 6
	wall.use_collision = true
	var opening = CSGBox.new()
	opening.operation = CSGShape.OPERATION_SUBTRACTION
	opening.width = 1
	opening.height = 4
	opening.depth = gap
	opening.translation = Vector3(0, -1, 1)
	wall.add_child(opening)
	place(wall, "Divider", Vector3(6, 2, 3))


# Beyond the walls, where they are in no one's way.
func add_round_shapes():
	var capsule = CapsuleShape.new()
	capsule.radius = 0.5
	capsule.height = 4
	add_shape(place(StaticBody.new(), "Log", Vector3(20, 0, 0)), capsule)
	var hull = ConvexPolygonShape.new()
	hull.points = [Vector3(), Vector3(1, 0, 0), Vector3(0, 1, 0), Vector3(0, 0, 1), Vector3(0.1, 0.1, 0.1)]
	add_shape(place(StaticBody.new(), "Rock", Vector3(20, 0, 10)), hull)
	var hill = HeightMapShape.new()
	hill.map_width = 3
	hill.map_depth = 3
	hill.map_data = [NAN, 0, 0, 0, 1, 2, 0, 0, 0]
	add_shape(place(StaticBody.new(), "Hill", Vector3(30, 0, 0)), hill)
