## Answers the requests of godot.mjs, one line of JSON for each. The player is moved by its own script, through the
## add-on's gamepad.
extends SceneTree

const Gamepad := preload("addons/levelproof/play/gamepad.gd")
const Route := preload("addons/levelproof/play/route.gd")
const RouteFollower := preload("addons/levelproof/play/route_follower.gd")
const Stage := preload("addons/levelproof/play/stage.gd")
const Steering := preload("addons/levelproof/play/steering.gd")

const LONGEST_REQUEST: int = 1 << 16  # bytes
## An error in a script ends only its own function, so a request that takes this many ticks has met one.
const MOST_TICKS: int = 200000

var _stage := Stage.new()
var _gamepad := Gamepad.new()
var _steering := Steering.new(_stage, _gamepad)
var _ground: Node3D
var _routes: Array = []  # of the level
var _ticks: int = 0  # since the last request


func _initialize() -> void:
	_stage.player_path = "res://player.tscn"
	root.add_child(_stage)
	_serve.call_deferred()


func _physics_process(_delta: float) -> bool:
	_ticks += 1
	return _ticks > MOST_TICKS


func _serve() -> void:
	var problem: String = await _steering.learn()
	while problem == "":
		var line: String = OS.read_string_from_stdin(LONGEST_REQUEST)
		if line == "":
			break
		_ticks = 0
		var request: Array = JSON.parse_string(line)
		print(JSON.stringify(await callv("_" + request[0], request.slice(1))))
	printraw(problem)
	quit()


## The file has each solid's corners in turn, as 32-bit floats. `solids` has its name and its number of corners.
func _load(path: String, solids: Array) -> bool:
	await _stage.open()
	var file := FileAccess.open(path, FileAccess.READ)
	_routes = []
	_ground = Node3D.new()
	for solid: Array in solids:
		var shape := ConcavePolygonShape3D.new()
		shape.backface_collision = true
		shape.set_faces(file.get_buffer(12 * solid[1]).to_vector3_array())
		var holder := CollisionShape3D.new()
		holder.shape = shape
		var body := StaticBody3D.new()
		body.name = solid[0]
		body.add_child(holder)
		_ground.add_child(body, true)
	_stage.replace_ground(_ground)
	return true


func _doors(open: Array) -> bool:
	for door: StaticBody3D in _ground.find_children("door_*", "", false, false):
		door.collision_layer = 0 if String(door.name) in open else 1
	return true


func _start(feet: Array) -> Array:
	_stage.character.place(Route.vector_of(feet))
	return await _step(0, 0, false)


func _step(x: float, z: float, jump: bool) -> Array:
	_gamepad.hold(_steering.stick_for(Vector2(x, z)), ["jump"] if jump else [])
	await _stage.ticked
	return _stance()


## Whether the add-on's follower completed the route, how often it had to hop, and the stance after each tick.
func _replay(path: String, target: String) -> Dictionary:
	if _routes.is_empty():
		_routes = Route.read_all(path)
	var routes: Array = _routes.filter(func(route: Route) -> bool: return route.target == target)
	var stances: Array[Array] = []
	var note := func() -> void: stances.append(_stance())
	var follower := RouteFollower.new(_stage, _gamepad, _steering)
	follower.removes_doors = true
	_stage.ticked.connect(note)
	var result: Dictionary = await follower.follow(routes[0])
	_stage.ticked.disconnect(note)
	return {"completed": result["completed"], "hops": result.get("hops", []).size(), "stances": stances + [_stance()]}


func _stance() -> Array:
	var feet: Vector3 = _stage.character.feet()
	return [feet.x, feet.y, feet.z, _stage.character.body.is_on_floor()]
