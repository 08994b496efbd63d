## What the add-on's headless commands share: their options, a stage and a gamepad, and how they end.
extends SceneTree

const Export := preload("levelproof_export.gd")
const Gamepad := preload("play/gamepad.gd")
const Options := preload("options.gd")
const Stage := preload("play/stage.gd")
const Steering := preload("play/steering.gd")

const EXIT_PASS: int = 0
const EXIT_FAIL: int = 1
const EXIT_BAD_INPUT: int = 2
const EXIT_INCONCLUSIVE: int = 3
const JSON_START: String = "{\n \"format\": 1,"  # of each file that a command writes

var options: Options
var stage := Stage.new()
var gamepad := Gamepad.new()
var steering := Steering.new(stage, gamepad)

var _error_log: Object
var _has_ended: bool = false


## The defaults of the command's own options.
func _own_options() -> Dictionary:
	return {}


## Does the command's work. Returns its exit code, or a String that says what is wrong with its input.
func _run() -> Variant:
	await stage.ticked
	return "this script is only a part of the add-on's commands"


func _initialize() -> void:
	_error_log = Export.start_error_log()
	options = Options.new(_own_options())
	root.add_child(stage)
	var problem: String = options.read_command_line()
	if problem == "":
		problem = gamepad.assign(options.values["actions"])
	stage.scene_path = options.values["scene"]
	stage.player_path = options.values["player"]
	stage.settings = options.settings
	stage.frames = options.values["frames"].to_int()
	if problem == "" and stage.scene_path == "" and stage.player_path == "":
		problem = "give --scene=res://LEVEL.tscn, --player=res://PLAYER.tscn or both"
	await stage.ticked
	_end(problem if problem != "" else await _run())


func _process(_delta: float) -> bool:
	if _first_error() != "" and options.values["script-errors"] != "ignore":
		_end("a script failed. --script-errors=ignore plays on.")
	return false


func _finalize() -> void:
	_end("the game quit before the command was done")
	if _error_log != null:
		OS.call("remove_logger", _error_log)


## Returns why `write_json` would not replace this file, or "".
static func refusal_to_replace(path: String) -> String:
	var file := FileAccess.open(Options.absolute(path), FileAccess.READ)
	if file == null or file.get_length() == 0 or file.get_buffer(JSON_START.length()) == JSON_START.to_ascii_buffer():
		return ""
	return "this would replace %s, which the add-on did not write" % path


## Returns what went wrong, or "".
static func write_json(path: String, value: Dictionary) -> String:
	if refusal_to_replace(path) != "":
		return refusal_to_replace(path)
	DirAccess.make_dir_recursive_absolute(Options.absolute(path).get_base_dir())
	var file := FileAccess.open(Options.absolute(path), FileAccess.WRITE)
	if file == null:
		return "%s cannot be written: %s" % [path, error_string(FileAccess.get_open_error())]
	file.store_line(JSON.stringify(value, " ", false))
	return ""


func _first_error() -> String:
	return "" if _error_log == null else _error_log.get("first")


func _end(outcome: Variant) -> void:
	if _has_ended:
		return
	_has_ended = true
	if outcome is not int:
		printerr("levelproof: ", outcome, "" if _first_error() == "" else " The first error was at " + _first_error())
	quit(outcome if outcome is int else EXIT_BAD_INPUT)
