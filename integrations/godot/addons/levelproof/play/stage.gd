## Runs the project's scene with its player in it, afresh each time that it is opened.
extends Node

## Comes after every other node has had its physics tick. What is pressed then is "just pressed" in the next tick.
signal ticked

const Character := preload("character.gd")
const Export := preload("../levelproof_export.gd")

## The level. With none, the player is alone.
var scene_path: String = ""
## A scene that holds the player, or the name of its node in the level. With none, it is sought in the level.
var player_path: String = ""
var seed_text: String = ""
## NAME=TEXT for variables of the level's root.
var settings: Array = []
## The ticks that the level has to build itself. Its movers' time 0 is after them.
var frames: int = 3

var level: Node
var character: Character
var _lasting: Array[Node] = []  # the autoloads, and this
var _loaded: Array[Resource] = []  # keeps the scenes in Godot's cache
var _movers: Array[Node] = []


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	process_physics_priority = 0x7FFFFFFF
	_lasting = get_tree().root.get_children()


func _physics_process(_delta: float) -> void:
	ticked.emit()


func wait(seconds: float) -> void:
	for _tick: int in maxi(1, roundi(seconds * Engine.physics_ticks_per_second)):
		await ticked


## Starts the level from its beginning. Returns what went wrong, or "".
func open() -> String:
	await close()
	var made: Variant = Node3D.new() if scene_path == "" else _instance_of(scene_path, seed_text, settings)
	if made is String:
		return made
	level = made
	get_tree().root.add_child(level)
	get_tree().current_scene = level
	for _frame: int in frames:
		await ticked
	if not is_instance_valid(level):
		return "%s replaced itself with another scene" % scene_path
	var problem: String = _find_player()
	if problem == "":
		_movers = level.find_children("*", "AnimationPlayer", true, false).filter(_is_mover)
	return problem


func close() -> void:
	# A scene that the game has just changed to enters the tree only in the next frame.
	await get_tree().process_frame
	await ticked
	for node: Node in get_tree().root.get_children():
		if node not in _lasting:
			get_tree().root.remove_child(node)
			node.queue_free()
	get_tree().paused = false
	await ticked


## Takes all but the player out of the physics, and adds `ground`. The level's scripts and cameras run on.
func replace_ground(ground: Node3D) -> void:
	for node: Node in get_tree().root.find_children("*", "Node3D", true, false):
		if node != character.body and not character.body.is_ancestor_of(node):
			make_intangible(node)
	get_tree().root.add_child(ground)
	for solid: Node in ground.find_children("*", "StaticBody3D", true, false):
		(solid as StaticBody3D).collision_layer = character.body.collision_mask


## Opens the level with nothing in it but a level floor at y = 0, and stands the player on that.
func open_empty() -> String:
	var problem: String = await open()
	if problem != "":
		return problem
	var ground := Node3D.new()
	ground.add_child(StaticBody3D.new())
	var plane := BoxShape3D.new()
	plane.size = Vector3(240, 2, 240)
	var holder := CollisionShape3D.new()
	holder.shape = plane
	holder.position.y = -1
	ground.get_child(0).add_child(holder)
	replace_ground(ground)
	character.place(Vector3.ZERO)
	await wait(0.5)
	if not character.exists() or not character.body.is_on_floor():
		return "the player does not stand on a level floor. Its script must call move_and_slide, with no errors. " \
				+ "If it needs other nodes of its level, give that with --scene."
	return ""


static func make_intangible(node: Node) -> void:
	if "collision_layer" in node and "collision_mask" in node:
		node.set("collision_layer", 0)
		node.set("collision_mask", 0)


## Takes a door out of the physics. `title` is its name in a report. Returns whether there is such a node.
func remove_door(title: String) -> bool:
	var door: Node = node_called(title)
	if door == null:
		return false
	for part: Node in [door] + door.find_children("*", "", true, false):
		make_intangible(part)
	return true


## A report gives a node's name, with its path where names repeat, and "#2" where paths do too.
func node_called(title: String) -> Node:
	var path: PackedStringArray = title.get_slice("#", 0).split("/", false)
	var number: int = maxi(1, title.get_slice("#", 1).to_int()) if title.contains("#") else 1
	path.reverse()
	for node: Node in get_tree().root.find_children("*", "", true, false):
		var above: Node = node
		for part: String in path:
			var fits: bool = above != null and Export.title_of(above) == part.strip_edges().validate_node_name()
			above = above.get_parent() if fits else null
		number -= 0 if above == null else 1
		if number == 0:
			return node
	return null


## Turns back the level's looping animations, as if the player had waited for their next round.
## Returns whether it has any.
func delay_movers(ticks: int) -> bool:
	for player: Variant in _movers:
		if is_instance_valid(player) and player.is_playing():
			player.advance(-float(ticks) / Engine.physics_ticks_per_second)
	return not _movers.is_empty()


func _is_mover(player: AnimationPlayer) -> bool:
	return Export.loop_mode_of(player) != 0 and not character.body.is_ancestor_of(player)


func _instance_of(path: String, with_seed: String, with_settings: Array) -> Variant:
	if ResourceLoader.exists(path) and not ResourceLoader.has_cached(path):
		_loaded.append(load(path))
	return Export.instance_of(path, with_seed, with_settings)


func _find_player() -> String:
	var is_scene: bool = player_path.get_extension() in ["tscn", "scn"]
	var holder: Node = get_tree().root
	if player_path != "":
		holder = _instance_in_level() if is_scene else node_called(player_path)
	if holder == null and not is_scene:
		return "--player: the scene has no node called %s" % player_path
	if holder == null:
		var made: Variant = _instance_of(player_path, "", [])
		if made is String:
			return made
		holder = made
		level.add_child(holder)
	var bodies: Array = holder.find_children("*", "CharacterBody3D", true, false)
	if holder is CharacterBody3D:
		bodies = [holder]
	if bodies.size() > 1:
		bodies = bodies.filter(_is_called_player) if bodies.any(_is_called_player) else bodies.filter(_has_script)
	if bodies.size() != 1:
		var count: String = "no" if bodies.is_empty() else "more than one"
		var place: String = player_path if is_scene else "the scene"
		return "%s has %s CharacterBody3D that could be the player. " % [place, count] \
				+ "Name its scene or its node with --player, or in the project setting levelproof/player."
	character = Character.new(bodies[0])
	return "" if character.shape != null else "the player %s has no collision shape" % bodies[0].name


func _instance_in_level() -> Node:
	var path: String = ProjectSettings.localize_path(player_path)
	for node: Node in get_tree().root.find_children("*", "", true, false):
		if node.scene_file_path == path:
			return node
	return null


func _is_called_player(node: Node) -> bool:
	return node.name.to_lower() == "player" or node.is_in_group("player") or node.is_in_group("Player")


func _has_script(node: Node) -> bool:
	return node.get_script() != null
