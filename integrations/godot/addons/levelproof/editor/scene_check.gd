## Checks the scene that is being edited, with its unsaved changes. All the work is done by other processes.
@tool
extends RefCounted

signal progressed(activity: String)

const Finding := preload("finding.gd")
const Options := preload("../options.gd")
const Program := preload("../program.gd")

## Holds the level and its report. It is among the editor's own files of the project.
var folder: String = Options.absolute(EditorInterface.get_editor_paths().get_project_settings_dir() + "/levelproof")
var verdict: String
var summary: String
var findings: Array[Finding] = []
## Of the proven route to the goal.
var legs: Array[PackedVector3Array] = []

var _program := Program.new(Options.new())


## Returns what kept it from a verdict, or "".
func run(root: Node, seed_text: String, only: String, replays: bool) -> String:
	progressed.emit("Running and checking the scene...")
	var scene := PackedScene.new()
	var path: String = folder.path_join("scene.scn")
	DirAccess.make_dir_recursive_absolute(folder)
	if scene.pack(root) != OK or ResourceSaver.save(scene, path) != OK:
		return "The scene cannot be written to " + path
	# The replay must get the level that was checked.
	seed_text = str(randi()) if seed_text == "" else seed_text
	if await _program.export_and_check(path, seed_text, folder, only) not in [0, 1, 3]:
		return _program.cause()
	var report: Dictionary = _read("report.json")
	verdict = report["verdict"]
	for entry: Dictionary in report["findings"] + report["doubts"]:
		_add(Finding.of_report(entry))
	var targets: Array = report["targets"].filter(func(target: Dictionary) -> bool: return target["kind"] != "spawn")
	var reached: Array = targets.filter(func(target: Dictionary) -> bool: return target["reachable"] == true)
	var goals: Array = reached.filter(func(target: Dictionary) -> bool: return target["kind"] == "goal")
	if not goals.is_empty():
		legs = Finding.legs_of(goals[0] if report["order_of_play"] == null else report["order_of_play"])
	summary = "Seed %s: %d of %d targets reached." % [seed_text, reached.size(), targets.size()]
	if replays and not reached.is_empty():
		await _replay(path, seed_text)
	return ""


func stop() -> void:
	_program.stop()


func _replay(scene: String, seed_text: String) -> void:
	progressed.emit("Playing the routes with your player...")
	if await _program.godot("replay.gd", ["--scene=" + scene, "--seed=" + seed_text,
			"--routes=" + folder.path_join("routes.json"), "--out=" + folder.path_join("replay.json")]) not in [0, 1]:
		verdict = "inconclusive" if verdict == "pass" else verdict
		_add(Finding.of_report({"kind": "not-replayed", "message": _program.cause()}))
		return
	var record: Dictionary = _read("replay.json")
	for entry: Dictionary in record["routes"]:
		if not entry["completed"]:
			verdict = "fail"
			_add(Finding.of_replay(entry))
	summary += " Your player completed %d of %d routes." % [record["completed"], record["routes"].size()]


func _add(finding: Finding) -> void:
	findings.append(finding)
	finding.number = findings.size()


func _read(file: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string(folder.path_join(file)))
