## The dock's controls. It only shows what it is given, and tells what was asked for.
@tool
extends VBoxContainer

signal check_requested(seed_text: String, only: String, replays: bool)
signal stop_requested
signal finding_chosen(finding: Finding)
signal preview_toggled(is_on: bool)
signal report_requested

const Finding := preload("finding.gd")

const CHECKS: Dictionary = {"Reach only": "reach", "All checks": ""}
const ICONS: Dictionary = {"error": "StatusError", "warning": "StatusWarning", "doubt": "NodeInfo"}
const VERDICT_COLORS: Dictionary = {"pass": "success_color", "fail": "error_color", "inconclusive": "warning_color"}

var _seed := LineEdit.new()
var _checks := OptionButton.new()
var _replays := CheckBox.new()
var _start := Button.new()
var _verdict := Label.new()
var _status := Label.new()
var _list := Tree.new()
var _preview := CheckBox.new()
var _report := Button.new()
var _is_busy: bool = false


func _init() -> void:
	name = "levelproof"
	_seed.text = "1"
	_seed.placeholder_text = "random"
	_seed.tooltip_text = "Seeds Godot's global random numbers before the scene runs."
	_seed.size_flags_horizontal = SIZE_EXPAND_FILL
	_seed.text_submitted.connect(func(_text: String) -> void: _request_check())
	var seed_label := Label.new()
	seed_label.text = "Seed"
	for title: String in CHECKS:
		_checks.add_item(title)
	_add_row([seed_label, _seed, _checks])
	_replays.text = "Replay routes with the player"
	add_child(_replays)
	_start.pressed.connect(_on_start_pressed)
	add_child(_start)
	_verdict.theme_type_variation = "HeaderMedium"
	add_child(_verdict)
	_status.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_status.custom_minimum_size.x = 200
	add_child(_status)
	_list.hide_root = true
	_list.hide_folding = true
	_list.scroll_horizontal_enabled = false
	_list.allow_reselect = true
	_list.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_list.size_flags_vertical = SIZE_EXPAND_FILL
	_list.item_selected.connect(func() -> void: finding_chosen.emit(_list.get_selected().get_metadata(0)))
	add_child(_list)
	_preview.text = "Show what is generated"
	_preview.tooltip_text = "Shows the meshes that the scene made while it ran."
	_preview.button_pressed = true
	_preview.size_flags_horizontal = SIZE_EXPAND_FILL
	_preview.toggled.connect(preview_toggled.emit)
	_report.text = "Report"
	_report.tooltip_text = "Opens the whole report in your browser."
	_report.pressed.connect(report_requested.emit)
	_add_row([_preview, _report])
	show_idle()


func show_idle() -> void:
	_show("", "Runs the open scene, and checks that its goal can be reached from its spawn.", false)


func show_progress(activity: String) -> void:
	_show("", activity, true)


func show_problem(problem: String) -> void:
	_show("not checked", problem, false)


func show_result(verdict: String, summary: String, findings: Array[Finding]) -> void:
	_show(verdict, summary, false)
	_report.disabled = false
	var top: TreeItem = _list.create_item()
	for finding: Finding in findings:
		var item: TreeItem = _list.create_item(top)
		item.set_text(0, "%d. %s\n%s" % [finding.number, finding.code, finding.message])
		item.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
		item.set_icon(0, get_theme_icon(ICONS[finding.severity], "EditorIcons"))
		item.set_metadata(0, finding)


func _show(verdict: String, status: String, is_busy: bool) -> void:
	_is_busy = is_busy
	_start.text = "Stop" if is_busy else "Check scene"
	_verdict.text = verdict.left(1).to_upper() + verdict.substr(1)
	_verdict.visible = verdict != ""
	if _verdict.visible:
		var color: Color = get_theme_color(VERDICT_COLORS.get(verdict, "error_color"), "Editor")
		_verdict.add_theme_color_override("font_color", color)
	_status.text = status
	_report.disabled = true
	_list.clear()


func _on_start_pressed() -> void:
	if _is_busy:
		stop_requested.emit()
	else:
		_request_check()


func _request_check() -> void:
	check_requested.emit(_seed.text, CHECKS.values()[_checks.selected], _replays.button_pressed)


func _add_row(controls: Array[Control]) -> void:
	var row := HBoxContainer.new()
	for control: Control in controls:
		row.add_child(control)
	add_child(row)
