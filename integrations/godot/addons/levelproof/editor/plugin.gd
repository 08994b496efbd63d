## Joins the dock to the check, and to what is drawn in the 3D viewport.
@tool
extends EditorPlugin

const CameraFlight := preload("camera_flight.gd")
const Dock := preload("dock.gd")
const Finding := preload("finding.gd")
const FindingGizmo := preload("finding_gizmo.gd")
const LevelPreview := preload("level_preview.gd")
const Options := preload("../options.gd")
const SceneCheck := preload("scene_check.gd")

var _dock: Dock
var _gizmo: FindingGizmo
var _preview: LevelPreview
var _flight: CameraFlight
var _check: SceneCheck


func _enter_tree() -> void:
	for option: String in Options.OF_PROJECT:
		var setting: String = Options.setting_of(option)
		if not ProjectSettings.has_setting(setting):
			ProjectSettings.set_setting(setting, Options.OF_PROJECT[option])
		ProjectSettings.set_initial_value(setting, Options.OF_PROJECT[option])
		ProjectSettings.set_as_basic(setting, true)
	# These are the editor's own nodes, so nothing is added to the open scene.
	_gizmo = FindingGizmo.new()
	_preview = LevelPreview.new()
	_flight = CameraFlight.new()
	for node: Node in [_gizmo, _preview, _flight]:
		add_child(node)
	_dock = Dock.new()
	_dock.check_requested.connect(_run_check)
	_dock.stop_requested.connect(_clear)
	_dock.finding_chosen.connect(_show)
	_dock.preview_toggled.connect(_preview.set_visible)
	_dock.report_requested.connect(func() -> void: OS.shell_open(_check.folder.path_join("report.html")))
	add_control_to_dock(DOCK_SLOT_RIGHT_BL, _dock)
	scene_changed.connect(_on_scene_changed)


func _exit_tree() -> void:
	_clear()
	scene_changed.disconnect(_on_scene_changed)
	remove_control_from_docks(_dock)
	for node: Node in [_dock, _gizmo, _preview, _flight]:
		node.queue_free()


func _on_scene_changed(_root: Node) -> void:
	_clear()


func _clear() -> void:
	if _check != null:
		_check.stop()
	_check = null
	_gizmo.show_findings([], null, [])
	_preview.clear()
	_dock.show_idle()


func _run_check(seed_text: String, only: String, replays: bool) -> void:
	_clear()
	var root: Node = EditorInterface.get_edited_scene_root()
	if root == null:
		_dock.show_problem("Open a scene first.")
		return
	var check := SceneCheck.new()
	_check = check
	check.progressed.connect(_dock.show_progress)
	var problem: String = await check.run(root, seed_text, only, replays)
	if check != _check:
		return
	if problem != "":
		_dock.show_problem(problem)
		return
	_dock.show_result(check.verdict, check.summary, check.findings)
	_gizmo.show_findings(check.findings, null, check.legs)
	_preview.show_level(check.folder.path_join("level.glb"), root)


func _show(finding: Finding) -> void:
	_gizmo.show_findings(_check.findings, finding, _check.legs)
	if finding.has_place():
		EditorInterface.set_main_screen_editor("3D")
		_preview.make_solid(AABB(finding.place, Vector3.ZERO).grow(CameraFlight.MAX_DISTANCE))
		_flight.fly_to(finding.place, finding.size)
