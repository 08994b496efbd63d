## Loads a gym that `levelproof generate gym` wrote, while the game runs.
extends RefCounted

## The goal's `lane` extras, by the goal's name. The gaps of each kind go from narrow to wide.
var lanes: Dictionary = {}
## Its solids, as static bodies.
var ground: Node3D


## Returns what went wrong, or "".
func load_from(path: String) -> String:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	if document.append_from_file(path, state) != OK:
		return "%s cannot be read" % path
	for node: Dictionary in state.json["nodes"]:
		if node.get("extras", {}).has("lane"):
			lanes[node["name"]] = node["extras"]["lane"]
	if lanes.is_empty():
		return "%s has no lanes, so this levelproof is older than the add-on" % path
	ground = document.generate_scene(state)
	for part: MeshInstance3D in ground.find_children("*", "MeshInstance3D", true, false):
		if part.name.get_slice("_", 0) not in ["nocol", "kill", "goal"]:
			part.create_trimesh_collision()
	return ""
