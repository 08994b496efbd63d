## Presses a project's input actions, as a player does with a stick and buttons.
extends RefCounted

## For each role, the actions that it is taken to have. The first that the project defines is used.
const USUAL_ACTIONS: Dictionary = {
	"left": ["move_left", "left", "strafe_left", "ui_left"],
	"right": ["move_right", "right", "strafe_right", "ui_right"],
	"forward": ["move_forward", "move_forwards", "forward", "move_up", "up", "ui_up"],
	"back": ["move_back", "move_backward", "move_backwards", "back", "backward", "move_down", "down", "ui_down"],
	"jump": ["jump", "move_jump", "ui_accept"],
	"sprint": ["sprint", "move_sprint", "run"],
	"dash": ["dash"],
	"mantle": ["mantle"],
	"glide": ["glide"],
	"fly": ["fly"],
	"interact": ["interact", "use"],
}
const STICK_ROLES: Array[String] = ["left", "right", "forward", "back"]

## The action of each role that has one.
var actions: Dictionary = {}
var _strengths: Dictionary = {}  # of the actions that are pressed


func _init() -> void:
	for role: String in USUAL_ACTIONS:
		for action: String in USUAL_ACTIONS[role]:
			if InputMap.has_action(action) and not actions.has(role):
				actions[role] = action


## Takes text such as "jump:hop,left:west". Returns what is wrong with it, or "".
func assign(text: String) -> String:
	for pair: String in text.split(",", false):
		var role: String = pair.get_slice(":", 0).strip_edges()
		var action: String = pair.get_slice(":", 1).strip_edges()
		if not USUAL_ACTIONS.has(role) or not pair.contains(":"):
			return "--actions: '%s' is not ROLE:ACTION, with a role among %s" % [pair, ", ".join(USUAL_ACTIONS.keys())]
		if not InputMap.has_action(action):
			return "--actions: the project has no input action '%s'" % action
		actions[role] = action
	return ""


## Holds the stick (x is right, y is back) and the buttons of these roles, and lets go of all else.
func hold(stick: Vector2, roles: PackedStringArray = []) -> void:
	var wanted: Dictionary = {}
	if absf(stick.x) > 1e-4:
		wanted[actions["right" if stick.x > 0 else "left"]] = absf(stick.x)
	if absf(stick.y) > 1e-4:
		wanted[actions["back" if stick.y > 0 else "forward"]] = absf(stick.y)
	for role: String in roles:
		if actions.has(role):
			wanted[actions[role]] = 1.0
	for action: String in _strengths:
		if not wanted.has(action):
			Input.action_release(action)
			_send_event(action, 0.0)
	for action: String in wanted:
		Input.action_press(action, wanted[action])
		if not _strengths.has(action):
			_send_event(action, wanted[action])
	_strengths = wanted


func release() -> void:
	hold(Vector2.ZERO)


# Input.action_press reaches only scripts that poll. This is for those with an _input or an _unhandled_input.
func _send_event(action: String, strength: float) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = strength > 0
	event.strength = strength
	(Engine.get_main_loop() as SceneTree).root.push_input(event)
