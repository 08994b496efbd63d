# A level of levelproof's own generators, loaded from `file`.
extends Node3D

const NOT_SOLID = ["nocol", "kill", "hurt", "goal", "spawn", "key", "item", "room", "portal", "secret", "link"]

var file := ""


func _ready():
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(file, state)
	add_child(document.generate_scene(state))
	make_solid(self)


func make_solid(node):
	if node.name.get_slice("_", 0) in NOT_SOLID:
		return
	for child in node.get_children():
		make_solid(child)
	if node is MeshInstance3D:
		var shape: ConcavePolygonShape3D = node.mesh.create_trimesh_shape()
		shape.backface_collision = true
		var body := StaticBody3D.new()
		body.shape_owner_add_shape(body.create_shape_owner(body), shape)
		node.add_child(body)
