## Starts the levelproof program, and a second Godot for the add-on's scripts. No argument passes through a shell.
extends RefCounted

const Options := preload("options.gd")

const NOT_STARTED: int = -1

## Of the last process that has ended: its exit code, and all that it printed.
var exit_code: int = NOT_STARTED
var output: String = ""

var _options: Options
var _process: Dictionary = {}


func _init(options: Options) -> void:
	_options = options


## Runs `levelproof ARGUMENTS`, and returns its exit code.
func levelproof(arguments: PackedStringArray) -> int:
	var program: String = _options.values["program"]
	await _execute(Options.absolute(program) if program.contains("/") else program, arguments)
	if exit_code == NOT_STARTED or (exit_code > 4 and output.contains("Could not create child process")):
		output = "%s cannot be started. Put levelproof on the PATH, or name it in the project setting %s." % [
				program, Options.setting_of("program")]
	return exit_code


## The options' profile, or else the project's levelproof.toml, or else the built-in one for Godot's template.
func profile() -> String:
	var chosen: String = _options.values["profile"]
	if chosen == "":
		chosen = "levelproof.toml" if FileAccess.file_exists("res://levelproof.toml") else "godot"
	return Options.absolute(chosen) if chosen.get_extension() == "toml" else chosen


## Runs one of the add-on's scripts in a second Godot, and returns its exit code.
func godot(script: String, arguments: PackedStringArray) -> int:
	var path: String = (get_script() as Script).resource_path.get_base_dir().path_join(script)
	await _execute(OS.get_executable_path(), PackedStringArray(
			["--headless", "--fixed-fps", "60", "--path", Options.absolute("res://"), "-s", path, "--"]) + arguments)
	return exit_code


## Exports the scene to FOLDER/level.glb, and checks that into FOLDER. `only` is as `check` takes it, or "" for every
## check. Returns the exit code of `check`, or 2.
func export_and_check(scene: String, seed_text: String, folder: String, only: String) -> int:
	var level: String = folder.path_join("level.glb")
	DirAccess.make_dir_recursive_absolute(folder)
	# Godot would otherwise import the level as an asset of the project.
	FileAccess.open(folder.path_join(".gdignore"), FileAccess.WRITE)
	DirAccess.remove_absolute(level)
	var arguments := PackedStringArray(["--scene=" + scene, "--seed=" + seed_text, "--out=" + level])
	for option: String in ["frames", "mask", "script-errors"]:
		arguments.append("--%s=%s" % [option, _options.values[option]])
	for setting: String in _options.settings:
		arguments.append("--set=" + setting)
	if await godot("levelproof_export.gd", arguments) != 0:
		return 2
	arguments = ["check", level, "--profile", profile(), "--out", folder]
	return await levelproof(arguments if only == "" else arguments + PackedStringArray(["--only", only]))


## Why the last process exited with 2.
func cause() -> String:
	var lines: Array = Array(output.strip_edges().split("\n"))
	var own: Array = lines.filter(func(line: String) -> bool: return line.begins_with("levelproof"))
	return (lines if own.is_empty() else own).back().trim_prefix("levelproof: ").trim_prefix("levelproof_export: ")


## Ends the process that is running, if there is one.
func stop() -> void:
	if not _process.is_empty():
		OS.kill(_process["pid"])
		_process = {}


func _execute(path: String, arguments: PackedStringArray) -> void:
	exit_code = NOT_STARTED
	_process = OS.execute_with_pipe(path, arguments, false)
	var printed := PackedByteArray()
	while not _process.is_empty():
		var is_running: bool = OS.is_process_running(_process["pid"])
		for pipe: FileAccess in [_process["stdio"], _process["stderr"]]:
			var bytes: PackedByteArray = pipe.get_buffer(0x10000)
			while not bytes.is_empty():
				printed.append_array(bytes)
				bytes = pipe.get_buffer(0x10000)
		if not is_running:
			exit_code = OS.get_process_exit_code(_process["pid"])
			_process = {}
		elif Engine.is_editor_hint():
			await (Engine.get_main_loop() as SceneTree).process_frame
		else:
			OS.delay_msec(10)
	output = printed.get_string_from_utf8()
